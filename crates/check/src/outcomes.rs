//! What a sweep measures at one value.

use queuescope_core::{Duration, Fact, JobId, JobReport, Outcome, Scenario, Sink, Stopped, Time, run_into};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcomes {
    pub runs: usize,
    pub duplicated: Spread,
    /// Dead letters count too.
    pub missed: Spread,
    pub pending: Spread,
    /// From a message's send to its first effect: the middle run's median, and the worst run's 99th percentile.
    pub delay: Option<(Duration, Duration)>,
    /// Runs that stopped as `budget`.
    pub unfinished: usize,
}

/// A count of messages, over the seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spread {
    pub mean_millionths: u64,
    pub most: u64,
}

/// One seed at one value.
pub(crate) struct Run {
    reports: Vec<JobReport>,
    delay: Option<(Duration, Duration)>,
    pub unfinished: bool,
}

/// Times each message from its send to its first effect in each job that counts.
struct Stopwatch<'a> {
    jobs: &'a [JobId],
    sent: Vec<Time>,
    done: Vec<bool>,
    delays: Vec<Duration>,
}

impl Sink for Stopwatch<'_> {
    fn record(&mut self, at: Time, fact: &Fact) {
        match *fact {
            Fact::Sent { message, resend: false, .. } => self.sent[message.index()] = at,
            Fact::Finished { job, copy, outcome: Outcome::Effect, .. } => {
                let Ok(nth) = self.jobs.binary_search(&job) else { return };
                if !std::mem::replace(&mut self.done[copy.message.index() * self.jobs.len() + nth], true) {
                    self.delays.push(at - self.sent[copy.message.index()]);
                }
            }
            _ => {}
        }
    }
}

impl Run {
    pub fn new(scenario: &Scenario, jobs: &[JobId]) -> Self {
        let count = scenario.message_count() as usize;
        let (sent, done) = (vec![Time::START; count], vec![false; count * jobs.len()]);
        let mut watch = Stopwatch { jobs, sent, done, delays: Vec::new() };
        let report = run_into(scenario, &mut watch);
        Self {
            reports: jobs.iter().map(|job| report.jobs[job.index()].clone()).collect(),
            delay: percentile(&mut watch.delays, 50).zip(percentile(&mut watch.delays, 99)),
            unfinished: matches!(report.stopped, Stopped::Budget { .. }),
        }
    }
}

/// By nearest rank.
fn percentile(lengths: &mut [Duration], percent: usize) -> Option<Duration> {
    let rank = (lengths.len() * percent).div_ceil(100).checked_sub(1)?;
    Some(*lengths.select_nth_unstable(rank).1)
}

pub(crate) fn outcomes(runs: &[&Run]) -> Outcomes {
    let spread = |count: fn(&JobReport) -> u64| {
        let totals = || runs.iter().map(|run| run.reports.iter().map(count).sum::<u64>());
        Spread {
            mean_millionths: totals().sum::<u64>() * 1_000_000 / runs.len() as u64,
            most: totals().max().unwrap_or(0),
        }
    };
    let (mut medians, tails): (Vec<_>, Vec<_>) = runs.iter().filter_map(|run| run.delay).unzip();
    Outcomes {
        runs: runs.len(),
        duplicated: spread(|job| job.duplicated),
        missed: spread(|job| job.missed + job.dead_lettered),
        pending: spread(|job| job.pending),
        delay: percentile(&mut medians, 50).zip(tails.into_iter().max()),
        unfinished: runs.iter().filter(|run| run.unfinished).count(),
    }
}
