//! What a worker tells its broker, however it is fed: that it is free, done, failing, still at work or too late.

use super::Engine;
use super::timers::Timer;
use super::workers::Feed;
use crate::delivery::{Delivery, SHORTEST_RETRY};

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn await_work(&mut self, index: usize) {
        let now = self.journal.now;
        let worker = &mut self.workers[index];
        worker.idle_since = now;
        let (id, feed) = (worker.id, worker.feed);
        if let Some(function) = self.function(id.job) {
            function.idle_environments.push(index as u32);
        }
        match feed {
            Feed::Queue(queue) => {
                self.add_idle_worker(queue, id);
                self.schedule_queue(queue);
            }
            Feed::Pollers(_) => self.schedule_pollers(id.job),
            Feed::Log { .. } => self.set_timer(Timer::Poll, index, Some(now)),
            Feed::Stream => self.stream_worker_is_free(id),
        }
    }

    #[inline(always)]
    pub(super) fn acknowledge(&mut self, index: usize, delivery: &Delivery) {
        let worker = self.workers[index].id;
        match self.workers[index].feed {
            Feed::Queue(queue) | Feed::Pollers(queue) => {
                self.with_queue(queue, |queue, journal| queue.acknowledge(worker, delivery, journal));
            }
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.commit(member, delivery, log, journal));
            }
            Feed::Stream => {
                self.with_stream_consumer(worker.job, |consumer, stream, journal| {
                    consumer.reader.checkpoint(worker, delivery, stream, journal);
                });
            }
        }
    }

    /// Does whatever brings a failed message back.
    pub(super) fn arrange_retry(&mut self, index: usize, delivery: &Delivery) {
        let worker = &mut self.workers[index];
        let id = worker.id;
        match worker.feed {
            Feed::Queue(_) => self.nack(index, delivery),
            Feed::Pollers(_) => self.retry_invocation(id, delivery),
            Feed::Log { group, member } => {
                let wanted = self.journal.now + self.scenario.job(id.job).retry_after;
                let at = wanted.max(worker.received_at + SHORTEST_RETRY);
                self.with_group(group, |group, log, journal| group.seek_back(member, delivery, at, log, journal));
            }
            Feed::Stream => {
                if let Some(batch) = &mut worker.shard_batch {
                    batch.retry_from(delivery.receipt.position);
                }
            }
        }
    }

    pub(super) fn heartbeat(&mut self, index: usize) {
        match self.workers[index].feed {
            Feed::Queue(id) => self.extend_leases(index, id),
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.commit_positions(member, log, journal));
            }
            Feed::Pollers(_) | Feed::Stream => {}
        }
    }

    pub(super) fn miss_deadline(&mut self, index: usize) {
        match self.workers[index].feed {
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.poll_too_late(member, log, journal));
            }
            Feed::Pollers(_) | Feed::Stream => self.time_out(index),
            // Its lease ends instead, which is the queue's timer.
            Feed::Queue(_) => {}
        }
    }
}
