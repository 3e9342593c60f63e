//! The sentences that a figure opens and rests on, and the scores behind them.

use queuescope_core::{JobId, JobReport, Report, Scenario};

use queuescope_explain::run_state::RunState;
use queuescope_explain::sentence::{Sentence, counted, say};
use queuescope_explain::topology::Topology;

/// The fates of all that some jobs are owed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Score {
    pub owed: u64,
    pub effects: u64,
    pub once: u64,
    pub repeated: u64,
    pub missed: u64,
    pub dead: u64,
    pub waiting: u64,
    pub out_of_order: u64,
    pub invocations: u64,
}

impl From<&JobReport> for Score {
    fn from(tally: &JobReport) -> Self {
        Self {
            owed: tally.owed,
            effects: tally.effects,
            once: tally.once,
            repeated: tally.duplicated,
            missed: tally.missed,
            dead: tally.dead_lettered,
            waiting: tally.pending,
            out_of_order: tally.out_of_order,
            invocations: tally.invocations.unwrap_or(0),
        }
    }
}

impl Score {
    pub fn of(state: &RunState, job: JobId) -> Self {
        Self::from(&state.ledger.tally(job))
    }

    pub fn plus(self, other: Self) -> Self {
        self.combine(other, |a, b| a + b)
    }

    pub fn minus(self, other: Self) -> Self {
        self.combine(other, |a, b| a - b)
    }

    fn combine(self, other: Self, by: fn(u64, u64) -> u64) -> Self {
        Self {
            owed: by(self.owed, other.owed),
            effects: by(self.effects, other.effects),
            once: by(self.once, other.once),
            repeated: by(self.repeated, other.repeated),
            missed: by(self.missed, other.missed),
            dead: by(self.dead, other.dead),
            waiting: by(self.waiting, other.waiting),
            out_of_order: by(self.out_of_order, other.out_of_order),
            invocations: by(self.invocations, other.invocations),
        }
    }

    /// Effects beyond each message's first.
    pub fn repeats(self) -> u64 {
        self.effects - self.once - self.repeated
    }

    pub fn wrong(self) -> u64 {
        self.missed + self.repeated + self.dead
    }

    /// "3 missed", "1 repeated", for each way in which something went wrong.
    pub fn troubles(self) -> Vec<String> {
        let kinds = [
            (self.missed, "missed"),
            (self.repeated, "repeated"),
            (self.dead, "dead-lettered"),
            (self.out_of_order, "out of order"),
        ];
        kinds.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}")).collect()
    }

    fn outcome(self) -> String {
        let mut parts = self.troubles();
        parts.extend((self.waiting > 0).then(|| format!("{} still waiting", self.waiting)));
        if parts.is_empty() { "each handled once".into() } else { parts.join(", ") }
    }
}

pub(super) fn opening(scenario: &Scenario) -> Sentence {
    let senders = scenario.producers.iter().take(3).map(|producer| producer.label.as_str().into());
    match scenario.producers.len() {
        0 => say!("Nothing publishes here."),
        1..=3 => say!("Waiting for {} to publish.", Sentence::list(senders.collect())),
        _ => say!("Nothing has been published yet."),
    }
}

pub(super) fn conclusion(scenario: &Scenario, topology: &Topology, state: &RunState, report: &Report) -> Sentence {
    const MOST_NAMED: usize = 4;
    let total =
        |jobs: &[JobId]| jobs.iter().fold(Score::default(), |sum, job| sum.plus((&report.jobs[job.index()]).into()));
    let jobs: Vec<JobId> = scenario.job_ids().collect();
    let all = total(&jobs);
    let sent = counted(state.producers.iter().map(|outbox| outbox.sent).sum(), "message", "messages");
    let parts: Vec<(Sentence, Score)> = match &topology.lanes[..] {
        _ if all.owed == 0 => return say!("{} sent, and none owed to any job.", sent),
        _ if all.once == all.owed && all.out_of_order == 0 => {
            return say!("{} sent. Every job handled all that it was owed, once.", sent);
        }
        [_] => jobs.iter().map(|job| ((*job).into(), total(&[*job]))).collect(),
        lanes => lanes.iter().map(|lane| (lane.title.as_str().into(), total(&lane.jobs))).collect(),
    };
    if parts.len() > MOST_NAMED {
        return say!("{} sent. Across all jobs: {}.", sent, all.outcome());
    }
    let told = parts.into_iter().filter(|(_, score)| score.owed > 0);
    told.fold(say!("{} sent.", sent), |so_far, (name, score)| say!("{} {}: {}.", so_far, name, score.outcome()))
}
