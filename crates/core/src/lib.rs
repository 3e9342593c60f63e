//! The simulation: a [`Scenario`] goes in, [`Fact`]s come out, and the ledger judges them.
//!
//! There is no I/O, no clock and no floating point here, so a run is the same on every platform.
#![no_std]

extern crate alloc;

mod fact;
mod ids;
mod scenario;
mod time;
mod value;
mod verdict;

pub use fact::*;
pub use ids::*;
pub use scenario::*;
pub use time::{Duration, Time};
pub use value::{Number, Table, Value};
pub use verdict::{Cause, Fate, Verdict};
