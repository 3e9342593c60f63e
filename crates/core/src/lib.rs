//! The simulation: a [`Scenario`] goes in, [`Fact`]s come out, and the ledger judges them.
//!
//! There is no I/O, no clock and no floating point here, so a run is the same on every platform.
#![no_std]

extern crate alloc;

mod bill;
mod brokers;
mod catalog;
mod collections;
mod delivery;
mod digest;
mod engine;
mod fact;
mod filter_cache;
mod ids;
mod journal;
mod leases;
mod ledger;
mod report;
mod rng;
mod routes;
mod scenario;
mod time;
mod token_bucket;
mod value;
mod verdict;

pub use bill::{Bill, Charge, Prices};
pub use brokers::*;
#[cfg(feature = "probe")]
pub use engine::probe;
pub use engine::{Recording, Run, record, record_up_to, record_within, run, run_into};
pub use fact::*;
pub use ids::*;
pub use ledger::Ledger;
pub use report::{BrokerReport, JobReport, Report, Stopped};
pub use scenario::*;
pub use time::{Duration, Time};
pub use value::{Number, Table, Value};
pub use verdict::{Cause, Fate, Verdict};
