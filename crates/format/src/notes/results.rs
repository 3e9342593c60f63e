//! What a finished run has to say to notes and challenges.

use queuescope_core::{Duration, JobId, Time, Value};

use super::Part;
use super::key::{Key, KeyKind, Quantity, Reading, Source};
use crate::path::{lookup, split};

/// All that conditions and texts can ask about a run.
pub struct Results<'a> {
    /// From [`Report::to_value`](crate::report::Report::to_value).
    pub report: Value,
    /// For each job. It may be empty if nothing [needs it](super::Note::needs_timings).
    pub timings: &'a [JobTimings],
    /// The run was stopped with messages unsent, waiting, or due to come back.
    pub cut_short: bool,
    /// The jobs that a part stands for. Only the caller knows how far a lane reaches.
    pub jobs_of: &'a dyn Fn(Part) -> Vec<JobId>,
}

/// How long one job kept its messages waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JobTimings {
    /// `None` if no message had an effect.
    pub latency: Option<Latency>,
    /// The most pending messages that no worker held, counted when each instant was over.
    pub peak_backlog: u64,
    /// The first instant after that peak with at most a hundredth of it waiting.
    pub caught_up_at: Option<Time>,
}

/// From a message's first send to its first effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Latency {
    pub p50: Duration,
    pub p90: Duration,
    pub p99: Duration,
    pub max: Duration,
    pub mean: Duration,
}

impl Results<'_> {
    /// `None` if the key has no value in this run.
    pub(super) fn reading(&self, key: &Key) -> Option<Reading> {
        match (&key.source, &key.kind) {
            (Source::Scenario(reading), _) => reading.clone(),
            (Source::CutShort, _) => Some(Reading::Word(self.cut_short.to_string())),
            (Source::Report(path), KeyKind::Amount(quantity, _)) => {
                quantity.read(lookup(&self.report, path)?).map(Reading::Amount)
            }
            (Source::Report(path), _) => Some(Reading::Word(lookup(&self.report, path)?.as_text().into())),
            (Source::Jobs { among, path }, KeyKind::Amount(quantity, _)) => {
                let jobs: Vec<JobId> = match among {
                    Some(parts) => parts.iter().flat_map(|part| (self.jobs_of)(*part)).collect(),
                    None => (0..).map(JobId).take(self.job_reports().len()).collect(),
                };
                let amount = if key.is_timing() { self.worst(&jobs, path) } else { self.sum(&jobs, path, *quantity) };
                amount.map(Reading::Amount)
            }
            (Source::Jobs { .. }, _) => None,
        }
    }

    fn job_reports(&self) -> &[(String, Value)] {
        self.report.get("jobs").map_or(&[], Value::entries)
    }

    fn sum(&self, jobs: &[JobId], path: &str, quantity: Quantity) -> Option<u64> {
        let amounts = jobs.iter().filter_map(|job| match lookup(&self.job_reports()[job.index()].1, path) {
            Some(value) => quantity.read(value),
            // A report lists only the causes that occurred.
            None => (split(path).0 == "causes").then_some(0),
        });
        amounts.reduce(u64::saturating_add)
    }

    fn worst(&self, jobs: &[JobId], path: &str) -> Option<u64> {
        let timings = || jobs.iter().map(|job| self.timings[job.index()]);
        let latency = |of: fn(Latency) -> Duration| timings().filter_map(|job| Some(of(job.latency?).0)).max();
        match path {
            "peak_backlog" => timings().map(|job| job.peak_backlog).max(),
            "caught_up_at_ms" => JobTimings::last_to_catch_up(jobs, self.timings).map(|(_, at)| at.0),
            "latency_ms.p50" => latency(|latency| latency.p50),
            "latency_ms.p90" => latency(|latency| latency.p90),
            "latency_ms.p99" => latency(|latency| latency.p99),
            "latency_ms.mean" => latency(|latency| latency.mean),
            _ => latency(|latency| latency.max),
        }
    }
}

impl JobTimings {
    /// Which of these jobs, and when. `None` if none had a backlog, or one never cleared it. `all` is for each job.
    pub fn last_to_catch_up(jobs: &[JobId], all: &[Self]) -> Option<(JobId, Time)> {
        let behind = jobs.iter().filter(|job| all[job.index()].peak_backlog > 0);
        let times: Option<Vec<_>> = behind.map(|job| Some((*job, all[job.index()].caught_up_at?))).collect();
        times?.into_iter().max_by_key(|(_, at)| *at)
    }
}
