//! A range of one value, for a sweep to step through.

use queuescope_core::Value;

use super::controls::slider_range;
use super::stops::{Spacing, stops};
use crate::Error;
use crate::error::Result;
use crate::fields::{Kind, Unit};
use crate::validate::validate;

/// From this ratio between its ends on, a range is spaced logarithmically.
const LOG_RATIO: u64 = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scale {
    pub unit: Unit,
    pub log: bool,
    /// Round amounts in rising order, both ends among them.
    pub stops: Vec<u64>,
}

impl Scale {
    /// `tree` is the scenario that `path` is in.
    pub fn new(tree: &Value, path: &str, from: &Value, to: &Value) -> Result<Self> {
        let (unit, least, most) = slider_range(path, None, tree)?;
        let end = |value| validate(Kind::Amount(unit, least, most), value, path).map(|it| it.as_whole().unwrap_or(0));
        let (from, to) = (end(from)?, end(to)?);
        if from >= to {
            let cause = format!("the range from {} to {} is empty", unit.words(from), unit.words(to));
            return Err(Error::new(cause, Some("Give the lower end first.".into())));
        }
        let log = from > 0 && to / from >= LOG_RATIO;
        let spacing = if log { Spacing::Log } else { Spacing::Linear };
        Ok(Self { unit, log, stops: stops(unit, from, to, spacing) })
    }
}
