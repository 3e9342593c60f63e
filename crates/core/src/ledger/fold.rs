//! What each fact does to the state.

use super::plan::Plan;
use super::{Entry, Ledger, LedgerState, obstacle_key};
use crate::collections::get_or_grow;
use crate::{BrokerId, Cause, DownReason, Eviction, Fact, Fate, GroupId, JobId, MessageCopy, MessageId, Move, Outcome};
use crate::{NoAckReason, Place, Release, Removal, Sink, Time, WorkerId, Writer};

impl Sink for Ledger {
    fn record(&mut self, _: Time, fact: &Fact) {
        self.enter(fact);
    }
}

impl Ledger {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn enter(&mut self, fact: &Fact) {
        let (plan, state) = (&*self.plan, &mut self.state);
        match *fact {
            Fact::Sent { producer, message, .. } => {
                let place = get_or_grow(&mut state.send_order, message.index());
                if *place == 0 {
                    state.published += 1;
                    *place = state.published;
                }
                state.open(&plan.producers[producer.index()], message);
            }
            Fact::Owed { job, message } => state.entry_mut(job, message).owed = true,
            Fact::Accepted { broker, copy, from, place } => state.accepted(plan, broker, copy, from, place),
            Fact::Refused { broker, message, why, .. } => state.refused(plan, broker, message, why.cause()),
            Fact::Throttled { broker, message, retry_at: None, .. } => {
                state.refused(plan, broker, message, Cause::WriteRejected)
            }
            Fact::Reported { message, to, .. }
            | Fact::Unanswered { message, broker: to, why: NoAckReason::AckLost, .. } => {
                state.open(&plan.brokers[to.index()].audience, message)
            }
            Fact::Invoked { worker } => state.accounts[worker.job.index()].invocations += 1,
            Fact::Polled { job, copy, throttled, .. } => state.polled(plan, job, copy, throttled),
            Fact::GaveUp { job, copy, .. } => state.gave_up(plan, job, copy.message),
            Fact::Removed { broker, copy, why } => state.removed(plan, broker, copy, why),
            Fact::Visible { holder: Some(holder), copy, .. } | Fact::BackedOff { holder, copy, .. } => {
                state.obstruct(plan, holder.job, copy)
            }
            Fact::Delivered { worker, copy, attempt, .. } => state.delivered(plan, worker, copy, attempt),
            Fact::Finished { worker, job, copy, outcome } => state.finished(plan, worker, job, copy, outcome),
            Fact::AckRefused { worker, .. } => state.seat(worker).cut_off = true,
            Fact::Released { worker, copy, why } => state.released(plan, worker, copy, why),
            Fact::Up { worker } => state.attend(worker, true),
            Fact::Down { worker, why, .. } => {
                if why == DownReason::Crashed && state.seat(worker).up {
                    state.seat(worker).crashed = state.tick();
                }
                state.attend(worker, false);
            }
            Fact::Evicted { worker, why: Eviction::PollTooLate, .. } => {
                state.seat(worker).polled_late = state.tick();
                state.seat(worker).cut_off = true;
            }
            Fact::Cursor { group, partition, offset, why } => {
                if why == Move::Rewind {
                    state.groups[group.index()].rewound = state.tick();
                }
                let notes = &mut state.groups[group.index()];
                *get_or_grow(&mut notes.cursors, partition as usize) = offset;
                notes.last_move = Some(why);
            }
            Fact::Passed { group, copy, why } => state.passed(plan, group, copy, why),
            Fact::Reopened { group, copy } => {
                state.open(&plan.groups[group.index()], copy.message);
                state.groups[group.index()].finish(copy, false);
                state.blame_reopening(plan, group, copy);
            }
            Fact::Visible { .. }
            | Fact::LeaseExtended { .. }
            | Fact::Started { .. }
            | Fact::Rebalancing { .. }
            | Fact::Rebalanced { .. }
            | Fact::Paused { .. }
            | Fact::LockRenewed { .. }
            | Fact::Unlocked { .. }
            | Fact::Rolled { .. }
            | Fact::Unanswered { .. }
            | Fact::Unsubscribed { .. }
            | Fact::Evicted { .. }
            | Fact::Assigned { .. }
            | Fact::Changed { .. }
            | Fact::Throttled { .. }
            | Fact::ReadDelayed { .. }
            | Fact::Resharded { .. }
            | Fact::TimedOut { .. } => {}
        }
    }
}

impl LedgerState {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn open(&mut self, jobs: &[JobId], message: MessageId) {
        for job in jobs {
            self.open_one(*job, message);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn open_one(&mut self, job: JobId, message: MessageId) -> &mut Entry {
        let entry = get_or_grow(&mut self.accounts[job.index()].entries, message.index());
        self.waiting += u64::from(entry.routes | entry.effects == 0);
        entry.routes += 1;
        entry
    }

    /// A delivery that ends has no cause of its own: the copy's fate says why it was the last.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn close(&mut self, job: JobId, message: MessageId, cause: Option<Cause>) -> &mut Entry {
        let stamp = self.tick();
        let entry = get_or_grow(&mut self.accounts[job.index()].entries, message.index());
        let was_last = entry.routes == 1;
        entry.routes = entry.routes.saturating_sub(1);
        if entry.effects == 0 {
            if cause.is_some() && entry.cause.is_none_or(|earlier| earlier.fate() != Fate::DeadLettered) {
                (entry.cause, entry.stamp) = (cause, stamp);
            }
            self.waiting -= u64::from(was_last);
        }
        entry
    }

    fn refused(&mut self, plan: &Plan, broker: BrokerId, message: MessageId, cause: Cause) {
        plan.brokers[broker.index()].audience.iter().for_each(|job| _ = self.close(*job, message, Some(cause)));
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn cause_if_acknowledged(&self, plan: &Plan, job: JobId, message: MessageId, by: WorkerId) -> Cause {
        if plan.jobs[job.index()].host == by.job {
            self.entry(job, message).excuse.unwrap_or(Cause::AckedBeforeWork)
        } else {
            Cause::TakenByOtherJob
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn accepted(&mut self, plan: &Plan, broker: BrokerId, copy: MessageCopy, from: Writer, place: Place) {
        let here = &plan.brokers[broker.index()];
        let mut lineage = self.descend(broker, copy.message, from);
        match place {
            Place::Record { partition, offset } => (lineage.sequence, lineage.offset) = (partition, offset as u32),
            Place::Inbox { .. } if here.fifo => lineage.sequence = plan.catalog.key(copy.message),
            _ => {}
        }
        *get_or_grow(&mut self.copies, copy.id.index()) = lineage;
        if place == Place::Passing {
            return;
        }
        // Every other write was announced, and its route opened then.
        if from.is_echo() || matches!(from, Writer::Redrive(..)) {
            self.open(&here.audience, copy.message);
        }
        for job in &here.audience {
            let entry = self.entry_mut(*job, copy.message);
            if entry.effects == 0 && matches!(from, Writer::Redrive(..) | Writer::Sought(_)) {
                (entry.cause, entry.failed) = (None, false);
            }
            if entry.effects == 0 && entry.cause != Some(Cause::ReceivesUsedUp) {
                entry.copy_id = copy.id.0;
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn removed(&mut self, plan: &Plan, broker: BrokerId, copy: MessageCopy, why: Removal) {
        let (here, message) = (&plan.brokers[broker.index()], copy.message);
        get_or_grow(&mut self.copies, copy.id.index()).removed = true;
        for group in &here.groups {
            if self.is_ahead_of(*group, copy) {
                self.clear_obstacle(plan.brokers.len() + group.index(), copy);
                plan.groups[group.index()].iter().for_each(|job| _ = self.close(*job, message, Some(Cause::Expired)));
            }
        }
        if !here.groups.is_empty() {
            return;
        }
        self.clear_obstacle(broker.index(), copy);
        if let (Removal::DeadLettered, Some(queue)) = (why, here.dead_letter) {
            self.open(&plan.brokers[queue.index()].audience, message);
        }
        for &job in &here.audience {
            let cause = match why {
                Removal::Deleted(worker) => Some(self.cause_if_acknowledged(plan, job, message, worker)),
                _ => why.cause(),
            };
            let entry = self.close(job, message, cause);
            if why == Removal::DeadLettered && entry.effects == 0 {
                entry.copy_id = copy.id.0;
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn passed(&mut self, plan: &Plan, group: GroupId, copy: MessageCopy, why: Move) {
        self.clear_obstacle(plan.brokers.len() + group.index(), copy);
        self.groups[group.index()].finish(copy, true);
        for &job in &plan.groups[group.index()] {
            let cause = match why {
                Move::Commit(worker) => Some(self.cause_if_acknowledged(plan, job, copy.message, worker)),
                Move::Joined | Move::Reset | Move::Rewind => why.cause(),
            };
            self.close(job, copy.message, cause).absolve(copy);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn delivered(&mut self, plan: &Plan, worker: WorkerId, copy: MessageCopy, attempt: u32) {
        let host = &plan.jobs[worker.job.index()];
        for job in &host.hosted_jobs {
            self.accounts[job.index()].deliveries += 1;
            self.open_one(*job, copy.message).excuse = None;
        }
        if host.lambda {
            self.take_from_pollers(plan, worker.job, copy);
        }
        let lineage = get_or_grow(&mut self.copies, copy.id.index());
        (lineage.holder, lineage.threw) = (Some(worker), false);
        let now = self.clock;
        let seat = self.seat(worker);
        (seat.received, seat.cut_off) = (now, false);
        if attempt > 1 && host.group.is_some() {
            self.obstruct(plan, worker.job, copy);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn finished(&mut self, plan: &Plan, worker: WorkerId, job: JobId, copy: MessageCopy, outcome: Outcome) {
        let message = copy.message;
        match outcome {
            Outcome::Effect => {
                self.open(&plan.jobs[job.index()].audience, message);
                match self.entry(job, message).effects {
                    0 => self.first_effect(plan, worker, job, copy),
                    1 => self.entry_mut(job, message).cause = Some(self.cause_of_repeat(plan, worker, job, copy)),
                    _ => {}
                }
                self.entry_mut(job, message).effects += 1;
            }
            Outcome::Recognised => {
                let entry = self.entry_mut(job, message);
                entry.excuse = Some(Cause::Deduplicated);
                if entry.effects == 0 && entry.cause == Some(Cause::AckedBeforeWork) {
                    entry.cause = entry.excuse;
                }
            }
            Outcome::Threw => {
                let lineage = get_or_grow(&mut self.copies, copy.id.index());
                lineage.threw |= lineage.holder == Some(worker);
                for job in &plan.jobs[worker.job.index()].hosted_jobs {
                    let entry = self.entry_mut(*job, message);
                    entry.failed = true;
                    entry.excuse.get_or_insert(Cause::SkippedAfterError);
                }
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn first_effect(&mut self, plan: &Plan, worker: WorkerId, job: JobId, copy: MessageCopy) {
        let received = self.seat(worker).received;
        let entry = self.entry_mut(job, copy.message);
        (entry.cause, entry.copy_id, entry.stamp) = (None, copy.id.0, received);
        (entry.seat, entry.in_hand) = (worker.seat, true);
        self.waiting -= u64::from(entry.routes > 0);
        if let Some(key) = plan.catalog.shared_key(copy.message) {
            let place = u64::from(*get_or_grow(&mut self.send_order, copy.message.index()));
            let account = &mut self.accounts[job.index()];
            let latest = account.latest_by_key.entry(key.into()).or_insert(0);
            account.out_of_order += u64::from(place < *latest);
            *latest = place.max(*latest);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn released(&mut self, plan: &Plan, worker: WorkerId, copy: MessageCopy, why: Release) {
        let host = &plan.jobs[worker.job.index()];
        let on_log = host.group.is_some();
        for &job in &host.hosted_jobs {
            let entry = self.close(job, copy.message, None);
            entry.failed = why == Release::Crashed || (entry.failed && why != Release::Skipped);
            entry.blame_release(worker, copy, why);
        }
        if why == Release::Failed {
            self.seat(worker).sought_back = self.tick();
        }
        let comes_again = match why {
            Release::Failed | Release::Crashed => true,
            Release::Unacked if !on_log => true,
            _ => self.seat(worker).cut_off,
        };
        if comes_again {
            self.obstruct(plan, worker.job, copy);
        } else if on_log {
            self.clear_obstacle(plan.tracker(worker.job), copy);
        }
    }

    fn attend(&mut self, worker: WorkerId, up: bool) {
        let was_up = core::mem::replace(&mut self.seat(worker).up, up);
        let count = &mut self.accounts[worker.job.index()].workers_up;
        *count = *count + u32::from(up) - u32::from(was_up);
    }

    fn is_ahead_of(&self, group: GroupId, copy: MessageCopy) -> bool {
        let (record, notes) = (self.lineage(copy.id.0), &self.groups[group.index()]);
        match &notes.finished {
            Some(finished) => finished.get(copy.id.index()) != Some(&true),
            None => notes.cursors.get(record.sequence as usize).is_none_or(|at| *at <= record.offset.into()),
        }
    }

    /// Where order is kept, a failed or repeating copy holds up those behind it.
    fn obstruct(&mut self, plan: &Plan, job: JobId, copy: MessageCopy) {
        let (reader, lineage) = (&plan.jobs[job.index()], self.lineage(copy.id.0));
        let in_the_way = match reader.group {
            Some(group) => self.is_ahead_of(group, copy),
            None => plan.brokers[reader.source.index()].fifo,
        };
        let (obstacles, key) = (&mut self.obstacles[plan.tracker(job)], obstacle_key(lineage.sequence, copy.id.0));
        if let (true, Err(place)) = (in_the_way && !lineage.removed, obstacles.binary_search(&key)) {
            obstacles.insert(place, key);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn clear_obstacle(&mut self, tracker: usize, copy: MessageCopy) {
        if self.obstacles[tracker].is_empty() {
            return;
        }
        let key = obstacle_key(self.lineage(copy.id.0).sequence, copy.id.0);
        if let Ok(place) = self.obstacles[tracker].binary_search(&key) {
            self.obstacles[tracker].remove(place);
        }
    }
}
