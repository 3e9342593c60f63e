//! Jobs that run as functions: environments that start as they are needed, and the pollers that feed them from a queue.

use core::mem;

use super::Engine;
use super::timers::Timer;
use crate::brokers::lambda::{Function, PollerInputs};
use crate::delivery::Delivery;
use crate::{Fact, GiveUpReason, JobId, MessageCopy, WorkerId, Writer};

impl<'a> Engine<'a> {
    pub(super) fn is_function(&self, job: JobId) -> bool {
        self.pools[job.index()].function.is_some()
    }

    pub(super) fn function(&mut self, job: JobId) -> Option<&mut Function<'a>> {
        self.pools[job.index()].function.as_mut()
    }

    /// Whether [`Engine::take_environment`] would find one.
    pub(super) fn has_environment(&mut self, job: JobId) -> bool {
        let pool = &mut self.pools[job.index()];
        let can_start_another = pool.staying > 0 && pool.wanted < pool.workers.len();
        let Some(function) = &mut pool.function else { return false };
        let has_idle = function.idle_environments.first_valid(|index| self.workers[index as usize].is_idle()).is_some();
        !function.is_at_concurrency_limit() && (has_idle || can_start_another)
    }

    /// An idle environment, started if need be. `None` means that the function is throttled or down.
    pub(super) fn take_environment(&mut self, job: JobId) -> Option<usize> {
        if !self.has_environment(job) {
            return None;
        }
        if self.function(job)?.idle_environments.is_empty() {
            let pool = &mut self.pools[job.index()];
            let index = pool.in_use().end;
            pool.wanted += 1;
            self.bring_up(index);
        }
        self.function(job)?.idle_environments.pop().map(|index| index as usize)
    }

    pub(super) fn schedule_pollers(&mut self, job: JobId) {
        let (now, queue) = (self.journal.now, self.scenario.source(job));
        let inputs = PollerInputs {
            has_environment: self.has_environment(job),
            has_backlog: self.brokers[queue.index()].leased_queue().is_some_and(|queue| queue.has_available()),
            is_up: self.pools[job.index()].staying > 0,
        };
        let Some(plan) = self.function(job).map(|function| function.plan_pollers(inputs, now)) else { return };
        if plan.starts_asking {
            self.add_idle_worker(queue, WorkerId::first(job));
        }
        self.set_timer(Timer::Dispatch, job.index(), plan.next_step);
        self.schedule_queue(queue);
    }

    /// Gives the pollers what has just been received.
    pub(super) fn gather(&mut self, job: JobId) {
        let Some(function) = &mut self.pools[job.index()].function else { return };
        let is_ready = function.gather(&self.received, self.journal.now);
        let mut received = mem::take(&mut self.received);
        for delivery in received.drain(..) {
            self.maybe_duplicate(self.scenario.source(job), &delivery);
            if !is_ready {
                let (copy, lease_until) = (delivery.copy, delivery.lease_until.unwrap_or_default());
                self.journal.record(Fact::Polled { job, copy, lease_until, throttled: false });
            }
        }
        self.received = received;
        if is_ready {
            self.invoke(job);
        }
        self.schedule_pollers(job);
    }

    pub(super) fn run_pollers(&mut self, job: JobId) {
        let now = self.journal.now;
        let Some(function) = self.function(job) else { return };
        function.add_poller_if_due(now);
        if function.window_has_ended(now) {
            self.invoke(job);
        }
        self.schedule_pollers(job);
    }

    fn invoke(&mut self, job: JobId) {
        let Some(function) = &mut self.pools[job.index()].function else { return };
        function.close_window(self.journal.now, &mut self.received);
        if self.received.is_empty() {
            return;
        }
        if let Some(index) = self.take_environment(job) {
            return self.take_batch(index);
        }
        // LAM-15: the receive counts, and the messages stay hidden until their leases end.
        for delivery in self.received.drain(..) {
            let (copy, lease_until) = (delivery.copy, delivery.lease_until.unwrap_or_default());
            self.journal.record(Fact::Polled { job, copy, lease_until, throttled: true });
        }
    }

    /// LAM-12: a queue's message comes back when its lease ends. An asynchronous invocation is Lambda's own to retry.
    pub(super) fn retry_invocation(&mut self, worker: WorkerId, delivery: &Delivery) {
        let (now, job, queue) = (self.journal.now, worker.job, self.scenario.source(worker.job));
        let Some(function) = self.function(job).filter(|function| function.is_asynchronous) else { return };
        if let Some(at) = function.async_retry_at(delivery.attempt, now) {
            self.with_queue(queue, |queue, journal| queue.extend_lease(delivery, at, journal));
        } else {
            self.journal.record(Fact::GaveUp { job, copy: delivery.copy, why: GiveUpReason::RetriesUsedUp });
            self.with_queue(queue, |queue, journal| queue.acknowledge(worker, delivery, journal));
            self.report_failure(job, delivery.copy);
        }
    }

    /// Sends a notice to the function's failure destination, if it has one.
    pub(super) fn report_failure(&mut self, job: JobId, copy: MessageCopy) {
        if let Some(to) = self.function(job).and_then(|function| function.settings.on_failure) {
            self.journal.record(Fact::Reported { job, message: copy.message, to });
            self.write_all(&[to], copy.message, Writer::Job(job, copy.id));
        }
    }
}
