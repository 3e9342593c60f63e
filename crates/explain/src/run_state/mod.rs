//! What every place holds after some of a run's facts.

mod readers;
mod settings;
mod thinned;
mod waits;

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use queuescope_core::{
    Bill, BrokerId, CopyId, DownReason, Fact, JobId, Ledger, MessageCopy, MessageId, Move, Place, ProducerId, Removal,
    Scenario, Sink, System, Time, WorkerId, WriteQuota,
};

pub use readers::{GroupState, RecordState};
pub(crate) use settings::{LiveSettings, changes_made};
pub use thinned::Precomputed;
pub(crate) use waits::{Pause, Waits};

pub struct RunState {
    /// Thinned worlds share one that is blank.
    pub ledger: Rc<Ledger>,
    pub bill: Bill,
    pub producers: Vec<ProducerState>,
    pub brokers: Vec<BrokerState>,
    pub groups: Vec<GroupState>,
    pub jobs: Vec<JobState>,
    /// Empty unless the world is thinned.
    pub kept: Precomputed,
}

#[derive(Clone, Default)]
pub struct ProducerState {
    pub sent: u64,
    pub rows: u64,
    /// The message being worked on, between the call and the publish.
    pub in_hand: Option<MessageId>,
    /// Whether the caller's last request has had its reply.
    pub answered: bool,
}

#[derive(Default)]
pub struct BrokerState {
    /// Copies that were ever kept here.
    pub written: u64,
    /// A queue's messages, oldest first.
    pub inbox: VecDeque<QueuedMessage>,
    /// How many more a thinned world leaves out.
    left_out: usize,
    pub partitions: Vec<Partition>,
    /// A stream's open shards, once it has been resharded.
    pub open: Range<usize>,
    /// Records that its quotas turned away.
    pub throttled: u64,
    /// Whether it is a Pub/Sub subscription that has expired.
    pub unsubscribed: bool,
    /// Each record's partition and offset, so that finding one need not visit every partition.
    places: Vec<(CopyId, (usize, usize))>,
}

#[derive(Clone, Copy)]
pub struct QueuedMessage {
    pub copy: MessageCopy,
    pub since: Time,
    pub hidden: Option<Hidden>,
    /// The last worker to receive it.
    pub holder: Option<WorkerId>,
    pub receives: u32,
    /// It is hidden by Pub/Sub's retry policy, and not by a lease.
    pub backing_off: bool,
}

#[derive(Clone, Copy)]
pub struct Hidden {
    pub from: Time,
    pub until: Time,
}

#[derive(Default)]
pub struct Partition {
    /// Records before this offset have expired.
    pub start: usize,
    /// By offset, unless the world is thinned. What is drawn goes through `end` and `from`.
    pub records: Vec<(MessageCopy, Time)>,
    /// In a thinned world: the offset of each of the records, and then the next offset.
    offsets: Vec<usize>,
    /// The offsets that opened a segment, apart from 0.
    pub segments: Vec<usize>,
    pub quota: WriteQuota,
}

#[derive(Default)]
pub struct JobState {
    pub seats: Vec<WorkerState>,
    /// In the order they came to be owed.
    pub owed: Vec<MessageId>,
    /// In records, as weights count.
    pub acks: u64,
}

#[derive(Default)]
pub struct WorkerState {
    pub away: Option<(DownReason, Option<Time>)>,
    pub hands: VecDeque<MessageCopy>,
    pub task: Option<Task>,
}

#[derive(Clone, Copy)]
pub struct Task {
    pub job: JobId,
    pub copy: MessageCopy,
    pub from: Time,
    pub until: Time,
}

/// What a producer does around a publish. It takes no simulated time and is only drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProducerStep {
    pub producer: ProducerId,
    pub message: MessageId,
    pub leg: ProducerStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProducerStage {
    Call,
    Write,
    Reply,
}

/// The item at `index`, growing the list to reach it.
fn grow_to<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}

/// How many records a message stands for.
pub fn weight(scenario: &Scenario, message: MessageId) -> u64 {
    scenario.producer(scenario.origin(message).0).weight.into()
}

impl QueuedMessage {
    pub fn new(copy: MessageCopy, since: Time) -> Self {
        Self { copy, since, hidden: None, holder: None, receives: 0, backing_off: false }
    }
}

impl Hidden {
    /// The share of it that has yet to run.
    pub fn left(self, now: Time) -> f32 {
        (self.until - now).0 as f32 / (self.until - self.from).0.max(1) as f32
    }
}

impl Partition {
    pub const EMPTY: &Self =
        &Self { start: 0, records: Vec::new(), offsets: Vec::new(), segments: Vec::new(), quota: WriteQuota::UNUSED };

    /// The offset that the next record will have.
    pub fn end(&self) -> usize {
        self.offsets.last().copied().unwrap_or(self.records.len())
    }

    /// The records from this offset on, each with its own.
    pub fn from(&self, offset: usize) -> impl Iterator<Item = (usize, (MessageCopy, Time))> {
        let first = if self.offsets.is_empty() { offset } else { self.offsets.partition_point(|kept| *kept < offset) };
        (first..self.records.len())
            .map(|index| (self.offsets.get(index).copied().unwrap_or(index), self.records[index]))
    }
}

impl BrokerState {
    pub fn slot(&self, copy_id: CopyId) -> Option<usize> {
        self.inbox.binary_search_by_key(&copy_id, |letter| letter.copy.id).ok()
    }

    /// The partition and offset of a record.
    pub fn record(&self, copy_id: CopyId) -> Option<(usize, usize)> {
        self.places.binary_search_by_key(&copy_id, |(copy_id, _)| *copy_id).ok().map(|index| self.places[index].1)
    }

    pub fn queued(&self) -> usize {
        self.inbox.len() + self.left_out
    }

    pub fn stored(&self) -> usize {
        self.queued() + self.partitions.iter().map(|part| part.end() - part.start).sum::<usize>()
    }

    fn letter(&mut self, copy_id: CopyId) -> Option<&mut QueuedMessage> {
        self.slot(copy_id).map(|slot| &mut self.inbox[slot])
    }
}

impl RunState {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            ledger: Rc::new(Ledger::new(scenario)),
            bill: Bill::new(scenario),
            producers: vec![ProducerState::default(); scenario.producers.len()],
            brokers: scenario.brokers.iter().map(|_| BrokerState::default()).collect(),
            groups: scenario.groups.iter().map(|_| GroupState::default()).collect(),
            jobs: scenario.jobs.iter().map(|_| JobState::default()).collect(),
            kept: Precomputed::default(),
        }
    }

    pub fn after(scenario: &Scenario, facts: &[(Time, Fact)]) -> Self {
        let mut world = Self::new(scenario);
        for (at, fact) in facts {
            world.apply(scenario, *at, fact);
        }
        world
    }

    pub fn store(&self, broker: BrokerId) -> &BrokerState {
        &self.brokers[broker.index()]
    }

    pub fn seat(&self, worker: WorkerId) -> Option<&WorkerState> {
        self.jobs[worker.job.index()].seats.get(usize::from(worker.seat))
    }

    pub fn workers_of(&self, job: JobId) -> impl Iterator<Item = (WorkerId, &WorkerState)> {
        (0..).zip(&self.jobs[job.index()].seats).map(move |(seat, state)| (WorkerId { job, seat }, state))
    }

    fn seat_mut(&mut self, worker: WorkerId) -> &mut WorkerState {
        grow_to(&mut self.jobs[worker.job.index()].seats, usize::from(worker.seat))
    }

    pub fn apply_producer_step(&mut self, errand: ProducerStep) {
        let outbox = &mut self.producers[errand.producer.index()];
        outbox.answered = errand.leg == ProducerStage::Reply;
        outbox.in_hand = (errand.leg != ProducerStage::Reply).then_some(errand.message);
        outbox.rows += u64::from(errand.leg == ProducerStage::Write);
    }

    pub fn apply(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        Rc::get_mut(&mut self.ledger).expect("a thinned world takes no facts").record(at, fact);
        self.apply_unjudged(scenario, at, fact);
    }

    /// Leaves the ledger behind, which saves half the work where no verdict is wanted.
    pub fn apply_unjudged(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        self.bill.record(scenario, at, fact);
        self.follow_readers(scenario, at, fact);
        match *fact {
            Fact::Sent { producer, .. } => {
                let outbox = &mut self.producers[producer.index()];
                outbox.sent += 1;
                outbox.in_hand = None;
            }
            Fact::Owed { job, message } => self.jobs[job.index()].owed.push(message),
            Fact::Accepted { broker, copy, place, .. } => self.keep(scenario, broker, copy, place, at),
            Fact::Removed { broker, copy, why } => {
                let store = &mut self.brokers[broker.index()];
                if let Some(slot) = store.slot(copy.id) {
                    store.inbox.remove(slot);
                } else if let Some((partition, offset)) = store.record(copy.id) {
                    store.partitions[partition].start = offset + 1;
                }
                if let Removal::Deleted(worker) = why {
                    self.jobs[worker.job.index()].acks += weight(scenario, copy.message);
                }
            }
            Fact::Visible { broker, copy, .. } => self.hide(broker, copy, None, None),
            Fact::LeaseExtended { broker, copy, until } => {
                self.hide(broker, copy, Some(Hidden { from: at, until }), None)
            }
            Fact::Delivered { worker, copy, lease_until, .. } => {
                self.seat_mut(worker).hands.push_back(copy);
                if let Some(until) = lease_until {
                    self.hide(scenario.source(worker.job), copy, Some(Hidden { from: at, until }), Some(worker));
                }
            }
            Fact::Started { worker, job, copy, until } => {
                self.seat_mut(worker).task = Some(Task { job, copy, from: at, until });
            }
            Fact::Released { worker, copy, .. } => {
                let seat = self.seat_mut(worker);
                if let Some(index) = seat.hands.iter().position(|held| *held == copy) {
                    seat.hands.remove(index);
                }
                seat.task.take_if(|task| task.copy == copy);
            }
            Fact::Up { worker } => self.seat_mut(worker).away = None,
            Fact::Down { worker, why, back_at } => self.seat_mut(worker).away = Some((why, back_at)),
            Fact::Passed { why: Move::Commit(worker), copy, .. } => {
                self.jobs[worker.job.index()].acks += weight(scenario, copy.message)
            }
            Fact::Polled { job, copy, lease_until: until, .. } => {
                self.hide(
                    scenario.source(job),
                    copy,
                    Some(Hidden { from: at, until }),
                    Some(WorkerId { job, seat: 0 }),
                );
            }
            Fact::Throttled { broker, message, .. } => {
                self.brokers[broker.index()].throttled += weight(scenario, message)
            }
            Fact::Resharded { broker, first, count } => {
                self.brokers[broker.index()].open = first as usize..(first + count) as usize
            }
            Fact::Rolled { broker, partition, offset } => {
                grow_to(&mut self.brokers[broker.index()].partitions, partition as usize).segments.push(offset as usize)
            }
            Fact::Unsubscribed { broker } => self.brokers[broker.index()].unsubscribed = true,
            Fact::BackedOff { broker, copy, until, .. } => {
                if let Some(letter) = self.brokers[broker.index()].letter(copy.id) {
                    (letter.hidden, letter.backing_off) = (Some(Hidden { from: at, until }), true);
                }
            }
            _ => {}
        }
    }

    fn keep(&mut self, scenario: &Scenario, broker: BrokerId, copy: MessageCopy, place: Place, at: Time) {
        let store = &mut self.brokers[broker.index()];
        match place {
            Place::Passing => return,
            Place::Inbox { visible_at } => {
                let hidden = (visible_at > at).then_some(Hidden { from: at, until: visible_at });
                store.inbox.push_back(QueuedMessage { hidden, ..QueuedMessage::new(copy, at) });
            }
            Place::Record { partition, offset } => {
                store.places.push((copy.id, (partition as usize, offset as usize)));
                let partition = grow_to(&mut store.partitions, partition as usize);
                partition.records.push((copy, at));
                if let System::Kinesis(_) = scenario.broker(broker).system {
                    partition.quota.take(scenario, copy.message, &scenario.key(copy.message), at);
                }
            }
        }
        store.written += 1;
    }

    fn hide(&mut self, queue: BrokerId, copy: MessageCopy, hidden: Option<Hidden>, holder: Option<WorkerId>) {
        if let Some(letter) = self.brokers[queue.index()].letter(copy.id) {
            // Lambda's pollers may have received it already, under the same lease.
            let renewed = letter.hidden.zip(hidden).is_some_and(|(old, new)| old.until == new.until);
            if holder.is_some() && renewed {
                return;
            }
            letter.receives += u32::from(holder.is_some());
            (letter.hidden, letter.backing_off) = (hidden, false);
            letter.holder = holder.or(letter.holder);
        }
    }
}

#[deprecated(note = "use QueuedMessage")]
pub type Letter = QueuedMessage;
#[deprecated(note = "use ProducerStep")]
pub type Errand = ProducerStep;
#[deprecated(note = "use ProducerStage")]
pub type Leg = ProducerStage;
#[deprecated(note = "use WorkerState")]
pub type Seat = WorkerState;
#[deprecated(note = "use RecordState")]
pub type Claim = RecordState;

impl RunState {
    #[deprecated(note = "use apply_producer_step")]
    pub fn run_errand(&mut self, step: ProducerStep) {
        self.apply_producer_step(step);
    }
}
