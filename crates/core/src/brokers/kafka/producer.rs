//! The producers' client library: where it sends a record, and what it does when it hears nothing back.

use alloc::string::String;
use alloc::vec::Vec;

use super::Log;
use crate::catalog::Catalog;
use crate::collections::{MinQueue, get_or_grow};
use crate::journal::Journal;
use crate::rng::Purpose;
use crate::{Duration, Fact, MessageId, NoAckReason, Partitioner, Rate, Scenario, Time, Writer};

/// KAF-2, KAF-7: how long keyless records stay with one partition, in the Java client and in librdkafka.
const STICKY_BYTES: u64 = 16_384;
const STICKY_TIME: Duration = Duration::millis(10);
/// The default of `retry.backoff.ms`.
const RETRY_BACKOFF: Duration = Duration::millis(100);

/// All that write to one topic.
#[derive(Default)]
pub(crate) struct Producers {
    /// For each producer, where its keyless records are going.
    sticky_partitions: Vec<Option<StickyPartition>>,
    retries: Vec<Write>,
    due: MinQueue,
    /// For each partition, the retry that an idempotent producer's later records must not overtake.
    held_until: Vec<Option<Time>>,
    /// Kept only for its capacity.
    key: String,
}

#[derive(Clone, Copy)]
struct StickyPartition {
    partition: u32,
    since: Time,
    bytes: u64,
}

#[derive(Clone, Copy)]
struct Write {
    partition: u32,
    message: MessageId,
    size: u64,
    from: Writer,
}

impl Producers {
    /// Returns the partition that took the record, unless it must wait for a retry.
    pub fn send(
        &mut self,
        (scenario, catalog): (&Scenario, &Catalog),
        (message, from): (MessageId, Writer),
        log: &mut Log,
        journal: &mut Journal,
    ) -> Option<u32> {
        let (now, settings, size) = (journal.now, log.settings, scenario.producer(catalog.producer(message)).size);
        let partition = self.route(scenario, catalog, message, log, now);
        let (write, retry_at) = (Write { partition, message, size, from }, now + RETRY_BACKOFF);
        let happens = |purpose, rate: Rate| rate.0 > 0 && catalog.rng(message).about(purpose).hits(rate);
        let held_until = get_or_grow(&mut self.held_until, partition as usize);
        let why = if happens(Purpose::LostWrite, settings.lost_write_rate) {
            *held_until = settings.idempotence.then_some(retry_at);
            NoAckReason::WriteLost
        } else if let Some(at) = held_until.filter(|at| *at >= now) {
            self.defer(write, at);
            return None;
        } else {
            log.append(partition, message, size, from, journal);
            match happens(Purpose::LostAck, settings.lost_ack_rate) {
                false => return Some(partition),
                true if settings.idempotence => NoAckReason::AckLostHarmlessly,
                true => NoAckReason::AckLost,
            }
        };
        journal.record(Fact::Unanswered { broker: log.id, message, from, why, retry_at });
        if why != NoAckReason::AckLostHarmlessly {
            self.defer(write, retry_at);
        }
        (why != NoAckReason::WriteLost).then_some(partition)
    }

    pub fn next_retry(&self) -> Option<Time> {
        self.due.next_time()
    }

    /// Makes one retry that is due, which always gets through, and returns its partition.
    pub fn retry(&mut self, log: &mut Log, journal: &mut Journal) -> Option<u32> {
        let Write { partition, message, size, from } = self.retries[self.due.pop_due(journal.now)?.1 as usize];
        log.append(partition, message, size, from, journal);
        Some(partition)
    }

    fn defer(&mut self, write: Write, until: Time) {
        self.due.push(until.0, self.retries.len() as u32);
        self.retries.push(write);
    }

    /// KAF-4, KAF-6, KAF-7.
    fn route(&mut self, scenario: &Scenario, catalog: &Catalog, message: MessageId, log: &Log, now: Time) -> u32 {
        catalog.write_key(scenario, message, &mut self.key);
        let (id, key, partitioner) = (catalog.producer(message), &self.key, log.settings.partitioner);
        let (producer, java) = (scenario.producer(id), partitioner == Partitioner::Java);
        if !producer.keyless && (java || !key.is_empty()) {
            return partitioner.partition(key, log.partition_count());
        }
        let sticky = get_or_grow(&mut self.sticky_partitions, id.index());
        sticky.take_if(|sticky| if java { sticky.bytes >= STICKY_BYTES } else { now - sticky.since >= STICKY_TIME });
        let partition = catalog.rng(message).about(Purpose::Partition).below(log.partition_count());
        let sticky = sticky.get_or_insert(StickyPartition { partition, since: now, bytes: 0 });
        sticky.bytes += producer.size * u64::from(producer.weight);
        sticky.partition
    }
}
