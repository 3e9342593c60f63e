//! What a worker says to its broker, whichever kind that is: that it is free, done, failing or still at work.

use super::Engine;
use super::timers::Timer;
use super::workers::Feed;
use crate::delivery::{Delivery, SHORTEST_RETRY};

impl Engine<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn await_work(&mut self, index: usize) {
        let now = self.journal.now;
        self.workers[index].idle_since = now;
        let id = self.workers[index].id;
        if self.lambda(id.job).is_some() {
            self.pools[id.job.index()].free.push(id.seat.into(), index as u32);
        }
        match self.workers[index].feed {
            Feed::Stream => self.offer_seat(id),
            Feed::Pollers(_) => self.schedule_pollers(id.job),
            Feed::Queue(queue) => {
                self.idle[queue.index()].push(now.0, index as u32);
                self.schedule_queue(queue);
            }
            Feed::Log { .. } => self.set_timer(Timer::Poll, index, Some(now)),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn acknowledge(&mut self, index: usize, delivery: &Delivery) {
        let worker = self.workers[index].id;
        match self.workers[index].feed {
            Feed::Queue(queue) | Feed::Pollers(queue) => {
                self.with_queue(queue, |queue, journal| queue.acknowledge(worker, delivery, journal))
            }
            Feed::Stream => self.with_application(worker.job, |it, stream, journal| {
                it.reader.checkpoint(worker, delivery, stream, journal)
            }),
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.commit(member, delivery, log, journal));
            }
        }
    }

    /// A lease runs out, or is given back. On a log the application seeks back.
    pub(super) fn arrange_retry(&mut self, index: usize, delivery: &Delivery) {
        let worker = &mut self.workers[index];
        if let Some(claim) = &mut worker.claim {
            let offset = delivery.receipt.place;
            claim.first_failure = Some(claim.first_failure.map_or(offset, |first| first.min(offset)));
        } else if let Feed::Pollers(_) = worker.feed {
            let id = worker.id;
            self.retry_event(id, delivery);
        } else if let Feed::Queue(_) = worker.feed {
            self.nack(index, delivery);
        } else if let Feed::Log { group, member } = worker.feed {
            let at = (self.journal.now + self.scenario.job(worker.id.job).retry_after)
                .max(worker.received_at + SHORTEST_RETRY);
            self.with_group(group, |group, log, journal| group.seek_back(member, delivery, at, log, journal));
        }
    }

    pub(super) fn heartbeat(&mut self, index: usize) {
        match self.workers[index].feed {
            Feed::Queue(id) => self.keep_leases(index, id),
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.commit_positions(member, log, journal))
            }
            Feed::Stream | Feed::Pollers(_) => {}
        }
    }
}
