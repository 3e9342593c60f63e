//! Why a message had a second effect.

use super::plan::Plan;
use super::{Entry, LedgerState, Lineage};
use crate::rng::KeyedRng;
use crate::{BrokerId, Cause, GroupId, JobId, MessageCopy, MessageId, Move, Release, WorkerId, Writer};

impl LedgerState {
    /// The lineage of a new copy. A path is a sum over its steps, so that a redrive can take one back.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn descend(&self, broker: BrokerId, message: MessageId, from: Writer) -> Lineage {
        let step = |kind: u64, index: u16| KeyedRng(kind).with(index.into()).0 as u32;
        let here = step(0, broker.0);
        let (parent, step) = match from {
            Writer::Producer(_) => (None, here),
            Writer::Topic(_, copy_id) | Writer::DeadLetter(_, copy_id) => (Some(copy_id), here),
            Writer::Job(job, copy_id) => (Some(copy_id), here.wrapping_add(step(1, job.0))),
            Writer::Redrive(queue, copy_id) => (Some(copy_id), step(0, queue.0).wrapping_neg()),
            Writer::Duplicate(copy_id) | Writer::Sought(copy_id) | Writer::Follower(copy_id) => (Some(copy_id), 0),
        };
        let taint = if let Writer::Job(job, _) = from {
            let upstream = self.entry(job, message);
            upstream.cause.filter(|_| upstream.effects > 1)
        } else {
            from.repeat_cause()
        };
        let parent = parent.map(|copy_id| self.lineage(copy_id.0)).unwrap_or_default();
        Lineage { path: parent.path.wrapping_add(step), taint: taint.or(parent.taint), ..Lineage::default() }
    }

    pub(super) fn cause_of_repeat(&mut self, plan: &Plan, worker: WorkerId, job: JobId, copy: MessageCopy) -> Cause {
        let entry = self.entry(job, copy.message);
        if entry.copy_id != copy.id.0 {
            let (first, second) = (self.lineage(entry.copy_id), self.lineage(copy.id.0));
            let on_one_path = second.taint.or(first.taint).unwrap_or(Cause::ProducerResent);
            return if first.path == second.path { on_one_path } else { Cause::MultiplePaths };
        }
        let otherwise = |cause| if entry.rewound { Cause::Replayed } else { cause };
        let Some(group) = plan.jobs[job.index()].group else {
            return entry.cause.unwrap_or(otherwise(Cause::LeaseExpired));
        };
        // On a log an effect can stay uncommitted long after its release, so what befell its worker since counts too.
        let (first, second) = (*self.seat(WorkerId { seat: entry.seat, ..worker }), *self.seat(worker));
        let since = |moment: u32| moment > entry.stamp;
        match entry.cause {
            Some(cause @ (Cause::Replayed | Cause::CrashBeforeAck)) => cause,
            _ if since(first.crashed) => Cause::CrashBeforeAck,
            _ if since(self.groups[group.index()].rewound) => Cause::Replayed,
            Some(cause) => cause,
            None if since(first.polled_late) || second.polled_late > second.received => Cause::LeaseExpired,
            None if since(first.sought_back) => Cause::BatchRetried,
            None => otherwise(Cause::Rebalance),
        }
    }

    pub(super) fn blame_reopening(&mut self, plan: &Plan, group: GroupId, copy: MessageCopy) {
        let cause = self.groups[group.index()].last_move.map_or(Cause::Replayed, Move::reopening_cause);
        for job in &plan.groups[group.index()] {
            let entry = self.entry_mut(*job, copy.message);
            entry.rewound |= cause == Cause::Replayed && entry.routes > 1;
            if entry.had_only_effect_from(copy) {
                entry.cause = Some(cause);
                entry.in_hand = false;
            }
        }
    }
}

impl Entry {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn blame_release(&mut self, worker: WorkerId, copy: MessageCopy, why: Release) {
        if self.in_hand && self.seat == worker.seat && self.had_only_effect_from(copy) {
            self.in_hand = false;
            self.cause = why.repeat_cause();
        }
    }

    /// The effect is committed, so nothing that befalls its worker from now on is to blame for another.
    pub(super) fn absolve(&mut self, copy: MessageCopy) {
        if self.had_only_effect_from(copy) {
            self.stamp = u32::MAX;
        }
    }

    fn had_only_effect_from(&self, copy: MessageCopy) -> bool {
        self.effects == 1 && self.copy_id == copy.id.0
    }
}
