//! A job's own code: how long it takes over a message, and how that ends.

use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::collections::{Map, Set, get_or_grow, with_capacity_for};
use crate::rng::{KeyedRng, Purpose};
use crate::{CrashPoint, Duration, Idempotency, Job, MessageId, Outcome, Work};

pub(super) struct Handler {
    role: KeyedRng,
    /// How often it has begun each message.
    attempts: Vec<u32>,
    work_on: Map<MessageId, Duration>,
    fail_on: Set<MessageId>,
    /// How many more times each message will crash its worker.
    crash_on: Map<MessageId, u32>,
    /// The operations that an idempotent job has on record.
    done: SparseBitSet,
}

/// One try at one message.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    rng: KeyedRng,
    /// What a check-first job found when it looked the operation up.
    was_done_before: bool,
}

pub(super) struct AttemptEnd {
    /// `None` if a crash came first.
    pub outcome: Option<Outcome>,
    pub crashes: bool,
}

impl Handler {
    pub fn new(job: &Job, messages: u32) -> Self {
        let mut crash_on = Map::default();
        for &message in &job.crash_on {
            *crash_on.entry(message).or_insert(0) += 1;
        }
        Self {
            role: KeyedRng(0).with_text(&job.role),
            attempts: with_capacity_for(messages as usize),
            work_on: job.work_on.iter().copied().collect(),
            fail_on: job.fail_on.iter().copied().collect(),
            crash_on,
            done: SparseBitSet::default(),
        }
    }

    pub fn set_fail_on(&mut self, messages: &[MessageId]) {
        self.fail_on = messages.iter().copied().collect();
    }

    /// Returns the attempt, and how long its work takes.
    #[inline(always)]
    pub fn begin(&mut self, job: &Job, catalog: &Catalog, message: MessageId) -> (Attempt, Duration) {
        let attempts = get_or_grow(&mut self.attempts, message.index());
        *attempts += 1;
        let rng = catalog.rng(message).with(self.role.0).with((*attempts).into());
        let was_done_before =
            job.idempotency == Idempotency::CheckFirst && self.done.contains(catalog.operation_id(message));
        let length = match (self.work_on.get(&message), job.work) {
            (Some(&length), _) | (None, Work::Fixed(length)) => length,
            (None, Work::LogNormal { p50, p99 }) => rng.about(Purpose::Work).log_normal(p50, p99),
        };
        (Attempt { rng, was_done_before }, length)
    }

    pub fn end(&mut self, job: &Job, catalog: &Catalog, message: MessageId, attempt: Attempt) -> AttemptEnd {
        let crashes = self.take_scripted_crash(message) || attempt.rng.about(Purpose::Crash).hits(job.crash_rate);
        if crashes && job.crash_point == CrashPoint::BeforeEffect {
            return AttemptEnd { outcome: None, crashes };
        }
        let is_repeat = match job.idempotency {
            Idempotency::None => false,
            Idempotency::Atomic => self.done.contains(catalog.operation_id(message)),
            Idempotency::CheckFirst => attempt.was_done_before,
        };
        let outcome = if is_repeat {
            Outcome::Recognised
        } else if self.fail_on.contains(&message) || attempt.rng.about(Purpose::Failure).hits(job.fail_rate) {
            Outcome::Threw
        } else {
            Outcome::Effect
        };
        if outcome == Outcome::Effect && job.idempotency != Idempotency::None {
            self.done.insert(catalog.operation_id(message));
        }
        AttemptEnd { outcome: Some(outcome), crashes }
    }

    fn take_scripted_crash(&mut self, message: MessageId) -> bool {
        let Some(left @ 1..) = self.crash_on.get_mut(&message) else { return false };
        *left -= 1;
        true
    }
}

/// Operation ids come in runs, so 64 of them share an entry.
#[derive(Default)]
struct SparseBitSet(Map<u32, u64>);

impl SparseBitSet {
    fn insert(&mut self, number: u32) {
        *self.0.entry(number / 64).or_insert(0) |= 1 << (number % 64);
    }

    fn contains(&self, number: u32) -> bool {
        self.0.get(&(number / 64)).is_some_and(|word| word & 1 << (number % 64) != 0)
    }
}
