//! Makes a show a slice at a time, so that a page stays alive however large the run.

use std::cell::Cell;
use std::future::poll_fn;
use std::mem;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use queuescope_core::{Fact, Recording, Run, Scenario, Time, record_up_to};
use queuescope_format::{Document, Error, Figure, Setting};

use super::PreparedRun;
use super::sampler::Sampler;
use crate::{chart, timeline};
use queuescope_explain::run_state::RunState;
use queuescope_explain::topology::Topology;

/// A run with more facts than this keeps stills. Up to it, a show or a story is quick enough to make in one go.
const MOST_FACTS: usize = 20_000;
/// Well under a millisecond's work.
const SLICE_STEPS: u64 = 2_000;
/// A run may take steps in which nothing happens, so facts alone do not bound its time.
const MOST_SLICES_AT_ONCE: usize = 60;

/// A show in the making. Dropping it gives the run up.
pub struct RunLoader {
    pub figure: Rc<Figure>,
    thousandths: Rc<Cell<u32>>,
    /// A run borrows its scenario, and only a future can hold both.
    work: Pin<Box<dyn Future<Output = PreparedRun>>>,
}

impl RunLoader {
    /// Checks the document with these settings.
    pub fn new(document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        Self::knowing(None, document, settings)
    }

    /// The same, but quicker, given an `earlier` show of the same document.
    pub fn after(earlier: &PreparedRun, document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        Self::knowing(earlier.noted, document, settings)
    }

    fn knowing(noted: Option<u64>, document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        let figure = Rc::new(document.figure(settings)?);
        let as_written = settings.is_empty() || figure.notes.is_empty();
        let noted = noted.or_else(|| {
            let written = (!as_written).then(|| document.figure(&[]))?.ok()?;
            let (run, _, over) = begin(&written.scenario);
            over.then(|| run.finish().digest)
        });
        let thousandths = Rc::new(Cell::new(0));
        let work = Box::pin(make(figure.clone(), as_written, noted, thousandths.clone()));
        Ok(Self { figure, thousandths, work })
    }

    /// Does one slice, and gives the show after the last. A run that is not sampled has only one.
    pub fn advance(&mut self) -> Option<PreparedRun> {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(run) => Some(run),
            Poll::Pending => None,
        }
    }

    /// Gives the run up, for a show of only as many of its first facts as can be kept.
    pub(crate) fn start_only(self) -> PreparedRun {
        let figure = self.figure;
        let Recording { facts, mut report } = record_up_to(&figure.scenario, MOST_FACTS);
        let facts = &facts[..facts.len().min(MOST_FACTS)];
        report.ended_at = facts.last().map_or(Time::START, |(at, _)| *at);
        let topology = Topology::new(&figure, &RunState::new(&figure.scenario));
        let (timeline, facts, _) = timeline::arrange(&figure, &topology, facts, &report, &[]);
        PreparedRun {
            figure,
            report,
            topology,
            timeline,
            facts,
            stills: Vec::new(),
            opening_facts: Vec::new(),
            plots: Vec::new(),
            noted: None,
        }
    }

    /// An estimate from 0 to 1, which never falls.
    pub fn progress(&self) -> f32 {
        self.thousandths.get() as f32 / 1_000.0
    }
}

/// `noted` is the digest of the run as written, if that is known.
async fn make(figure: Rc<Figure>, as_written: bool, noted: Option<u64>, thousandths: Rc<Cell<u32>>) -> PreparedRun {
    let scenario = &figure.scenario;
    let (mut run, mut facts, mut over) = begin(scenario);
    let mut sampler = (!over).then(|| Sampler::new(&figure, &facts));
    let mut opening_facts = Vec::new();
    while let Some(sampler) = &mut sampler {
        // One step can make any number of facts, as when a whole backlog expires.
        for some in mem::take(&mut facts).chunks(SLICE_STEPS as usize) {
            end_slice().await;
            sampler.record(some);
            opening_facts.extend(some.iter().take(MOST_FACTS - opening_facts.len()));
        }
        if over {
            break;
        }
        end_slice().await;
        over = run.advance(SLICE_STEPS);
        facts = run.take_facts();
        thousandths.set(thousandths.get().max(run.progress()));
    }
    let report = run.finish();

    // The author's notes describe the run as written. Of any other they could be false.
    let noted = if as_written { Some(report.digest) } else { noted };
    let notes = if noted == Some(report.digest) { figure.notes.as_slice() } else { &[] };
    // Telling the run needs only the lanes, which do not depend on how it ends.
    let (topology, mut stills) = (Topology::new(&figure, &RunState::new(scenario)), Vec::new());
    let (timeline, end);
    if let Some(sampler) = sampler {
        end_slice().await;
        (stills, end) = sampler.finish();
        timeline = timeline::arrange_stills(&figure, &topology, &stills, &report, notes);
    } else {
        (timeline, facts, end) = timeline::arrange(&figure, &topology, &facts, &report, notes);
    }
    let topology = Topology::new(&figure, &end);
    let mut prepared = PreparedRun {
        figure: figure.clone(),
        report,
        topology,
        timeline,
        facts,
        stills,
        opening_facts,
        plots: Vec::new(),
        noted,
    };
    prepared.plots = chart::plots(&prepared);
    prepared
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

async fn end_slice() {
    let mut resumed = false;
    poll_fn(|_| if mem::replace(&mut resumed, true) { Poll::Ready(()) } else { Poll::Pending }).await;
}
