//! The outcome of a run.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{Cause, Charge, Number, Scenario, Table, Time, Value};

/// `jobs` and `brokers` are parallel to the scenario's lists.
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
    Idle,
    RunFor,
    /// `culprit` is a sentence on what kept the run going.
    Budget {
        culprit: String,
    },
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

    /// The report as `run --json` prints it.
    pub fn to_value(&self, scenario: &Scenario) -> Value {
        let jobs = scenario.jobs.iter().zip(&self.jobs).map(|(job, report)| (job.name.clone(), report.to_value()));
        let brokers = scenario.brokers.iter().zip(&self.brokers).filter(|(broker, _)| !broker.is_internal());
        let brokers = brokers.map(|(broker, report)| (broker.name.clone(), report.to_value()));
        let mut table =
            counts(&[("version", 1), ("published", self.published), ("ended_at_ms", self.ended_at.millis())]);
        let mut add = |key: &str, value: Value| table.push((key.into(), value));
        add("stopped", self.stopped.name().into());
        add("digest", format!("{:016x}", self.digest).into());
        add("cost_usd", millionths(self.cost()));
        add("prices_as_of", scenario.prices.as_of.into());
        add("jobs", Value::Table(jobs.collect()));
        add("brokers", Value::Table(brokers.collect()));
        Value::Table(table)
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

impl JobReport {
    fn to_value(&self) -> Value {
        let mut table = counts(&[
            ("owed", self.owed),
            ("once", self.once),
            ("duplicated", self.duplicated),
            ("missed", self.missed),
            ("dead_lettered", self.dead_lettered),
            ("pending", self.pending),
            ("deliveries", self.deliveries),
            ("effects", self.effects),
            ("out_of_order", self.out_of_order),
        ]);
        table.extend(self.invocations.map(|count| ("invocations".into(), count.into())));
        let causes = self.causes.iter().map(|(cause, count)| (cause.name().into(), Value::from(*count)));
        table.push(("causes".into(), Value::Table(causes.collect())));
        table.extend(self.bill.map(bill));
        Value::Table(table)
    }
}

impl BrokerReport {
    fn to_value(&self) -> Value {
        let mut table = counts(&[("accepted", self.accepted), ("rejected", self.rejected), ("stored", self.stored)]);
        if let Some(partitions) = &self.partitions {
            table.push(("partitions".into(), Value::List(partitions.iter().map(|count| (*count).into()).collect())));
        }
        table.extend(self.bill.map(bill));
        Value::Table(table)
    }
}

fn bill(charge: Charge) -> (String, Value) {
    let mut table = counts(&[("requests", charge.requests), ("bytes", charge.bytes)]);
    table.push(("shard_hours".into(), millionths(charge.shard_hours)));
    table.push(("usd".into(), millionths(charge.dollars)));
    ("bill".into(), Value::Table(table))
}

fn millionths(count: u64) -> Value {
    Value::Number(Number { millionths: count.into() })
}

fn counts(entries: &[(&str, u64)]) -> Table {
    entries.iter().map(|(key, count)| ((*key).into(), (*count).into())).collect()
}
