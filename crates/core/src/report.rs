//! The outcome of a run.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{Cause, Charge, Time};

/// `jobs` and `brokers` are parallel to the scenario's lists. `queuescope-format` gives it the names and form that users see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub published: u64,
    pub ended_at: Time,
    pub stopped: Stopped,
    pub digest: u64,
    pub jobs: Vec<JobReport>,
    pub brokers: Vec<BrokerReport>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stopped {
    /// Nothing more could happen to any job.
    Idle,
    /// It reached the scenario's `run_for`.
    RunFor,
    /// `culprit` is a sentence on what kept the run going.
    Budget { culprit: String },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JobReport {
    pub owed: u64,
    pub once: u64,
    pub duplicated: u64,
    pub missed: u64,
    pub dead_lettered: u64,
    pub pending: u64,
    pub deliveries: u64,
    pub effects: u64,
    pub out_of_order: u64,
    /// For a Lambda job.
    pub invocations: Option<u64>,
    /// For a Lambda job, or one with enhanced fan-out.
    pub bill: Option<Charge>,
    /// Those that occurred, in the order of [`Cause::ALL`].
    pub causes: Vec<(Cause, u64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BrokerReport {
    pub accepted: u64,
    pub rejected: u64,
    pub stored: u64,
    /// For a log, the records that each partition accepted.
    pub partitions: Option<Vec<u64>>,
    pub bill: Option<Charge>,
}

impl Report {
    /// The whole bill, in millionths of a dollar.
    pub fn cost(&self) -> u64 {
        let charges = self.jobs.iter().map(|job| job.bill).chain(self.brokers.iter().map(|broker| broker.bill));
        charges.flatten().fold(0, |sum, charge| sum.saturating_add(charge.dollars))
    }
}

impl Stopped {
    /// Its word in the report.
    pub const fn name(&self) -> &'static str {
        match self {
            Stopped::Idle => "idle",
            Stopped::RunFor => "run_for",
            Stopped::Budget { .. } => "budget",
        }
    }
}
