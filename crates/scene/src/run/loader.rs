//! Prepares a run a slice at a time, so that a page stays responsive however large the run.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use queuescope_core::{Fact, JobId, Run, Scenario, Stopped, Time};
use queuescope_explain::run_state::RunState;
use queuescope_explain::topology::Topology;
use queuescope_format::{Document, Error, Figure, Setting};

use super::observer::Observer;
use super::sampler::Sampler;
use super::script::Finished;
use super::{FinalSizes, PreparedRun, Record, Snapshot, Unfinished, job_paints, publish_buttons};
use crate::{chart, timeline};

/// A run with more facts than this is sampled. Up to it, a timeline or a story is quick enough to make in one go.
const MOST_FACTS: usize = 20_000;
/// Steps of the engine, or facts to sample, in one slice: well under a millisecond's work.
const SLICE: usize = 2_000;
/// A run may take steps in which nothing happens, so the number of facts alone does not bound its time.
const MOST_SLICES_AT_ONCE: usize = 60;

/// A [`PreparedRun`] in the making.
///
/// Call [`advance`](Self::advance) until it returns the run, and not again after that. Drop it to give up.
pub struct RunLoader {
    pub figure: Rc<Figure>,
    progress_thousandths: Rc<Cell<u32>>,
    /// The engine borrows the scenario, and a future can hold both. Nothing wakes it: each poll does one slice.
    work: Pin<Box<dyn Future<Output = PreparedRun>>>,
}

/// Which run the notes without `on` or `when` describe. Of any other they could be false, so they are left out.
#[derive(Clone, Copy)]
enum NotesDescribe {
    ThisRun,
    RunWithDigest(u64),
    /// The figure as written is invalid or too large to run just for this, or no note asks.
    Unknown,
}

impl RunLoader {
    /// Fails if the document is not valid with these settings.
    pub fn new(document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        Self::with_notes_digest(None, document, settings)
    }

    /// The same, but quicker, given an `earlier` run of the same document.
    pub fn after(earlier: &PreparedRun, document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        Self::with_notes_digest(earlier.notes_digest, document, settings)
    }

    fn with_notes_digest(known: Option<u64>, document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        let figure = Rc::new(document.figure(settings)?);
        let notes = if settings.is_empty() {
            NotesDescribe::ThisRun
        } else if !figure.notes.iter().any(|note| note.only_as_written) {
            known.map_or(NotesDescribe::Unknown, NotesDescribe::RunWithDigest)
        } else {
            known.or_else(|| digest_as_written(document)).map_or(NotesDescribe::Unknown, NotesDescribe::RunWithDigest)
        };
        let progress_thousandths = Rc::new(Cell::new(0));
        let work = Box::pin(prepare(figure.clone(), notes, progress_thousandths.clone()));
        Ok(Self { figure, progress_thousandths, work })
    }

    /// Does one slice, and returns the run after the last. A run that is not sampled takes only one.
    pub fn advance(&mut self) -> Option<PreparedRun> {
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(run) => Some(run),
            Poll::Pending => None,
        }
    }

    /// An estimate from 0 to 1, which never falls.
    pub fn progress(&self) -> f32 {
        self.progress_thousandths.get() as f32 / 1_000.0
    }
}

fn digest_as_written(document: &Document) -> Option<u64> {
    let figure = document.figure(&[]).ok()?;
    let start = Start::of(&figure.scenario);
    start.is_whole_run.then(|| start.engine.finish().digest)
}

/// As much of a run as can be done in one go and kept.
struct Start<'a> {
    engine: Run<'a>,
    facts: Vec<(Time, Fact)>,
    is_whole_run: bool,
}

impl<'a> Start<'a> {
    fn of(scenario: &'a Scenario) -> Self {
        let mut engine = Run::recorded(scenario);
        let mut facts = Vec::new();
        for _ in 0..MOST_SLICES_AT_ONCE {
            let over = engine.advance(SLICE as u64);
            facts.append(&mut engine.take_facts());
            if facts.len() > MOST_FACTS {
                break;
            }
            if over {
                return Self { engine, facts, is_whole_run: true };
            }
        }
        Self { engine, facts, is_whole_run: false }
    }
}

enum Kept {
    AllFacts(Vec<(Time, Fact)>),
    Samples { snapshots: Vec<Snapshot>, opening_facts: Vec<(Time, Fact)>, end: Box<RunState> },
}

async fn prepare(figure: Rc<Figure>, notes: NotesDescribe, progress_thousandths: Rc<Cell<u32>>) -> PreparedRun {
    let scenario = &figure.scenario;
    let Start { mut engine, facts, is_whole_run } = Start::of(scenario);
    let topology = Topology::of(&figure);
    let mut observer = Observer::new(&figure, &topology);
    let kept = if is_whole_run {
        Kept::AllFacts(facts)
    } else {
        sample_to_the_end(&figure, &mut engine, facts, &mut observer, &progress_thousandths).await
    };
    let report = engine.finish();
    let replayed;
    let end = match &kept {
        Kept::Samples { end, .. } => Some(&**end),
        Kept::AllFacts(_) if report.stopped == Stopped::Idle && !observer.is_interested() => None,
        Kept::AllFacts(facts) => {
            replayed = replay(scenario, facts, &mut observer);
            Some(&replayed)
        }
    };
    let unfinished_by = |jobs: &[JobId]| Unfinished::of(scenario, &report, end, jobs);
    let unfinished = unfinished_by(&scenario.job_ids().collect::<Vec<_>>());
    let lanes_cut_short = topology.lanes.iter().map(|lane| unfinished_by(&lane.jobs).is_cut_short()).collect();

    let notes_digest = match notes {
        NotesDescribe::ThisRun => Some(report.digest),
        NotesDescribe::RunWithDigest(digest) => Some(digest),
        NotesDescribe::Unknown => None,
    };
    let finished = Finished {
        figure: &figure,
        topology: &topology,
        report: &report,
        observations: observer.finish(),
        cut_short: unfinished.is_cut_short(),
        is_as_written: notes_digest == Some(report.digest),
    };
    let (script, challenge) = finished.script_and_challenge();
    let input = timeline::Input { scenario, topology: &topology, report: &report, script: &script, unfinished };
    let (timeline, record, end) = match kept {
        Kept::AllFacts(facts) => {
            let played = timeline::from_facts(input, &facts);
            (played.timeline, Record::Facts(played.facts), played.end)
        }
        Kept::Samples { snapshots, opening_facts, end } => {
            (timeline::from_snapshots(input, &snapshots, &end), Record::Sampled { snapshots, opening_facts }, *end)
        }
    };
    let mut run = PreparedRun {
        sizes: FinalSizes::new(scenario, &end),
        job_paints: job_paints(scenario),
        publish_buttons: publish_buttons(&figure),
        figure: figure.clone(),
        report,
        topology,
        timeline,
        challenge,
        cut_short: unfinished.is_cut_short(),
        lanes_cut_short,
        record,
        plots: Vec::new(),
        notes_digest,
    };
    run.plots = chart::plots(&run);
    run
}

/// Shows the observer a whole run, and returns the state at its end.
fn replay(scenario: &Scenario, facts: &[(Time, Fact)], observer: &mut Observer<'_>) -> RunState {
    let mut state = RunState::new(scenario);
    for (at, fact) in facts {
        state.apply(scenario, *at, fact);
        observer.observe(*at, fact, &state);
    }
    state
}

/// Runs the engine on from the `facts` that it has made so far.
async fn sample_to_the_end(
    figure: &Figure,
    engine: &mut Run<'_>,
    mut facts: Vec<(Time, Fact)>,
    observer: &mut Observer<'_>,
    progress_thousandths: &Cell<u32>,
) -> Kept {
    let mut sampler = Sampler::new(figure, &facts);
    let mut opening_facts = Vec::new();
    let mut over = false;
    loop {
        // One step can make any number of facts, as when a whole backlog expires.
        for slice in facts.chunks(SLICE) {
            end_slice().await;
            sampler.record(slice, observer);
            opening_facts.extend(slice.iter().take(MOST_FACTS - opening_facts.len()));
        }
        end_slice().await;
        if over {
            let (snapshots, end) = sampler.finish();
            return Kept::Samples { snapshots, opening_facts, end: Box::new(end) };
        }
        over = engine.advance(SLICE as u64);
        facts = engine.take_facts();
        progress_thousandths.set(progress_thousandths.get().max(engine.progress()));
    }
}

/// Returns control to the caller of [`RunLoader::advance`], once.
async fn end_slice() {
    let mut yielded = false;
    poll_fn(|_| {
        let poll = if yielded { Poll::Ready(()) } else { Poll::Pending };
        yielded = true;
        poll
    })
    .await;
}
