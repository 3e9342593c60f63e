//! What each fact does to the books.

use super::plan::Plan;
use super::{Books, Entry, Ledger, obstacle_key};
use crate::collections::reach;
use crate::{Absence, BrokerId, Cause, Eviction, Fact, Fate, GroupId, JobId, MessageId, Move, Outcome, Parcel};
use crate::{Place, Refusal, Release, Removal, Silence, Sink, Source, Time, WorkerId};

impl Sink for Ledger {
    fn record(&mut self, _: Time, fact: &Fact) {
        self.enter(fact);
    }
}

impl Ledger {
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn enter(&mut self, fact: &Fact) {
        let (plan, books) = (&*self.plan, &mut self.books);
        match *fact {
            Fact::Sent { producer, message, .. } => {
                let place = reach(&mut books.send_order, message.index());
                if *place == 0 {
                    books.published += 1;
                    *place = books.published;
                }
                books.open(&plan.producers[producer.index()], message);
            }
            Fact::Owed { job, message } => books.entry_mut(job, message).owed = true,
            Fact::Accepted { broker, parcel, from, place } => books.accepted(plan, broker, parcel, from, place),
            Fact::Refused { broker, message, why, .. } => {
                let cause = match why {
                    Refusal::Filtered => Cause::Filtered,
                    Refusal::NotSubscribed => Cause::JoinedLate,
                    Refusal::Unsubscribed => Cause::Expired,
                    Refusal::Deduplicated => Cause::Deduplicated,
                    Refusal::TooLarge | Refusal::TooManyAttributes => Cause::WriteRejected,
                };
                books.refused(plan, broker, message, cause);
            }
            Fact::Throttled { broker, message, retry_at: None, .. } => {
                books.refused(plan, broker, message, Cause::WriteRejected)
            }
            Fact::Reported { message, to, .. }
            | Fact::Unanswered { message, broker: to, why: Silence::AckLost, .. } => {
                books.open(&plan.brokers[to.index()].audience, message)
            }
            Fact::Invoked { worker } => books.accounts[worker.job.index()].invocations += 1,
            Fact::Polled { job, parcel, throttled, .. } => books.polled(plan, job, parcel, throttled),
            Fact::GaveUp { job, parcel, .. } => books.gave_up(plan, job, parcel.message),
            Fact::Removed { broker, parcel, why } => books.removed(plan, broker, parcel, why),
            Fact::Visible { holder: Some(holder), parcel, .. } | Fact::BackedOff { holder, parcel, .. } => {
                books.obstruct(plan, holder.job, parcel)
            }
            Fact::Delivered { worker, parcel, attempt, .. } => books.delivered(plan, worker, parcel, attempt),
            Fact::Finished { worker, job, parcel, outcome } => books.finished(plan, worker, job, parcel, outcome),
            Fact::AckRefused { worker, .. } => books.seat(worker).cut_off = true,
            Fact::Released { worker, parcel, why } => books.released(plan, worker, parcel, why),
            Fact::Up { worker } => books.attend(worker, true),
            Fact::Down { worker, why, .. } => {
                if why == Absence::Crashed && books.seat(worker).up {
                    books.seat(worker).crashed = books.tick();
                }
                books.attend(worker, false);
            }
            Fact::Evicted { worker, why: Eviction::PollTooLate, .. } => {
                books.seat(worker).polled_late = books.tick();
                books.seat(worker).cut_off = true;
            }
            Fact::Cursor { group, partition, offset, why } => {
                if why == Move::Rewind {
                    books.groups[group.index()].rewound = books.tick();
                }
                let notes = &mut books.groups[group.index()];
                *reach(&mut notes.cursors, partition as usize) = offset;
                notes.last_move = Some(why);
            }
            Fact::Passed { group, parcel, why } => books.passed(plan, group, parcel, why),
            Fact::Reopened { group, parcel } => {
                books.open(&plan.groups[group.index()], parcel.message);
                books.groups[group.index()].finish(parcel, false);
                books.blame_reopening(plan, group, parcel);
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

impl Books {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn open(&mut self, jobs: &[JobId], message: MessageId) {
        for job in jobs {
            self.open_one(*job, message);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn open_one(&mut self, job: JobId, message: MessageId) -> &mut Entry {
        let entry = reach(&mut self.accounts[job.index()].entries, message.index());
        self.waiting += u64::from(entry.routes | entry.effects == 0);
        entry.routes += 1;
        entry
    }

    /// A delivery that ends has no cause of its own: the copy's fate says why it was the last.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn close(&mut self, job: JobId, message: MessageId, cause: Option<Cause>) -> &mut Entry {
        let stamp = self.tick();
        let entry = reach(&mut self.accounts[job.index()].entries, message.index());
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
    fn acknowledged(&mut self, plan: &Plan, job: JobId, message: MessageId, by: WorkerId) -> &mut Entry {
        let cause = if plan.jobs[job.index()].host == by.job {
            self.entry(job, message).excuse.unwrap_or(Cause::AckedBeforeWork)
        } else {
            Cause::TakenByOtherJob
        };
        self.close(job, message, Some(cause))
    }

    #[cfg_attr(for_speed, inline(always))]
    fn accepted(&mut self, plan: &Plan, broker: BrokerId, parcel: Parcel, from: Source, place: Place) {
        let here = &plan.brokers[broker.index()];
        let mut lineage = self.descend(broker, parcel.message, from);
        match place {
            Place::Record { partition, offset } => (lineage.sequence, lineage.offset) = (partition, offset as u32),
            Place::Inbox { .. } if here.fifo => lineage.sequence = plan.catalog.key(parcel.message),
            _ => {}
        }
        *reach(&mut self.copies, parcel.copy.index()) = lineage;
        if place == Place::Passing {
            return;
        }
        // Every other write was announced, and its route opened then.
        if from.is_echo() || matches!(from, Source::Redrive(..)) {
            self.open(&here.audience, parcel.message);
        }
        for job in &here.audience {
            let entry = self.entry_mut(*job, parcel.message);
            if entry.effects == 0 && matches!(from, Source::Redrive(..) | Source::Sought(_)) {
                (entry.cause, entry.failed) = (None, false);
            }
            if entry.effects == 0 && entry.cause != Some(Cause::ReceivesUsedUp) {
                entry.copy = parcel.copy.0;
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn removed(&mut self, plan: &Plan, broker: BrokerId, parcel: Parcel, why: Removal) {
        let (here, message) = (&plan.brokers[broker.index()], parcel.message);
        reach(&mut self.copies, parcel.copy.index()).removed = true;
        for group in &here.groups {
            if self.is_ahead_of(*group, parcel) {
                self.clear_obstacle(plan.brokers.len() + group.index(), parcel);
                plan.groups[group.index()].iter().for_each(|job| _ = self.close(*job, message, Some(Cause::Expired)));
            }
        }
        if !here.groups.is_empty() {
            return;
        }
        self.clear_obstacle(broker.index(), parcel);
        if let (Removal::DeadLettered, Some(queue)) = (why, here.dead_letter) {
            self.open(&plan.brokers[queue.index()].audience, message);
        }
        for &job in &here.audience {
            match why {
                Removal::Deleted(worker) => self.acknowledged(plan, job, message, worker),
                Removal::TooOld | Removal::OverSize | Removal::Unsubscribed => {
                    self.close(job, message, Some(Cause::Expired))
                }
                Removal::SoughtPast => self.close(job, message, Some(Cause::SkippedByReset)),
                Removal::Redriven => self.close(job, message, Some(Cause::TakenByOtherJob)),
                Removal::DeadLettered => {
                    let entry = self.close(job, message, Some(Cause::ReceivesUsedUp));
                    if entry.effects == 0 {
                        entry.copy = parcel.copy.0;
                    }
                    entry
                }
            };
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn passed(&mut self, plan: &Plan, group: GroupId, parcel: Parcel, why: Move) {
        self.clear_obstacle(plan.brokers.len() + group.index(), parcel);
        self.groups[group.index()].finish(parcel, true);
        for &job in &plan.groups[group.index()] {
            let entry = match why {
                Move::Commit(worker) => self.acknowledged(plan, job, parcel.message, worker),
                Move::Joined => self.close(job, parcel.message, Some(Cause::JoinedLate)),
                Move::Reset | Move::Rewind => self.close(job, parcel.message, Some(Cause::SkippedByReset)),
            };
            entry.absolve(parcel);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn delivered(&mut self, plan: &Plan, worker: WorkerId, parcel: Parcel, attempt: u32) {
        let host = &plan.jobs[worker.job.index()];
        for job in &host.household {
            self.accounts[job.index()].deliveries += 1;
            self.open_one(*job, parcel.message).excuse = None;
        }
        if host.lambda {
            self.take_from_pollers(plan, worker.job, parcel);
        }
        let lineage = reach(&mut self.copies, parcel.copy.index());
        (lineage.holder, lineage.threw) = (Some(worker), false);
        let now = self.clock;
        let seat = self.seat(worker);
        (seat.received, seat.cut_off) = (now, false);
        if attempt > 1 && host.group.is_some() {
            self.obstruct(plan, worker.job, parcel);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn finished(&mut self, plan: &Plan, worker: WorkerId, job: JobId, parcel: Parcel, outcome: Outcome) {
        let message = parcel.message;
        match outcome {
            Outcome::Effect => {
                self.open(&plan.jobs[job.index()].audience, message);
                match self.entry(job, message).effects {
                    0 => self.first_effect(plan, worker, job, parcel),
                    1 => self.entry_mut(job, message).cause = Some(self.cause_of_repeat(plan, worker, job, parcel)),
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
                let lineage = reach(&mut self.copies, parcel.copy.index());
                lineage.threw |= lineage.holder == Some(worker);
                for job in &plan.jobs[worker.job.index()].household {
                    let entry = self.entry_mut(*job, message);
                    entry.failed = true;
                    entry.excuse.get_or_insert(Cause::SkippedAfterError);
                }
            }
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn first_effect(&mut self, plan: &Plan, worker: WorkerId, job: JobId, parcel: Parcel) {
        let received = self.seat(worker).received;
        let entry = self.entry_mut(job, parcel.message);
        (entry.cause, entry.copy, entry.stamp) = (None, parcel.copy.0, received);
        (entry.seat, entry.in_hand) = (worker.seat, true);
        self.waiting -= u64::from(entry.routes > 0);
        if let Some(key) = plan.catalog.shared_key(parcel.message) {
            let place = u64::from(*reach(&mut self.send_order, parcel.message.index()));
            let account = &mut self.accounts[job.index()];
            let latest = account.latest_by_key.entry(key.into()).or_insert(0);
            account.out_of_order += u64::from(place < *latest);
            *latest = place.max(*latest);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn released(&mut self, plan: &Plan, worker: WorkerId, parcel: Parcel, why: Release) {
        let host = &plan.jobs[worker.job.index()];
        let on_log = host.group.is_some();
        for &job in &host.household {
            let entry = self.close(job, parcel.message, None);
            entry.failed = why == Release::Crashed || (entry.failed && why != Release::Skipped);
            entry.blame_release(worker, parcel, why);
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
            self.obstruct(plan, worker.job, parcel);
        } else if on_log {
            self.clear_obstacle(plan.tracker(worker.job), parcel);
        }
    }

    fn attend(&mut self, worker: WorkerId, up: bool) {
        let was_up = core::mem::replace(&mut self.seat(worker).up, up);
        let count = &mut self.accounts[worker.job.index()].workers_up;
        *count = *count + u32::from(up) - u32::from(was_up);
    }

    fn is_ahead_of(&self, group: GroupId, parcel: Parcel) -> bool {
        let (record, notes) = (self.lineage(parcel.copy.0), &self.groups[group.index()]);
        match &notes.finished {
            Some(finished) => finished.get(parcel.copy.index()) != Some(&true),
            None => notes.cursors.get(record.sequence as usize).is_none_or(|at| *at <= record.offset.into()),
        }
    }

    /// Where order is kept, a failed or repeating copy holds up those behind it.
    fn obstruct(&mut self, plan: &Plan, job: JobId, parcel: Parcel) {
        let (reader, lineage) = (&plan.jobs[job.index()], self.lineage(parcel.copy.0));
        let in_the_way = match reader.group {
            Some(group) => self.is_ahead_of(group, parcel),
            None => plan.brokers[reader.source.index()].fifo,
        };
        let (obstacles, key) = (&mut self.obstacles[plan.tracker(job)], obstacle_key(lineage.sequence, parcel.copy.0));
        if let (true, Err(place)) = (in_the_way && !lineage.removed, obstacles.binary_search(&key)) {
            obstacles.insert(place, key);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn clear_obstacle(&mut self, tracker: usize, parcel: Parcel) {
        if self.obstacles[tracker].is_empty() {
            return;
        }
        let key = obstacle_key(self.lineage(parcel.copy.0).sequence, parcel.copy.0);
        if let Ok(place) = self.obstacles[tracker].binary_search(&key) {
            self.obstacles[tracker].remove(place);
        }
    }
}
