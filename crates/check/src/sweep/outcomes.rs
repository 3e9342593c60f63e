//! What a sweep measures at one value.

use queuescope_core::{Duration, Fact, JobId, JobReport, Outcome, Scenario, Sink, Stopped, Time, run_into};
use serde::{Deserialize, Serialize};

/// What became of the messages at one value, over its seeds and the jobs that count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes {
    pub runs: usize,
    pub duplicated: Spread,
    /// Dead letters count too.
    pub missed: Spread,
    pub pending: Spread,
    /// The middle run's median, and the worst run's 99th percentile. `None` if nothing was ever handled.
    pub delay: Option<Delay>,
    /// Runs that stopped as `budget`.
    pub unfinished: usize,
}

/// A count of messages, over the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spread {
    pub mean_millionths: u64,
    pub max: u64,
}

/// The time from a message's send to its first effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay {
    pub p50: Duration,
    pub p99: Duration,
}

/// One seed at one value.
pub(super) struct MeasuredRun {
    reports: Vec<JobReport>,
    delay: Option<Delay>,
    pub is_unfinished: bool,
}

/// Times each message from its send to its first effect in each job that counts.
struct DelayRecorder<'a> {
    /// In rising order.
    jobs: &'a [JobId],
    /// For each message.
    sent_at: Vec<Time>,
    /// For each message, and within that for each of the jobs.
    is_done: Vec<bool>,
    delays: Vec<Duration>,
}

impl Sink for DelayRecorder<'_> {
    fn record(&mut self, at: Time, fact: &Fact) {
        match *fact {
            Fact::Sent { message, resend: false, .. } => self.sent_at[message.index()] = at,
            Fact::Finished { job, copy, outcome: Outcome::Effect, .. } => {
                let Ok(job_index) = self.jobs.binary_search(&job) else { return };
                let is_done = &mut self.is_done[copy.message.index() * self.jobs.len() + job_index];
                if !*is_done {
                    *is_done = true;
                    self.delays.push(at - self.sent_at[copy.message.index()]);
                }
            }
            _ => {}
        }
    }
}

impl MeasuredRun {
    pub fn new(scenario: &Scenario, jobs: &[JobId]) -> Self {
        let messages = scenario.message_count() as usize;
        let mut recorder = DelayRecorder {
            jobs,
            sent_at: vec![Time::START; messages],
            is_done: vec![false; messages * jobs.len()],
            delays: Vec::new(),
        };
        let report = run_into(scenario, &mut recorder);
        let delays = &mut recorder.delays;
        Self {
            reports: jobs.iter().map(|job| report.jobs[job.index()].clone()).collect(),
            delay: percentile(delays, 50).zip(percentile(delays, 99)).map(|(p50, p99)| Delay { p50, p99 }),
            is_unfinished: matches!(report.stopped, Stopped::Budget { .. }),
        }
    }
}

impl Outcomes {
    /// There must be at least one run.
    pub(super) fn of(runs: &[MeasuredRun]) -> Self {
        let spread = |count: fn(&JobReport) -> u64| {
            let totals = || runs.iter().map(|run| run.reports.iter().map(count).sum::<u64>());
            Spread {
                mean_millionths: totals().sum::<u64>() * 1_000_000 / runs.len() as u64,
                max: totals().max().unwrap_or(0),
            }
        };
        let delays = || runs.iter().filter_map(|run| run.delay);
        let middle_median = percentile(&mut delays().map(|delay| delay.p50).collect::<Vec<_>>(), 50);
        let worst_tail = delays().map(|delay| delay.p99).max();
        Self {
            runs: runs.len(),
            duplicated: spread(|job| job.duplicated),
            missed: spread(|job| job.missed + job.dead_lettered),
            pending: spread(|job| job.pending),
            delay: middle_median.zip(worst_tail).map(|(p50, p99)| Delay { p50, p99 }),
            unfinished: runs.iter().filter(|run| run.is_unfinished).count(),
        }
    }
}

/// By nearest rank.
fn percentile(lengths: &mut [Duration], percent: usize) -> Option<Duration> {
    let rank = (lengths.len() * percent).div_ceil(100).checked_sub(1)?;
    let (_, length, _) = lengths.select_nth_unstable(rank);
    Some(*length)
}
