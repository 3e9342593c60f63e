//! Runs a scenario: rings the timers in order, and carries messages between producers, brokers and workers.

mod batch;
mod budget;
mod events;
mod feeds;
mod handler;
mod lambda;
mod logs;
#[cfg(feature = "probe")]
pub mod probe;
mod producers;
mod queues;
mod run;
mod setup;
mod streams;
mod timers;
mod workers;
mod writes;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hash::Hasher;

use crate::brokers::kafka::{ConsumerGroup, Log, Producers, ShareGroup};
use crate::brokers::kinesis::Stream;
use crate::brokers::pubsub::Subscription;
use crate::brokers::sns::Topic;
use crate::brokers::sqs::Queue;
use crate::catalog::Catalog;
use crate::collections::MinQueue;
use crate::delivery::Delivery;
use crate::journal::Journal;
use crate::leases::LeasedQueue;
use crate::{BrokerId, GroupId, JobId, JobReport, Node, Pubsub, Report, Scenario, Stopped, Time};
use handler::Handler;
use producers::Outbox;
pub use run::{Recording, Run, record, record_up_to, record_within, run, run_into};
use streams::Application;
use timers::{Timer, Timers};
use workers::{Worker, WorkerPool};

struct Engine<'a> {
    scenario: &'a Scenario,
    catalog: Catalog,
    journal: Journal<'a>,
    timers: Timers,
    /// The scenario's events by time.
    agenda: MinQueue,
    /// For each producer, how many messages it has sent on its timetable and on request.
    sent: Vec<(u32, u32)>,
    outboxes: Vec<Outbox>,
    /// The scenario's brokers, and after them its share groups, which are read as queues are.
    brokers: Vec<BrokerState<'a>>,
    /// For each broker: the jobs that read it, those it leads to, its consumer groups and its share groups.
    readers: Vec<Vec<JobId>>,
    downstream: Vec<Vec<JobId>>,
    log_groups: Vec<Vec<GroupId>>,
    log_shares: Vec<Vec<BrokerId>>,
    /// For each broker_state that leases, its waiting workers, longest idle first.
    idle: Vec<MinQueue>,
    groups: Vec<ConsumerGroup>,
    /// These three are parallel to the scenario's jobs.
    applications: Vec<Option<Application<'a>>>,
    handlers: Vec<Handler>,
    pools: Vec<WorkerPool>,
    workers: Vec<Worker>,
    /// The batch being received; kept here only for its capacity.
    batch: Vec<Delivery>,
}

/// A broker at work. A plain tag is quicker to read than one folded into a field.
#[repr(u8)]
enum BrokerState<'a> {
    Queue(Box<Queue<'a>>),
    Topic(Topic<'a>),
    Log(Log<'a>, Box<Producers>),
    Stream(Stream),
    /// With the times at which what it retains expires.
    Pubsub(&'a Pubsub, MinQueue),
    Subscription(Box<Subscription<'a>>),
    Share(Box<ShareGroup>),
}

impl<'a> BrokerState<'a> {
    fn leased_queue(&mut self) -> Option<&mut (dyn LeasedQueue + 'a)> {
        match self {
            BrokerState::Queue(queue) => Some(&mut **queue),
            BrokerState::Subscription(subscription) => Some(&mut **subscription),
            BrokerState::Share(group) => Some(&mut **group),
            _ => None,
        }
    }
}

impl Engine<'_> {
    /// Rings timers until the run is over, or has taken so many steps or has more than so many facts on history.
    fn run_until(&mut self, steps: u64, facts: usize) -> bool {
        let end = self.scenario.run_for.map(|length| Time::START + length);
        while end.is_some() || self.timers.pressing > 0 || self.journal.ledger.waiting() > 0 {
            let Some((at, timer, index)) = self.timers.take_next() else { break };
            if end.is_some_and(|end| at > end) {
                break;
            }
            if self.journal.steps >= steps || self.journal.history_len() > facts {
                self.timers.set(timer, index, Some(at));
                return false;
            }
            self.journal.steps += 1;
            self.journal.now = at;
            self.fire(timer, index);
        }
        self.journal.active_at = end.unwrap_or(self.journal.active_at);
        true
    }

    #[cfg_attr(for_speed, inline(always))]
    fn fire(&mut self, timer: Timer, index: usize) {
        match timer {
            Timer::Event => self.next_event(),
            Timer::WorkerUp => self.bring_up(index),
            Timer::WorkEnd => self.end_work(index),
            Timer::Heartbeat => self.heartbeat(index),
            Timer::Publish => self.publish_on_time(index),
            Timer::Retention => self.age(index),
            Timer::LeaseExpiry => self.expire_leases(BrokerId(index as u16)),
            Timer::Retry => self.retry_write(BrokerId(index as u16)),
            Timer::PollDeadline => self.miss_poll(index),
            Timer::Coordinate => self.coordinate(index),
            Timer::Receive => self.serve(index),
            Timer::Poll => self.poll(index),
            Timer::Flush => self.flush(index),
            Timer::Dispatch if self.applications[index].is_some() => self.read_stream(JobId(index as u16)),
            Timer::Dispatch => self.run_pollers(JobId(index as u16)),
        }
    }

    /// A time in the past means now.
    #[cfg_attr(for_speed, inline(always))]
    fn set_timer(&mut self, timer: Timer, index: usize, at: Option<Time>) {
        self.timers.set(timer, index, at.map(|at| at.max(self.journal.now)));
    }

    fn report(mut self, stopped: Stopped) -> Report {
        let Journal { ledger, digest, bill, mut brokers, active_at: end, .. } = self.journal;
        let scenario = self.scenario;
        for ((id, totals), broker_state) in scenario.broker_ids().zip(&mut brokers).zip(&mut self.brokers) {
            totals.bill = bill.charge(scenario, Node::Broker(id), end);
            match broker_state {
                BrokerState::Log(log, _) => {
                    totals.partitions =
                        Some((0..log.partition_count()).map(|nth| log.offsets(nth).end.into()).collect())
                }
                BrokerState::Stream(it) => {
                    totals.partitions = Some((0..it.shard_count()).map(|nth| it.offsets(nth).end.into()).collect())
                }
                BrokerState::Pubsub(_, retained) => {
                    while retained.pop_due(end).is_some() {}
                    totals.stored = retained.len() as u64;
                }
                BrokerState::Subscription(subscription) => totals.stored += subscription.retained(end),
                _ => {}
            }
        }
        let tally = |job| JobReport { bill: bill.charge(scenario, Node::Job(job), end), ..ledger.tally(job) };
        let jobs = scenario.job_ids().map(tally).collect();
        Report { published: ledger.published(), ended_at: end, stopped, digest: digest.finish(), jobs, brokers }
    }
}
