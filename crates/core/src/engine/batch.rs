//! A worker with a batch in hand: handling each message, acknowledging it and letting it go.

use alloc::vec::Vec;

use super::Engine;
use super::handler::Attempt;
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
    /// Tasks at work, by when that ends.
    pub running: MinQueue,
    /// For each partition or FIFO group with a failure, its first task that failed.
    broken: Map,
    /// A failure has spoilt a batch that is acknowledged as a whole.
    spoilt: bool,
    /// The last heartbeat that the leases reflect.
    pub renewed_through: Option<Time>,
}

struct Task {
    delivery: Delivery,
    /// Which of the worker's jobs has it: 0 is the host, and the rest run inside it.
    stage: usize,
    attempt: Option<Attempt>,
    /// How it will be released if nothing else goes wrong; `None` once it has been.
    ending: Option<Release>,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    pub fn held(&self) -> impl Iterator<Item = &Delivery> {
        self.tasks.iter().filter(|task| task.ending.is_some()).map(|task| &task.delivery)
    }

    /// Going on with this task would break the order of its partition or group.
    #[cfg_attr(for_speed, inline(always))]
    fn is_behind_failure(&self, task: usize) -> bool {
        let failed = || self.broken.get(&u64::from(self.tasks[task].delivery.sequence?));
        !self.broken.is_empty() && failed().is_some_and(|failed| *failed < task as u64)
    }
}

impl Engine<'_> {
    /// Gives the worker what has just been received.
    pub(super) fn take_batch(&mut self, index: usize) {
        let (now, worker) = (self.journal.now, &mut self.workers[index]);
        let (job, feed) = (self.scenario.job(worker.id.job), worker.feed);
        worker.received_at = now;
        if job.lambda.is_some() {
            self.journal.record(Fact::Invoked { worker: worker.id });
            let pool = &mut self.pools[worker.id.job.index()];
            pool.running += 1;
            self.timers.set(Timer::PollDeadline, index, Some(now + pool.timeout));
        }
        for delivery in self.batch.drain(..) {
            let Delivery { copy, attempt, lease_until, .. } = delivery;
            self.journal.record(Fact::Delivered { worker: worker.id, copy, attempt, lease_until });
            worker.batch.tasks.push(Task { delivery, stage: 0, attempt: None, ending: Some(Release::Done) });
            if let Feed::Queue(id) = feed
                && let Some(queue) = self.brokers[id.index()].leased_queue()
            {
                queue.maybe_repeat(&delivery, &mut self.journal);
            }
        }
        if job.ack == Ack::Before {
            for task in 0..worker.batch.tasks.len() {
                let delivery = self.workers[index].batch.tasks[task].delivery;
                self.acknowledge(index, &delivery);
            }
        }
        if let (Feed::Queue(_), Some(every)) = (feed, job.heartbeat) {
            self.set_timer(Timer::Heartbeat, index, Some(now.tick_after(every, now)));
        }
        self.carry_on(index);
    }

    pub(super) fn end_work(&mut self, index: usize) {
        let scenario = self.scenario;
        let worker = &mut self.workers[index];
        let Some((_, nth)) = worker.batch.running.pop() else { return };
        let (nth, host, stages) = (nth as usize, worker.id.job, &self.pools[worker.id.job.index()].stages);
        let Task { delivery: Delivery { copy, .. }, stage, attempt: Some(attempt), .. } = worker.batch.tasks[nth]
        else {
            return;
        };
        let (job, last) = (stages[stage], stage + 1 == stages.len());
        let (outcome, crashes) =
            self.handlers[job.index()].end(scenario.job(job), &self.catalog, copy.message, attempt);
        if let Some(outcome) = outcome {
            self.journal.record(Fact::Finished { worker: worker.id, job, copy, outcome });
        }
        let threw = outcome == Some(Outcome::Threw);
        // Only Kafka's consumer can take back what it acknowledged on receipt.
        let lost = scenario.job(host).ack == Ack::Before && !matches!(worker.feed, Feed::Log { .. });
        if let Some(claim) = worker.claim.as_mut().filter(|_| threw) {
            claim.culprit.get_or_insert(copy);
        }
        let task = &mut worker.batch.tasks[nth];
        if threw {
            let moves_on = lost || scenario.job(host).skip_errors;
            task.ending = Some(if moves_on { Release::Skipped } else { Release::Failed });
        }
        task.stage += 1;
        if outcome == Some(Outcome::Effect) && !scenario.job(job).to.is_empty() {
            self.write_all(&scenario.job(job).to, copy.message, Writer::Job(job, copy.id));
        }
        if crashes {
            return self.crash_at_work(index);
        }
        if last || threw {
            self.conclude(index, nth);
        } else {
            self.start(index, nth);
        }
        self.carry_on(index);
    }

    /// Lets go of everything unacknowledged, as a dying process does.
    pub(super) fn drop_batch(&mut self, index: usize) {
        self.settle_heartbeats(index);
        let lambda = self.lambda(self.workers[index].id.job).is_some();
        for task in 0..self.workers[index].batch.tasks.len() {
            if let Task { delivery, ending: Some(_), .. } = self.workers[index].batch.tasks[task] {
                // To Lambda a crash is one more failed invocation.
                if lambda { self.arrange_retry(index, &delivery) } else { self.nack(index, &delivery) }
            }
            self.release(index, task, Release::Crashed);
        }
        self.clear_batch(index);
    }

    /// LAM-3, LAM-11: the whole batch fails, whatever had been done.
    pub(super) fn time_out(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        self.journal.record(Fact::TimedOut { worker: worker.id });
        worker.batch.spoilt = true;
        self.close_batch(index);
    }

    /// Starts whatever may start, or closes the batch if nothing is left.
    #[cfg_attr(for_speed, inline(always))]
    fn carry_on(&mut self, index: usize) {
        let job = self.scenario.job(self.workers[index].id.job);
        let (parallel, lambda) = (job.parallel, job.lambda.is_some());
        // LAM-10: a function that reports failures on a stream goes on to the end of its batch.
        let goes_on = lambda && self.workers[index].claim.is_some();
        loop {
            let batch = &mut self.workers[index].batch;
            let task = batch.next;
            if task == batch.tasks.len() || batch.spoilt || (!parallel && batch.running.peek().is_some()) {
                break;
            }
            batch.next += 1;
            if goes_on || !batch.is_behind_failure(task) {
                self.start(index, task);
            } else if !lambda {
                self.settle(index, task, true);
            }
        }
        let batch = &self.workers[index].batch;
        // A throw ends an invocation, with all that was running in it.
        match batch.running.next_time().filter(|_| !(lambda && batch.spoilt)) {
            Some(end) => self.set_timer(Timer::WorkEnd, index, Some(end)),
            None => self.close_batch(index),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn start(&mut self, index: usize, nth: usize) {
        let worker = &mut self.workers[index];
        let task = &mut worker.batch.tasks[nth];
        let (job, copy) = (self.pools[worker.id.job.index()].stages[task.stage], task.delivery.copy);
        let (attempt, length) = self.handlers[job.index()].begin(self.scenario.job(job), &self.catalog, copy.message);
        let until = self.journal.now + length;
        task.attempt = Some(attempt);
        worker.batch.running.push(until.0, nth as u32);
        self.journal.record(Fact::Started { worker: worker.id, job, copy, until });
    }

    /// Every job that will see this message has seen it.
    #[cfg_attr(for_speed, inline(always))]
    fn conclude(&mut self, index: usize, nth: usize) {
        let worker = &mut self.workers[index];
        let (batch, on_log) = (&mut worker.batch, matches!(worker.feed, Feed::Log { .. } | Feed::Stream));
        // A seek back covers the records after it, even those that were handled alongside.
        let failed = batch.tasks[nth].ending == Some(Release::Failed) || (on_log && batch.is_behind_failure(nth));
        let job = self.scenario.job(worker.id.job);
        let partial = job.lambda.as_ref().is_some_and(|lambda| lambda.partial_batch);
        if job.ack == Ack::AfterBatch && !partial {
            batch.spoilt |= failed;
            return;
        }
        if let (true, Some(sequence)) = (failed, batch.tasks[nth].delivery.sequence) {
            let first = batch.broken.entry(sequence.into()).or_insert(u64::MAX);
            *first = (*first).min(nth as u64);
        }
        if !partial {
            self.settle(index, nth, failed);
        }
    }

    /// Acknowledges a task as its job's style has it, or leaves it to come again, and releases it.
    #[cfg_attr(for_speed, inline(always))]
    fn settle(&mut self, index: usize, nth: usize, failed: bool) {
        let worker = &self.workers[index];
        let Task { delivery, ending: Some(ending), .. } = worker.batch.tasks[nth] else { return };
        let why = match self.scenario.job(worker.id.job).ack {
            _ if failed => {
                self.arrange_retry(index, &delivery);
                Release::Failed
            }
            Ack::After | Ack::AfterBatch => {
                self.acknowledge(index, &delivery);
                ending
            }
            Ack::Never => Release::Unacked,
            Ack::Before | Ack::Auto | Ack::Background => ending,
        };
        self.release(index, nth, why);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn release(&mut self, index: usize, nth: usize, why: Release) {
        let worker = &mut self.workers[index];
        let task = &mut worker.batch.tasks[nth];
        if task.ending.take().is_some() {
            self.journal.record(Fact::Released { worker: worker.id, copy: task.delivery.copy, why });
        }
    }

    fn close_batch(&mut self, index: usize) {
        for task in 0..self.workers[index].batch.tasks.len() {
            let batch = &self.workers[index].batch;
            if batch.tasks[task].ending.is_none() {
                continue;
            }
            // LAM-10, LAM-12, LAM-16: a reported failure brings back itself and, where order is kept, all behind it.
            let reported = batch.tasks[task].ending == Some(Release::Failed) || batch.is_behind_failure(task);
            self.settle(index, task, batch.spoilt || reported);
        }
        self.clear_batch(index);
        self.after_batch(index);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn clear_batch(&mut self, index: usize) {
        let worker = &mut self.workers[index];
        let (job, claim, batch) = (worker.id.job, worker.claim.take(), &mut worker.batch);
        let had_any = !batch.tasks.is_empty();
        batch.tasks.clear();
        batch.running.clear();
        if !batch.broken.is_empty() {
            batch.broken.clear();
        }
        (batch.next, batch.spoilt, batch.renewed_through) = (0, false, None);
        let guard = if matches!(worker.feed, Feed::Queue(_)) { Timer::Heartbeat } else { Timer::PollDeadline };
        self.set_timer(guard, index, None);
        if had_any && self.lambda(job).is_some() {
            self.set_timer(Timer::WorkEnd, index, None);
            self.end_invocation(job);
        }
        if let Some(claim) = claim {
            self.with_application(job, |application, stream, journal| {
                application.reader.take_back(claim, stream, journal)
            });
        }
    }
}
