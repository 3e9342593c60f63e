//! An SQS queue, standard or FIFO: leases over an inbox.

mod fifo;
mod inbox;

use alloc::vec::Vec;
use core::mem;

use crate::catalog::Catalog;
use crate::collections::Line;
use crate::delivery::{Delivery, Receipt, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::luck::{Luck, Purpose};
use crate::meter::Meter;
use crate::{BrokerId, Duration, Fact, MessageId, Parcel, Place, Rate, Refusal, Removal, Source, Sqs, Time, WorkerId};
pub(crate) use fifo::Dedup;
use fifo::Fifo;
use inbox::{Inbox, State, Stored};

/// SQS-1.
pub(crate) const LARGEST_MESSAGE: u64 = 1024 * 1024;
/// SQS-6.
const LONGEST_LEASE: Duration = Duration::hours(12);

pub(crate) struct Queue<'a> {
    id: BrokerId,
    settings: &'a Sqs,
    catalog: &'a Catalog,
    luck: Luck,
    pub visibility_timeout: Duration,
    inbox: Inbox,
    /// What a receive may start with, oldest first: every visible message, or in a FIFO queue each group's head.
    offered: Line,
    fifo: Option<Fifo>,
    /// FIFO-13. Sends are counted in tenths of a call, as ten messages may share one.
    sends: Meter<3_000>,
    receives: Meter<300>,
}

/// A message on its way from one queue to another.
pub(crate) struct Transfer {
    pub to: BrokerId,
    pub parcel: Parcel,
    sent_at: Time,
    receives: u32,
}

impl<'a> Queue<'a> {
    pub fn new(id: BrokerId, settings: &'a Sqs, catalog: &'a Catalog, luck: Luck) -> Self {
        let (visibility_timeout, fifo) = (settings.visibility_timeout, settings.fifo.then(Fifo::default));
        Self {
            id,
            settings,
            catalog,
            luck,
            visibility_timeout,
            inbox: Inbox::default(),
            offered: Line::default(),
            fifo,
            sends: Meter::default(),
            receives: Meter::default(),
        }
    }

    /// Whether a send call has room for so many records that share it `together` ways.
    pub fn has_room(&mut self, records: u64, together: u32, now: Time) -> bool {
        !self.is_metered() || self.sends.take(now, (records * 10).div_ceil(together.into()))
    }

    pub fn next_receive(&self, now: Time) -> Time {
        if self.is_metered() { self.receives.ready_at(now, 1) } else { now }
    }

    fn is_metered(&self) -> bool {
        self.settings.fifo && self.settings.quotas
    }

    pub fn send(&mut self, message: MessageId, from: Source, journal: &mut Journal) {
        if self.fifo.as_mut().is_some_and(|fifo| fifo.recent.is_repeat(self.catalog.dedup_id(message), journal.now)) {
            journal.note(Fact::Refused { broker: self.id, message, from, why: Refusal::Deduplicated });
        } else {
            self.store(message, from, journal.now, journal);
        }
    }

    /// SQS-15, SQS-16, FIFO-11: the receive count carries on, and so does the age unless the queue is FIFO.
    pub fn take_dead_letter(&mut self, origin: BrokerId, letter: &Transfer, journal: &mut Journal) {
        let Transfer { parcel, .. } = *letter;
        journal.note(Fact::Removed { broker: origin, parcel, why: Removal::DeadLettered });
        let sent_at = if self.fifo.is_some() { journal.now } else { letter.sent_at };
        let stored = self.store(parcel.message, Source::DeadLetter(origin, parcel.copy), sent_at, journal);
        (stored.receives, stored.origin) = (letter.receives, Some(origin));
    }

    /// SQS-17: it starts again as a new message.
    pub fn take_back(&mut self, from: BrokerId, parcel: Parcel, journal: &mut Journal) {
        journal.note(Fact::Removed { broker: from, parcel, why: Removal::Redriven });
        self.store(parcel.message, Source::Redrive(from, parcel.copy), journal.now, journal);
    }

    /// Gives up every visible dead letter, each addressed to the queue it came from.
    pub fn redrive(&mut self) -> Vec<Transfer> {
        let transfers = self.inbox.places().filter_map(|place| {
            let origin = (self.inbox.state(place) == State::Visible).then(|| self.inbox.at(place).origin)??;
            Some(self.transfer(place, origin))
        });
        transfers.collect()
    }

    /// SQS-3, SQS-4: leases up to `most` messages, for `length` if that is given.
    /// SQS-14: those that have used up their receives go to `dead`.
    pub fn receive(
        &mut self,
        worker: WorkerId,
        (most, length): (u32, Option<Duration>),
        now: Time,
        batch: &mut Vec<Delivery>,
        dead: &mut Vec<Transfer>,
    ) {
        let (mut same_group, until) = (None, now + length.unwrap_or(self.lease_length()));
        if self.is_metered() {
            self.receives.spend(now, 1);
        }
        while batch.len() < most as usize {
            let Some(place) = same_group.or_else(|| self.next_offer()) else { break };
            // FIFO-6, FIFO-7: as much of one group as is visible, from its head on.
            same_group =
                fifo::successor(&mut self.inbox, place).filter(|next| self.inbox.state(*next) == State::Visible);
            match self.settings.dead_letter {
                Some(policy) if self.inbox.at(place).receives >= policy.max_receives => {
                    dead.push(self.transfer(place, policy.queue));
                }
                _ => batch.push(self.lease(place, worker, until)),
            }
        }
    }

    /// SQS-20: a second copy may appear when a message is first received.
    pub fn maybe_repeat(&mut self, delivery: &Delivery, journal: &mut Journal) {
        let Parcel { message, copy } = delivery.parcel;
        let stored = self.inbox.at(delivery.receipt.place);
        let (first_time, sent_at) = (mem::take(&mut stored.may_repeat), stored.sent_at);
        if first_time && self.unlucky(Purpose::Duplicate, message, self.settings.duplicate_rate) {
            self.store(message, Source::Duplicate(copy), sent_at, journal).may_repeat = false;
        }
    }

    pub fn delete(&mut self, worker: WorkerId, delivery: &Delivery, journal: &mut Journal) {
        let (place, parcel) = (delivery.receipt.place, delivery.parcel);
        if self.inbox.state(place) == State::Gone {
            return;
        }
        // SQS-8: only a standard queue may honour a superseded receipt.
        if self.honours(delivery.receipt) || (self.fifo.is_none() && self.settings.stale_deletes) {
            self.remove(place);
            journal.note(Fact::Removed { broker: self.id, parcel, why: Removal::Deleted(worker) });
        } else {
            journal.note(Fact::AckRefused { worker, parcel });
        }
    }

    /// SQS-5: a heartbeat at `beat` replaces the deadline. Returns whether the receipt was still good.
    pub fn extend(&mut self, delivery: &Delivery, beat: Time, journal: &mut Journal) -> bool {
        self.hide(delivery, beat + self.lease_length(), journal);
        self.honours(delivery.receipt)
    }

    pub fn hide(&mut self, delivery: &Delivery, until: Time, journal: &mut Journal) {
        if self.honours(delivery.receipt) {
            self.inbox.hide(delivery.receipt.place, until);
            journal.note(Fact::LeaseExtended { broker: self.id, parcel: delivery.parcel, until });
        }
    }

    /// SQS-6: a later heartbeat would reach too far, and is refused.
    pub fn last_heartbeat(&self, received_at: Time) -> Time {
        received_at + Duration(LONGEST_LEASE.0.saturating_sub(self.visibility_timeout.0))
    }

    pub fn next_reveal(&mut self) -> Option<Time> {
        self.inbox.next_to_show().map(|(at, _)| at)
    }

    /// SQS-4, SQS-12: ends the leases and delays that are due.
    pub fn reveal(&mut self, journal: &mut Journal) {
        while let Some((_, place)) = self.inbox.next_to_show().filter(|(at, _)| *at <= journal.now) {
            let stored = self.inbox.at(place);
            stored.state = State::Visible;
            journal.note(Fact::Visible { broker: self.id, parcel: stored.parcel, holder: stored.holder });
            self.offer(place);
        }
    }

    pub fn next_expiry(&mut self) -> Option<Time> {
        self.inbox.next_to_expire().map(|(at, _)| at)
    }

    /// SQS-13: retention deletes, whether or not the message is in flight.
    pub fn expire(&mut self, journal: &mut Journal) {
        while let Some((_, place)) = self.inbox.next_to_expire().filter(|(at, _)| *at <= journal.now) {
            let parcel = self.inbox.at(place).parcel;
            self.remove(place);
            journal.note(Fact::Removed { broker: self.id, parcel, why: Removal::TooOld });
        }
    }

    pub fn has_offers(&mut self) -> bool {
        self.offered.first_valid(|_, place| self.inbox.state(place) == State::Visible).is_some()
    }

    fn store(&mut self, message: MessageId, from: Source, sent_at: Time, journal: &mut Journal) -> &mut Stored {
        let is_send = !matches!(from, Source::DeadLetter(..) | Source::Duplicate(_));
        let visible_at = journal.now + if is_send { self.settings.delay } else { Duration::ZERO };
        let standard = self.fifo.is_none();
        let stored = Stored {
            parcel: journal.accept(self.id, message, from, Place::Inbox { visible_at }),
            sent_at,
            state: State::Visible,
            receives: 0,
            holder: None,
            origin: None,
            group: if standard { 0 } else { self.catalog.key(message) },
            next: None,
            may_repeat: standard,
            may_yield: standard,
        };
        let place = self.inbox.add(stored, sent_at + self.settings.retention);
        if let Some(fifo) = &mut self.fifo {
            fifo.append(&mut self.inbox, place);
        }
        if visible_at > journal.now {
            self.inbox.hide(place, visible_at);
        } else {
            self.offer(place);
        }
        self.inbox.at(place)
    }

    /// FIFO-5: a group can be entered only at its head.
    fn offer(&mut self, place: u32) {
        if self.fifo.as_ref().is_none_or(|fifo| fifo.is_head(&mut self.inbox, place)) {
            self.offered.push(place.into(), place);
        }
    }

    fn oldest_offer(&mut self) -> Option<u32> {
        self.has_offers().then(|| self.offered.pop())?.map(|(_, place)| place)
    }

    /// SQS-20: the oldest message may, once, let the one behind it go first.
    fn next_offer(&mut self) -> Option<u32> {
        let oldest = self.oldest_offer()?;
        let stored = self.inbox.at(oldest);
        let (may_yield, message) = (mem::take(&mut stored.may_yield), stored.parcel.message);
        if may_yield
            && self.unlucky(Purpose::Reorder, message, self.settings.reorder_rate)
            && let Some(next) = self.oldest_offer()
        {
            self.offer(oldest);
            return Some(next);
        }
        Some(oldest)
    }

    fn lease(&mut self, place: u32, worker: WorkerId, until: Time) -> Delivery {
        self.inbox.hide(place, until);
        let stored = self.inbox.at(place);
        stored.receives = stored.receives.saturating_add(1);
        stored.holder = Some(worker);
        Delivery {
            parcel: stored.parcel,
            attempt: stored.receives,
            lease_until: Some(until),
            sequence: self.fifo.is_some().then_some(stored.group),
            receipt: Receipt { place, edition: stored.receives },
        }
    }

    fn lease_length(&self) -> Duration {
        self.visibility_timeout.max(SHORTEST_RETRY)
    }

    /// SQS-7: a receipt is good until the next receive. FIFO-9: in a FIFO queue, only until its deadline.
    fn honours(&mut self, receipt: Receipt) -> bool {
        let alive = match self.inbox.state(receipt.place) {
            State::Gone => false,
            State::Visible => self.fifo.is_none(),
            State::HiddenUntil(_) => true,
        };
        alive && self.inbox.at(receipt.place).receives == receipt.edition
    }

    fn transfer(&mut self, place: u32, to: BrokerId) -> Transfer {
        let Stored { parcel, sent_at, receives, .. } = *self.inbox.at(place);
        self.remove(place);
        Transfer { to, parcel, sent_at, receives }
    }

    fn remove(&mut self, place: u32) {
        if let Some(head) = self.fifo.as_mut().and_then(|fifo| fifo.unlink(&mut self.inbox, place)) {
            self.offer(head);
        }
        self.inbox.remove(place);
    }

    fn unlucky(&self, purpose: Purpose, message: MessageId, rate: Rate) -> bool {
        rate.0 > 0 && self.catalog.luck(message).with(self.luck.0).about(purpose).hits(rate)
    }
}
