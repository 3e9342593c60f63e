//! A share group: leases over a log. It copies nothing, and only remembers which records are still to be done.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;

use super::Log;
use super::share_assignment::ShareAssignment;
use crate::catalog::Catalog;
use crate::collections::{MinQueue, enqueue};
use crate::delivery::Delivery;
use crate::journal::Journal;
use crate::leases::{LeasedQueue, Leases, Request, State, Stored, Transfer};
use crate::rng::KeyedRng;
use crate::{Duration, Fact, GiveUpReason, GroupId, MessageCopy, Move, Share, Time, WorkerId, Writer};

/// KAF-52: only so many offsets, from the oldest unfinished record on, can be handed out.
const IN_FLIGHT: usize = 2_000;
/// KAF-47: a new group's first member is assigned nothing until its second heartbeat.
const FIRST_ASSIGNMENT: Duration = Duration::seconds(5);

pub(crate) struct ShareGroup {
    id: GroupId,
    settings: Share,
    leases: Leases,
    windows: Vec<Window>,
    assignment: ShareAssignment,
    /// Whether it has chosen where to start, or else when it will and from what time on.
    started: bool,
    pending_start: Option<(Time, Time)>,
}

/// One partition, from its oldest unfinished record to its end.
#[derive(Clone, Default)]
struct Window {
    start: u32,
    places: VecDeque<u32>,
}

impl ShareGroup {
    pub fn new(id: GroupId, settings: Share, catalog: &Catalog) -> Self {
        let leases = Leases::new(settings.lock, false, catalog, KeyedRng(0));
        Self {
            id,
            settings,
            leases,
            windows: Vec::new(),
            assignment: ShareAssignment::default(),
            started: false,
            pending_start: None,
        }
    }

    /// KAF-47: the first member to come up decides where the group starts. At time 0 it has done so already.
    pub fn attend(&mut self, worker: WorkerId, up: bool, from_earliest: bool, now: Time) {
        self.assignment.attend(worker, up);
        if up && !self.started {
            let at = if now == Time::START { now } else { now + FIRST_ASSIGNMENT };
            self.pending_start.get_or_insert((at, if from_earliest { Time::START } else { Time::NEVER }));
        }
    }

    /// Takes in added partitions, and chooses where to start if that is due. Returns when it will be.
    pub fn refresh(&mut self, log: &Log, journal: &mut Journal) -> Option<Time> {
        let (known, partitions) = (self.windows.len(), log.partition_count() as usize);
        if partitions > known {
            self.windows.resize(partitions, Window::default());
            self.assignment.reset(known, partitions);
        }
        if let Some((_, from)) = self.pending_start.filter(|(at, _)| *at <= journal.now) {
            self.seek(from, Move::Joined, log, journal);
        }
        self.pending_start.map(|(at, _)| at)
    }

    /// Takes note of the record that the partition has just accepted.
    pub fn notice(&mut self, partition: u32, log: &Log) {
        if let Some(copy) = log.record(partition, log.offsets(partition).end - 1) {
            let place = self.track(copy, partition);
            self.append(partition, place);
        }
    }

    /// Finishes everything written before `to`, and opens everything from then on.
    pub fn seek(&mut self, to: Time, why: Move, log: &Log, journal: &mut Journal) {
        let group = self.id;
        (self.started, self.pending_start) = (true, None);
        self.assignment.reset(0, self.windows.len());
        for partition in 0..log.partition_count() {
            let start = log.offset_at(partition, to);
            let fresh = Window { start, ..Window::default() };
            let old = mem::replace(&mut self.windows[partition as usize], fresh);
            journal.record(Fact::Cursor { group, partition, offset: start.into(), why });
            for offset in start.min(old.start)..log.offsets(partition).end {
                let Some(copy) = log.record(partition, offset) else { continue };
                let place = offset.checked_sub(old.start).and_then(|nth| old.places.get(nth as usize)).copied();
                match place.filter(|place| self.leases.store.state(*place) != State::Gone) {
                    Some(place) if offset < start => {
                        self.leases.settle(place, false);
                        journal.record(Fact::Passed { group, copy, why });
                    }
                    Some(place) => self.append(partition, place),
                    None if offset < start => {}
                    None => {
                        journal.record(Fact::Reopened { group, copy });
                        let place = self.track(copy, partition);
                        self.append(partition, place);
                    }
                }
            }
        }
    }

    /// KAF-46: retention takes records whether or not the group has finished them.
    pub fn trim(&mut self, log: &Log, journal: &mut Journal) {
        for partition in 0..self.windows.len() as u32 {
            let window = &self.windows[partition as usize];
            for place in window.places.iter().take(log.offsets(partition).start.saturating_sub(window.start) as usize) {
                if self.leases.store.state(*place) != State::Gone {
                    self.leases.settle(*place, false);
                }
            }
            self.slide(partition, Move::Reset, journal);
        }
    }

    fn track(&mut self, copy: MessageCopy, partition: u32) -> u32 {
        self.leases.add(Stored::new(copy, Time::START, partition), Time::NEVER)
    }

    fn append(&mut self, partition: u32, place: u32) {
        let window = &mut self.windows[partition as usize];
        enqueue(&mut window.places, place);
        if window.places.len() <= IN_FLIGHT {
            self.assignment.offer(place, &mut self.leases.store);
        }
    }

    fn finish(&mut self, place: u32, worker: WorkerId, journal: &mut Journal) {
        let Stored { copy, group: partition, .. } = self.leases.settle(place, false);
        journal.record(Fact::Passed { group: self.id, copy, why: Move::Commit(worker) });
        self.slide(partition, Move::Commit(worker), journal);
    }

    fn slide(&mut self, partition: u32, why: Move, journal: &mut Journal) {
        let window = &mut self.windows[partition as usize];
        let before = window.start;
        while window.places.front().is_some_and(|place| self.leases.store.state(*place) == State::Gone) {
            window.places.pop_front();
            window.start += 1;
            if let Some(&entering) = window.places.get(IN_FLIGHT - 1) {
                self.assignment.offer(entering, &mut self.leases.store);
            }
        }
        if window.start > before && self.started {
            journal.record(Fact::Cursor { group: self.id, partition, offset: window.start.into(), why });
        }
    }
}

impl LeasedQueue for ShareGroup {
    fn leases(&mut self) -> &mut Leases {
        &mut self.leases
    }

    /// Only a look at a worker's slice can tell.
    fn has_offers(&mut self) -> bool {
        self.started
    }

    fn sets_aside(&mut self, worker: WorkerId, turn: (u64, u32), journal: &mut Journal) -> bool {
        let slice = self.assignment.slice_of(worker, &mut journal.steps);
        self.assignment.oldest(slice, &self.leases.store).is_none().then(|| self.assignment.seat(slice, turn)).is_some()
    }

    fn recall(&mut self, idle: &mut MinQueue) {
        self.assignment.recall(idle);
    }

    /// KAF-48. KAF-49: a record that keeps coming back is handed out alone.
    fn receive(
        &mut self,
        worker: WorkerId,
        (most, _): Request,
        journal: &mut Journal,
        batch: &mut Vec<Delivery>,
        _: &mut Vec<Transfer>,
    ) {
        let (until, suspect_from) = (journal.now + self.settings.lock, self.settings.max_attempts.div_ceil(2).max(2));
        let slice = self.assignment.slice_of(worker, &mut journal.steps);
        while batch.len() < most as usize
            && let Some(place) = self.assignment.oldest(slice, &self.leases.store)
        {
            let suspect = self.leases.store.at(place).receives >= suspect_from;
            if !suspect || batch.is_empty() {
                batch.push(self.leases.lend(place, worker, until));
            }
            if suspect {
                break;
            }
        }
        self.assignment.call_next(slice, &self.leases.store);
    }

    /// KAF-48: it fails once the lock is lost.
    fn acknowledge(&mut self, worker: WorkerId, delivery: &Delivery, journal: &mut Journal) {
        if self.leases.honours(delivery, true) {
            self.finish(delivery.receipt.place, worker, journal);
        } else {
            journal.record(Fact::AckRefused { worker, copy: delivery.copy });
        }
    }

    fn hide(&mut self, delivery: &Delivery, until: Time, journal: &mut Journal) -> bool {
        let fact = Fact::LockRenewed { group: self.id, copy: delivery.copy, until };
        self.leases.extend(delivery, true, until, fact, journal)
    }

    /// KAF-48, KAF-51: a release, or a dropped connection, does not wait for the lock.
    fn nack(&mut self, delivery: &Delivery, at: Time) {
        if self.leases.honours(delivery, true) {
            self.leases.store.hide(delivery.receipt.place, at);
            self.leases.store.at(delivery.receipt.place).resting = true;
        }
    }

    /// KAF-49, KAF-50: at the delivery limit a record is archived, and copied to the dead-letter topic if there is one.
    fn expire_leases(&mut self, journal: &mut Journal, dead: &mut Vec<Transfer>) {
        while let Some(place) = self.leases.next_due(journal.now) {
            let letter @ Stored { copy, resting, receives, .. } = *self.leases.store.at(place);
            self.leases.store.at(place).state = State::Visible;
            self.assignment.offer(place, &mut self.leases.store);
            let Some(holder @ WorkerId { job, .. }) = letter.holder else { continue };
            journal.record(Fact::Unlocked { group: self.id, copy, holder, expired: !resting });
            if receives >= self.settings.max_attempts {
                journal.record(Fact::GaveUp { job, copy, why: GiveUpReason::RetriesUsedUp });
                if let Some(to) = self.settings.on_failure {
                    journal.record(Fact::Reported { job, message: copy.message, to });
                    dead.push(Transfer { to, from: Writer::Job(job, copy.id), letter });
                }
                self.finish(place, holder, journal);
            }
        }
    }
}
