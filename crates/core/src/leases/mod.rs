//! Messages that are lent to workers for a time: what an SQS queue, a Pub/Sub subscription and a share group have in
//! common. Each of those is a [`LeasedQueue`], and adds its vendor's rules.

mod chains;
mod inbox;

use alloc::vec::Vec;
use core::mem;

use crate::catalog::Catalog;
use crate::collections::Line;
use crate::delivery::{Delivery, Receipt, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::luck::{KeyedRng, Purpose};
use crate::{BrokerId, Duration, Fact, Job, MessageId, Rate, Time, WorkerId, Writer};
use chains::Chains;
pub(crate) use chains::successor;
pub(crate) use inbox::{Inbox, State, Stored};

pub(crate) struct Leases {
    pub inbox: Inbox,
    /// How long a lease lasts.
    pub length: Duration,
    /// What a receive may start with, oldest first: every visible message or, where order is kept, each key's head.
    offered: Line,
    chains: Option<Chains>,
    pub catalog: Catalog,
    luck: KeyedRng,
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

    fn recall(&mut self, _idle: &mut Line) {}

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
    fn reveal(&mut self, journal: &mut Journal, dead: &mut Vec<Transfer>);

    fn next_expiry(&mut self) -> Option<Time> {
        self.leases().inbox.next_to_expire().map(|(at, _)| at)
    }

    fn expire(&mut self, _: &mut Journal) {}

    /// When it can next serve an `idle` worker, and whether its inbox needs its alarms set.
    #[cfg_attr(for_speed, inline(always))]
    fn outlook(&mut self, idle: &mut Line, now: Time) -> (Option<Time>, bool) {
        self.recall(idle);
        let can_serve = idle.peek().is_some() && self.has_offers();
        (can_serve.then(|| self.next_receive(now)), self.leases().inbox.needs_alarms)
    }
}

impl Leases {
    pub fn new(length: Duration, ordered: bool, catalog: &Catalog, luck: KeyedRng) -> Self {
        let (inbox, offered, duplicate_rate, reorder_rate) = Default::default();
        let chains = ordered.then(Chains::default);
        Self { inbox, length, offered, chains, catalog: catalog.clone(), luck, duplicate_rate, reorder_rate }
    }

    pub fn lease_length(&self) -> Duration {
        self.length.max(SHORTEST_RETRY)
    }

    /// Keeps a message, at the end of its key's chain. It is not on offer yet.
    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, stored: Stored, expires_at: Time) -> u32 {
        let place = self.inbox.add(Stored { expires_at, ..stored });
        self.link(place);
        place
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn link(&mut self, place: u32) {
        if let Some(chains) = self.chains.as_mut().filter(|_| self.inbox.state(place).is_outstanding()) {
            chains.append(&mut self.inbox, place);
        }
    }

    /// Forgets the chains and the offers, for them to be made afresh.
    pub fn unlink_all(&mut self) {
        self.offered.clear();
        self.chains = self.chains.take().map(|_| Chains::default());
    }

    /// FIFO-5, PUB-12: a key can be entered only at its head.
    #[cfg_attr(for_speed, inline(always))]
    pub fn offer(&mut self, place: u32) {
        if self.chains.as_ref().is_none_or(|chains| chains.is_head(&mut self.inbox, place)) {
            self.offered.push(self.inbox.at(place).copy.id.0.into(), place);
        }
    }

    pub fn show(&mut self, place: u32) {
        self.inbox.at(place).state = State::Visible;
        self.offer(place);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn has_offers(&mut self) -> bool {
        let inbox = &self.inbox;
        self.offered.first_valid(|copy_id, place| inbox.is_visible_as(place, copy_id as u32)).is_some()
    }

    /// The next message for a batch. `follower` starts as `None`, and is kept from call to call.
    /// FIFO-6, FIFO-7: as much of one key as is visible, from its head on.
    #[cfg_attr(for_speed, inline(always))]
    pub fn next_for_batch(&mut self, follower: &mut Option<u32>) -> Option<u32> {
        let place = match *follower {
            Some(place) => place,
            None => self.next_offer()?,
        };
        *follower = successor(&mut self.inbox, place).filter(|next| self.inbox.state(*next) == State::Visible);
        Some(place)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn lend(&mut self, place: u32, worker: WorkerId, until: Time) -> Delivery {
        self.inbox.hide(place, until);
        let stored = self.inbox.at(place);
        stored.receives = stored.receives.saturating_add(1);
        (stored.holder, stored.resting) = (Some(worker), false);
        let receipt = Receipt { place, edition: stored.receives };
        Delivery { copy: stored.copy, attempt: stored.receives, lease_until: Some(until), sequence: None, receipt }
    }

    /// Whether no receive has come since the delivery and, if it must be `on_time`, its lease still runs.
    pub fn honours(&mut self, delivery: &Delivery, on_time: bool) -> bool {
        let Receipt { place, edition } = delivery.receipt;
        self.has(delivery) && {
            let stored = self.inbox.at(place);
            stored.receives == edition && !(on_time && (stored.resting || stored.state == State::Visible))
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
            self.inbox.hide(delivery.receipt.place, until);
            journal.note(fact);
        }
        honoured
    }

    /// Whether the copy that was delivered has yet to be acknowledged.
    pub fn has(&mut self, delivery: &Delivery) -> bool {
        let place = delivery.receipt.place;
        self.inbox.state(place).is_outstanding() && self.inbox.at(place).copy == delivery.copy
    }

    /// The hidden message whose time has come.
    pub fn next_due(&mut self, now: Time) -> Option<u32> {
        self.inbox.next_to_show().filter(|(at, _)| *at <= now).map(|(_, place)| place)
    }

    /// Takes a message out of circulation, for good unless it is `retained`.
    #[cfg_attr(for_speed, inline(always))]
    pub fn settle(&mut self, place: u32, retained: bool) -> Stored {
        if let Some(head) = self.chains.as_mut().and_then(|chains| chains.unlink(&mut self.inbox, place)) {
            self.offer(head);
        }
        let stored = *self.inbox.at(place);
        self.inbox.settle(place, retained);
        stored
    }

    pub fn is_head(&mut self, place: u32) -> bool {
        self.chains.as_ref().is_none_or(|chains| chains.is_head(&mut self.inbox, place))
    }

    /// SQS-20, PUB-2: if the broker repeats this delivery, when the message was sent.
    pub fn repeats(&mut self, delivery: &Delivery) -> Option<Time> {
        if self.duplicate_rate.0 == 0 {
            return None;
        }
        let message = delivery.copy.message;
        let stored = self.inbox.at(delivery.receipt.place);
        let (first_time, sent_at) = (mem::take(&mut stored.may_repeat), stored.sent_at);
        (first_time && self.unlucky(Purpose::Duplicate, message, self.duplicate_rate)).then_some(sent_at)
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
        let stored = self.inbox.at(oldest);
        let (may_yield, message) = (mem::take(&mut stored.may_yield), stored.copy.message);
        if may_yield
            && self.unlucky(Purpose::Reorder, message, self.reorder_rate)
            && let Some(next) = self.oldest_offer()
        {
            self.offer(oldest);
            return Some(next);
        }
        Some(oldest)
    }

    fn unlucky(&self, purpose: Purpose, message: MessageId, rate: Rate) -> bool {
        self.catalog.luck(message).with(self.luck.0).about(purpose).hits(rate)
    }
}
