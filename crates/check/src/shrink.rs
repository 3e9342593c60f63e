//! Cuts a run that goes wrong down to one that a person can watch. The design stays whole: only traffic and faults go.

use queuescope_core::{Duration, Fact, JobId, Scenario, Stopped, Time};
use queuescope_format::broker_path;

use crate::design::{Design, instant, seeds, set, unset};
use crate::judge::{Harm, Trial};

/// The numbers of messages that are tried, fewest first.
const COUNTS: [u32; 14] = [1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 200, 1_000, 5_000, 25_000];
/// With few messages, chance may need another seed to strike.
const SEEDS: u32 = 8;
/// What shrinking one finding may cost, in facts. Loading a scenario costs about as much as this many.
const ALLOWANCE: usize = 4_000_000;
const LOADING: usize = 1_000;
/// A run of up to this many facts plays message by message.
const WATCHABLE: usize = 2_500;
/// How long a witness that would not end by itself may go on after its last send, in seconds.
const AFTERMATHS: [u64; 6] = [10, 30, 60, 120, 300, 1_200];

const JOB_FAULTS: [&str; 5] = ["crash_on", "crash_rate", "fail_on", "fail_rate", "work_on"];
const BROKER_FAULTS: [&str; 4] = ["duplicate_rate", "reorder_rate", "lost_ack_rate", "lost_write_rate"];

/// A design that shows a harm, with its run.
pub(crate) struct Witness {
    pub design: Design,
    pub scenario: Scenario,
    pub trial: Trial,
    job: JobId,
    harm: Harm,
    most_facts: usize,
    spent: usize,
}

impl Witness {
    pub fn new(design: Design, job: JobId, harm: Harm, most_facts: usize) -> Option<Self> {
        let scenario = design.scenario()?;
        let trial = Trial::run(&scenario, most_facts);
        Some(Self { design, scenario, trial, job, harm, most_facts, spent: 0 })
    }

    pub fn shrink(&mut self) {
        self.send_fewer();
        if self.drop_faults() {
            self.send_fewer();
        }
    }

    /// Ends the run as soon as the harm shows, provided that `is_fair` to the fixes, which may need time to work.
    pub fn end_early(&mut self, is_fair: impl Fn(&Design) -> bool) {
        self.spent = 0;
        let open_ended = self.design.with(&[unset("run_for")]);
        let ends = |scenario: Scenario| Trial::run(&scenario, WATCHABLE).recording.report.stopped == Stopped::Idle;
        if open_ended.scenario().is_some_and(ends) && is_fair(&open_ended) && self.adopt(open_ended) {
            return;
        }
        let is_cue = |fact: &Fact| matches!(fact, Fact::Sent { .. } | Fact::Changed { .. });
        let last_send =
            self.trial.recording.facts.iter().rfind(|(_, fact)| is_cue(fact)).map_or(Time::START, |it| it.0);
        let last_send = Time(last_send.0.next_multiple_of(Duration::seconds(1).0));
        for end in AFTERMATHS.map(|seconds| last_send + Duration::seconds(seconds)) {
            let shorter = self.design.with(&[set("run_for", instant(end))]);
            if end < self.trial.recording.report.ended_at && is_fair(&shorter) && self.adopt(shorter) {
                return;
            }
        }
    }

    fn send_fewer(&mut self) {
        let most = self.scenario.producers.iter().map(|producer| producer.count).max().unwrap_or(0);
        for count in COUNTS.into_iter().filter(|count| *count < most) {
            let fewer = self.design.with_first(&self.scenario, count);
            let others = seeds(&self.scenario, if count <= 20 { SEEDS } else { 1 }).into_iter().skip(1);
            let reseeded: Vec<_> = others.map(|seed| fewer.with(&[set("seed", seed)])).collect();
            if [fewer].into_iter().chain(reseeded).any(|design| self.adopt(design)) {
                return;
            }
        }
    }

    /// Returns whether anything went.
    fn drop_faults(&mut self) -> bool {
        let (scenario, mut paths) = (&self.scenario, Vec::new());
        let items = |list: String| (0..self.design.count(&list)).rev().map(move |nth| format!("{list}.{nth}"));
        paths.extend(items("event".into()));
        for producer in &scenario.producers {
            paths.extend(items(format!("producer.{}.phases", producer.name)));
        }
        for job in &scenario.jobs {
            paths.extend(JOB_FAULTS.map(|key| format!("job.{}.{key}", job.name)));
        }
        for broker in scenario.broker_ids() {
            paths.extend(BROKER_FAULTS.map(|key| format!("{}.{key}", broker_path(scenario, broker))));
        }
        let mut changes: Vec<_> = paths.into_iter().filter(|path| self.design.get(path).is_some()).map(unset).collect();
        if scenario.producers.len() > 1 {
            changes.extend(scenario.producers.iter().map(|it| set(format!("producer.{}.count", it.name), 0)));
        }
        changes.into_iter().filter(|change| self.adopt(self.design.with(std::slice::from_ref(change)))).count() > 0
    }

    /// Takes the design in place of the present one, if it still shows the harm.
    fn adopt(&mut self, design: Design) -> bool {
        if self.spent > ALLOWANCE {
            return false;
        }
        self.spent += LOADING;
        let Some(scenario) = design.scenario() else { return false };
        let trial = Trial::run(&scenario, self.most_facts);
        self.spent += trial.recording.facts.len();
        let shows = trial.shows(self.job, self.harm).is_some();
        if shows {
            (self.design, self.scenario, self.trial) = (design, scenario, trial);
        }
        shows
    }
}
