//! Searches over many runs of one scenario: [`check`] for the ways in which it goes wrong, and [`sweep`] over one value.
//!
//! Each run is a pure function of its settings and results are gathered in order, so threads change nothing.

mod design;
mod faults;
mod finding;
mod fixes;
mod judge;
mod outcomes;
mod overrun;
mod points;
mod pool;
mod provenance;
mod report;
mod search;
mod shrink;
mod sweep;

pub use finding::Finding;
pub use judge::Harm;
pub use outcomes::{Outcomes, Spread};
pub use pool::Progress;
pub use provenance::Decider;
pub use report::CAVEAT;
pub use search::{CheckOptions, Checked, Tried, check};
pub use sweep::{Point, SafeRanges, Sweep, SweepOptions, sweep};
