//! Random scenarios, and what must hold for all of them. Only tests use it.

mod audit;
mod generate;
mod order;

use std::ops::Range;

pub use audit::{assert_balanced, audit};
pub use generate::{Faults, LABELS, scenario};

/// The seeds to try: `usual` of them from 0, unless `QUEUESCOPE_CASES` and `QUEUESCOPE_SEED` say otherwise.
pub fn seeds(usual: u64) -> Range<u64> {
    let number = |name| {
        let text = std::env::var(name).ok()?;
        Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not `{text}`")))
    };
    let first = number("QUEUESCOPE_SEED").unwrap_or(0);
    first..first + number("QUEUESCOPE_CASES").unwrap_or(usual)
}
