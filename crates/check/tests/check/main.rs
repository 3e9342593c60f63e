//! Checks and sweeps of short scenarios.

mod findings;
mod imported;
mod json;
mod sweep;
