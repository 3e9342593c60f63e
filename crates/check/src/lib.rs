//! Searches over many runs of one scenario: [`check`] for the ways in which it goes wrong, and [`sweep`] over one value.
//!
//! Each run is a pure function of its settings and results are gathered in order, so threads change nothing.

mod design;
mod faults;
mod findings;
mod fixes;
mod judge;
mod outcomes;
mod pool;
mod report;
mod shrink;
mod sweep;

pub use findings::{CheckOptions, Checked, Finding, Tried, check};
pub use judge::Harm;
pub use outcomes::{Outcomes, Spread};
pub use pool::Progress;
pub use report::CAVEAT;
pub use sweep::{Point, SafeRanges, Sweep, SweepOptions, sweep};
