//! Messages that are lent to workers for a time: what an SQS queue, a Pub/Sub subscription and a share group have in
//! common. Each of those is a [`LeasedQueue`], and adds its vendor's rules.

mod key_order;
mod store;

use alloc::vec::Vec;
use core::mem;

use crate::catalog::Catalog;
use crate::collections::MinQueue;
use crate::delivery::{Delivery, Receipt, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::rng::{KeyedRng, Purpose};
use crate::{BrokerId, Duration, Fact, Job, MessageId, Rate, Time, WorkerId, Writer};
use key_order::KeyOrder;
pub(crate) use key_order::successor;
pub(crate) use store::{MessageStore, State, Stored};

pub(crate) struct Leases {
    pub store: MessageStore,
    /// How long a lease lasts.
    pub length: Duration,
    /// What a receive may start with, oldest first: every visible message or, where order is kept, each key's head.
    offered: MinQueue,
    key_order: Option<KeyOrder>,
    pub catalog: Catalog,
    rng: KeyedRng,
    pub duplicate_rate: Rate,
    pub reorder_rate: Rate,
}

/// A message on its way from a lender to another broker.
pub(crate) struct Transfer {
    pub to: BrokerId,
    pub from: Writer,
    pub letter: Stored,
}

/// How many messages a worker asks for, and for how long if not the lender's own time.
pub(crate) type Request = (u32, Option<Duration>);

/// What a worker, and the clock, can ask of a broker that leases.
pub(crate) trait LeasedQueue {
    fn leases(&mut self) -> &mut Leases;

    #[cfg_attr(for_speed, inline(always))]
    fn has_offers(&mut self) -> bool {
        self.leases().has_offers()
    }

    /// If nothing on offer is for this worker, it keeps the worker's `turn` until it can [recall](LeasedQueue::recall) it.
    fn sets_aside(&mut self, _: WorkerId, _turn: (u64, u32), _: &mut Journal) -> bool {
        false
    }

    fn recall(&mut self, _idle: &mut MinQueue) {}

    /// Messages that it gives up on in place of lending them go to `dead`.
    fn receive(
        &mut self,
        worker: WorkerId,
        request: Request,
        journal: &mut Journal,
        batch: &mut Vec<Delivery>,
        dead: &mut Vec<Transfer>,
    );

    fn next_receive(&self, now: Time) -> Time {
        now
    }

    /// A second copy may appear when a message is first received.
    fn maybe_repeat(&mut self, _: &Delivery, _: &mut Journal) {}

    fn acknowledge(&mut self, worker: WorkerId, delivery: &Delivery, journal: &mut Journal);

    /// Moves the end of a lease. Returns whether the receipt was still good.
    fn hide(&mut self, delivery: &Delivery, until: Time, journal: &mut Journal) -> bool;

    /// The last moment at which the job can renew what it received at that time.
    fn last_heartbeat(&self, _: &Job, _received_at: Time) -> Time {
        Time::NEVER
    }

    /// The worker threw or died. Unless it can say so, the lease runs out.
    fn nack(&mut self, _: &Delivery, _at: Time) {}

    /// Ends the leases and waits that are due.
    fn expire_leases(&mut self, journal: &mut Journal, dead: &mut Vec<Transfer>);

    fn next_expiry(&mut self) -> Option<Time> {
        self.leases().store.next_to_expire().map(|(at, _)| at)
    }

    fn expire(&mut self, _: &mut Journal) {}

    /// When it can next serve an `idle` worker, and whether its store needs its timers set.
    #[cfg_attr(for_speed, inline(always))]
    fn outlook(&mut self, idle: &mut MinQueue, now: Time) -> (Option<Time>, bool) {
        self.recall(idle);
        let can_serve = idle.peek().is_some() && self.has_offers();
        (can_serve.then(|| self.next_receive(now)), self.leases().store.timers_are_stale)
    }
}

impl Leases {
    pub fn new(length: Duration, ordered: bool, catalog: &Catalog, rng: KeyedRng) -> Self {
        let (store, offered, duplicate_rate, reorder_rate) = Default::default();
        let key_order = ordered.then(KeyOrder::default);
        Self { store, length, offered, key_order, catalog: catalog.clone(), rng, duplicate_rate, reorder_rate }
    }

    pub fn lease_length(&self) -> Duration {
        self.length.max(SHORTEST_RETRY)
    }

    /// Keeps a message, at the end of its key's chain. It is not on offer yet.
    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, stored: Stored, expires_at: Time) -> u32 {
        let place = self.store.add(Stored { expires_at, ..stored });
        self.link(place);
        place
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn link(&mut self, place: u32) {
        if let Some(key_order) = self.key_order.as_mut().filter(|_| self.store.state(place).is_outstanding()) {
            key_order.append(&mut self.store, place);
        }
    }

    /// Forgets the key_order and the offers, for them to be made afresh.
    pub fn unlink_all(&mut self) {
        self.offered.clear();
        self.key_order = self.key_order.take().map(|_| KeyOrder::default());
    }

    /// FIFO-5, PUB-12: a key can be entered only at its head.
    #[cfg_attr(for_speed, inline(always))]
    pub fn offer(&mut self, place: u32) {
        if self.key_order.as_ref().is_none_or(|key_order| key_order.is_head(&mut self.store, place)) {
            self.offered.push(self.store.at(place).copy.id.0.into(), place);
        }
    }

    pub fn show(&mut self, place: u32) {
        self.store.at(place).state = State::Visible;
        self.offer(place);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn has_offers(&mut self) -> bool {
        let store = &self.store;
        self.offered.first_valid(|copy_id, place| store.is_visible_as(place, copy_id as u32)).is_some()
    }

    /// The next message for a batch. `follower` starts as `None`, and is kept from call to call.
    /// FIFO-6, FIFO-7: as much of one key as is visible, from its head on.
    #[cfg_attr(for_speed, inline(always))]
    pub fn next_for_batch(&mut self, follower: &mut Option<u32>) -> Option<u32> {
        let place = match *follower {
            Some(place) => place,
            None => self.next_offer()?,
        };
        *follower = successor(&mut self.store, place).filter(|next| self.store.state(*next) == State::Visible);
        Some(place)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn lend(&mut self, place: u32, worker: WorkerId, until: Time) -> Delivery {
        self.store.hide(place, until);
        let stored = self.store.at(place);
        stored.receives = stored.receives.saturating_add(1);
        (stored.holder, stored.resting) = (Some(worker), false);
        let receipt = Receipt { place, epoch: stored.receives };
        Delivery { copy: stored.copy, attempt: stored.receives, lease_until: Some(until), sequence: None, receipt }
    }

    /// Whether no receive has come since the delivery and, if it must be `on_time`, its lease still runs.
    pub fn honours(&mut self, delivery: &Delivery, on_time: bool) -> bool {
        let Receipt { place, epoch } = delivery.receipt;
        self.has(delivery) && {
            let stored = self.store.at(place);
            stored.receives == epoch && !(on_time && (stored.resting || stored.state == State::Visible))
        }
    }

    /// Moves the end of a lease, and says so with `fact`, if it still [honours](Leases::honours) the delivery.
    pub fn extend(
        &mut self,
        delivery: &Delivery,
        on_time: bool,
        until: Time,
        fact: Fact,
        journal: &mut Journal,
    ) -> bool {
        let honoured = self.honours(delivery, on_time);
        if honoured {
            self.store.hide(delivery.receipt.place, until);
            journal.record(fact);
        }
        honoured
    }

    /// Whether the copy that was delivered has yet to be acknowledged.
    pub fn has(&mut self, delivery: &Delivery) -> bool {
        let place = delivery.receipt.place;
        self.store.state(place).is_outstanding() && self.store.at(place).copy == delivery.copy
    }

    /// The hidden message whose time has come.
    pub fn next_due(&mut self, now: Time) -> Option<u32> {
        self.store.next_to_show().filter(|(at, _)| *at <= now).map(|(_, place)| place)
    }

    /// Takes a message out of circulation, for good unless it is `retained`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn settle(&mut self, place: u32, retained: bool) -> Stored {
        if let Some(head) = self.key_order.as_mut().and_then(|key_order| key_order.unlink(&mut self.store, place)) {
            self.offer(head);
        }
        let stored = *self.store.at(place);
        self.store.settle(place, retained);
        stored
    }

    pub fn is_head(&mut self, place: u32) -> bool {
        self.key_order.as_ref().is_none_or(|key_order| key_order.is_head(&mut self.store, place))
    }

    /// SQS-20, PUB-2: if the broker repeats this delivery, when the message was sent.
    pub fn repeats(&mut self, delivery: &Delivery) -> Option<Time> {
        if self.duplicate_rate.0 == 0 {
            return None;
        }
        let message = delivery.copy.message;
        let stored = self.store.at(delivery.receipt.place);
        let (first_time, sent_at) = (mem::take(&mut stored.may_repeat), stored.sent_at);
        (first_time && self.happens(Purpose::Duplicate, message, self.duplicate_rate)).then_some(sent_at)
    }

    #[cfg_attr(for_speed, inline(always))]
    fn oldest_offer(&mut self) -> Option<u32> {
        self.has_offers().then(|| self.offered.pop())?.map(|(_, place)| place)
    }

    /// SQS-20, PUB-2: the oldest message may, once, let the one behind it go first.
    #[cfg_attr(for_speed, inline(always))]
    fn next_offer(&mut self) -> Option<u32> {
        let oldest = self.oldest_offer()?;
        if self.reorder_rate.0 == 0 {
            return Some(oldest);
        }
        let stored = self.store.at(oldest);
        let (may_yield, message) = (mem::take(&mut stored.may_yield), stored.copy.message);
        if may_yield
            && self.happens(Purpose::Reorder, message, self.reorder_rate)
            && let Some(next) = self.oldest_offer()
        {
            self.offer(oldest);
            return Some(next);
        }
        Some(oldest)
    }

    fn happens(&self, purpose: Purpose, message: MessageId, rate: Rate) -> bool {
        self.catalog.rng(message).with(self.rng.0).about(purpose).hits(rate)
    }
}
