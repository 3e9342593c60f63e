//! A job's own code: how long it takes over a message, and how that ends.

use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::collections::{Map, get_or_grow, with_room};
use crate::rng::{KeyedRng, Purpose};
use crate::{CrashPoint, Duration, Idempotency, Job, MessageId, Outcome, Work};

pub(super) struct Handler {
    role: KeyedRng,
    /// How often it has begun each message.
    attempts: Vec<u32>,
    work_on: Map,
    fail_on: Map,
    /// How many crashes each message still has in store.
    crash_on: Map,
    /// The operations that an idempotent job has on record, as bits.
    done: Map,
}

/// One go at one message.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    rng: KeyedRng,
    /// What a check-first job found when it looked the id up.
    seen_before: bool,
}

impl Handler {
    pub fn new(job: &Job, messages: u32) -> Self {
        let mut handler = Self {
            role: KeyedRng(0).with_text(&job.role),
            attempts: with_room(messages as usize),
            work_on: Map::default(),
            fail_on: Map::default(),
            crash_on: Map::default(),
            done: Map::default(),
        };
        handler.set_fail_on(&job.fail_on);
        for (message, length) in &job.work_on {
            handler.work_on.insert(message.0.into(), length.0);
        }
        for message in &job.crash_on {
            *handler.crash_on.entry(message.0.into()).or_insert(0) += 1;
        }
        handler
    }

    pub fn set_fail_on(&mut self, messages: &[MessageId]) {
        self.fail_on.clear();
        for message in messages {
            self.fail_on.insert(message.0.into(), 0);
        }
    }

    /// Returns the attempt, and how long its work takes.
    #[cfg_attr(for_speed, inline(always))]
    pub fn begin(&mut self, job: &Job, catalog: &Catalog, message: MessageId) -> (Attempt, Duration) {
        let attempts = get_or_grow(&mut self.attempts, message.index());
        *attempts += 1;
        let rng = catalog.rng(message).with(self.role.0).with((*attempts).into());
        let seen_before = job.idempotency == Idempotency::CheckFirst && self.has_done(catalog, message);
        let length = match (self.work_on.get(&u64::from(message.0)), job.work) {
            (Some(length), _) => Duration(*length),
            (None, Work::Fixed(length)) => length,
            (None, Work::LogNormal { p50, p99 }) => rng.about(Purpose::Work).log_normal(p50, p99),
        };
        (Attempt { rng, seen_before }, length)
    }

    /// Returns the outcome, unless a crash came first, and whether the worker dies.
    pub fn end(
        &mut self,
        job: &Job,
        catalog: &Catalog,
        message: MessageId,
        attempt: Attempt,
    ) -> (Option<Outcome>, bool) {
        let scripted = self.crash_on.get_mut(&u64::from(message.0)).filter(|left| **left > 0).map(|left| *left -= 1);
        let crashes = scripted.is_some() || attempt.rng.about(Purpose::Crash).hits(job.crash_rate);
        if crashes && job.crash_point == CrashPoint::BeforeEffect {
            return (None, true);
        }
        let outcome =
            if attempt.seen_before || (job.idempotency == Idempotency::Atomic && self.has_done(catalog, message)) {
                Outcome::Recognised
            } else if self.fail_on.contains_key(&u64::from(message.0))
                || attempt.rng.about(Purpose::Failure).hits(job.fail_rate)
            {
                Outcome::Threw
            } else {
                Outcome::Effect
            };
        if outcome == Outcome::Effect && job.idempotency != Idempotency::None {
            let (word, bit) = place_on_record(catalog, message);
            *self.done.entry(word).or_insert(0) |= bit;
        }
        (Some(outcome), crashes)
    }

    fn has_done(&self, catalog: &Catalog, message: MessageId) -> bool {
        let (word, bit) = place_on_record(catalog, message);
        self.done.get(&word).is_some_and(|bits| bits & bit != 0)
    }
}

fn place_on_record(catalog: &Catalog, message: MessageId) -> (u64, u64) {
    let operation = u64::from(catalog.operation_id(message));
    (operation / 64, 1 << (operation % 64))
}
