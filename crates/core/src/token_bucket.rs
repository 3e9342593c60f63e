//! A token bucket that holds one second's worth and refills continuously, with no timer.

use crate::{Duration, Time};

const SECOND: u64 = Duration::seconds(1).0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TokenBucket<const PER_SECOND: u64> {
    /// When it will be full again, in microseconds times the rate, which keeps every sum exact.
    full_at: u128,
}

impl<const PER_SECOND: u64> TokenBucket<PER_SECOND> {
    pub const FULL: Self = Self { full_at: 0 };

    /// The first instant from `now` with room for `amount`. For more than it can ever hold, when it is full.
    pub fn ready_at(self, now: Time, amount: u64) -> Time {
        let after = self.full_at + u128::from(amount.min(PER_SECOND)) * u128::from(SECOND);
        Time((after.div_ceil(PER_SECOND.into()) as u64).saturating_sub(SECOND)).max(now)
    }

    pub fn has_room(self, now: Time, amount: u64) -> bool {
        amount <= PER_SECOND && self.ready_at(now, amount) == now
    }

    /// It may go into debt.
    pub fn spend(&mut self, at: Time, amount: u64) {
        let now = u128::from(at.0) * u128::from(PER_SECOND);
        self.full_at = self.full_at.max(now) + u128::from(amount) * u128::from(SECOND);
    }

    /// Spends if there is room, and returns whether there was.
    pub fn take(&mut self, now: Time, amount: u64) -> bool {
        let has_room = self.has_room(now, amount);
        if has_room {
            self.spend(now, amount);
        }
        has_room
    }

    /// How long until it is full again. A second means that it is empty.
    pub fn refill(self, now: Time) -> Duration {
        Time((self.full_at / u128::from(PER_SECOND)) as u64) - now
    }
}
