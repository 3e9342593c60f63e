//! What each fact adds to the meters that the vendors charge by.

use alloc::vec;
use alloc::vec::Vec;

use crate::collections::reach;
use crate::{Ack, BrokerId, Fact, MessageId, Refusal, Removal, Scenario, Source, System, Time, WorkerId};

/// PRICE-1, PRICE-2: each started 64 KiB of a call is one request.
const REQUEST_BYTES: u64 = 64 << 10;
/// PRICE-3.
const PUT_UNIT_BYTES: u64 = 25 << 10;
/// PUB-20: 20 bytes for the time and about 16 for the id, and at least 1,000 for a request.
const PUBSUB_OVERHEAD: u64 = 36;
const PUBSUB_LEAST: u64 = 1_000;

/// A fold over a run's facts, which can be asked for a [`Charge`](super::Charge) at any point.
#[derive(Clone)]
pub struct Bill {
    pub(super) brokers: Vec<Usage>,
    pub(super) jobs: Vec<Usage>,
    /// For each worker of each job, how many messages it holds, if it is up.
    hands: Vec<Vec<Option<u32>>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub requests: u64,
    pub bytes: u64,
    /// A stream's open shards, a queue's idle workers, or a function's invocations under way.
    pub busy: Gauge,
    /// For a stream's consumer, the stream's shard time when it first came up.
    pub registered: Option<u128>,
    call: Option<Call>,
}

/// A count, summed over time.
#[derive(Clone, Copy, Default)]
pub(super) struct Gauge {
    level: u32,
    since: Time,
    sum: u128,
}

/// The latest call to a broker, which more messages may yet join.
#[derive(Clone, Copy)]
struct Call {
    at: Time,
    caller: Caller,
    messages: u32,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Caller {
    Writer(Source),
    Receiver(WorkerId),
    Acknowledger(WorkerId),
    Extender,
    Filter,
}

impl Gauge {
    /// In microseconds.
    pub fn total(self, now: Time) -> u128 {
        self.sum + u128::from(self.level) * u128::from((now - self.since).0)
    }

    fn set(&mut self, now: Time, level: u32) {
        *self = Self { level, since: now, sum: self.total(now) };
    }
}

impl Bill {
    pub fn new(scenario: &Scenario) -> Self {
        let mut brokers = vec![Usage::default(); scenario.brokers.len()];
        for (usage, broker) in brokers.iter_mut().zip(&scenario.brokers) {
            if let System::Kinesis(stream) = &broker.system {
                usage.busy.level = stream.shards;
            }
        }
        let jobs = scenario.jobs.len();
        Self { brokers, jobs: vec![Usage::default(); jobs], hands: vec![Vec::new(); jobs] }
    }

    pub fn record(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::Accepted { broker, parcel, from, .. } => self.written(scenario, at, broker, parcel.message, from),
            // PUB-17: what a filter rejects is billed as if it had been delivered.
            Fact::Refused { broker, message, why: Refusal::Filtered, .. } => {
                if let System::PubsubSubscription(_) = scenario.broker(broker).system {
                    self.call(scenario, at, broker, message, Caller::Filter, u32::MAX);
                }
            }
            Fact::Refused { broker, message, from, why: Refusal::Deduplicated } => {
                self.written(scenario, at, broker, message, from)
            }
            Fact::Delivered { worker, parcel, .. } => {
                let (job, source) = (scenario.job(worker.job), scenario.source(worker.job));
                self.call(scenario, at, source, parcel.message, Caller::Receiver(worker), job.batch);
                let producer = scenario.producer(scenario.origin(parcel.message).0);
                self.jobs[worker.job.index()].bytes += producer.size * u64::from(producer.weight);
                self.hold(scenario, at, worker, |held| held.map(|count| count + 1));
            }
            Fact::Polled { job, parcel, throttled: true, .. } => {
                let caller = Caller::Receiver(WorkerId { job, seat: 0 });
                self.call(scenario, at, scenario.source(job), parcel.message, caller, scenario.job(job).batch);
            }
            Fact::Removed { broker, parcel, why: Removal::Deleted(worker) } => {
                let job = scenario.job(worker.job);
                let together = if matches!(job.ack, Ack::AfterBatch | Ack::Before) { job.batch } else { 1 };
                self.call(scenario, at, broker, parcel.message, Caller::Acknowledger(worker), together);
            }
            Fact::LeaseExtended { broker, parcel, .. } => {
                self.call(scenario, at, broker, parcel.message, Caller::Extender, 10)
            }
            Fact::Released { worker, .. } => self.hold(scenario, at, worker, |held| held.map(|count| count - 1)),
            Fact::Up { worker } => {
                let shard_time = self.brokers[scenario.source(worker.job).index()].busy.total(at);
                self.jobs[worker.job.index()].registered.get_or_insert(shard_time);
                self.hold(scenario, at, worker, |_| Some(0));
            }
            Fact::Down { worker, .. } => self.hold(scenario, at, worker, |_| None),
            Fact::Invoked { worker } => self.jobs[worker.job.index()].requests += 1,
            Fact::Resharded { broker, count, .. } => self.brokers[broker.index()].busy.set(at, count),
            _ => {}
        }
    }

    fn written(&mut self, scenario: &Scenario, at: Time, broker: BrokerId, message: MessageId, from: Source) {
        let together = match (from, &scenario.broker(broker).system) {
            (_, System::PubsubSubscription(_)) | (Source::DeadLetter(..) | Source::Duplicate(_), System::Sqs(_)) => {
                return;
            }
            (Source::Producer(producer), _) => scenario.producer(producer).batch,
            _ => 1,
        };
        self.call(scenario, at, broker, message, Caller::Writer(from), together);
    }

    /// Charges for one message of a call that holds at most so many `together`.
    fn call(&mut self, scenario: &Scenario, at: Time, id: BrokerId, message: MessageId, caller: Caller, together: u32) {
        let (producer, system) = (scenario.producer(scenario.origin(message).0), &scenario.broker(id).system);
        let (usage, weight) = (&mut self.brokers[id.index()], u64::from(producer.weight));
        let pubsub = matches!(system, System::Pubsub(_) | System::PubsubSubscription(_));
        let size = match caller {
            Caller::Acknowledger(_) | Caller::Extender if pubsub => return,
            Caller::Acknowledger(_) | Caller::Extender => 0,
            _ => producer.size + if pubsub { PUBSUB_OVERHEAD } else { 0 },
        };
        // SQS-2, SQS-3.
        let together = if matches!(system, System::Sqs(_)) { together.min(10) } else { together };
        let before = usage.call.filter(|call| call.at == at && call.caller == caller && call.messages < together);
        let (messages, bytes) = before.map_or((1, size), |call| (call.messages + 1, call.bytes + size));
        usage.call = Some(Call { at, caller, messages, bytes });

        let added = |meter: fn(u64) -> u64| weight * (meter(bytes) - before.map_or(0, |call| meter(call.bytes)));
        usage.bytes += if pubsub { added(|bytes| bytes.max(PUBSUB_LEAST)) } else { weight * size };
        usage.requests += match (system, caller) {
            (System::Sqs(_) | System::Sns(_), _) => added(|bytes| bytes.div_ceil(REQUEST_BYTES).max(1)),
            (System::Kinesis(_), Caller::Writer(_)) => weight * size.div_ceil(PUT_UNIT_BYTES),
            (System::Kinesis(_), _) => 0,
            _ => added(|_| 1),
        };
    }

    /// A function is charged for while it holds anything, and a queue for the long polls of those that hold nothing.
    fn hold(&mut self, scenario: &Scenario, at: Time, worker: WorkerId, change: fn(Option<u32>) -> Option<u32>) {
        let held = reach(&mut self.hands[worker.job.index()], worker.seat.into());
        let (before, source) = (*held, scenario.source(worker.job));
        *held = change(before);
        let (gauge, counts): (_, fn(Option<u32>) -> bool) = match scenario.broker(source).system {
            _ if scenario.job(worker.job).lambda.is_some() => {
                (&mut self.jobs[worker.job.index()].busy, |held| held > Some(0))
            }
            System::Sqs(_) => (&mut self.brokers[source.index()].busy, |held| held == Some(0)),
            _ => return,
        };
        gauge.set(at, gauge.level + u32::from(counts(*held)) - u32::from(counts(before)));
    }
}
