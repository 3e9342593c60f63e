//! The scenario's script.

use alloc::vec::Vec;

use super::timers::Timer;
use super::workers::Feed;
use super::{BrokerState, Engine};
use crate::{BrokerId, Change, Consumer, DownReason, Duration, Fact, JobId, Move, Target, Time, Verb};

impl<'a> Engine<'a> {
    pub(super) fn next_event(&mut self) {
        let Some((_, event)) = self.agenda.pop() else { return };
        self.set_timer(Timer::Event, 0, self.agenda.next_time());
        self.journal.active_at = self.journal.now;
        match &self.scenario.events[event as usize].verb {
            Verb::Crash { target, down_for } => self.take_all_down(target, DownReason::Crashed, *down_for),
            Verb::Stop { target, down_for } => self.take_all_down(target, DownReason::Stopped, *down_for),
            Verb::Restart(target) => self.aim(target).into_iter().for_each(|worker| self.bring_up(worker)),
            Verb::Publish(producer) => self.publish_extra(*producer),
            Verb::Resend(message) => self.send(*message),
            Verb::Rewind { jobs, to } => jobs.iter().for_each(|job| self.rewind(self.scenario.host(*job), *to)),
            Verb::Redrive(queue) => self.redrive(*queue),
            Verb::Set(changes) => {
                self.journal.record(Fact::Changed { event });
                changes.iter().for_each(|change| self.change(change));
            }
        }
    }

    /// The workers meant, among those that their job has at present.
    fn aim(&self, target: &Target) -> Vec<usize> {
        let mut workers = Vec::new();
        for job in &target.jobs {
            let pool = &self.pools[self.scenario.host(*job).index()];
            let seats = target.seat.map_or(0..pool.wanted, |seat| seat.into()..pool.wanted.min(usize::from(seat) + 1));
            workers.extend(seats.map(|seat| pool.seats.start + seat));
        }
        workers
    }

    fn take_all_down(&mut self, target: &Target, why: DownReason, down_for: Option<Duration>) {
        for worker in self.aim(target) {
            self.take_down(worker, why, down_for.map(|length| self.journal.now + length));
        }
    }

    fn rewind(&mut self, job: JobId, to: Time) {
        let source = self.scenario.source(job);
        match self.workers.get(self.pools[job.index()].seats.start).map(|worker| worker.feed) {
            Some(Feed::Log { group, .. }) => {
                self.with_group(group, |group, log, journal| group.rewind(job, to, log, journal))
            }
            Some(Feed::Queue(id)) if id != source => {
                self.with_share(source, id, &|group, log, journal| group.seek(to, Move::Rewind, log, journal))
            }
            _ => self.with_application(job, |it, stream, journal| it.reader.rewind(to, stream, journal)),
        }
        if let BrokerState::Subscription(subscription) = &mut self.brokers[source.index()] {
            subscription.seek(to, &mut self.journal);
            self.schedule_queue(source);
        }
    }

    fn redrive(&mut self, from: BrokerId) {
        if let BrokerState::Queue(queue) = &mut self.brokers[from.index()] {
            let letters = queue.redrive();
            self.schedule_queue(from);
            self.transfer(letters);
        }
    }

    fn change(&mut self, change: &'a Change) {
        match *change {
            Change::Workers(job, workers) => self.scale(job, workers),
            Change::Timeout(job, length) => self.pools[job.index()].timeout = length,
            Change::FailOn(job, ref messages) => self.handlers[job.index()].set_fail_on(messages),
            Change::SessionTimeout(job, length) => self.configure(job, &|settings| settings.session_timeout = length),
            Change::MaxPollInterval(job, length) => {
                self.configure(job, &|settings| settings.max_poll_interval = length)
            }
            Change::VisibilityTimeout(id, length) => {
                for worker in 0..self.workers.len() {
                    if matches!(self.workers[worker].feed, Feed::Queue(queue) if queue == id) {
                        self.settle_heartbeats(worker);
                    }
                }
                self.with_queue(id, |queue, _| queue.leases().length = length);
            }
            Change::Partitions(id, partitions) => {
                match &mut self.brokers[id.index()] {
                    BrokerState::Log(log, _) => log.grow_to(partitions),
                    BrokerState::Stream(stream) => stream.reshard(partitions, &mut self.journal),
                    _ => {}
                }
                self.alert_readers(id, None);
                self.schedule_log(id, None);
                for group in self.log_groups[id.index()].clone() {
                    self.with_group(group, |group, log, journal| group.expect_partitions(log, journal.now));
                }
            }
            Change::Filter { topic, queue, ref filter } => {
                if let BrokerState::Topic(topic) = &mut self.brokers[topic.index()] {
                    topic.set_filter(queue, filter.as_ref());
                }
            }
        }
    }

    fn configure(&mut self, job: JobId, change: &dyn Fn(&mut Consumer)) {
        for worker in &self.workers[self.pools[job.index()].seats.clone()] {
            if let Feed::Log { group, member } = worker.feed {
                change(self.groups[group.index()].settings(member));
            }
        }
    }
}
