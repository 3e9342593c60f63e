//! A worker with a batch: handling each message, acknowledging it and releasing it.

use alloc::vec::Vec;

use super::Engine;
use super::handler::{Attempt, AttemptEnd};
use super::timers::Timer;
use super::workers::Feed;
use crate::collections::{Map, MinQueue};
use crate::delivery::Delivery;
use crate::{Ack, Fact, Outcome, Release, Time, Writer};

#[derive(Default)]
pub(super) struct Batch {
    tasks: Vec<Task>,
    /// The first task that has not been started.
    next: usize,
    /// The tasks whose handlers are running, by when they end.
    running: MinQueue<(Time, usize)>,
    /// For each partition or FIFO group with a failure, its first task that failed.
    first_failures: Map<u32, usize>,
    /// The batch is acknowledged as a whole, and part of it has failed.
    failed: bool,
    /// The last heartbeat that the leases reflect. It can be in the future.
    pub last_heartbeat: Option<Time>,
}

/// One message of a batch.
struct Task {
    delivery: Delivery,
    /// Which of the worker's jobs has it: 0 is the host, and the rest run inside it.
    stage: usize,
    attempt: Option<Attempt>,
    /// How it will be released if nothing else goes wrong; `None` once it has been.
    release: Option<Release>,
}

/// What a worker does about a task that it has finished with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Settlement {
    /// In whatever way its job does.
    Acknowledge,
    Retry,
}

impl Settlement {
    fn retry_if(failed: bool) -> Self {
        if failed { Self::Retry } else { Self::Acknowledge }
    }
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// What has not been released yet.
    pub fn held(&self) -> impl Iterator<Item = &Delivery> {
        self.tasks.iter().filter(|task| task.release.is_some()).map(|task| &task.delivery)
    }

    pub fn next_work_end(&self) -> Option<Time> {
        self.running.next_time()
    }

    fn has_failed(&self, task: usize) -> bool {
        self.tasks[task].release == Some(Release::Failed)
    }

    /// Whether going on with this task would break the order of its partition or group.
    #[inline]
    fn is_behind_failure(&self, task: usize) -> bool {
        !self.first_failures.is_empty()
            && self.tasks[task]
                .delivery
                .sequence
                .and_then(|sequence| self.first_failures.get(&sequence))
                .is_some_and(|first| *first < task)
    }

    fn note_failure(&mut self, task: usize) {
        if let Some(sequence) = self.tasks[task].delivery.sequence {
            let first = self.first_failures.entry(sequence).or_insert(task);
            *first = task.min(*first);
        }
    }

    /// Keeps what it has allocated.
    #[inline]
    fn clear(&mut self) {
        self.tasks.clear();
        self.next = 0;
        self.running.clear();
        if !self.first_failures.is_empty() {
            self.first_failures.clear();
        }
        self.failed = false;
        self.last_heartbeat = None;
    }
}

impl Engine<'_> {
    /// Gives the worker what has just been received.
    pub(super) fn take_batch(&mut self, index: usize) {
        let now = self.journal.now;
        self.workers[index].received_at = now;
        let (worker, feed) = (self.workers[index].id, self.workers[index].feed);
        let job = self.scenario.job(worker.job);
        if let Some(timeout_at) = self.function(worker.job).map(|function| function.start_invocation(now)) {
            self.journal.record(Fact::Invoked { worker });
            self.set_timer(Timer::Deadline, index, Some(timeout_at));
        }
        for nth in 0..self.received.len() {
            let delivery @ Delivery { copy, attempt, lease_until, .. } = self.received[nth];
            self.journal.record_inline(Fact::Delivered { worker, copy, attempt, lease_until });
            let task = Task { delivery, stage: 0, attempt: None, release: Some(Release::Done) };
            self.workers[index].batch.tasks.push(task);
            if let Feed::Queue(queue) = feed {
                self.maybe_duplicate(queue, &delivery);
            }
        }
        self.received.clear();
        if job.ack == Ack::Before {
            for task in 0..self.workers[index].batch.tasks.len() {
                let delivery = self.workers[index].batch.tasks[task].delivery;
                self.acknowledge(index, &delivery);
            }
        }
        if let (Feed::Queue(_), Some(every)) = (feed, job.heartbeat) {
            self.set_timer(Timer::Heartbeat, index, Some(now.tick_after(every, now)));
        }
        self.continue_batch(index);
    }

    /// The handler that was to end first has ended.
    pub(super) fn end_work(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        let Some((_, task)) = worker.batch.running.pop() else { return };
        let Task { delivery, stage, attempt: Some(attempt), .. } = worker.batch.tasks[task] else { return };
        worker.batch.tasks[task].stage += 1;
        let stages = &self.pools[worker.id.job.index()].stages;
        let (id, is_last_stage) = (stages[stage], stage + 1 == stages.len());
        let (job, copy) = (self.scenario.job(id), delivery.copy);

        let AttemptEnd { outcome, crashes } = self.handlers[id.index()].end(job, &self.catalog, copy.message, attempt);
        if let Some(outcome) = outcome {
            self.journal.record_inline(Fact::Finished { worker: worker.id, job: id, copy, outcome });
        }
        let threw = outcome == Some(Outcome::Threw);
        if threw {
            self.mark_thrown(index, task);
        } else if outcome == Some(Outcome::Effect) && !job.to.is_empty() {
            self.write_all(&job.to, copy.message, Writer::Job(id, copy.id));
        }

        if crashes {
            return self.crash_in_handler(index);
        }
        if is_last_stage || threw {
            self.finish_task(index, task);
        } else {
            self.start_stage(index, task);
        }
        self.continue_batch(index);
    }

    fn mark_thrown(&mut self, index: usize, task: usize) {
        let worker = &mut self.workers[index];
        let (host, task) = (self.scenario.job(worker.id.job), &mut worker.batch.tasks[task]);
        if let Some(batch) = &mut worker.shard_batch {
            batch.first_thrown.get_or_insert(task.delivery.copy);
        }
        // Only a member of a consumer group can take back what it acknowledged on receipt.
        let is_already_gone = host.ack == Ack::Before && !matches!(worker.feed, Feed::Log { .. });
        task.release = Some(if is_already_gone || host.skip_errors { Release::Skipped } else { Release::Failed });
    }

    /// Lets go of everything unacknowledged, as a dying process does.
    pub(super) fn drop_batch(&mut self, index: usize) {
        self.undo_future_heartbeats(index);
        let is_function = self.is_function(self.workers[index].id.job);
        for task in 0..self.workers[index].batch.tasks.len() {
            let Task { delivery, release: Some(_), .. } = self.workers[index].batch.tasks[task] else { continue };
            if is_function {
                // To Lambda a crash is one more failed invocation.
                self.arrange_retry(index, &delivery);
            } else {
                self.nack(index, &delivery);
            }
            self.release(index, task, Release::Crashed);
        }
        self.clear_batch(index);
    }

    /// LAM-3, LAM-11: the whole batch fails, whatever had been done.
    pub(super) fn time_out(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        self.journal.record(Fact::TimedOut { worker: worker.id });
        worker.batch.failed = true;
        self.close_batch(index);
    }

    /// Starts whatever may start, or closes the batch if nothing is left.
    #[inline(always)]
    fn continue_batch(&mut self, index: usize) {
        let job = self.scenario.job(self.workers[index].id.job);
        let is_function = job.lambda.is_some();
        // LAM-10: a function that reports failures on a stream goes on to the end of its batch.
        let ignores_order = is_function && self.workers[index].shard_batch.is_some();
        loop {
            let batch = &mut self.workers[index].batch;
            let task = batch.next;
            let must_wait = !job.parallel && !batch.running.is_empty();
            if task == batch.tasks.len() || batch.failed || must_wait {
                break;
            }
            batch.next += 1;
            if ignores_order || !batch.is_behind_failure(task) {
                self.start_stage(index, task);
            } else if !is_function {
                self.settle(index, task, Settlement::Retry);
            }
        }
        let batch = &self.workers[index].batch;
        // A throw ends an invocation, with all that was running in it.
        let is_aborted = is_function && batch.failed;
        match batch.next_work_end() {
            Some(end) if !is_aborted => self.set_timer(Timer::WorkEnd, index, Some(end)),
            _ => self.close_batch(index),
        }
    }

    /// Starts the task's next job on it.
    #[inline(always)]
    fn start_stage(&mut self, index: usize, task: usize) {
        let worker = &mut self.workers[index];
        let Task { stage, delivery: Delivery { copy, .. }, .. } = worker.batch.tasks[task];
        let job = self.pools[worker.id.job.index()].stages[stage];
        let (attempt, length) = self.handlers[job.index()].begin(self.scenario.job(job), &self.catalog, copy.message);
        let until = self.journal.now + length;
        worker.batch.tasks[task].attempt = Some(attempt);
        worker.batch.running.push((until, task));
        self.journal.record_inline(Fact::Started { worker: worker.id, job, copy, until });
    }

    /// Every job that will see this message has seen it. It is settled now, unless the batch is settled as a whole.
    #[inline]
    fn finish_task(&mut self, index: usize, task: usize) {
        let worker = &mut self.workers[index];
        let (job, batch) = (self.scenario.job(worker.id.job), &mut worker.batch);
        // A seek back covers the records after it, even those that were handled alongside.
        let failed = batch.has_failed(task) || (worker.feed.has_offsets() && batch.is_behind_failure(task));
        let reports_failures = job.lambda.as_ref().is_some_and(|lambda| lambda.partial_batch);
        if job.ack == Ack::AfterBatch && !reports_failures {
            batch.failed |= failed;
            return;
        }
        if failed {
            batch.note_failure(task);
        }
        if !reports_failures {
            self.settle(index, task, Settlement::retry_if(failed));
        }
    }

    #[inline(always)]
    fn settle(&mut self, index: usize, task: usize, settlement: Settlement) {
        let worker = &self.workers[index];
        let Task { delivery, release: Some(planned), .. } = worker.batch.tasks[task] else { return };
        let why = match (settlement, self.scenario.job(worker.id.job).ack) {
            (Settlement::Retry, _) => {
                self.arrange_retry(index, &delivery);
                Release::Failed
            }
            (Settlement::Acknowledge, Ack::After | Ack::AfterBatch) => {
                self.acknowledge(index, &delivery);
                planned
            }
            (Settlement::Acknowledge, Ack::Never) => Release::Unacked,
            (Settlement::Acknowledge, Ack::Before | Ack::Auto | Ack::Background) => planned,
        };
        self.release(index, task, why);
    }

    #[inline(always)]
    fn release(&mut self, index: usize, task: usize, why: Release) {
        let worker = &mut self.workers[index];
        let task = &mut worker.batch.tasks[task];
        task.release = None;
        self.journal.record_inline(Fact::Released { worker: worker.id, copy: task.delivery.copy, why });
    }

    /// Settles whatever is still held, and frees the worker.
    fn close_batch(&mut self, index: usize) {
        for task in 0..self.workers[index].batch.tasks.len() {
            let batch = &self.workers[index].batch;
            if batch.tasks[task].release.is_some() {
                // LAM-10, LAM-12, LAM-16: a reported failure brings back itself and, where order is kept, all behind it.
                let failed = batch.failed || batch.has_failed(task) || batch.is_behind_failure(task);
                self.settle(index, task, Settlement::retry_if(failed));
            }
        }
        self.clear_batch(index);
        self.after_batch(index);
    }

    #[inline(always)]
    fn clear_batch(&mut self, index: usize) {
        let (now, worker) = (self.journal.now, &mut self.workers[index]);
        let (job, shard_batch) = (worker.id.job, worker.shard_batch.take());
        let was_working = !worker.batch.is_empty();
        worker.batch.clear();
        let watchdog = if matches!(worker.feed, Feed::Queue(_)) { Timer::Heartbeat } else { Timer::Deadline };
        self.set_timer(watchdog, index, None);
        if was_working && let Some(function) = self.function(job) {
            function.end_invocation(now);
            self.set_timer(Timer::WorkEnd, index, None);
        }
        if let Some(batch) = shard_batch {
            self.with_stream_consumer(job, |consumer, stream, journal| {
                consumer.reader.end_batch(batch, stream, journal)
            });
        }
    }
}
