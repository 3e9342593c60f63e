//! Simulated time, in whole microseconds. Arithmetic saturates, so it cannot overflow.

use core::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// An instant, counted from the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Time(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Duration(pub u64);

impl Time {
    pub const START: Self = Self(0);
    pub(crate) const NEVER: Self = Self(u64::MAX);

    pub const fn millis(self) -> u64 {
        self.0 / 1_000
    }

    pub const fn since_start(self) -> Duration {
        Duration(self.0)
    }

    /// The earliest of those that are set.
    pub(crate) fn earliest(times: impl IntoIterator<Item = Option<Time>>) -> Option<Time> {
        times.into_iter().flatten().min()
    }

    /// Of the ticks at `self + n × every`, the first that is later than `now`.
    pub(crate) fn tick_after(self, every: Duration, now: Time) -> Time {
        let every = every.max(Duration::INSTANT);
        self + every.times((now - self).0 / every.0) + every
    }

    /// Of the same ticks, the last that is earlier than `now`; `self` if there is none.
    pub(crate) fn tick_before(self, every: Duration, now: Time) -> Time {
        self + every.times((now - self).0.saturating_sub(1) / every.0.max(1))
    }

    /// Of the same ticks, `self` aside, the first that is no earlier than `now`.
    pub(crate) fn tick_from(self, every: Duration, now: Time) -> Time {
        self.tick_before(every, now) + every.max(Duration::INSTANT)
    }
}

impl Duration {
    pub const ZERO: Self = Self(0);
    /// The smallest step of the clock.
    pub(crate) const INSTANT: Self = Self(1);

    pub const fn millis(count: u64) -> Self {
        Self(count.saturating_mul(1_000))
    }

    pub const fn seconds(count: u64) -> Self {
        Self(count.saturating_mul(1_000_000))
    }

    pub const fn minutes(count: u64) -> Self {
        Self::seconds(60).times(count)
    }

    pub const fn hours(count: u64) -> Self {
        Self::minutes(60).times(count)
    }

    pub const fn days(count: u64) -> Self {
        Self::hours(24).times(count)
    }

    pub const fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }
}

impl Add<Duration> for Time {
    type Output = Time;

    fn add(self, length: Duration) -> Time {
        Time(self.0.saturating_add(length.0))
    }
}

impl Sub for Time {
    type Output = Duration;

    fn sub(self, earlier: Time) -> Duration {
        Duration(self.0.saturating_sub(earlier.0))
    }
}

impl Add for Duration {
    type Output = Duration;

    fn add(self, other: Duration) -> Duration {
        Duration(self.0.saturating_add(other.0))
    }
}
