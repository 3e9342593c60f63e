//! Why a message had a second effect.

use super::plan::Plan;
use super::state::{CopyState, Entry, LedgerState, Tick};
use crate::rng::KeyedRng;
use crate::{BrokerId, Cause, GroupId, JobId, MessageCopy, MessageId, Move, Release, WorkerId, Writer};

fn hash_of_broker(broker: BrokerId) -> u32 {
    KeyedRng(0).with(broker.0.into()).0 as u32
}

fn hash_of_job(job: JobId) -> u32 {
    KeyedRng(1).with(job.0.into()).0 as u32
}

impl LedgerState {
    /// A copy's path is its parent's, plus a hash of each job and broker in between. Because it is a sum, a redrive can
    /// subtract the dead-letter queue again, and the redriven copy has the same path as the original.
    #[inline(always)]
    pub fn new_copy(&self, broker: BrokerId, message: MessageId, from: Writer) -> CopyState {
        let here = hash_of_broker(broker);
        let (parent, added) = match from {
            Writer::Producer(_) => (CopyState::default(), here),
            Writer::Topic(_, parent) | Writer::DeadLetter(_, parent) => (self.copy(parent), here),
            Writer::Job(job, parent) => (self.copy(parent), here.wrapping_add(hash_of_job(job))),
            Writer::Redrive(queue, parent) => (self.copy(parent), hash_of_broker(queue).wrapping_neg()),
            Writer::Duplicate(parent) | Writer::Sought(parent) | Writer::Follower(parent) => (self.copy(parent), 0),
        };
        let own_cause = if let Writer::Job(job, _) = from {
            // A job's repeated effect makes an extra copy, for the same cause.
            let upstream = self.entry(job, message);
            upstream.cause.filter(|_| upstream.effects > 1)
        } else {
            from.repeat_cause()
        };
        let path = parent.path.wrapping_add(added);
        CopyState { path, repeat_cause: own_cause.or(parent.repeat_cause), ..CopyState::default() }
    }

    /// `worker` is having the second effect, from `copy`.
    pub fn cause_of_repeat(&mut self, plan: &Plan, worker: WorkerId, job: JobId, copy: MessageCopy) -> Cause {
        let entry = self.entry(job, copy.message);
        if entry.copy != copy.id {
            let (first, second) = (self.copy(entry.copy), self.copy(copy.id));
            if first.path != second.path {
                return Cause::MultiplePaths;
            }
            return second.repeat_cause.or(first.repeat_cause).unwrap_or(Cause::ProducerResent);
        }
        let (known, by_default) = match plan.job(job).cursor_group {
            Some(group) => (self.cause_of_rereading(&entry, group, worker), Cause::Rebalance),
            None => (entry.cause, Cause::LeaseExpired),
        };
        known.unwrap_or(if entry.rewound { Cause::Replayed } else { by_default })
    }

    /// On a log an effect can stay uncommitted long after its release, so what has happened to its worker since counts too.
    fn cause_of_rereading(&mut self, entry: &Entry, group: GroupId, worker: WorkerId) -> Option<Cause> {
        let first = *self.worker(WorkerId::new(worker.job, entry.first_worker));
        let second = *self.worker(worker);
        let since_first_effect = |tick: Tick| tick > entry.tick;
        if entry.cause == Some(Cause::Replayed) || entry.cause == Some(Cause::CrashBeforeAck) {
            entry.cause
        } else if since_first_effect(first.last_crash) {
            Some(Cause::CrashBeforeAck)
        } else if since_first_effect(self.groups[group.index()].last_rewind) {
            Some(Cause::Replayed)
        } else if entry.cause.is_some() {
            entry.cause
        } else if since_first_effect(first.last_late_poll) || second.last_late_poll > second.last_receive {
            Some(Cause::LeaseExpired)
        } else if since_first_effect(first.last_seek_back) {
            Some(Cause::BatchRetried)
        } else {
            None
        }
    }

    pub fn reopened(&mut self, plan: &Plan, group: GroupId, copy: MessageCopy) {
        let state = &mut self.groups[group.index()];
        state.set_finished(copy, false);
        let cause = state.last_move.map_or(Cause::Replayed, Move::reopening_cause);
        for &job in plan.jobs_in(group) {
            let entry = self.open_route(job, copy.message);
            entry.rewound |= cause == Cause::Replayed && entry.open_routes > 1;
            if entry.had_only_effect_from(copy) {
                entry.cause = Some(cause);
                entry.still_held = false;
            }
        }
    }
}

impl Entry {
    /// If this was the delivery that had the effect, how it ended is to blame for any second one.
    #[inline]
    pub fn note_release(&mut self, worker: WorkerId, copy: MessageCopy, why: Release) {
        if self.still_held && self.first_worker == worker.ordinal && self.had_only_effect_from(copy) {
            self.still_held = false;
            self.cause = why.repeat_cause();
        }
    }

    /// Once the effect is committed, nothing that happens to its worker is to blame for another.
    pub fn mark_committed(&mut self, copy: MessageCopy) {
        if self.had_only_effect_from(copy) {
            self.tick = Tick::MAX;
        }
    }

    fn had_only_effect_from(&self, copy: MessageCopy) -> bool {
        self.effects == 1 && self.copy == copy.id
    }
}
