//! Makes a show a slice at a time, so that a page stays alive however large the run.

use std::cell::Cell;
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use queuescope_core::{Fact, Report, Run, Scenario, Time};
use queuescope_format::{Document, Error, Figure, Setting};

use super::Show;
use super::sampler::Sampler;
use crate::cast::Cast;
use crate::timeline;
use crate::world::World;

/// A run with more facts than this keeps stills. Up to it, a show or a story is quick enough to make in one go.
const MOST_FACTS: usize = 20_000;
/// Well under a millisecond's work.
const SLICE_STEPS: u64 = 2_000;
/// A run may take steps in which nothing happens, so facts alone do not bound its time.
const MOST_SLICES_AT_ONCE: usize = 60;

/// A show in the making. Dropping it gives the run up.
pub struct Loading {
    pub figure: Rc<Figure>,
    thousandths: Rc<Cell<u32>>,
    /// A run borrows its scenario, and only a future can hold both.
    work: Pin<Box<dyn Future<Output = Show>>>,
}

impl Loading {
    /// Checks the document with these settings, and runs nothing yet.
    pub fn new(document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        let figure = Rc::new(document.figure(settings)?);
        let as_written = settings.is_empty() || figure.notes.is_empty();
        let written = if as_written { Ok(figure.clone()) } else { document.figure(&[]).map(Rc::new) };
        let thousandths = Rc::new(Cell::new(0));
        let work = Box::pin(make(figure.clone(), written.ok(), thousandths.clone()));
        Ok(Self { figure, thousandths, work })
    }

    /// Does one slice, and gives the show after the last. A run that is not sampled has only one.
    pub fn advance(&mut self) -> Option<Show> {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(show) => Some(show),
            Poll::Pending => None,
        }
    }

    /// An estimate from 0 to 1, which never falls.
    pub fn progress(&self) -> f32 {
        self.thousandths.get() as f32 / 1_000.0
    }
}

/// The author's notes describe the run as `written`. Of any other they could be false.
async fn make(figure: Rc<Figure>, written: Option<Rc<Figure>>, thousandths: Rc<Cell<u32>>) -> Show {
    let unchanged = written.as_ref().is_some_and(|written| Rc::ptr_eq(written, &figure));
    let (mut run, mut facts, over) = begin(&figure.scenario);
    if over {
        let report = run.finish();
        let same_run = |written: Rc<Figure>| {
            let (run, _, over) = begin(&written.scenario);
            over && run.finish().digest == report.digest
        };
        let noted = unchanged || written.is_some_and(same_run);
        return whole(figure, report, &facts, noted);
    }

    let mut sampler = Sampler::new(&figure, &facts);
    let mut over = false;
    while !over {
        end_slice().await;
        over = run.advance(SLICE_STEPS);
        sampler.record(&mem::take(&mut facts));
        sampler.record(&run.take_facts());
        thousandths.set(thousandths.get().max(run.progress()));
    }
    let report = run.finish();
    end_slice().await;
    let (stills, end) = sampler.finish();
    let cast = Cast::new(&figure, &end);
    let notes = if unchanged { figure.notes.as_slice() } else { &[] };
    let timeline = timeline::arrange_stills(&figure, &cast, &stills, &report, notes);
    end_slice().await;
    Show { figure: figure.clone(), report, cast, timeline, facts: Vec::new(), stills, plots: Vec::new() }.with_plots()
}

/// Runs for as long as the facts are few enough to keep, and says whether those are all.
fn begin(scenario: &Scenario) -> (Run<'_>, Vec<(Time, Fact)>, bool) {
    let (mut run, mut facts) = (Run::recorded(scenario), Vec::new());
    for _ in 0..MOST_SLICES_AT_ONCE {
        let over = run.advance(SLICE_STEPS);
        facts.append(&mut run.take_facts());
        if facts.len() > MOST_FACTS {
            break;
        } else if over {
            return (run, facts, true);
        }
    }
    (run, facts, false)
}

fn whole(figure: Rc<Figure>, report: Report, facts: &[(Time, Fact)], noted: bool) -> Show {
    let cast = Cast::new(&figure, &World::after(&figure.scenario, facts));
    let notes = if noted { figure.notes.as_slice() } else { &[] };
    let (timeline, facts) = timeline::arrange(&figure, &cast, facts, &report, notes);
    Show { figure, report, cast, timeline, facts, stills: Vec::new(), plots: Vec::new() }.with_plots()
}

async fn end_slice() {
    let mut resumed = false;
    poll_fn(|_| if mem::replace(&mut resumed, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}
