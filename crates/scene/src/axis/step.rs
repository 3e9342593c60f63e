//! The lengths of time that people count in.

use std::iter::successors;
use std::ops::Range;

use queuescope_core::{Duration, Time};

/// The time from one tick to the next.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub length: Duration,
    /// Into how many round parts the small ticks divide it.
    parts: u64,
}

/// Counts of a unit, each with its parts.
type Counts = &'static [(u64, u64)];
const DECIMAL: Counts = &[(1, 2), (2, 2), (5, 5)];
const SIXTIETHS: Counts = &[(1, 2), (2, 2), (5, 5), (10, 2), (15, 3), (20, 2), (30, 3)];
const HOURS: Counts = &[(1, 2), (2, 2), (3, 3), (6, 2), (12, 2)];

impl Step {
    /// From a millisecond up, without end.
    pub fn ascending() -> impl Iterator<Item = Self> {
        let milliseconds = [1, 10, 100].map(|count| (Duration::millis(count), DECIMAL));
        let clock = [(Duration::seconds(1), SIXTIETHS), (Duration::minutes(1), SIXTIETHS), (Duration::hours(1), HOURS)];
        let days = successors(Some(Duration::days(1)), |unit| Some(unit.times(10))).map(|unit| (unit, DECIMAL));
        let units = milliseconds.into_iter().chain(clock).chain(days);
        units.flat_map(|(unit, counts)| {
            counts.iter().map(move |&(count, parts)| Self { length: unit.times(count), parts })
        })
    }

    /// The step of the small ticks.
    pub fn minor(self) -> Self {
        Self { length: Duration(self.length.0 / self.parts), parts: 1 }
    }

    /// Both ends of the period are among them, if it was rounded to this step.
    pub fn ticks(self, period: &Range<Time>) -> impl Iterator<Item = Time> + use<> {
        let (start, steps) = (period.start, (period.end - period.start).0 / self.length.0);
        (0..=steps).map(move |count| start + self.length.times(count))
    }

    pub fn count_in(self, periods: &[Range<Time>]) -> u64 {
        periods.iter().map(|period| (period.end - period.start).0.div_ceil(self.length.0)).sum()
    }

    /// Periods that then meet are joined.
    pub fn round_outwards(self, periods: &[Range<Time>]) -> Vec<Range<Time>> {
        let mut rounded: Vec<Range<Time>> = Vec::new();
        for period in periods {
            let start = Time(period.start.0 - period.start.0 % self.length.0);
            let end = start + self.length.times((period.end - start).0.div_ceil(self.length.0));
            match rounded.last_mut() {
                Some(previous) if previous.end >= start => previous.end = end.max(previous.end),
                _ => rounded.push(start..end),
            }
        }
        rounded
    }
}
