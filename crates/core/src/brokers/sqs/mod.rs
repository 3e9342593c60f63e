//! An SQS queue, standard or FIFO: leases over an store.

mod dedup;
mod settings;

use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::delivery::Delivery;
use crate::journal::Journal;
use crate::leases::{LeasedQueue, Leases, Request, State, Stored, Transfer};
use crate::rng::KeyedRng;
use crate::token_bucket::TokenBucket;
use crate::{BrokerId, Duration, Fact, Job, MessageId, Place, Refusal, Removal, Time, WorkerId, Writer};
pub(crate) use dedup::Dedup;
pub use settings::Sqs;

/// SQS-1.
pub(crate) const LARGEST_MESSAGE: u64 = 1024 * 1024;
/// SQS-6.
const LONGEST_LEASE: Duration = Duration::hours(12);

pub(crate) struct Queue<'a> {
    id: BrokerId,
    settings: &'a Sqs,
    leases: Leases,
    recent: Dedup,
    /// FIFO-13. Sends are counted in tenths of a call, as ten messages may share one.
    sends: TokenBucket<3_000>,
    receives: TokenBucket<300>,
}

impl<'a> Queue<'a> {
    pub fn new(id: BrokerId, settings: &'a Sqs, catalog: &Catalog, rng: KeyedRng) -> Self {
        let mut leases = Leases::new(settings.visibility_timeout, settings.fifo, catalog, rng);
        (leases.duplicate_rate, leases.reorder_rate) = (settings.duplicate_rate, settings.reorder_rate);
        Self {
            id,
            settings,
            leases,
            recent: Dedup::default(),
            sends: TokenBucket::default(),
            receives: TokenBucket::default(),
        }
    }

    /// Whether a send call has room for so many records that share it `together` ways.
    pub fn has_room(&mut self, records: u64, together: u32, now: Time) -> bool {
        !self.is_metered() || self.sends.take(now, (records * 10).div_ceil(together.into()))
    }

    fn is_metered(&self) -> bool {
        self.settings.fifo && self.settings.quotas
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn send(&mut self, message: MessageId, from: Writer, journal: &mut Journal) {
        if self.settings.fifo && self.recent.is_repeat(self.leases.catalog.dedup_id(message), journal.now) {
            journal.record(Fact::Refused { broker: self.id, message, from, why: Refusal::Deduplicated });
        } else {
            self.store(message, from, journal.now, journal);
        }
    }

    /// Takes what another queue has let go of.
    /// SQS-15, SQS-16, FIFO-11: a dead letter's receive count carries on, and so does its age unless the queue is FIFO.
    /// SQS-17: a redriven message starts again as a new one.
    pub fn take(&mut self, Transfer { from, letter, .. }: &Transfer, journal: &mut Journal) {
        let copy = letter.copy;
        match *from {
            Writer::DeadLetter(origin, _) => {
                journal.record(Fact::Removed { broker: origin, copy, why: Removal::DeadLettered });
                let sent_at = if self.settings.fifo { journal.now } else { letter.sent_at };
                let stored = self.store(copy.message, *from, sent_at, journal);
                (stored.receives, stored.origin) = (letter.receives, Some(origin));
            }
            Writer::Redrive(broker, _) => {
                journal.record(Fact::Removed { broker, copy, why: Removal::Redriven });
                self.store(copy.message, *from, journal.now, journal);
            }
            _ => {}
        }
    }

    /// Gives up every visible dead letter, each addressed to the queue it came from.
    pub fn redrive(&mut self) -> Vec<Transfer> {
        let transfers = self.leases.store.places().filter_map(|place| {
            let store = &mut self.leases.store;
            let to = (store.state(place) == State::Visible).then(|| store.at(place).origin)??;
            let letter = self.leases.settle(place, false);
            Some(Transfer { to, from: Writer::Redrive(self.id, letter.copy.id), letter })
        });
        transfers.collect()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn store(&mut self, message: MessageId, from: Writer, sent_at: Time, journal: &mut Journal) -> &mut Stored {
        let is_send = !matches!(from, Writer::DeadLetter(..) | Writer::Duplicate(_));
        let visible_at = journal.now + if is_send { self.settings.delay } else { Duration::ZERO };
        let copy = journal.accept(self.id, message, from, Place::Inbox { visible_at });
        let group = if self.settings.fifo { self.leases.catalog.key(message) } else { 0 };
        let place = self.leases.add(Stored::new(copy, sent_at, group), sent_at + self.settings.retention);
        if visible_at > journal.now {
            self.leases.store.hide(place, visible_at);
        } else {
            self.leases.offer(place);
        }
        self.leases.store.at(place)
    }
}

impl LeasedQueue for Queue<'_> {
    fn leases(&mut self) -> &mut Leases {
        &mut self.leases
    }

    /// SQS-3, SQS-4. SQS-14: those that have used up their receives are dead letters.
    fn receive(
        &mut self,
        worker: WorkerId,
        (most, length): Request,
        journal: &mut Journal,
        batch: &mut Vec<Delivery>,
        dead: &mut Vec<Transfer>,
    ) {
        let (mut follower, until) = (None, journal.now + length.unwrap_or(self.leases.lease_length()));
        if self.is_metered() {
            self.receives.spend(journal.now, 1);
        }
        while batch.len() < most as usize
            && let Some(place) = self.leases.next_for_batch(&mut follower)
        {
            let Stored { receives, group, copy, .. } = *self.leases.store.at(place);
            match self.settings.dead_letter {
                Some(policy) if receives >= policy.max_receives => {
                    let from = Writer::DeadLetter(self.id, copy.id);
                    dead.push(Transfer { to: policy.queue, from, letter: self.leases.settle(place, false) });
                }
                _ => {
                    let sequence = self.settings.fifo.then_some(group);
                    batch.push(Delivery { sequence, ..self.leases.lend(place, worker, until) });
                }
            }
        }
    }

    fn next_receive(&self, now: Time) -> Time {
        if self.is_metered() { self.receives.ready_at(now, 1) } else { now }
    }

    fn maybe_repeat(&mut self, delivery: &Delivery, journal: &mut Journal) {
        if let Some(sent_at) = self.leases.repeats(delivery) {
            let from = Writer::Duplicate(delivery.copy.id);
            self.store(delivery.copy.message, from, sent_at, journal).may_repeat = false;
        }
    }

    fn acknowledge(&mut self, worker: WorkerId, delivery: &Delivery, journal: &mut Journal) {
        let copy = delivery.copy;
        if !self.leases.has(delivery) {
            return;
        }
        // SQS-7: a receipt is good until the next receive. FIFO-9: in a FIFO queue, only until its deadline.
        // SQS-8: only a standard queue may honour a superseded receipt.
        if self.leases.honours(delivery, self.settings.fifo) || (!self.settings.fifo && self.settings.stale_deletes) {
            self.leases.settle(delivery.receipt.place, false);
            journal.record(Fact::Removed { broker: self.id, copy, why: Removal::Deleted(worker) });
        } else {
            journal.record(Fact::AckRefused { worker, copy });
        }
    }

    /// SQS-5: the new deadline replaces the old.
    fn hide(&mut self, delivery: &Delivery, until: Time, journal: &mut Journal) -> bool {
        let fact = Fact::LeaseExtended { broker: self.id, copy: delivery.copy, until };
        self.leases.extend(delivery, self.settings.fifo, until, fact, journal)
    }

    /// SQS-6: a later heartbeat would reach too far, and is refused.
    fn last_heartbeat(&self, _: &Job, received_at: Time) -> Time {
        received_at + Duration(LONGEST_LEASE.0.saturating_sub(self.leases.length.0))
    }

    /// SQS-4, SQS-12.
    fn expire_leases(&mut self, journal: &mut Journal, _: &mut Vec<Transfer>) {
        while let Some(place) = self.leases.next_due(journal.now) {
            let Stored { copy, holder, .. } = *self.leases.store.at(place);
            journal.record(Fact::Visible { broker: self.id, copy, holder });
            self.leases.show(place);
        }
    }

    /// SQS-13: retention deletes, whether or not the message is in flight.
    fn expire(&mut self, journal: &mut Journal) {
        while let Some((_, place)) = self.leases.store.next_to_expire().filter(|(at, _)| *at <= journal.now) {
            let copy = self.leases.settle(place, false).copy;
            journal.record(Fact::Removed { broker: self.id, copy, why: Removal::TooOld });
        }
    }
}
