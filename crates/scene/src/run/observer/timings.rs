//! Measures each job's latency and backlog.

use queuescope_core::{Duration, Fact, Fate, JobId, Ledger, MessageId, Outcome, Scenario, Time};
use queuescope_explain::narration::message_of;
use queuescope_format::notes::{JobTimings, Latency};

/// A job has caught up once its backlog is down to its peak divided by this.
const CAUGHT_UP_DIVISOR: u64 = 100;

pub(super) struct Stopwatch<'a> {
    scenario: &'a Scenario,
    now: Time,
    /// For each message.
    first_sent: Vec<Time>,
    jobs: Vec<JobRecord>,
}

#[derive(Clone)]
struct JobRecord {
    /// For each message, how many of the job's workers hold it.
    holders: Vec<u16>,
    /// For each message, whether it counts in `backlog`.
    is_waiting: Vec<bool>,
    backlog: u64,
    latencies: Vec<Duration>,
    timings: JobTimings,
}

impl<'a> Stopwatch<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let messages = scenario.message_count() as usize;
        let job = JobRecord {
            holders: vec![0; messages],
            is_waiting: vec![false; messages],
            backlog: 0,
            latencies: Vec::new(),
            timings: JobTimings::default(),
        };
        Self {
            scenario,
            now: Time::START,
            first_sent: vec![Time::START; messages],
            jobs: vec![job; scenario.jobs.len()],
        }
    }

    /// The ledger must have recorded the fact.
    pub fn record(&mut self, at: Time, fact: &Fact, ledger: &Ledger) {
        if at > self.now {
            self.end_instant();
            self.now = at;
        }
        let Some(message) = message_of(fact) else { return };
        match *fact {
            Fact::Sent { resend: false, .. } => self.first_sent[message.index()] = at,
            Fact::Finished { job, outcome: Outcome::Effect, .. }
                if ledger.verdict(job, message).is_some_and(|verdict| verdict.effects == 1) =>
            {
                self.jobs[job.index()].latencies.push(at - self.first_sent[message.index()]);
            }
            Fact::Delivered { worker, .. } => self.count_holder(worker.job, message, 1),
            Fact::Released { worker, .. } => self.count_holder(worker.job, message, -1),
            _ => {}
        }
        for job in self.scenario.job_ids() {
            let is_held = self.jobs[self.scenario.host(job).index()].holders[message.index()] > 0;
            let is_pending = ledger.verdict(job, message).is_some_and(|verdict| verdict.fate() == Fate::Pending);
            self.jobs[job.index()].set_waiting(message, is_pending && !is_held);
        }
    }

    /// For each job.
    pub fn finish(mut self) -> Vec<JobTimings> {
        self.end_instant();
        self.jobs.into_iter().map(|job| JobTimings { latency: latency(job.latencies), ..job.timings }).collect()
    }

    fn count_holder(&mut self, host: JobId, message: MessageId, change: i16) {
        let holders = &mut self.jobs[host.index()].holders[message.index()];
        *holders = holders.saturating_add_signed(change);
    }

    fn end_instant(&mut self) {
        for JobRecord { backlog, timings, .. } in &mut self.jobs {
            if *backlog > timings.peak_backlog {
                timings.peak_backlog = *backlog;
                timings.caught_up_at = None;
            } else if timings.peak_backlog > 0 && *backlog <= timings.peak_backlog / CAUGHT_UP_DIVISOR {
                timings.caught_up_at.get_or_insert(self.now);
            }
        }
    }
}

impl JobRecord {
    fn set_waiting(&mut self, message: MessageId, is_waiting: bool) {
        let was_waiting = std::mem::replace(&mut self.is_waiting[message.index()], is_waiting);
        self.backlog = self.backlog + u64::from(is_waiting) - u64::from(was_waiting);
    }
}

/// Percentiles are by nearest rank.
fn latency(mut all: Vec<Duration>) -> Option<Latency> {
    let count = all.len();
    let total: u128 = all.iter().map(|latency| u128::from(latency.0)).sum();
    let mean = Duration(total.checked_div(count as u128)? as u64);
    let mut percentile = |percent: usize| *all.select_nth_unstable((count * percent).div_ceil(100) - 1).1;
    Some(Latency { p50: percentile(50), p90: percentile(90), p99: percentile(99), max: percentile(100), mean })
}
