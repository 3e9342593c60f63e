//! What each fact adds to the meters that the vendors charge by.

use alloc::vec;
use alloc::vec::Vec;

use crate::collections::get_or_grow;
use crate::{Ack, BrokerId, Fact, MessageCopy, MessageId, Refusal, Removal, Scenario, System, Time, WorkerId, Writer};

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
    tariffs: Vec<Tariff>,
    /// For each producer: the first id past its own, and its messages' size and weight.
    loads: Vec<(u32, u64, u64)>,
    pools: Vec<WorkerPool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tariff {
    Sqs,
    Sns,
    Kinesis,
    Kafka,
    PubsubTopic,
    PubsubSubscription,
}

#[derive(Clone, Copy)]
enum Paid {
    Working,
    Polling,
}

/// How a job calls its broker.
#[derive(Clone)]
struct WorkerPool {
    source: BrokerId,
    received_together: u32,
    acknowledged_together: u32,
    paid_while: Option<Paid>,
    /// For each worker, how many messages it holds, if it is up.
    hands: Vec<Option<u32>>,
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
    Writer(Writer),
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
        let tariffs = scenario.brokers.iter().map(|broker| match broker.system {
            System::Sqs(_) => Tariff::Sqs,
            System::Sns(_) => Tariff::Sns,
            System::Kinesis(_) => Tariff::Kinesis,
            System::Kafka(_) => Tariff::Kafka,
            System::Pubsub(_) => Tariff::PubsubTopic,
            System::PubsubSubscription(_) => Tariff::PubsubSubscription,
        });
        let mut end = 0;
        let loads = scenario.producers.iter().map(|producer| {
            end += producer.total();
            (end, producer.size, producer.weight.into())
        });
        let pools = scenario.job_ids().zip(&scenario.jobs).map(|(id, job)| WorkerPool {
            source: scenario.source(id),
            received_together: job.batch,
            acknowledged_together: if matches!(job.ack, Ack::AfterBatch | Ack::Before) { job.batch } else { 1 },
            paid_while: match scenario.broker(scenario.source(id)).system {
                _ if job.lambda.is_some() => Some(Paid::Working),
                System::Sqs(_) => Some(Paid::Polling),
                _ => None,
            },
            hands: Vec::new(),
        });
        let jobs = vec![Usage::default(); scenario.jobs.len()];
        Self { brokers, jobs, tariffs: tariffs.collect(), loads: loads.collect(), pools: pools.collect() }
    }

    pub fn record(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        self.enter(scenario, at, fact);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn enter(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::Accepted { broker, copy: MessageCopy { message, .. }, from, .. }
            | Fact::Refused { broker, message, from, why: Refusal::Deduplicated } => {
                let together = match (from, self.tariffs[broker.index()]) {
                    (_, Tariff::PubsubSubscription) | (Writer::DeadLetter(..) | Writer::Duplicate(_), Tariff::Sqs) => {
                        return;
                    }
                    (Writer::Producer(producer), _) => scenario.producer(producer).batch,
                    _ => 1,
                };
                self.call(at, broker, message, Caller::Writer(from), together);
            }
            // PUB-17: what a filter rejects is billed as if it had been delivered.
            Fact::Refused { broker, message, why: Refusal::Filtered, .. }
                if self.tariffs[broker.index()] == Tariff::PubsubSubscription =>
            {
                self.call(at, broker, message, Caller::Filter, u32::MAX);
            }
            Fact::Delivered { worker, copy, .. } => {
                let WorkerPool { source, received_together, .. } = self.pools[worker.job.index()];
                let bytes = self.call(at, source, copy.message, Caller::Receiver(worker), received_together);
                let usage = &mut self.jobs[worker.job.index()];
                usage.bytes = usage.bytes.saturating_add(bytes);
                self.hold(at, worker, |held| held.map(|count| count + 1));
            }
            Fact::Polled { job, copy, throttled: true, .. } => {
                let WorkerPool { source, received_together, .. } = self.pools[job.index()];
                self.call(at, source, copy.message, Caller::Receiver(WorkerId { job, seat: 0 }), received_together);
            }
            Fact::Removed { broker, copy, why: Removal::Deleted(worker) } => {
                let together = self.pools[worker.job.index()].acknowledged_together;
                self.call(at, broker, copy.message, Caller::Acknowledger(worker), together);
            }
            Fact::LeaseExtended { broker, copy, .. } => _ = self.call(at, broker, copy.message, Caller::Extender, 10),
            Fact::Released { worker, .. } => self.hold(at, worker, |held| held.map(|count| count - 1)),
            Fact::Up { worker } => {
                let shard_time = self.brokers[self.pools[worker.job.index()].source.index()].busy.total(at);
                self.jobs[worker.job.index()].registered.get_or_insert(shard_time);
                self.hold(at, worker, |_| Some(0));
            }
            Fact::Down { worker, .. } => self.hold(at, worker, |_| None),
            Fact::Invoked { worker } => self.jobs[worker.job.index()].requests += 1,
            Fact::Resharded { broker, count, .. } => self.brokers[broker.index()].busy.set(at, count),
            _ => {}
        }
    }

    /// Charges for one message of a call that holds at most so many `together`. Returns the bytes that it stands for.
    #[cfg_attr(for_speed, inline(always))]
    fn call(&mut self, at: Time, id: BrokerId, message: MessageId, caller: Caller, together: u32) -> u64 {
        let (tariff, usage) = (self.tariffs[id.index()], &mut self.brokers[id.index()]);
        let Some(&(_, size, weight)) = self.loads.iter().find(|(end, ..)| message.0 < *end) else { return 0 };
        // The commonest call by far, to which all that follows gives the same.
        if together == 1 && tariff == Tariff::Sqs && size <= REQUEST_BYTES {
            let bytes = if matches!(caller, Caller::Acknowledger(_)) { 0 } else { weight * size };
            (usage.call, usage.requests, usage.bytes) = (None, usage.requests + weight, usage.bytes + bytes);
            return weight * size;
        }
        let pubsub = matches!(tariff, Tariff::PubsubTopic | Tariff::PubsubSubscription);
        let size = match caller {
            Caller::Acknowledger(_) | Caller::Extender if pubsub => return 0,
            Caller::Acknowledger(_) | Caller::Extender => 0,
            _ => size,
        };
        // SQS-2, SQS-3.
        let together = if tariff == Tariff::Sqs { together.min(10) } else { together };
        let on_the_wire = size + if pubsub { PUBSUB_OVERHEAD } else { 0 };
        let before = usage.join(at, caller, together, on_the_wire);
        let added = |meter: fn(u64) -> u64| meter(before.unwrap_or(0) + on_the_wire) - before.map_or(0, meter);
        let (bytes, requests) = match tariff {
            Tariff::Sqs | Tariff::Sns => (size, added(|bytes| bytes.div_ceil(REQUEST_BYTES).max(1))),
            Tariff::Kinesis if matches!(caller, Caller::Writer(_)) => (size, size.div_ceil(PUT_UNIT_BYTES)),
            Tariff::Kinesis => (size, 0),
            Tariff::Kafka => (size, added(|_| 1)),
            _ => (added(|bytes| bytes.max(PUBSUB_LEAST)), added(|_| 1)),
        };
        usage.bytes = usage.bytes.saturating_add(weight * bytes);
        usage.requests += weight * requests;
        weight * size
    }

    /// A function is charged for while it holds anything, and a queue for the long polls of those that hold nothing.
    #[cfg_attr(for_speed, inline(always))]
    fn hold(&mut self, at: Time, worker: WorkerId, change: fn(Option<u32>) -> Option<u32>) {
        let pool = &mut self.pools[worker.job.index()];
        let (gauge, counts): (_, fn(Option<u32>) -> bool) = match pool.paid_while {
            Some(Paid::Working) => (&mut self.jobs[worker.job.index()].busy, |held| held > Some(0)),
            Some(Paid::Polling) => (&mut self.brokers[pool.source.index()].busy, |held| held == Some(0)),
            None => return,
        };
        let (held, counts) = (get_or_grow(&mut pool.hands, worker.seat.into()), |held| u32::from(counts(held)));
        let before = counts(*held);
        *held = change(*held);
        gauge.set(at, gauge.level + counts(*held) - before);
    }
}

impl Usage {
    /// Adds a message to the latest call if it has room, and returns the bytes that it had. Otherwise a call begins.
    #[cfg_attr(for_speed, inline(always))]
    fn join(&mut self, at: Time, caller: Caller, together: u32, size: u64) -> Option<u64> {
        match &mut self.call {
            _ if together == 1 => self.call = None,
            Some(call) if call.at == at && call.caller == caller && call.messages < together => {
                (call.messages, call.bytes) = (call.messages + 1, call.bytes + size);
                return Some(call.bytes - size);
            }
            _ => self.call = Some(Call { at, caller, messages: 1, bytes: size }),
        }
        None
    }
}
