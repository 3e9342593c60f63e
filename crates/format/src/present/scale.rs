//! A range of one value, for a sweep to step through.

use queuescope_core::Value;

use super::controls::slider_range;
use super::stops::stops;
use crate::Error;
use crate::check::check;
use crate::fields::{Kind, Unit};

/// From this ratio between its ends on, a range climbs by ratios.
const WIDE: u64 = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scale {
    pub unit: Unit,
    pub log: bool,
    /// Round amounts in rising order, both ends among them.
    pub stops: Vec<u64>,
}

impl Scale {
    /// `tree` is the scenario that `path` is in.
    pub fn new(tree: &Value, path: &str, from: &Value, to: &Value) -> Result<Self, Error> {
        let (unit, least, most) = slider_range(path, None, tree).map_err(|error| *error)?;
        let end = |value| check(Kind::Amount(unit, least, most), value, path).map(|it| it.as_whole().unwrap_or(0));
        let (from, to) = (end(from).map_err(|error| *error)?, end(to).map_err(|error| *error)?);
        if from >= to {
            let cause = format!("the range from {} to {} is empty", unit.words(from), unit.words(to));
            return Err(Error::new(cause, Some("Give the lower end first.".into())));
        }
        let log = from > 0 && to / from >= WIDE;
        Ok(Self { unit, log, stops: stops(unit, from, to, log) })
    }
}
