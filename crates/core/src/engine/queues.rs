//! Serving workers from whatever leases, and keeping their leases alive.

use alloc::vec::Vec;

use super::timers::Timer;
use super::workers::Feed;
use super::{BrokerState, Engine};
use crate::delivery::{Delivery, SHORTEST_RETRY};
use crate::journal::Journal;
use crate::leases::{LeasedQueue, Transfer};
use crate::{BrokerId, Duration, Input, Time, WorkerId};

/// So many heartbeats of one batch are noted one by one; later ones are counted by arithmetic.
const HEARTBEATS_SHOWN: u64 = 32;

impl<'a> Engine<'a> {
    /// Acts on a queue, a subscription or a share group, then sets the timers that follow from it.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn with_queue(&mut self, id: BrokerId, act: impl FnOnce(&mut dyn LeasedQueue, &mut Journal)) {
        if let Some(queue) = self.brokers[id.index()].leased_queue() {
            act(queue, &mut self.journal);
            self.schedule_queue(id);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn schedule_queue(&mut self, id: BrokerId) {
        let index = id.index();
        let (idle, now) = (&mut self.idle[index], self.journal.now);
        let (receive, timers_are_stale) = match &mut self.brokers[index] {
            // The commonest kind is spared a call through the trait.
            BrokerState::Queue(queue) => queue.outlook(idle, now),
            other => other.leased_queue().map_or((None, false), |queue| queue.outlook(idle, now)),
        };
        self.set_timer(Timer::Receive, index, receive);
        if timers_are_stale {
            self.schedule_expiries(id);
        }
    }

    /// Sets the timers for its next lease to end and its next message to expire.
    pub(super) fn schedule_expiries(&mut self, id: BrokerId) {
        let Some(queue) = self.brokers[id.index()].leased_queue() else { return };
        let expiry = queue.next_expiry();
        let (expire_leases, expiry) = queue.leases().store.plan_timers(expiry);
        self.set_timer(Timer::LeaseExpiry, id.index(), expire_leases);
        self.set_timer(Timer::Retention, id.index(), expiry);
    }

    /// Tells the worker's broker_state that it has come `up`, or gone.
    pub(super) fn announce(&mut self, worker: WorkerId, id: BrokerId, up: bool) {
        let now = self.journal.now;
        match (&mut self.brokers[id.index()], &self.scenario.job(worker.job).input) {
            (BrokerState::Subscription(subscription), _) => {
                subscription.attend(self.readers[id.index()].iter().any(|job| self.pools[job.index()].up > 0), now);
                self.schedule_expiries(id);
                self.schedule_queue(id);
            }
            (BrokerState::Share(group), Input::Log(consumer)) => {
                group.attend(worker, up, consumer.from_earliest, now);
                self.schedule_log(self.scenario.source(worker.job), None);
            }
            _ => {}
        }
    }

    pub(super) fn expire_leases(&mut self, id: BrokerId) {
        let mut dead = Vec::new();
        self.with_queue(id, |queue, journal| queue.expire_leases(journal, &mut dead));
        self.schedule_expiries(id);
        self.transfer(dead);
    }

    /// Hands the oldest visible messages to the worker that has been idle longest.
    pub(super) fn serve(&mut self, index: usize) {
        let waits = |since, worker| {
            let worker = &self.workers[worker as usize];
            match worker.feed {
                Feed::Pollers(_) => self.pools[worker.id.job.index()].pollers.asking_since == Some(Time(since)),
                _ => worker.is_idle() && worker.idle_since == Time(since),
            }
        };
        let (Some(queue), idle) = (self.brokers[index].leased_queue(), &mut self.idle[index]) else { return };
        let (worker, id) = loop {
            let Some(turn @ (_, worker)) = idle.first_valid(waits) else { return };
            let id = self.workers[worker as usize].id;
            if !queue.sets_aside(id, turn, &mut self.journal) {
                break (worker, id);
            }
            idle.pop();
        };
        let (job, mut dead) = (self.scenario.job(id.job), Vec::new());
        let request = match job.lambda {
            Some(_) => self.pools[id.job.index()].request(self.scenario, id.job, queue.leases().length),
            None => (job.batch, None),
        };
        queue.receive(id, request, &mut self.journal, &mut self.batch, &mut dead);
        if !self.batch.is_empty() {
            idle.pop();
        }
        if !dead.is_empty() {
            self.transfer(dead);
        }
        match job.lambda {
            _ if self.batch.is_empty() => {}
            Some(_) => self.gather(id.job),
            None => self.take_batch(worker as usize),
        }
        self.schedule_queue(BrokerId(index as u16));
    }

    pub(super) fn transfer(&mut self, transfers: Vec<Transfer>) {
        for transfer in transfers {
            let (to, message) = (transfer.to, transfer.letter.copy.message);
            if let BrokerState::Queue(queue) = &mut self.brokers[to.index()] {
                queue.take(&transfer, &mut self.journal);
                self.schedule_queue(to);
                self.owe(to, message);
            } else {
                self.write_all(&[to], message, transfer.from);
            }
        }
    }

    pub(super) fn nack(&mut self, index: usize, delivery: &Delivery) {
        let worker = &self.workers[index];
        if let Feed::Queue(id) = worker.feed {
            let at = self.journal.now.max(worker.received_at + SHORTEST_RETRY);
            self.with_queue(id, |queue, _| queue.nack(delivery, at));
        }
    }

    pub(super) fn keep_leases(&mut self, index: usize, id: BrokerId) {
        let (now, worker) = (self.journal.now, &self.workers[index]);
        let job = self.scenario.job(worker.id.job);
        let (Some(queue), Some(every)) = (self.brokers[id.index()].leased_queue(), job.heartbeat) else { return };
        let last_allowed = queue.last_heartbeat(job, worker.received_at);
        if now > last_allowed {
            return;
        }
        // While each heartbeat comes within the lease, only the last before the work ends makes a difference.
        let skip = every <= queue.leases().length && now - worker.received_at > every.times(HEARTBEATS_SHOWN);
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
        let Some(queue) = self.brokers[id.index()].leased_queue() else { return };
        let (mut any_held, until) = (false, beat + queue.leases().lease_length());
        for delivery in worker.batch.held() {
            any_held |= queue.hide(delivery, until, &mut self.journal);
        }
        worker.batch.renewed_through = Some(beat);
        let every = self.scenario.job(worker.id.job).heartbeat.filter(|_| any_held);
        self.set_timer(Timer::Heartbeat, index, every.map(|every| beat.tick_after(every, beat)));
        self.schedule_queue(id);
    }
}
