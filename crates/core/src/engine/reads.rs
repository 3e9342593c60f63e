//! Getting messages out of brokers and into workers' hands, and keeping them there.

use alloc::vec::Vec;

use super::seats::Feed;
use super::timers::Alarm;
use super::{Engine, Station};
use crate::delivery::{Delivery, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::kafka::{ConsumerGroup, Log};
use crate::sqs::Queue;
use crate::{BrokerId, Duration, GroupId, Time};

/// So many heartbeats of one batch are noted one by one; later ones are counted by arithmetic.
const HEARTBEATS_SHOWN: u64 = 32;

impl Engine<'_> {
    /// Acts on a queue, then sets the alarms that follow from it.
    pub(super) fn with_queue(&mut self, id: BrokerId, act: impl FnOnce(&mut Queue, &mut Journal)) {
        if let Station::Queue(queue) = &mut self.stations[id.index()] {
            act(queue, &mut self.journal);
            self.tend_queue(id);
        }
    }

    pub(super) fn tend_queue(&mut self, id: BrokerId) {
        let index = id.index();
        let Station::Queue(queue) = &mut self.stations[index] else { return };
        let (reveal, expiry) = (queue.next_reveal(), queue.next_expiry());
        let can_serve = queue.has_offers() && self.idle[index].peek().is_some();
        let receive = can_serve.then(|| queue.next_receive(self.journal.now));
        self.set_alarm(Alarm::Receive, index, receive);
        self.set_alarm(Alarm::Reveal, index, reveal);
        self.set_alarm(Alarm::Ageing, index, expiry);
    }

    /// Acts on a consumer group, then sets the alarms that follow from it.
    pub(super) fn with_group(&mut self, id: GroupId, act: impl FnOnce(&mut ConsumerGroup, &Log, &mut Journal)) {
        if let Station::Log(log) = &self.stations[self.scenario.groups[id.index()].log.index()] {
            act(&mut self.groups[id.index()], log, &mut self.journal);
            self.tend_group(id.index());
        }
    }

    fn tend_group(&mut self, group: usize) {
        while let Some(member) = self.groups[group].woken.pop() {
            let worker = self.index_of(self.groups[group].worker(member));
            if self.workers[worker].is_idle() {
                self.set_alarm(Alarm::Poll, worker, Some(self.journal.now));
            }
        }
        let duty = self.groups[group].next_duty();
        self.set_alarm(Alarm::Coordinate, group, duty);
    }

    pub(super) fn await_work(&mut self, index: usize) {
        let now = self.journal.now;
        self.workers[index].idle_since = now;
        let id = self.workers[index].id;
        if self.lambda(id.job).is_some() {
            self.crews[id.job.index()].free.push(id.seat.into(), index as u32);
        }
        match self.workers[index].feed {
            Feed::Stream => self.offer_seat(id),
            Feed::Pollers(_) => self.tend_pollers(id.job),
            Feed::Queue(queue) => {
                self.idle[queue.index()].push(now.0, index as u32);
                self.tend_queue(queue);
            }
            Feed::Log { .. } => self.set_alarm(Alarm::Poll, index, Some(now)),
        }
    }

    pub(super) fn reveal(&mut self, queue: usize) {
        self.with_queue(BrokerId(queue as u16), |queue, journal| queue.reveal(journal));
    }

    /// Hands the oldest visible messages to the worker that has been idle longest.
    pub(super) fn serve(&mut self, index: usize) {
        let id = BrokerId(index as u16);
        let waits = |since, worker| {
            let worker = &self.workers[worker as usize];
            match worker.feed {
                Feed::Pollers(_) => self.crews[worker.id.job.index()].pollers.asking_since == Some(Time(since)),
                _ => worker.is_idle() && worker.idle_since == Time(since),
            }
        };
        if let Some((_, worker)) = self.idle[index].first_valid(waits) {
            let (worker_id, mut dead) = (self.workers[worker as usize].id, Vec::new());
            let polling = self.lambda(worker_id.job).is_some();
            let request = match &self.stations[index] {
                Station::Queue(queue) if polling => self.request(worker_id.job, queue.visibility_timeout),
                _ => (self.scenario.job(worker_id.job).batch, None),
            };
            if let Station::Queue(queue) = &mut self.stations[index] {
                queue.receive(worker_id, request, self.journal.now, &mut self.batch, &mut dead);
            }
            for letter in dead {
                self.with_queue(letter.to, |queue, journal| queue.take_dead_letter(id, &letter, journal));
                self.owe(letter.to, letter.parcel.message);
            }
            if !self.batch.is_empty() {
                self.idle[index].pop();
                if polling { self.gather(worker_id.job) } else { self.take_batch(worker as usize) }
            }
        }
        self.tend_queue(id);
    }

    pub(super) fn poll(&mut self, index: usize) {
        let Feed::Log { group, member } = self.workers[index].feed else { return };
        let (now, most) = (self.journal.now, self.scenario.job(self.workers[index].id.job).batch);
        let mut batch = core::mem::take(&mut self.batch);
        self.with_group(group, |group, log, journal| group.poll(member, most, log, journal, &mut batch));
        self.batch = batch;
        let group = &mut self.groups[group.index()];
        let (commit, deadline) =
            (group.next_background_commit(member, now), now + group.settings(member).max_poll_interval);
        let next_poll = self.batch.is_empty().then(|| group.next_useful_poll(member)).flatten();
        self.set_alarm(Alarm::Heartbeat, index, commit);
        self.set_alarm(Alarm::Poll, index, next_poll);
        if !self.batch.is_empty() {
            self.set_alarm(Alarm::PollDeadline, index, Some(deadline));
            self.take_batch(index);
        }
    }

    pub(super) fn miss_poll(&mut self, index: usize) {
        match self.workers[index].feed {
            Feed::Log { group, member } => {
                self.with_group(group, |group, _, journal| group.poll_too_late(member, journal))
            }
            _ => self.time_out(index),
        }
    }

    pub(super) fn coordinate(&mut self, group: usize) {
        self.with_group(GroupId(group as u16), |group, log, journal| group.coordinate(log, journal));
    }

    pub(super) fn acknowledge(&mut self, index: usize, delivery: &Delivery) {
        let worker = self.workers[index].id;
        match self.workers[index].feed {
            Feed::Queue(queue) | Feed::Pollers(queue) => {
                self.with_queue(queue, |queue, journal| queue.delete(worker, delivery, journal))
            }
            Feed::Stream => self.with_application(worker.job, |it, stream, journal| {
                it.reader.checkpoint(worker, delivery, stream, journal)
            }),
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.commit(member, delivery, log, journal));
            }
        }
    }

    /// A queue needs no telling: the lease runs out. On a log the application seeks back.
    pub(super) fn arrange_retry(&mut self, index: usize, delivery: &Delivery) {
        let worker = &mut self.workers[index];
        if let Some(claim) = &mut worker.claim {
            let offset = delivery.receipt.place;
            claim.first_failure = Some(claim.first_failure.map_or(offset, |first| first.min(offset)));
        } else if let Feed::Pollers(_) = worker.feed {
            let id = worker.id;
            self.retry_event(id, delivery);
        } else if let Feed::Log { group, member } = worker.feed {
            let at = (self.journal.now + self.scenario.job(worker.id.job).retry_after)
                .max(worker.received_at + SHORTEST_RETRY);
            self.with_group(group, |group, log, journal| group.seek_back(member, delivery, at, log, journal));
        }
    }

    pub(super) fn heartbeat(&mut self, index: usize) {
        let (now, worker) = (self.journal.now, &self.workers[index]);
        let id = match worker.feed {
            Feed::Queue(queue) => queue,
            Feed::Stream | Feed::Pollers(_) => return,
            Feed::Log { group, member } => {
                return self.with_group(group, |group, log, journal| group.commit_positions(member, log, journal));
            }
        };
        let (Station::Queue(queue), Some(every)) =
            (&self.stations[id.index()], self.scenario.job(worker.id.job).heartbeat)
        else {
            return;
        };
        let last_allowed = queue.last_heartbeat(worker.received_at);
        if now > last_allowed {
            return;
        }
        // While each heartbeat comes within the lease, only the last before the work ends makes a difference.
        let skip = every <= queue.visibility_timeout && now - worker.received_at > every.times(HEARTBEATS_SHOWN);
        let horizon = worker.batch.running.next_time().filter(|_| skip).unwrap_or(now);
        self.renew(index, now.tick_before(every, horizon.min(last_allowed + Duration::INSTANT)));
    }

    /// Takes back the heartbeats that were counted ahead, because something is about to interrupt them.
    pub(super) fn settle_heartbeats(&mut self, index: usize) {
        let (now, worker) = (self.journal.now, &self.workers[index]);
        if let Some(every) = self.scenario.job(worker.id.job).heartbeat
            && worker.batch.renewed_through.is_some_and(|beat| beat >= now)
        {
            self.renew(index, worker.received_at.tick_before(every, now));
        }
    }

    fn renew(&mut self, index: usize, beat: Time) {
        let worker = &mut self.workers[index];
        let Feed::Queue(id) = worker.feed else { return };
        let Station::Queue(queue) = &mut self.stations[id.index()] else { return };
        let mut any_held = false;
        for delivery in worker.batch.held() {
            any_held |= queue.extend(delivery, beat, &mut self.journal);
        }
        worker.batch.renewed_through = Some(beat);
        let every = self.scenario.job(worker.id.job).heartbeat.filter(|_| any_held);
        self.set_alarm(Alarm::Heartbeat, index, every.map(|every| beat.tick_after(every, beat)));
        self.tend_queue(id);
    }
}
