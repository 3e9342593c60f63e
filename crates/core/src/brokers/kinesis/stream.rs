//! The store behind a stream: shards that divide the range of MD5, each with its quotas.

use alloc::collections::VecDeque;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use md5::{Digest, Md5};

use crate::catalog::Catalog;
use crate::collections::{MinQueue, enqueue};
use crate::journal::Journal;
use crate::token_bucket::TokenBucket;
use crate::{BrokerId, Duration, Fact, Kinesis, MessageCopy, MessageId, Place, Removal, Scenario, Time, Writer};

const MIB: u64 = 1024 * 1024;
/// KIN-4.
pub(crate) const LARGEST_MESSAGE: u64 = MIB;

/// KIN-8, KIN-10.
pub(super) type ReadBytes = TokenBucket<{ 2 * MIB }>;

pub(crate) struct Stream {
    id: BrokerId,
    retention: Duration,
    shards: Vec<Shard>,
    /// The shards from this one on are open.
    first_open: u32,
    /// The shard of each record, by when it expires.
    expiries: MinQueue,
    /// Kept only for its capacity.
    key: String,
}

#[derive(Default)]
pub(super) struct Shard {
    records: VecDeque<Record>,
    start: u32,
    pub parents: Range<u32>,
    writes: WriteQuota,
    /// KIN-8: all who poll share these.
    pub read_calls: TokenBucket<5>,
    pub read_bytes: ReadBytes,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub written_at: Time,
    pub copy: MessageCopy,
}

/// KIN-3: a shard takes 1,000 records and 1 MiB a second, keys included.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteQuota {
    records: TokenBucket<1_000>,
    bytes: TokenBucket<MIB>,
}

impl WriteQuota {
    pub const UNUSED: Self = Self { records: TokenBucket::FULL, bytes: TokenBucket::FULL };

    /// Charges for the message, if there is room for it.
    pub fn take(&mut self, scenario: &Scenario, message: MessageId, key: &str, now: Time) -> bool {
        let producer = scenario.producer(scenario.origin(message).0);
        let records = u64::from(producer.weight);
        let bytes = records * (producer.size + key.len() as u64).min(LARGEST_MESSAGE);
        self.records.has_room(now, records) && self.bytes.take(now, bytes) && self.records.take(now, records)
    }

    /// How long until the whole allowance is back. A second means that it is used up.
    pub fn refill(&self, now: Time) -> Duration {
        self.records.refill(now).max(self.bytes.refill(now))
    }
}

/// KIN-2: floor(2^128 ÷ shards). For one shard that is one too many to hold, and one less does as well.
fn width(shards: u32) -> u128 {
    (u128::MAX / u128::from(shards)).saturating_add(shards.is_power_of_two().into())
}

pub(crate) fn shard_holding(hash: u128, shards: u32) -> u32 {
    ((hash / width(shards)) as u32).min(shards - 1)
}

/// KIN-1: which of so many even shards has the MD5 of the key in its range.
pub fn shard_of(key: &str, shards: u32) -> u32 {
    shard_holding(u128::from_be_bytes(Md5::digest(key).into()), shards)
}

impl Stream {
    pub fn new(id: BrokerId, settings: &Kinesis) -> Self {
        let mut shards = Vec::new();
        shards.resize_with(settings.shards.max(1) as usize, Shard::default);
        Self {
            id,
            retention: settings.retention,
            shards,
            first_open: 0,
            expiries: MinQueue::default(),
            key: String::new(),
        }
    }

    pub fn shard_count(&self) -> u32 {
        self.shards.len() as u32
    }

    /// The offsets that can still be read.
    pub fn offsets(&self, shard: u32) -> Range<u32> {
        let shard = &self.shards[shard as usize];
        shard.start..shard.start + shard.records.len() as u32
    }

    pub(super) fn is_closed(&self, shard: u32) -> bool {
        shard < self.first_open
    }

    pub(super) fn shard(&mut self, shard: u32) -> &mut Shard {
        &mut self.shards[shard as usize]
    }

    pub(super) fn record(&self, shard: u32, offset: u32) -> Option<Record> {
        let shard = &self.shards[shard as usize];
        shard.records.get(offset.checked_sub(shard.start)? as usize).copied()
    }

    /// The first record written at or after `time`, or else the shard's end.
    pub(super) fn offset_at(&self, shard: u32, time: Time) -> u32 {
        let shard = &self.shards[shard as usize];
        shard.start + shard.records.partition_point(|record| record.written_at < time) as u32
    }

    /// The shard that took the record or, as an error, the one that had no room for it.
    pub fn put(
        &mut self,
        (scenario, catalog): (&Scenario, &Catalog),
        message: MessageId,
        from: Writer,
        journal: &mut Journal,
    ) -> Result<u32, u32> {
        catalog.write_key(scenario, message, &mut self.key);
        let (now, key) = (journal.now, &self.key);
        let index = self.first_open + shard_of(key, self.shard_count() - self.first_open);
        let place = Place::Record { partition: index, offset: self.offsets(index).end.into() };
        let shard = &mut self.shards[index as usize];
        if !shard.writes.take(scenario, message, key, now) {
            return Err(index);
        }
        enqueue(&mut shard.records, Record { written_at: now, copy: journal.accept(self.id, message, from, place) });
        self.expiries.push((now + self.retention).0, index);
        Ok(index)
    }

    /// KIN-11, KIN-12: closes every open shard, with its records, and opens so many even ones.
    pub fn reshard(&mut self, shards: u32, journal: &mut Journal) {
        let (parent, before) = (self.first_open, self.shard_count() - self.first_open);
        if shards == before {
            return;
        }
        self.first_open = self.shard_count();
        for nth in 0..shards {
            let first = u128::from(nth) * width(shards);
            let last = if nth + 1 == shards { u128::MAX } else { first + (width(shards) - 1) };
            let parents = parent + shard_holding(first, before)..parent + shard_holding(last, before) + 1;
            self.shards.push(Shard { parents, ..Shard::default() });
        }
        journal.record(Fact::Resharded { broker: self.id, first: self.first_open, count: shards });
    }

    pub fn next_expiry(&self) -> Option<Time> {
        self.expiries.next_time()
    }

    /// KIN-7: a record goes when its time is up, read or not. Returns its shard.
    pub fn expire_one(&mut self, journal: &mut Journal) -> Option<u32> {
        let (_, index) = self.expiries.pop_due(journal.now)?;
        let shard = &mut self.shards[index as usize];
        let copy = shard.records.pop_front()?.copy;
        shard.start += 1;
        journal.record(Fact::Removed { broker: self.id, copy, why: Removal::TooOld });
        Some(index)
    }
}
