//! Where facts go: to the ledger, the digest, the bill, the brokers' totals and the history.

use alloc::vec;
use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::digest::Digest;
use crate::{
    Bill, BrokerId, BrokerReport, CopyId, Fact, JobId, Ledger, MessageCopy, MessageId, Place, Refusal, Scenario,
};
use crate::{Time, Writer};

/// A copy is remembered to the end, so it counts for more: the budget bounds memory too.
const EXTRA_STEPS_PER_COPY: u64 = 9;
/// Finding the shard takes an MD5, which is as slow as this many steps.
const EXTRA_STEPS_PER_REJECTION: u64 = 4;

pub(crate) type History = Vec<(Time, Fact)>;

pub(crate) struct Journal<'a> {
    scenario: &'a Scenario,
    pub now: Time,
    pub ledger: Ledger,
    pub digest: Digest,
    pub bill: Bill,
    pub brokers: Vec<BrokerReport>,
    /// What the run has cost so far, against its budget.
    pub steps: u64,
    /// When something last happened.
    pub active_at: Time,
    /// The delivery with the highest attempt number so far.
    pub most_repeated: Option<(u32, JobId, MessageId)>,
    pub rebalances: u64,
    copies: u32,
    /// The facts that have not been taken away yet, if anyone wants them.
    pub history: Option<History>,
}

impl<'a> Journal<'a> {
    pub fn new(scenario: &'a Scenario, catalog: &Catalog, history: Option<History>) -> Self {
        Self {
            scenario,
            now: Time::START,
            ledger: Ledger::with_catalog(scenario, catalog.clone()),
            digest: Digest::default(),
            bill: Bill::new(scenario),
            brokers: vec![BrokerReport::default(); scenario.brokers.len()],
            steps: 0,
            active_at: Time::START,
            most_repeated: None,
            rebalances: 0,
            copies: 0,
            history,
        }
    }

    /// Inlined where the kind of fact is known, each fold here shrinks to its one arm.
    #[cfg_attr(for_speed, inline(always))]
    pub fn record(&mut self, fact: Fact) {
        self.steps += 1;
        self.active_at = self.now;
        self.digest.add(self.now, &fact);
        self.count(&fact);
        self.ledger.enter(&fact);
        self.bill.enter(self.scenario, self.now, &fact);
        if let Some(history) = &mut self.history {
            history.push((self.now, fact));
        }
    }

    pub fn history_len(&self) -> usize {
        self.history.as_ref().map_or(0, Vec::len)
    }

    /// Notes that the job is owed the message, unless it already was.
    #[cfg_attr(for_speed, inline(always))]
    pub fn owe(&mut self, job: JobId, message: MessageId) {
        if !self.ledger.was_owed(job, message) {
            self.record(Fact::Owed { job, message });
        }
    }

    /// Notes that a broker took a write, and names the new copy.
    #[cfg_attr(for_speed, inline(always))]
    pub fn accept(&mut self, broker: BrokerId, message: MessageId, from: Writer, place: Place) -> MessageCopy {
        let copy = MessageCopy { message, id: CopyId(self.copies) };
        self.copies += 1;
        self.steps += EXTRA_STEPS_PER_COPY;
        self.record(Fact::Accepted { broker, copy, from, place });
        copy
    }

    #[cfg_attr(for_speed, inline(always))]
    fn count(&mut self, fact: &Fact) {
        match *fact {
            Fact::Accepted { broker, from, place, .. } => {
                let totals = &mut self.brokers[broker.index()];
                totals.accepted += u64::from(!from.is_echo());
                totals.stored += u64::from(place != Place::Passing);
            }
            Fact::Refused { broker, why: Refusal::TooLarge | Refusal::TooManyAttributes, .. }
            | Fact::Throttled { broker, .. } => {
                self.brokers[broker.index()].rejected += 1;
                self.steps += EXTRA_STEPS_PER_REJECTION;
            }
            Fact::Rebalancing { .. } => self.rebalances += 1,
            Fact::Removed { broker, .. } => self.brokers[broker.index()].stored -= 1,
            Fact::Delivered { worker, copy, attempt, .. }
                if self.most_repeated.is_none_or(|(most, ..)| attempt > most) =>
            {
                self.most_repeated = Some((attempt, worker.job, copy.message));
            }
            _ => {}
        }
    }
}
