//! The faults that check tries, each as settings.

use queuescope_core::{Ack, Duration, Fact, Input, JobId, MessageId, Number, RandomFault, Scenario, Time, Value, Work};
use queuescope_format::{Setting, broker_path, limits, words};
use serde::{Deserialize, Serialize};

use crate::design::{Design, instant, length, set, table};
use crate::victims::{self, Victim};

const QUICK_RESTART: Duration = Duration::seconds(5);
/// Longer than a consumer group's default session.
const SLOW_RESTART: Duration = Duration::minutes(1);
/// A client that hears nothing sends again after about this long.
const RESEND_AFTER: Duration = Duration::seconds(1);
const ALWAYS: Number = Number { millionths: 1_000_000 };
/// What delays a message changes the order only if it spares some.
const HALF_THE_TIME: Number = Number { millionths: 500_000 };

/// What check does to a scenario in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FaultKind {
    /// Nothing beyond the scenario's own faults.
    AsWritten,
    Crash,
    Restart,
    Slow,
    Broker,
    Resend,
    Failure,
    Outage,
}

impl FaultKind {
    pub(crate) const ALL: [Self; 8] = [
        Self::AsWritten,
        Self::Crash,
        Self::Restart,
        Self::Slow,
        Self::Broker,
        Self::Resend,
        Self::Failure,
        Self::Outage,
    ];

    /// Its name in the report.
    pub fn name(self) -> &'static str {
        match self {
            Self::AsWritten => "as-written",
            Self::Crash => "crash",
            Self::Restart => "restart",
            Self::Slow => "slow",
            Self::Broker => "broker",
            Self::Resend => "resend",
            Self::Failure => "failure",
            Self::Outage => "outage",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::AsWritten => "the scenario as written",
            Self::Crash => "a crash just before and just after an effect",
            Self::Restart => "a worker killed or stopped in mid-work",
            Self::Slow => "one message at its job's p99 and p99.9",
            Self::Broker => "a broker that repeats or reorders",
            Self::Resend => "a producer that sends a message again",
            Self::Failure => "one message that always fails",
            Self::Outage => "a job that is down",
        }
    }

    /// Why a scenario may give it nothing to do.
    pub(crate) fn why_not_tried(self) -> &'static str {
        match self {
            Self::AsWritten => "it was refused",
            Self::Crash | Self::Restart | Self::Failure => "no job handles a message",
            Self::Slow => "no job's `work` has percentiles",
            Self::Broker => "none of these brokers does",
            Self::Resend => "nothing is sent",
            Self::Outage => "nothing is sent to a job",
        }
    }
}

pub(crate) struct Fault {
    pub kind: FaultKind,
    /// What happens, as a clause.
    pub words: String,
    pub settings: Vec<Setting>,
    /// How far into its producer's messages it strikes. The earliest makes the shortest witness.
    pub depth: u32,
}

impl Fault {
    pub const NONE: Self = Self { kind: FaultKind::AsWritten, words: String::new(), settings: Vec::new(), depth: 0 };
}

/// Every fault to try on a design. `facts` is its run as it stands, and `outage` how long each job is taken down for.
pub(crate) fn plan(design: &Design, scenario: &Scenario, facts: &[(Time, Fact)], outage: Duration) -> Vec<Fault> {
    let mut planner = FaultPlanner { design, scenario, facts, faults: Vec::new() };
    for job in scenario.job_ids() {
        let victims = victims::choose(scenario, facts, job);
        for victim in &victims {
            planner.add_message_faults(job, victim.message);
        }
        if scenario.host(job) == job {
            if let Some(first) = victims.first() {
                planner.add_crash_after_timed_commit(job, *first);
            }
            for victim in victims.iter().take(2) {
                planner.add_restarts(job, *victim);
            }
            planner.add_outages(job, outage);
        }
    }
    planner.add_broker_faults();
    planner.add_resends();
    planner.faults
}

struct FaultPlanner<'a> {
    design: &'a Design,
    scenario: &'a Scenario,
    facts: &'a [(Time, Fact)],
    faults: Vec<Fault>,
}

impl FaultPlanner<'_> {
    fn add(&mut self, kind: FaultKind, victim: MessageId, words: String, settings: Vec<Setting>) {
        let (_, depth) = self.scenario.origin(victim);
        self.faults.push(Fault { kind, words, settings, depth });
    }

    fn add_event(&mut self, kind: FaultKind, victim: MessageId, words: String, event: Value) {
        self.add(kind, victim, words, vec![self.design.new_event(event)]);
    }

    fn crash_settings(&self, job: JobId, message: MessageId, point: &str) -> Vec<Setting> {
        let path = format!("job.{}", self.scenario.job(job).name);
        vec![
            set(format!("{path}.crash_on"), self.scenario.message_name(message)),
            set(format!("{path}.crash_point"), point),
        ]
    }

    /// What can befall one message in one job.
    fn add_message_faults(&mut self, id: JobId, message: MessageId) {
        let (job, name) = (self.scenario.job(id), self.scenario.message_name(message));
        let path = format!("job.{}", job.name);
        for (point, when) in [("after-effect", "after"), ("before-effect", "before")] {
            let words = format!("{} crashes just {when} its work on {name} takes effect", job.label);
            self.add(FaultKind::Crash, message, words, self.crash_settings(id, message, point));
        }
        if let Work::LogNormal { p50, p99 } = job.work {
            for (time, odds) in [(p99, "100"), (one_in_a_thousand(p50, p99), "1,000")] {
                let words =
                    format!("{} takes {} over {name}, as it does once in {odds}", job.label, words::duration(time));
                self.add(FaultKind::Slow, message, words, vec![set(format!("{path}.work_on.{name}"), length(time))]);
            }
        }
        let words = format!("{} always fails on {name}", job.label);
        self.add(FaultKind::Failure, message, words, vec![set(format!("{path}.fail_on"), name)]);
    }

    /// KAF-15: a commit on a timer loses a message only if it falls within the work, so the sends move to meet it.
    fn add_crash_after_timed_commit(&mut self, id: JobId, victim: Victim) {
        let job = self.scenario.job(id);
        let (Ack::Background, Input::Log(consumer)) = (job.ack, &job.input) else { return };
        let next_commit = Time(victim.midpoint().0.next_multiple_of(consumer.auto_commit_interval.0));
        let shift = next_commit - victim.midpoint();
        let mut settings = self.crash_settings(id, victim.message, "before-effect");
        for producer in &self.scenario.producers {
            if let Some(first) = producer.phases.first() {
                settings.push(set(format!("producer.{}.start", producer.name), instant(first.start + shift)));
            }
        }
        let name = self.scenario.message_name(victim.message);
        let words = format!("{} crashes while working on {name}, just after a background commit", job.label);
        self.add(FaultKind::Crash, victim.message, words, settings);
    }

    fn add_restarts(&mut self, id: JobId, victim: Victim) {
        let (job, name) = (self.scenario.job(id), self.scenario.message_name(victim.message));
        let worker = format!("{}/{}", job.name, victim.worker.ordinal + 1);
        // Even the briefest work must have begun.
        let at = victim.midpoint().max(victim.from + Duration(1));
        for (verb, downtime) in [("crash", QUICK_RESTART), ("crash", SLOW_RESTART), ("stop", QUICK_RESTART)] {
            let event = table([("at", instant(at)), (verb, worker.as_str().into()), ("for", length(downtime))]);
            let how = if verb == "crash" { "killed" } else { "stopped" };
            let downtime = words::duration(downtime);
            let words = format!("{}’s worker is {how} while it has {name}, and is back after {downtime}", job.label);
            self.add_event(FaultKind::Restart, victim.message, words, event);
        }
    }

    /// From the job's first message on, and from its middle one.
    fn add_outages(&mut self, id: JobId, outage: Duration) {
        let owed = self.facts.iter().filter_map(|(at, fact)| match *fact {
            Fact::Owed { job, message } if job == id => Some((*at, message)),
            _ => None,
        });
        let owed: Vec<_> = owed.collect();
        let job = self.scenario.job(id);
        for &(at, message) in owed.iter().step_by(owed.len().div_ceil(2).max(1)) {
            let event = table([("at", instant(at)), ("stop", job.name.as_str().into()), ("for", length(outage))]);
            let words = format!("{} is down for {}", job.label, words::duration(outage));
            self.add_event(FaultKind::Outage, message, words, event);
        }
    }

    /// Whatever each broker's guarantees allow (SQS-20, PUB-2, KAF-9).
    fn add_broker_faults(&mut self) {
        for id in self.scenario.broker_ids() {
            let broker = self.scenario.broker(id);
            for &fault in broker.capabilities().random_faults {
                let (rate, deed) = match fault {
                    RandomFault::Duplicate => (ALWAYS, "delivers a message twice"),
                    RandomFault::Reorder => (HALF_THE_TIME, "hands a message over out of turn"),
                    RandomFault::LostAck => (ALWAYS, "takes a record, but its answer is lost"),
                    RandomFault::LostWrite => (HALF_THE_TIME, "does not get a record until the client retries"),
                };
                let path = format!("{}.{}", broker_path(self.scenario, id), fault.field());
                self.faults.push(Fault {
                    kind: FaultKind::Broker,
                    words: format!("{} {deed}", broker.label),
                    settings: vec![set(path, Value::Number(rate))],
                    depth: 1,
                });
            }
        }
    }

    /// Of each producer's first message.
    fn add_resends(&mut self) {
        for id in self.scenario.producer_ids() {
            let first = self.facts.iter().find_map(|(at, fact)| match *fact {
                Fact::Sent { producer, message, .. } if producer == id => Some((*at, message)),
                _ => None,
            });
            let Some((at, message)) = first else { continue };
            let (name, wait) = (self.scenario.message_name(message), words::duration(RESEND_AFTER));
            let words =
                format!("{} hears no answer, and sends {name} again {wait} later", self.scenario.producer(id).label);
            let event = table([("at", instant(at + RESEND_AFTER)), ("resend", name.into())]);
            self.add_event(FaultKind::Resend, message, words, event);
        }
    }
}

/// A log-normal's 99.9th percentile is p50 × (p99 ÷ p50)^1.328. That is taken as p99 × ∛(p99 ÷ p50), in whole numbers
/// so that every platform agrees, and cut to three digits.
fn one_in_a_thousand(p50: Duration, p99: Duration) -> Duration {
    let ratio_in_millionths = u128::from(p99.0) * 1_000_000 / u128::from(p50.0.max(1));
    let root_in_hundredths = cube_root(ratio_in_millionths);
    let micros = (u128::from(p99.0) * root_in_hundredths / 100).min(limits::TIME.0.into()) as u64;
    let third_digit = 10_u64.pow(micros.max(1).ilog10().saturating_sub(2));
    Duration(micros / third_digit * third_digit)
}

/// Rounded down, for a number below 2¹²⁰.
fn cube_root(number: u128) -> u128 {
    let mut root = 0_u128;
    for bit in (0..40).rev() {
        let larger = root | 1 << bit;
        if larger.pow(3) <= number {
            root = larger;
        }
    }
    root
}
