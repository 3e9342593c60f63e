//! Kafka's part in the engine: its writes, and its consumers' polls.

use core::cell::Cell;

use super::timers::Timer;
use super::workers::Feed;
use super::{BrokerState, Engine};
use crate::brokers::kafka::{ConsumerGroup, Log, ShareGroup};
use crate::journal::Journal;
use crate::{BrokerId, GroupId};

impl Engine<'_> {
    /// Acts on a consumer group, then sets the timers that follow from it.
    pub(super) fn with_group(&mut self, id: GroupId, act: impl FnOnce(&mut ConsumerGroup, &Log, &mut Journal)) {
        if let BrokerState::Log(log, _) = &self.brokers[self.scenario.groups[id.index()].log.index()] {
            act(&mut self.groups[id.index()], log, &mut self.journal);
            self.schedule_group(id.index());
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn schedule_group(&mut self, group: usize) {
        while let Some(member) = self.groups[group].woken.pop() {
            let worker = self.index_of(self.groups[group].worker(member));
            if self.workers[worker].is_idle() {
                self.set_timer(Timer::Poll, worker, Some(self.journal.now));
            }
        }
        let duty = self.groups[group].next_step();
        self.set_timer(Timer::Coordinate, group, duty);
    }

    /// Acts on one of a log's share groups, then sets the timers that follow from it.
    pub(super) fn with_share(
        &mut self,
        log: BrokerId,
        id: BrokerId,
        act: &dyn Fn(&mut ShareGroup, &Log, &mut Journal),
    ) {
        let (brokers, shares) = self.brokers.split_at_mut(id.index());
        if let (BrokerState::Log(log, _), BrokerState::Share(group)) = (&brokers[log.index()], &mut shares[0]) {
            act(group, log, &mut self.journal);
            self.schedule_queue(id);
        }
    }

    pub(super) fn with_shares(&mut self, log: BrokerId, act: &dyn Fn(&mut ShareGroup, &Log, &mut Journal)) {
        for nth in 0..self.log_shares[log.index()].len() {
            self.with_share(log, self.log_shares[log.index()][nth], act);
        }
    }

    /// Brings a log's share groups up to date, sets its timers and, if a partition has just `grown`, tells its readers.
    pub(super) fn schedule_log(&mut self, id: BrokerId, grown: Option<u32>) {
        let BrokerState::Log(log, producers) = &self.brokers[id.index()] else { return };
        let (check, retry) = (log.next_check(), Cell::new(producers.next_retry()));
        self.with_shares(id, &|group, log, journal| {
            if let Some(partition) = grown {
                group.notice(partition, log);
            }
            retry.set(retry.get().into_iter().chain(group.refresh(log, journal)).min());
        });
        self.set_timer(Timer::Retention, id.index(), check);
        self.set_timer(Timer::Retry, id.index(), retry.get());
        let Some(partition) = grown else { return };
        for nth in 0..self.log_groups[id.index()].len() {
            self.with_group(self.log_groups[id.index()][nth], |group, log, _| group.offer(partition, log));
        }
    }

    pub(super) fn retry_write(&mut self, id: BrokerId) {
        if let BrokerState::Log(log, producers) = &mut self.brokers[id.index()] {
            let partition = producers.retry(log, &mut self.journal);
            self.schedule_log(id, partition);
        }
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
        self.set_timer(Timer::Heartbeat, index, commit);
        self.set_timer(Timer::Poll, index, next_poll);
        if !self.batch.is_empty() {
            self.set_timer(Timer::PollDeadline, index, Some(deadline));
            self.take_batch(index);
        }
    }

    pub(super) fn miss_poll(&mut self, index: usize) {
        match self.workers[index].feed {
            Feed::Log { group, member } => {
                self.with_group(group, |group, log, journal| group.poll_too_late(member, log, journal))
            }
            _ => self.time_out(index),
        }
    }

    pub(super) fn coordinate(&mut self, group: usize) {
        self.with_group(GroupId(group as u16), |group, log, journal| group.coordinate(log, journal));
    }
}
