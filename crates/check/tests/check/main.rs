//! Checks and sweeps of short scenarios.

mod findings;
mod sweep;
