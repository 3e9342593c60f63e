//! The faults that check tries, aimed by what a run without them does.

use queuescope_core::{
    Ack, Duration, Fact, Input, JobId, MessageId, Move, Number, Outcome, Removal, Scenario, System, Time, Value, Work,
    WorkerId,
};
use queuescope_format::{Setting, broker_path, limits, words};

use crate::design::{Design, instant, length, set, table};

/// A quick restart, and one that outlasts Kafka's default session.
const RESTARTS: [Duration; 2] = [Duration::seconds(5), Duration::minutes(1)];
/// A client that hears nothing sends again after about this long.
const RESEND_AFTER: Duration = Duration::seconds(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    AsWritten,
    Crash,
    Restart,
    Slow,
    Broker,
    Resend,
    Failure,
    Outage,
}

impl Kind {
    /// Each with its name in the report, what it does, and why a scenario may give it nothing to do.
    pub const ALL: [(Kind, &str, &str, &str); 8] = [
        (Kind::AsWritten, "as-written", "the scenario as written", ""),
        (Kind::Crash, "crash", "a crash just before and just after an effect", "no job handles a message"),
        (Kind::Restart, "restart", "a worker killed or stopped in mid-work", "no job handles a message"),
        (Kind::Slow, "slow", "one message at its job's p99 and p99.9", "no job's `work` has percentiles"),
        (Kind::Broker, "broker", "a broker that repeats or reorders", "none of these brokers does"),
        (Kind::Resend, "resend", "a producer that sends a message again", "nothing is sent"),
        (Kind::Failure, "failure", "one message that always fails", "no job handles a message"),
        (Kind::Outage, "outage", "a job that is down", "nothing is sent to a job"),
    ];
}

pub(crate) struct Fault {
    pub kind: Kind,
    /// What happens, as a clause.
    pub words: String,
    pub settings: Vec<Setting>,
    /// How far into its producer's messages it strikes. The earliest makes the shortest witness.
    pub depth: u32,
}

/// The first time that a job worked on a message.
#[derive(Clone, Copy)]
struct Task {
    message: MessageId,
    worker: WorkerId,
    from: Time,
    until: Time,
}

pub(crate) struct Arsenal<'a> {
    pub design: &'a Design,
    pub scenario: &'a Scenario,
    /// Of the design as it stands.
    pub facts: &'a [(Time, Fact)],
    pub outage: Duration,
}

impl Arsenal<'_> {
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for job in self.scenario.job_ids() {
            let victims = self.victims(job);
            victims.iter().for_each(|task| self.strike(job, *task, &mut faults));
            if self.scenario.host(job) == job {
                faults.extend(victims.first().and_then(|task| self.crash_after_timer(job, *task)));
                victims.iter().take(2).for_each(|task| self.restart(job, *task, &mut faults));
                self.take_out(job, &mut faults);
            }
        }
        self.unsettle_brokers(&mut faults);
        self.resend(&mut faults);
        faults
    }

    /// The job's first two messages, its middle and last, the end of its first batch, and one that was acknowledged
    /// before it was done.
    fn victims(&self, job: JobId) -> Vec<Task> {
        let (mut tasks, host) = (Vec::<Task>::new(), self.scenario.host(job));
        let (mut done, mut exposed, mut batch) = (Vec::new(), None, Vec::new());
        for (at, fact) in self.facts {
            match *fact {
                Fact::Started { job: by, copy, worker, until }
                    if by == job && !tasks.iter().any(|task| task.message == copy.message) =>
                {
                    tasks.push(Task { message: copy.message, worker, from: *at, until });
                }
                Fact::Finished { job: by, copy, outcome: Outcome::Effect, .. } if by == job => done.push(copy.message),
                Fact::Removed { copy, why: Removal::Deleted(by), .. }
                | Fact::Passed { copy, why: Move::Commit(by), .. }
                    if by.job == host && exposed.is_none() && !done.contains(&copy.message) =>
                {
                    exposed = Some(copy.message);
                }
                Fact::Delivered { worker, copy, .. } if worker.job == host => match batch[..] {
                    [(first, by, _), ..] if (first, by) == (*at, worker) => batch.push((*at, worker, copy.message)),
                    [] | [_] => batch = vec![(*at, worker, copy.message)],
                    _ => {}
                },
                _ => {}
            }
        }
        let named = [batch.first().map(|it| it.2), batch.last().map(|it| it.2), exposed];
        let named = named.into_iter().filter_map(|message| tasks.iter().position(|task| Some(task.message) == message));
        let mut chosen: Vec<_> =
            [0, 1, tasks.len() / 2, tasks.len().saturating_sub(1)].into_iter().chain(named).collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen.into_iter().filter_map(|nth| tasks.get(nth).copied()).collect()
    }

    fn fault(&self, kind: Kind, victim: MessageId, words: String, settings: Vec<Setting>) -> Fault {
        Fault { kind, words, settings, depth: self.scenario.origin(victim).1 }
    }

    fn crash(&self, job: JobId, message: MessageId, point: &str) -> Vec<Setting> {
        let path = format!("job.{}", self.scenario.job(job).name);
        vec![
            set(format!("{path}.crash_on"), self.scenario.message_name(message)),
            set(format!("{path}.crash_point"), point),
        ]
    }

    /// What can befall one message in one job.
    fn strike(&self, id: JobId, Task { message, .. }: Task, faults: &mut Vec<Fault>) {
        let (job, name) = (self.scenario.job(id), self.scenario.message_name(message));
        let path = format!("job.{}", job.name);
        for (point, when) in [("after-effect", "after"), ("before-effect", "before")] {
            let words = format!("{} crashes just {when} its work on {name} takes effect", job.label);
            faults.push(self.fault(Kind::Crash, message, words, self.crash(id, message, point)));
        }
        if let Work::LogNormal { p50, p99 } = job.work {
            for (time, odds) in [(p99, "100"), (one_in_a_thousand(p50, p99), "1,000")] {
                let words =
                    format!("{} takes {} over {name}, as it does once in {odds}", job.label, words::duration(time));
                let settings = vec![set(format!("{path}.work_on.{name}"), length(time))];
                faults.push(self.fault(Kind::Slow, message, words, settings));
            }
        }
        let words = format!("{} always fails on {name}", job.label);
        faults.push(self.fault(Kind::Failure, message, words, vec![set(format!("{path}.fail_on"), name)]));
    }

    /// KAF-15: a commit on a timer loses a message only if it falls within the work, so the traffic is moved to meet it.
    fn crash_after_timer(&self, id: JobId, task: Task) -> Option<Fault> {
        let job = self.scenario.job(id);
        let (Ack::Background, Input::Log(consumer)) = (job.ack, &job.input) else { return None };
        let (every, middle) = (consumer.auto_commit_interval.0, task.from.0.midpoint(task.until.0));
        let shift = Duration(middle.next_multiple_of(every) - middle);
        let mut settings = self.crash(id, task.message, "before-effect");
        for producer in &self.scenario.producers {
            let start = producer.phases.first().map(|phase| instant(phase.start + shift));
            settings.extend(start.map(|start| set(format!("producer.{}.start", producer.name), start)));
        }
        let name = self.scenario.message_name(task.message);
        let words = format!("{} crashes while working on {name}, just after a background commit", job.label);
        Some(self.fault(Kind::Crash, task.message, words, settings))
    }

    fn restart(&self, id: JobId, task: Task, faults: &mut Vec<Fault>) {
        let (job, name) = (self.scenario.job(id), self.scenario.message_name(task.message));
        let worker = format!("{}/{}", job.name, task.worker.seat + 1);
        let at = Time(task.from.0.midpoint(task.until.0).max(task.from.0 + 1));
        for (verb, done, pause) in
            [("crash", "killed", RESTARTS[0]), ("crash", "killed", RESTARTS[1]), ("stop", "stopped", RESTARTS[0])]
        {
            let event = table([("at", instant(at)), (verb, worker.as_str().into()), ("for", length(pause))]);
            let back = words::duration(pause);
            let words = format!("{}’s worker is {done} while it has {name}, and is back after {back}", job.label);
            faults.push(self.fault(Kind::Restart, task.message, words, vec![self.design.add_event(event)]));
        }
    }

    /// From the first message on, and from the middle one.
    fn take_out(&self, id: JobId, faults: &mut Vec<Fault>) {
        let owed = self.facts.iter().filter_map(|(at, fact)| match *fact {
            Fact::Owed { job, message } if job == id => Some((*at, message)),
            _ => None,
        });
        let (owed, job): (Vec<_>, _) = (owed.collect(), self.scenario.job(id));
        for &(at, message) in owed.iter().step_by(owed.len().div_ceil(2).max(1)) {
            let event = table([("at", instant(at)), ("stop", job.name.as_str().into()), ("for", length(self.outage))]);
            let words = format!("{} is down for {}", job.label, words::duration(self.outage));
            faults.push(self.fault(Kind::Outage, message, words, vec![self.design.add_event(event)]));
        }
    }

    /// SQS-20, PUB-2, KAF-9.
    fn unsettle_brokers(&self, faults: &mut Vec<Fault>) {
        let [always, often] = [1_000_000, 500_000].map(|millionths| Value::Number(Number { millionths }));
        let repeats = ("duplicate_rate", &always, "delivers a message twice");
        let reorders = ("reorder_rate", &often, "hands a message over out of turn");
        for id in self.scenario.broker_ids() {
            let (broker, path) = (self.scenario.broker(id), broker_path(self.scenario, id));
            let ways = match &broker.system {
                System::Sqs(queue) if !queue.fifo && !queue.internal => [Some(repeats), Some(reorders)],
                System::PubsubSubscription(it) => {
                    [(!it.exactly_once).then_some(repeats), (!it.ordering).then_some(reorders)]
                }
                System::Kafka(_) => [
                    Some(("lost_ack_rate", &always, "takes a record, but its answer is lost")),
                    Some(("lost_write_rate", &often, "does not get a record until the client retries")),
                ],
                _ => continue,
            };
            for (key, rate, does) in ways.into_iter().flatten() {
                let (words, settings) =
                    (format!("{} {does}", broker.label), vec![set(format!("{path}.{key}"), rate.clone())]);
                faults.push(Fault { kind: Kind::Broker, words, settings, depth: 1 });
            }
        }
    }

    fn resend(&self, faults: &mut Vec<Fault>) {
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
            faults.push(self.fault(Kind::Resend, message, words, vec![self.design.add_event(event)]));
        }
    }
}

/// A log-normal's 99.9th percentile is p50 × (p99 ÷ p50)^1.328. That is taken as p99 × ∛(p99 ÷ p50), in whole numbers
/// so that every platform agrees, and cut to three digits.
fn one_in_a_thousand(p50: Duration, p99: Duration) -> Duration {
    let cube = u128::from(p99.0) * 1_000_000 / u128::from(p50.0.max(1));
    let hundredths =
        (0..40).rev().fold(0_u128, |root, bit| Some(root | 1 << bit).filter(|it| it.pow(3) <= cube).unwrap_or(root));
    let time = (u128::from(p99.0) * hundredths / 100).min(limits::TIME.0.into()) as u64;
    let grain = 10_u64.pow(time.max(1).ilog10().saturating_sub(2));
    Duration(time / grain * grain)
}
