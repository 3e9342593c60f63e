//! A show, laid out for one width, from which any moment can be drawn.

use std::rc::Rc;

use queuescope_core::JobId;

use crate::draw::Frame;
use crate::layout::Layout;
use crate::run::PreparedRun;
use crate::run::Replayer;
use crate::shape::Scene;
use crate::timeline::{Moment, Position};
use queuescope_explain::sentence::{fate_words, unit_of};

/// A narrower stage is laid out at this width and scaled.
pub const NARROWEST: f32 = 240.0;

pub struct Stage {
    run: Rc<PreparedRun>,
    layout: Layout,
    /// The worlds on either side of the beat in progress.
    before: Replayer,
    after: Replayer,
    /// The last ledger asked for, and how many beats were over then.
    ledger: (usize, Rc<Vec<LedgerRow>>),
}

impl Stage {
    pub fn new(run: Rc<PreparedRun>, width: f32) -> Self {
        let layout = Layout::new(&run, width.max(NARROWEST));
        Self { before: Replayer::new(&run), after: Replayer::new(&run), ledger: Default::default(), layout, run }
    }

    pub fn run(&self) -> &PreparedRun {
        &self.run
    }

    pub fn height(&self) -> f32 {
        self.layout.height
    }

    /// `moment` is the timeline's `moment` or `still` for this position.
    pub fn scene(&mut self, position: Position, moment: Moment) -> Scene {
        let run = &*self.run;
        let moving = moment.progress.map(|_| moment.done);
        self.before.wind(run, moment.done);
        if let Some(beat) = moving {
            self.after.wind(run, beat + 1);
        }
        Frame {
            run,
            scenario: &run.figure.scenario,
            layout: &self.layout,
            before: &self.before,
            after: if moving.is_some() { &self.after } else { &self.before },
            facts: moving.map_or(&[], |beat| run.facts_of(beat)),
            errand: moving.and_then(|beat| run.timeline.beats[beat].errand),
            progress: moment.progress.unwrap_or(1.0),
            time: moment.time,
            position,
        }
        .draw()
    }

    /// The ledger in words, naming at most `most` messages for each job.
    pub fn ledger(&mut self, moment: Moment, most: usize) -> Rc<Vec<LedgerRow>> {
        if self.ledger.0 != moment.done {
            self.before.wind(&self.run, moment.done);
            let rows = self.run.figure.scenario.job_ids().map(|job| self.ledger_row(job, most));
            self.ledger = (moment.done, Rc::new(rows.collect()));
        }
        self.ledger.1.clone()
    }

    fn ledger_row(&self, id: JobId, most: usize) -> LedgerRow {
        let (scenario, state, score) = (&self.run.figure.scenario, &self.before.state, self.before.scores[id.index()]);
        let (job, owed) = (scenario.job(id), &state.jobs[id.index()].owed);
        let fates = owed.iter().take(most).filter_map(|message| {
            Some(format!("{} {}", scenario.message_name(*message), fate_words(state.verdict(id, *message)?)))
        });
        let all = owed.len().max(score.owed as usize);
        let more = (all > most).then(|| format!("{} more", all - most));
        let effects = format!("{} {}", score.effects, unit_of(score.effects, &job.unit));
        let fates = fates.chain(more).collect::<Vec<_>>().join(", ");
        let counts = [score.owed, score.once, score.repeated, score.missed, score.dead, score.waiting];
        let cells = [vec![effects.clone()], counts.map(|count| count.to_string()).to_vec(), vec![fates.clone()]];
        #[allow(deprecated)]
        LedgerRow {
            job: format!("{}{}", job.label, self.run.topology.aside(scenario.source(id))),
            effects,
            owed: score.owed,
            once: score.once,
            duplicated: score.repeated,
            missed: score.missed,
            dead_lettered: score.dead,
            pending: score.waiting,
            fates,
            cells: cells.concat(),
        }
    }
}

/// One job's line of the ledger, for readers who cannot use the picture. The counts are of messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LedgerRow {
    /// Its label, with its lane's if there are several lanes.
    pub job: String,
    /// The big number on its card, with the unit: "3 orders findable".
    pub effects: String,
    pub owed: u64,
    pub once: u64,
    pub duplicated: u64,
    pub missed: u64,
    pub dead_lettered: u64,
    pub pending: u64,
    /// "o1 handled once, o2 missed, 4 more".
    pub fates: String,
    #[deprecated(note = "use the named fields")]
    pub cells: Vec<String>,
}
