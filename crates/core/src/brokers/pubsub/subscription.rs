//! A subscription: leases over its own copies, some of which it keeps after their acks.

use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::delivery::Delivery;
use crate::filter_cache::FilterCache;
use crate::journal::Journal;
use crate::leases::{LeasedQueue, Leases, Request, State, Stored, Transfer, successor};
use crate::rng::KeyedRng;
use crate::{
    BrokerId, Duration, Fact, FilterScope, Job, MessageCopy, MessageId, Place, PubsubSubscription, Refusal, Removal,
};
use crate::{Scenario, Time, WorkerId, Writer};

pub(crate) struct Subscription<'a> {
    id: BrokerId,
    settings: &'a PubsubSubscription,
    leases: Leases,
    filter_cache: FilterCache,
    /// Since when it has had no subscriber.
    deserted_since: Option<Time>,
    deleted: bool,
}

impl<'a> Subscription<'a> {
    pub fn new(id: BrokerId, settings: &'a PubsubSubscription, catalog: &Catalog, rng: KeyedRng) -> Self {
        let mut leases = Leases::new(settings.ack_deadline, settings.ordering, catalog, rng);
        (leases.duplicate_rate, leases.reorder_rate) = (settings.duplicate_rate, settings.reorder_rate);
        Self {
            id,
            settings,
            leases,
            filter_cache: FilterCache::default(),
            deserted_since: Some(Time::START),
            deleted: false,
        }
    }

    pub fn admits(&self, scenario: &Scenario, message: MessageId) -> bool {
        let Some(filter) = &self.settings.filter else { return true };
        self.filter_cache
            .admits(&self.leases.catalog, message, FilterScope::Attributes, &|| filter.admits(scenario, message))
    }

    /// Takes a copy of what its topic has just accepted, or says why not (PUB-1, PUB-17).
    pub fn copy(&mut self, scenario: &Scenario, original: MessageCopy, journal: &mut Journal) {
        let (now, message) = (journal.now, original.message);
        let (from, admitted) = (Writer::Topic(self.settings.topic, original.id), self.admits(scenario, message));
        let why = if self.deleted {
            Refusal::Unsubscribed
        } else if now < self.settings.created_at {
            // PUB-8: a seek can still reach it in the topic.
            if admitted && self.settings.topic_retention > Duration::ZERO {
                let stored = Stored { state: State::Retained, ..Stored::new(original, now, self.key(message)) };
                self.leases.add(stored, now + self.settings.topic_retention);
            }
            Refusal::NotSubscribed
        } else if admitted {
            self.store(message, from, now, journal);
            return;
        } else {
            Refusal::Filtered
        };
        journal.record(Fact::Refused { broker: self.id, message, from, why });
    }

    /// PUB-19: only subscribers keep it alive.
    pub fn attend(&mut self, anyone: bool, now: Time) {
        self.deserted_since = self.deserted_since.or(Some(now)).filter(|_| !anyone);
    }

    /// PUB-9: what was published before `to` counts as acknowledged, and what is retained from then on does not.
    pub fn seek(&mut self, to: Time, journal: &mut Journal) {
        if journal.now < self.settings.created_at {
            return;
        }
        self.leases.unlink_all();
        journal.steps += self.leases.store.places().len() as u64;
        for place in self.leases.store.places() {
            let state = self.leases.store.state(place);
            if state == State::Gone {
                continue;
            }
            let Stored { copy, sent_at, .. } = *self.leases.store.at(place);
            if sent_at < to && state.is_outstanding() {
                self.remove(place, Removal::SoughtPast, journal);
            } else if sent_at >= to && state == State::Retained && self.is_replayable(sent_at, journal.now) {
                self.revive(place, Writer::Sought(copy.id), journal);
            }
            self.leases.link(place);
            if self.leases.store.state(place) == State::Visible {
                self.leases.offer(place);
            }
        }
    }

    /// How many acknowledged messages it keeps for a seek, beyond those that its topic does.
    pub fn retained(&mut self, now: Time) -> u64 {
        let kept = self.leases.store.places().filter(|place| {
            self.leases.store.state(*place) == State::Retained && {
                let sent_at = self.leases.store.at(*place).sent_at;
                self.is_replayable(sent_at, now) && sent_at + self.settings.topic_retention <= now
            }
        });
        kept.count() as u64
    }

    fn is_replayable(&self, sent_at: Time, now: Time) -> bool {
        now < sent_at + self.settings.replayable_for
    }

    /// PUB-11: a message with no key of its own is ordered against no other.
    fn key(&self, message: MessageId) -> u32 {
        if self.settings.ordering { self.leases.catalog.key(message) } else { 0 }
    }

    fn store(&mut self, message: MessageId, from: Writer, sent_at: Time, journal: &mut Journal) -> &mut Stored {
        let copy = journal.accept(self.id, message, from, Place::Inbox { visible_at: journal.now });
        let stored = Stored::new(copy, sent_at, self.key(message));
        let place = self.leases.add(stored, sent_at + self.settings.retention);
        self.leases.offer(place);
        self.leases.store.at(place)
    }

    /// Makes a retained message a new copy in its old place.
    fn revive(&mut self, place: u32, from: Writer, journal: &mut Journal) {
        let stored = self.leases.store.at(place);
        stored.copy = journal.accept(self.id, stored.copy.message, from, Place::Inbox { visible_at: journal.now });
        (stored.state, stored.holder) = (State::Visible, None);
        if matches!(from, Writer::Sought(_)) {
            stored.receives = 0;
        }
    }

    /// PUB-7: it is kept only for a seek, or because an earlier message with its key may yet bring it back.
    fn remove(&mut self, place: u32, why: Removal, journal: &mut Journal) {
        let follows = matches!(why, Removal::Deleted(_)) && !self.leases.is_head(place);
        let copy = self.leases.settle(place, follows || self.settings.replayable_for > Duration::ZERO).copy;
        journal.record(Fact::Removed { broker: self.id, copy, why });
    }

    /// PUB-13: a message that comes again brings every later one of its key with it, acknowledged or not.
    fn recall_followers(&mut self, mut place: u32, journal: &mut Journal) {
        while let Some(next) = successor(&mut self.leases.store, place) {
            let Stored { copy, state, holder, receives, .. } = *self.leases.store.at(next);
            match state {
                _ if receives == 0 => return,
                State::Retained if holder.is_some() => self.revive(next, Writer::Follower(copy.id), journal),
                State::HiddenUntil(until) => {
                    if until != journal.now {
                        journal.record(Fact::LeaseExtended { broker: self.id, copy, until: journal.now });
                    }
                    journal.record(Fact::Visible { broker: self.id, copy, holder });
                    self.leases.store.at(next).state = State::Visible;
                }
                _ => {}
            }
            place = next;
        }
    }

    /// PUB-6: it doubles with each attempt.
    fn backoff(&self, attempts: u32) -> Duration {
        let wait = |(least, most): (Duration, Duration)| least.times(1 << (attempts.clamp(1, 32) - 1)).min(most);
        self.settings.backoff.map_or(Duration::ZERO, wait)
    }

    fn deleted_at(&self) -> Option<Time> {
        let since = self.deserted_since.filter(|_| !self.deleted)?;
        Some(since.max(self.settings.created_at) + self.settings.expiry?)
    }
}

impl LeasedQueue for Subscription<'_> {
    fn leases(&mut self) -> &mut Leases {
        &mut self.leases
    }

    fn receive(
        &mut self,
        worker: WorkerId,
        (most, _): Request,
        journal: &mut Journal,
        batch: &mut Vec<Delivery>,
        _: &mut Vec<Transfer>,
    ) {
        let (mut follower, until) = (None, journal.now + self.leases.lease_length());
        while batch.len() < most as usize
            && let Some(place) = self.leases.next_for_batch(&mut follower)
        {
            batch.push(self.leases.lend(place, worker, until));
        }
    }

    fn maybe_repeat(&mut self, delivery: &Delivery, journal: &mut Journal) {
        if let Some(sent_at) = self.leases.repeats(delivery) {
            let from = Writer::Duplicate(delivery.copy.id);
            self.store(delivery.copy.message, from, sent_at, journal).may_repeat = false;
        }
    }

    /// PUB-3: a late ack may succeed. PUB-14: under exactly-once delivery it never does.
    fn acknowledge(&mut self, worker: WorkerId, delivery: &Delivery, journal: &mut Journal) {
        if !self.leases.has(delivery) {
            return;
        }
        if self.settings.late_acks || self.leases.honours(delivery, true) {
            self.remove(delivery.receipt.place, Removal::Deleted(worker), journal);
        } else {
            journal.record(Fact::AckRefused { worker, copy: delivery.copy });
        }
    }

    /// PUB-3: the new deadline counts from the call.
    fn hide(&mut self, delivery: &Delivery, until: Time, journal: &mut Journal) -> bool {
        let fact = Fact::LeaseExtended { broker: self.id, copy: delivery.copy, until };
        self.leases.extend(delivery, true, until, fact, journal)
    }

    /// PUB-4.
    fn last_heartbeat(&self, job: &Job, received_at: Time) -> Time {
        received_at + job.max_extension
    }

    /// PUB-6, PUB-15: a deadline that runs out is followed by a back-off, or by the dead-letter topic.
    fn expire_leases(&mut self, journal: &mut Journal, dead: &mut Vec<Transfer>) {
        while let Some(place) = self.leases.next_due(journal.now) {
            let letter @ Stored { copy, receives, resting, .. } = *self.leases.store.at(place);
            let (broker, holder, wait) = (self.id, letter.holder.filter(|_| !resting), self.backoff(receives));
            if let Some(policy) = self.settings.dead_letter.filter(|policy| receives >= policy.max_receives) {
                self.remove(place, Removal::DeadLettered, journal);
                dead.push(Transfer { to: policy.queue, from: Writer::DeadLetter(broker, copy.id), letter });
            } else if let Some(holder) = holder.filter(|_| wait > Duration::ZERO) {
                let until = journal.now + wait;
                self.leases.store.hide(place, until);
                self.leases.store.at(place).resting = true;
                journal.record(Fact::BackedOff { broker, copy, holder, until });
            } else {
                journal.record(Fact::Visible { broker, copy, holder });
                self.leases.show(place);
                self.recall_followers(place, journal);
            }
        }
    }

    fn next_expiry(&mut self) -> Option<Time> {
        self.leases.store.next_to_expire().map(|(at, _)| at).into_iter().chain(self.deleted_at()).min()
    }

    /// PUB-7, PUB-19.
    fn expire(&mut self, journal: &mut Journal) {
        let (now, broker) = (journal.now, self.id);
        if self.deleted_at().is_some_and(|at| at <= now) {
            self.deleted = true;
            journal.record(Fact::Unsubscribed { broker });
        }
        while let Some((at, place)) = self.leases.store.next_to_expire().filter(|(at, _)| self.deleted || *at <= now) {
            let Stored { copy, state, .. } = self.leases.settle(place, false);
            if state.is_outstanding() {
                let why = if at <= now { Removal::TooOld } else { Removal::Unsubscribed };
                journal.record(Fact::Removed { broker, copy, why });
            }
        }
    }
}
