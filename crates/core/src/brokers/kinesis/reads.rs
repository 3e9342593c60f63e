//! When a reader's next records arrive, given its polling and the shard's limits on reads.

use super::reader::{PendingRead, Reader};
use super::stream::Stream;
use crate::journal::Journal;
use crate::{Duration, Fact, JobId, Scenario};

/// KIN-8.
const MOST_RECORDS_IN_A_READ: u32 = 10_000;
const MOST_BYTES_IN_A_READ: u64 = 10 * 1024 * 1024;
const BETWEEN_READ_CALLS: Duration = Duration::millis(200);

/// How often the job really polls. `None` for enhanced fan-out, which is pushed to (KIN-10).
///
/// KIN-8: empty polls are not simulated one by one, so the jobs that poll split a shard's five calls a second evenly.
pub(super) fn poll_interval(scenario: &Scenario, job: JobId) -> Option<Duration> {
    let wanted = scenario.job(job).poll_every?;
    let stream = scenario.source(job);
    let polls_it = |other: &JobId| scenario.source(*other) == stream && scenario.job(*other).poll_every.is_some();
    let pollers = scenario.job_ids().filter(polls_it).count();
    Some(wanted.max(BETWEEN_READ_CALLS.times(pollers as u64)))
}

impl Reader<'_> {
    /// One GetRecords call, or one push. Returns whether any records came.
    pub(super) fn read(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> bool {
        let progress = &mut self.shards[shard as usize];
        progress.position = progress.position.max(stream.offsets(shard).start);
        let Some(read) = progress.pending_read.take().or_else(|| self.start_read(shard, stream, journal)) else {
            return false;
        };
        let progress = &mut self.shards[shard as usize];
        if read.arrives_at > journal.now {
            progress.pending_read = Some(read);
            self.check_by(shard, read.arrives_at);
            return false;
        }
        let batchers = progress.batchers.len();
        for offset in progress.position..read.end {
            let key = stream.record(shard, offset).map_or(0, |record| self.catalog.key(record.copy.message));
            progress.batchers[key as usize % batchers].waiting.push_back(offset);
        }
        progress.position = progress.position.max(read.end);
        true
    }

    /// `None` if there is nothing to read, no room for it, or it is not yet time to poll.
    fn start_read(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> Option<PendingRead> {
        let (now, progress) = (journal.now, &self.shards[shard as usize]);
        // A function reads on until it has a full batch. An application reads again only once it has nothing left.
        let enough = if self.job.lambda.is_some() { self.largest_batch } else { 1 };
        let has_room = progress.batchers.iter().any(|batcher| batcher.has_room(enough));
        if !has_room || progress.position >= stream.offsets(shard).end {
            return None;
        }
        if let Some(every) = self.poll_every.filter(|_| progress.read_at_once < now) {
            let next_poll = self.job.start_at.tick_from(every, now);
            if next_poll > now {
                self.check_by(shard, next_poll);
                return None;
            }
        }
        Some(self.take_turn(shard, stream, journal))
    }

    /// Charges a read to the shard's limits, which may put it off.
    fn take_turn(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> PendingRead {
        let now = journal.now;
        let (end, bytes) = self.extent_of_read(shard, stream);
        // A call goes through while any allowance is left, and what it takes is paid off afterwards.
        let arrives_at = if self.poll_every.is_some() {
            let shared = stream.shard_mut(shard);
            let at = shared.read_bytes.ready_at(shared.read_calls.ready_at(now, 1), 1);
            shared.read_bytes.spend(at, bytes);
            shared.read_calls.spend(at, 1);
            at
        } else {
            let own = &mut self.shards[shard as usize].pushed_bytes;
            let at = own.ready_at(now, 1);
            own.spend(at, bytes);
            at
        };
        if arrives_at > now {
            journal.record(Fact::ReadDelayed { group: self.consumer.group, partition: shard, until: arrives_at });
        }
        PendingRead { arrives_at, end }
    }

    /// The offset at which a read from the present position would end, and the bytes in it.
    fn extent_of_read(&self, shard: u32, stream: &Stream) -> (u32, u64) {
        let start = self.shards[shard as usize].position;
        let most_records = if self.job.lambda.is_some() { MOST_RECORDS_IN_A_READ } else { self.job.batch };
        let (mut end, mut bytes) = (start, 0);
        while end - start < most_records
            && let Some(record) = stream.record(shard, end)
        {
            let producer = self.scenario.producer(self.catalog.producer(record.copy.message));
            let size = producer.size * u64::from(producer.weight);
            if bytes > 0 && bytes + size > MOST_BYTES_IN_A_READ {
                break;
            }
            end += 1;
            bytes += size;
        }
        (end, bytes)
    }
}
