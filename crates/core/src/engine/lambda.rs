//! Lambda: execution environments that start as they are needed, and the pollers that feed them from a queue.

use alloc::vec::Vec;

use super::Engine;
use super::timers::Timer;
use super::workers::WorkerPool;
use crate::delivery::Delivery;
use crate::leases::Request;
use crate::{Duration, Fact, GiveUpReason, JobId, Lambda, MessageCopy, Scenario, System, Time, WorkerId, Writer};

/// LAM-14: five batches at once to begin with, and 300 more a minute.
const FIRST_POLLERS: u32 = 5;
const ANOTHER_POLLER_EVERY: Duration = Duration::millis(200);
const MOST_POLLERS: u32 = 1_250;
/// LAM-13.
const LEASE_MARGIN: Duration = Duration::seconds(30);
/// An asynchronous invocation is tried again after one minute, then after two.
const ASYNC_RETRY: Duration = Duration::minutes(1);

#[derive(Default)]
pub(super) struct Pollers {
    /// Beyond the first five.
    added: u32,
    next_added_at: Option<Time>,
    /// Since when it has been asking its queue for messages.
    pub asking_since: Option<Time>,
    /// Received, and waiting for the batch to fill or its window to end.
    gathered: Vec<Delivery>,
    window_opened: Time,
    window_ends: Option<Time>,
}

impl WorkerPool {
    /// How many messages the pollers ask for, and for how long if not the queue's own time.
    pub fn request(&self, scenario: &Scenario, job: JobId, visibility_timeout: Duration) -> Request {
        let needed = scenario.job(job).lambda.as_ref().map_or(Duration::ZERO, |lambda| lambda.window) + self.timeout;
        let most = scenario.largest_batch(job) - self.pollers.gathered.len() as u32;
        (most, (needed > visibility_timeout).then_some(needed + LEASE_MARGIN))
    }
}

impl<'a> Engine<'a> {
    pub(super) fn lambda(&self, job: JobId) -> Option<&'a Lambda> {
        self.scenario.job(job).lambda.as_ref()
    }

    /// Whether SNS invokes the function, through Lambda's own queue of events.
    fn is_asynchronous(&self, job: JobId) -> bool {
        matches!(&self.scenario.broker(self.scenario.source(job)).system, System::Sqs(queue) if queue.internal)
    }

    pub(super) fn has_environment(&mut self, job: JobId) -> bool {
        let (allowed, pool) = (self.lambda(job).map_or(0, Lambda::concurrency), &mut self.pools[job.index()]);
        let idle = pool.free.first_valid(|_, index| self.workers[index as usize].is_idle()).is_some();
        pool.running < allowed && (idle || (pool.present > 0 && pool.wanted < pool.seats.len()))
    }

    /// An idle environment, started if need be. `None` means that the function is throttled or down.
    pub(super) fn environment(&mut self, job: JobId) -> Option<usize> {
        if !self.has_environment(job) {
            return None;
        }
        let pool = &mut self.pools[job.index()];
        if pool.free.peek().is_none() {
            pool.wanted += 1;
            let index = pool.seats.start + pool.wanted - 1;
            self.bring_up(index);
        }
        self.pools[job.index()].free.pop().map(|(_, index)| index as usize)
    }

    /// Keeps the pollers in their queue's line while they have room, and adds to them while they have none.
    pub(super) fn schedule_pollers(&mut self, job: JobId) {
        let Some(lambda) = self.lambda(job) else { return };
        let (now, queue, asynchronous) = (self.journal.now, self.scenario.source(job), self.is_asynchronous(job));
        let has_environment = self.has_environment(job);
        let backlog = self.brokers[queue.index()].leased_queue().is_some_and(|it| it.has_offers());
        let pool = &mut self.pools[job.index()];
        let pollers = &mut pool.pollers;
        if pool.running == 0 && !backlog {
            pollers.added = 0;
        }
        let (count, most) = (FIRST_POLLERS + pollers.added, lambda.max_concurrency.unwrap_or(MOST_POLLERS));
        // LAM-15: pollers take no notice of reserved concurrency.
        let has_room = if asynchronous { has_environment } else { pool.running < count.min(most) };
        let asks = pool.present > 0 && (has_room || !pollers.gathered.is_empty());
        if asks && pollers.asking_since.is_none() {
            self.idle[queue.index()].push(now.0, pool.seats.start as u32);
        }
        pollers.asking_since = pollers.asking_since.or(Some(now)).filter(|_| asks);
        let grows = !asynchronous && count < most && (pool.running >= count || (backlog && pool.running > 0));
        pollers.next_added_at = pollers.next_added_at.or(Some(now + ANOTHER_POLLER_EVERY)).filter(|_| grows);
        let due = pollers.window_ends.into_iter().chain(pollers.next_added_at).min();
        self.set_timer(Timer::Dispatch, job.index(), due);
        self.schedule_queue(queue);
    }

    /// Takes what has just been received. LAM-2: the function runs on a full batch, or when the window ends.
    pub(super) fn gather(&mut self, job: JobId) {
        let (now, window) = (self.journal.now, self.lambda(job).map_or(Duration::ZERO, |lambda| lambda.window));
        let pollers = &mut self.pools[job.index()].pollers;
        pollers.asking_since = None;
        let waits = window > Duration::ZERO
            && pollers.gathered.len() + self.batch.len() < self.scenario.largest_batch(job) as usize;
        for delivery in self.batch.drain(..) {
            if let Some(queue) = self.brokers[self.scenario.source(job).index()].leased_queue() {
                queue.maybe_repeat(&delivery, &mut self.journal);
            }
            if waits {
                self.journal.record(polled(job, &delivery, false));
                pollers.window_ends.get_or_insert(pollers.window_opened.tick_from(window, now));
            }
            pollers.gathered.push(delivery);
        }
        if !waits {
            self.invoke(job);
        }
        self.schedule_pollers(job);
    }

    pub(super) fn run_pollers(&mut self, job: JobId) {
        let (now, pollers) = (self.journal.now, &mut self.pools[job.index()].pollers);
        pollers.added += u32::from(pollers.next_added_at.take_if(|at| *at <= now).is_some());
        if pollers.window_ends.is_some_and(|at| at <= now) {
            self.invoke(job);
        }
        self.schedule_pollers(job);
    }

    fn invoke(&mut self, job: JobId) {
        let pollers = &mut self.pools[job.index()].pollers;
        (pollers.window_opened, pollers.window_ends) = (self.journal.now, None);
        if pollers.gathered.is_empty() {
            return;
        }
        self.batch.append(&mut pollers.gathered);
        match self.environment(job) {
            Some(index) => self.take_batch(index),
            // LAM-15: the receive counts, and the messages stay hidden until their leases end.
            None => self.batch.drain(..).for_each(|delivery| self.journal.record(polled(job, &delivery, true))),
        }
    }

    pub(super) fn end_invocation(&mut self, job: JobId) {
        let pool = &mut self.pools[job.index()];
        pool.running -= 1;
        pool.pollers.window_opened = self.journal.now;
    }

    /// LAM-12: a queue's message comes back when its lease ends. An event from SNS is Lambda's own to retry.
    pub(super) fn retry_event(&mut self, worker: WorkerId, delivery: &Delivery) {
        let (job, queue) = (worker.job, self.scenario.source(worker.job));
        let Some(lambda) = self.lambda(job).filter(|_| self.is_asynchronous(job)) else { return };
        if lambda.max_retries.is_none_or(|most| delivery.attempt <= most) {
            let until = self.journal.now + ASYNC_RETRY.times(delivery.attempt.into());
            return self.with_queue(queue, |queue, journal| _ = queue.hide(delivery, until, journal));
        }
        self.journal.record(Fact::GaveUp { job, copy: delivery.copy, why: GiveUpReason::RetriesUsedUp });
        self.with_queue(queue, |queue, journal| queue.acknowledge(worker, delivery, journal));
        self.report_failure(job, delivery.copy);
    }

    pub(super) fn report_failure(&mut self, job: JobId, copy: MessageCopy) {
        if let Some(to) = self.lambda(job).and_then(|lambda| lambda.on_failure) {
            self.journal.record(Fact::Reported { job, message: copy.message, to });
            self.write_all(&[to], copy.message, Writer::Job(job, copy.id));
        }
    }
}

fn polled(job: JobId, delivery: &Delivery, throttled: bool) -> Fact {
    Fact::Polled { job, copy: delivery.copy, lease_until: delivery.lease_until.unwrap_or_default(), throttled }
}
