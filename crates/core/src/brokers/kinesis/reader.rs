//! One application's progress through a stream: its checkpoints, its reads, and the order of parents and children.

use alloc::vec::Vec;

use super::batcher::Batcher;
use super::stream::{ReadBytes, Stream};
use crate::catalog::Catalog;
use crate::collections::MinQueue;
use crate::delivery::{Delivery, Receipt, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::{Consumer, Duration, Fact, GiveUpReason, Job, JobId, MessageCopy, Move, Scenario, Time, WorkerId};

/// KIN-8.
const MOST_RECORDS_IN_A_READ: u32 = 10_000;
const MOST_BYTES_IN_A_READ: u64 = 10 * 1024 * 1024;
const READ_CALL: Duration = Duration::millis(200);

pub(crate) struct Reader<'a> {
    scenario: &'a Scenario,
    catalog: Catalog,
    id: JobId,
    job: &'a Job,
    consumer: &'a Consumer,
    /// `None` for enhanced fan-out, which is pushed to (KIN-10).
    poll_every: Option<Duration>,
    most: usize,
    /// Empty until it has joined.
    shards: Vec<ShardProgress>,
    checks: MinQueue,
    /// Counts rewinds, so that work from before one is not checkpointed after it.
    epoch: u32,
    /// A shard has begun or ended, or a worker has come or gone.
    pub needs_assignment: bool,
    /// A record from each batch that was given up on, for the failure destination.
    pub failure_notices: Vec<MessageCopy>,
}

#[derive(Default)]
struct ShardProgress {
    checkpoint: u32,
    /// Offsets past the checkpoint that are done.
    done: MinQueue,
    /// The next offset to read.
    position: u32,
    /// A read that is waiting for its turn: when that comes, and where it ends.
    reading: Option<(Time, u32)>,
    /// When it last had a reason to read without waiting for the next poll.
    eager_at: Time,
    check_at: Option<Time>,
    batchers: Vec<Batcher>,
    pushed_bytes: ReadBytes,
    /// Closed, and read to its end.
    finished: bool,
}

/// A batch that is out.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub shard: u32,
    batcher: usize,
    pub first_failure: Option<u32>,
    /// The record whose handler threw first.
    pub culprit: Option<MessageCopy>,
}

impl<'a> Reader<'a> {
    pub fn new(scenario: &'a Scenario, catalog: &Catalog, id: JobId, consumer: &'a Consumer) -> Self {
        let (job, stream) = (scenario.job(id), scenario.source(id));
        // KIN-8: empty polls are not simulated one by one. The pollers split the five calls a second evenly.
        let polls = |other: &JobId| scenario.source(*other) == stream && scenario.job(*other).poll_every.is_some();
        let fair_share = READ_CALL.times(scenario.job_ids().filter(polls).count() as u64);
        Self {
            scenario,
            catalog: catalog.clone(),
            id,
            job,
            consumer,
            poll_every: job.poll_every.map(|every| every.max(fair_share)),
            most: scenario.largest_batch(id) as usize,
            shards: Vec::new(),
            checks: MinQueue::default(),
            epoch: 0,
            needs_assignment: false,
            failure_notices: Vec::new(),
        }
    }

    pub fn shard_count(&self) -> u32 {
        self.shards.len() as u32
    }

    /// Takes up the shards that it does not know yet. KIN-9: only a newcomer may start at the end.
    pub fn join(&mut self, stream: &Stream, journal: &mut Journal) {
        let skips_history = self.shards.is_empty() && !self.consumer.from_earliest;
        for shard in self.shard_count()..stream.shard_count() {
            let mut progress = ShardProgress::default();
            let batchers = self.job.lambda.as_ref().map_or(1, |lambda| lambda.parallelization);
            progress.batchers.resize_with(batchers as usize, || Batcher::new(journal.now));
            self.shards.push(progress);
            let offsets = stream.offsets(shard);
            self.jump(shard, if skips_history { offsets.end } else { offsets.start }, Move::Joined, stream, journal);
        }
    }

    pub fn rewind(&mut self, to: Time, stream: &Stream, journal: &mut Journal) {
        self.epoch += 1;
        for shard in 0..self.shard_count() {
            self.jump(shard, stream.offset_at(shard, to), Move::Rewind, stream, journal);
        }
    }

    fn jump(&mut self, shard: u32, to: u32, why: Move, stream: &Stream, journal: &mut Journal) {
        self.move_checkpoint(shard, to, why, stream, journal);
        self.restart(shard);
    }

    /// KIN-14: whoever reads the shard next replays everything after the checkpoint.
    pub fn restart(&mut self, shard: u32) {
        let progress = &mut self.shards[shard as usize];
        (progress.position, progress.reading, progress.finished) = (progress.checkpoint, None, false);
        progress.done.clear();
        progress.batchers.iter_mut().for_each(Batcher::clear);
        self.needs_assignment = true;
    }

    pub fn is_busy(&self, shard: u32) -> bool {
        self.shards[shard as usize].batchers.iter().any(|batcher| batcher.busy)
    }

    /// KIN-12: a child waits until its parents have been read to their ends.
    pub fn is_active(&self, shard: u32, stream: &mut Stream) -> bool {
        let mut parents = stream.shard(shard).parents.clone();
        !self.shards[shard as usize].finished && parents.all(|parent| self.shards[parent as usize].finished)
    }

    /// Asks for the shard to be mark_checked at by then.
    pub fn check_by(&mut self, shard: u32, at: Time) {
        if let Some(progress) = self.shards.get_mut(shard as usize)
            && progress.check_at.is_none_or(|planned| at < planned)
        {
            progress.check_at = Some(at);
            self.checks.push(at.0, shard);
        }
    }

    /// LAM-4: a backlog is read at once, without waiting for the next poll.
    pub fn read_now(&mut self, shard: u32, now: Time) {
        self.shards[shard as usize].eager_at = now;
        self.check_by(shard, now);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn next_check(&mut self) -> Option<(Time, u32)> {
        let stands = |at, shard| self.shards[shard as usize].check_at == Some(Time(at));
        self.checks.first_valid(stands).map(|(at, shard)| (Time(at), shard))
    }

    pub fn mark_checked(&mut self, shard: u32) {
        self.shards[shard as usize].check_at = None;
    }

    /// Reads what is due, and finds a batch that could go out now. Otherwise it plans the next check_by.
    pub fn prepare(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> Option<Claim> {
        if !self.is_active(shard, stream) {
            return None;
        }
        self.discard_old(shard, stream, journal);
        while self.read(shard, stream, journal) {
            self.discard_old(shard, stream, journal);
        }
        let (now, window) = (journal.now, self.job.lambda.as_ref().map_or(Duration::ZERO, |lambda| lambda.window));
        for index in 0..self.shards[shard as usize].batchers.len() {
            let batcher = &mut self.shards[shard as usize].batchers[index];
            let ready_at = match batcher.waiting.len() {
                _ if batcher.busy || batcher.waiting.is_empty() => continue,
                _ if batcher.is_retrying() => batcher.retry_at,
                length if length >= self.most || window == Duration::ZERO => now,
                _ => *batcher.window_ends.get_or_insert(batcher.window_opened.tick_from(window, now)),
            };
            if ready_at <= now {
                return Some(Claim { shard, batcher: index, first_failure: None, culprit: None });
            }
            self.check_by(shard, ready_at);
        }
        let progress = &mut self.shards[shard as usize];
        let drained = progress.batchers.iter().all(|batcher| batcher.waiting.is_empty() && !batcher.busy);
        progress.finished = drained && stream.is_closed(shard) && progress.position >= stream.offsets(shard).end;
        self.needs_assignment |= progress.finished;
        None
    }

    /// One GetRecords call, or one push. Returns whether any records came.
    fn read(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> bool {
        let (now, offsets) = (journal.now, stream.offsets(shard));
        let progress = &mut self.shards[shard as usize];
        progress.position = progress.position.max(offsets.start);
        let wanted = if self.job.lambda.is_some() { self.most } else { 1 };
        let has_room = progress
            .batchers
            .iter()
            .any(|batcher| !batcher.busy && !batcher.is_retrying() && batcher.waiting.len() < wanted);
        let (at, end) = match progress.reading {
            Some(reading) => reading,
            None if !has_room || progress.position >= offsets.end => return false,
            None => match self.poll_every.filter(|_| progress.eager_at < now) {
                Some(every) if self.job.start_at.tick_from(every, now) > now => {
                    self.check_by(shard, self.job.start_at.tick_from(every, now));
                    return false;
                }
                _ => self.reserve(shard, stream, journal),
            },
        };
        let progress = &mut self.shards[shard as usize];
        progress.reading = Some((at, end)).filter(|_| at > now);
        if at > now {
            self.check_by(shard, at);
            return false;
        }
        for offset in progress.position..end {
            let key = stream.record(shard, offset).map_or(0, |record| self.catalog.key(record.copy.message));
            let batchers = progress.batchers.len();
            progress.batchers[key as usize % batchers].waiting.push_back(offset);
        }
        progress.position = progress.position.max(end);
        true
    }

    /// Takes a turn at the shard's read limits. Returns when the records arrive, and where they end.
    fn reserve(&mut self, shard: u32, stream: &mut Stream, journal: &mut Journal) -> (Time, u32) {
        let (now, progress) = (journal.now, &mut self.shards[shard as usize]);
        let most = if self.job.lambda.is_some() { MOST_RECORDS_IN_A_READ } else { self.job.batch };
        let (mut end, mut bytes) = (progress.position, 0);
        while let Some(record) = stream.record(shard, end).filter(|_| end - progress.position < most) {
            let producer = self.scenario.producer(self.catalog.producer(record.copy.message));
            let size = producer.size * u64::from(producer.weight);
            if bytes > 0 && bytes + size > MOST_BYTES_IN_A_READ {
                break;
            }
            (end, bytes) = (end + 1, bytes + size);
        }
        let shared = stream.shard(shard);
        let (meter, mut at) = match self.poll_every {
            Some(_) => (&mut shared.read_bytes, shared.read_calls.ready_at(now, 1)),
            None => (&mut progress.pushed_bytes, now),
        };
        // A call goes through while any allowance is left, and what it takes is paid off afterwards.
        at = meter.ready_at(at, 1);
        meter.spend(at, bytes);
        if self.poll_every.is_some() {
            shared.read_calls.spend(at, 1);
        }
        if at > now {
            journal.record(Fact::ReadDelayed { group: self.consumer.group, partition: shard, until: at });
        }
        (at, end)
    }

    /// Drops what retention has removed and, by LAM-6, what is older than the mapping allows.
    fn discard_old(&mut self, shard: u32, stream: &Stream, journal: &mut Journal) {
        let max_age = self.job.lambda.as_ref().and_then(|lambda| lambda.max_age);
        for index in 0..self.shards[shard as usize].batchers.len() {
            loop {
                let batcher = &mut self.shards[shard as usize].batchers[index];
                let Some(&oldest) = batcher.waiting.front().filter(|_| !batcher.busy) else { break };
                let Some(record) = stream.record(shard, oldest) else {
                    batcher.pop();
                    continue;
                };
                let Some(max_age) = max_age else { break };
                let too_old = |offset: &&u32| {
                    stream.record(shard, **offset).is_some_and(|it| journal.now - it.written_at > max_age)
                };
                let batch = batcher.next_length(self.most);
                let count = match batcher.waiting.iter().take(batch).take_while(too_old).count() {
                    0 => {
                        self.check_by(shard, record.written_at + max_age + Duration::INSTANT);
                        break;
                    }
                    _ if batcher.is_retrying() => batch,
                    old => old,
                };
                let claim = Claim { shard, batcher: index, first_failure: None, culprit: None };
                self.give_up(claim, count, GiveUpReason::TooOld, stream, journal);
            }
        }
    }

    pub fn hand_out(&mut self, claim: Claim, stream: &Stream, batch: &mut Vec<Delivery>) {
        let batcher = &mut self.shards[claim.shard as usize].batchers[claim.batcher];
        let length = batcher.next_length(self.most);
        let attempt = batcher.hand_out(length);
        for &offset in batcher.waiting.iter().take(length) {
            batch.extend(stream.record(claim.shard, offset).map(|record| Delivery {
                copy: record.copy,
                attempt,
                lease_until: None,
                sequence: Some(claim.shard),
                receipt: Receipt { place: offset, epoch: self.epoch },
            }));
        }
    }

    pub fn checkpoint(&mut self, worker: WorkerId, delivery: &Delivery, stream: &Stream, journal: &mut Journal) {
        if let Some(shard) = delivery.sequence.filter(|_| delivery.receipt.epoch == self.epoch) {
            self.shards[shard as usize].done.push(delivery.receipt.place.into(), 0);
            self.advance(shard, worker, stream, journal);
        }
    }

    /// The checkpoint passes a record only when all before it are done too.
    fn advance(&mut self, shard: u32, worker: WorkerId, stream: &Stream, journal: &mut Journal) {
        let progress = &mut self.shards[shard as usize];
        let mut next = progress.checkpoint.max(stream.offsets(shard).start);
        while let Some((offset, _)) = progress.done.peek().filter(|(offset, _)| *offset <= next.into()) {
            next = next.max(offset as u32 + 1);
            progress.done.pop();
        }
        if next > progress.checkpoint {
            self.move_checkpoint(shard, next, Move::Commit(worker), stream, journal);
        }
    }

    fn move_checkpoint(&mut self, shard: u32, to: u32, why: Move, stream: &Stream, journal: &mut Journal) {
        let (group, from) = (self.consumer.group, core::mem::replace(&mut self.shards[shard as usize].checkpoint, to));
        journal.record(Fact::Cursor { group, partition: shard, offset: to.into(), why });
        for record in (from.min(to)..from.max(to)).filter_map(|offset| stream.record(shard, offset)) {
            let copy = record.copy;
            journal.record(if to > from { Fact::Passed { group, copy, why } } else { Fact::Reopened { group, copy } });
        }
    }

    pub fn take_back(&mut self, claim: Claim, stream: &Stream, journal: &mut Journal) {
        let batcher = &mut self.shards[claim.shard as usize].batchers[claim.batcher];
        batcher.window_opened = journal.now;
        if claim.first_failure.is_some() {
            batcher.retry_at = journal.now + self.job.retry_after.max(SHORTEST_RETRY);
        }
        let lost = batcher.take_back(claim.first_failure, self.job.lambda.as_ref());
        if lost > 0 {
            batcher.retry_at = journal.now;
            self.give_up(claim, lost, GiveUpReason::RetriesUsedUp, stream, journal);
        }
        self.read_now(claim.shard, journal.now);
    }

    /// LAM-9: the whole batch is dropped, and one notice stands for it.
    fn give_up(&mut self, claim: Claim, count: usize, why: GiveUpReason, stream: &Stream, journal: &mut Journal) {
        let (progress, mut notice) = (&mut self.shards[claim.shard as usize], None);
        for _ in 0..count {
            let Some(offset) = progress.batchers[claim.batcher].pop() else { break };
            progress.done.push(offset.into(), 0);
            if let Some(record) = stream.record(claim.shard, offset) {
                journal.record(Fact::GaveUp { job: self.id, copy: record.copy, why });
                notice = notice.filter(|_| claim.culprit != Some(record.copy)).or(Some(record.copy));
            }
        }
        self.failure_notices.extend(notice);
        self.advance(claim.shard, WorkerId { job: self.id, seat: 0 }, stream, journal);
    }
}
