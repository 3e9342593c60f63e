//! The state of things at time 0.

use alloc::boxed::Box;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::handler::Handler;
use super::producers::Outbox;
use super::streams::Application;
use super::timers::{Timer, Timers};
use super::workers::{Feed, Worker, WorkerPool};
use super::{BrokerState, Engine};
use crate::brokers::kafka::{ConsumerGroup, Log, ShareGroup};
use crate::brokers::kinesis::{Reader, Stream};
use crate::brokers::pubsub::Subscription;
use crate::brokers::sns::Topic;
use crate::brokers::sqs::Queue;
use crate::catalog::Catalog;
use crate::collections::MinQueue;
use crate::journal::{History, Journal};
use crate::rng::KeyedRng;
use crate::{BrokerId, Change, Duration, GroupId, Input, Job, JobId, Scenario, System, Time, Verb, WorkerId, routes};

impl<'a> Engine<'a> {
    pub(super) fn new(scenario: &'a Scenario, history: Option<History>) -> Self {
        let catalog = &Catalog::new(scenario);
        let readers = routes::readers(scenario);
        let mut brokers: Vec<_> =
            scenario.broker_ids().map(|id| broker_state(scenario, catalog, id, &readers[id.index()])).collect();
        let (mut groups, mut share_ids) = (Vec::new(), Vec::new());
        let (mut log_groups, mut log_shares) = (vec![Vec::new(); brokers.len()], vec![Vec::new(); brokers.len()]);
        for (id, group) in (0..).map(GroupId).zip(&scenario.groups) {
            let broker_state = BrokerId(brokers.len() as u16);
            groups.push(ConsumerGroup::new(id, group));
            share_ids.push(group.share().map(|_| broker_state));
            if let Some(share) = group.share() {
                brokers.push(BrokerState::Share(Box::new(ShareGroup::new(id, share, catalog))));
                log_shares[group.log.index()].push(broker_state);
            } else {
                log_groups[group.log.index()].push(id);
            }
        }
        let (pools, workers) = create_workers(scenario, &mut groups, &share_ids);
        let outboxes = Outbox::all(&scenario.producers);
        let timers = Timers::new(|timer| match timer {
            Timer::Flush => outboxes.len(),
            Timer::Dispatch => scenario.jobs.len(),
            Timer::Event => 1,
            Timer::Publish => scenario.producers.len(),
            Timer::Retry | Timer::Retention | Timer::LeaseExpiry | Timer::Receive => brokers.len(),
            Timer::Coordinate => groups.len(),
            Timer::WorkerUp | Timer::WorkEnd | Timer::Heartbeat | Timer::PollDeadline | Timer::Poll => workers.len(),
        });
        let leads_to = |broker| routes::downstream(scenario, &readers, &[broker], &|_, _| true);
        Self {
            scenario,
            catalog: catalog.clone(),
            journal: Journal::new(scenario, catalog, history),
            timers,
            agenda: MinQueue::default(),
            sent: vec![(0, 0); scenario.producers.len()],
            outboxes,
            applications: scenario.job_ids().map(|id| application(scenario, catalog, id)).collect(),
            downstream: scenario.broker_ids().map(leads_to).collect(),
            readers,
            log_groups,
            log_shares,
            idle: brokers.iter().map(|_| MinQueue::default()).collect(),
            brokers,
            groups,
            handlers: scenario.jobs.iter().map(|job| Handler::new(job, scenario.message_count())).collect(),
            pools,
            workers,
            batch: Vec::new(),
        }
    }

    pub(super) fn open(&mut self) {
        let scenario = self.scenario;
        let mut founders = vec![Vec::new(); self.groups.len()];
        for (id, job) in scenario.job_ids().zip(&scenario.jobs) {
            self.scale(id, job.workers);
            self.settle_shards(id);
            for worker in &self.workers[self.pools[id.index()].seats.clone()][..job.workers.into()] {
                if let (Feed::Log { group, member }, Time::START) = (worker.feed, job.start_at) {
                    founders[group.index()].push(member);
                }
            }
        }
        for (group, founders) in (0..).map(GroupId).zip(&founders) {
            self.with_group(group, |group, log, journal| group.start_with(founders, log, journal));
        }
        scenario.broker_ids().for_each(|id| self.schedule_expiries(id));
        for (index, producer) in scenario.producers.iter().enumerate() {
            self.set_timer(Timer::Publish, index, producer.phase_of(1).map(|(phase, _)| phase.start));
        }
        for (index, event) in (0..).zip(&scenario.events) {
            self.agenda.push(event.at.0, index);
        }
        self.set_timer(Timer::Event, 0, self.agenda.next_time());
    }
}

fn broker_state<'a>(scenario: &'a Scenario, catalog: &Catalog, id: BrokerId, readers: &[JobId]) -> BrokerState<'a> {
    let broker = scenario.broker(id);
    // Queues that serve one role in different lanes suffer the same rng.
    let rng = KeyedRng(0).with_text(readers.first().map_or(&broker.name, |job| &scenario.job(*job).role));
    match &broker.system {
        System::Sqs(settings) => BrokerState::Queue(Box::new(Queue::new(id, settings, catalog, rng))),
        System::Sns(settings) => BrokerState::Topic(Topic::new(settings, catalog)),
        System::Kafka(settings) => BrokerState::Log(Log::new(id, settings), Box::default()),
        System::Kinesis(settings) => BrokerState::Stream(Stream::new(id, settings)),
        System::Pubsub(settings) => BrokerState::Pubsub(settings, MinQueue::default()),
        System::PubsubSubscription(settings) => {
            BrokerState::Subscription(Box::new(Subscription::new(id, settings, catalog, rng)))
        }
    }
}

fn reads_a_stream(scenario: &Scenario, job: JobId) -> bool {
    matches!(scenario.broker(scenario.source(job)).system, System::Kinesis(_))
}

fn application<'a>(scenario: &'a Scenario, catalog: &Catalog, job: JobId) -> Option<Application<'a>> {
    let Input::Log(consumer) = &scenario.job(job).input else { return None };
    reads_a_stream(scenario, job).then(|| Application::new(Reader::new(scenario, catalog, job, consumer)))
}

/// Makes a seat for every worker that a job will ever have.
fn create_workers(
    scenario: &Scenario,
    groups: &mut [ConsumerGroup],
    shares: &[Option<BrokerId>],
) -> (Vec<WorkerPool>, Vec<Worker>) {
    // Lambda cannot have more invocations at once than there are copies to invoke it with.
    let copies = scenario
        .message_count()
        .saturating_mul(scenario.brokers.len() as u32 + 1)
        .saturating_add(scenario.events.len() as u32);
    let seats =
        |job: &Job| job.lambda.as_ref().map_or(job.workers, |lambda| lambda.concurrency().min(copies).max(1) as u16);
    let mut most: Vec<u16> = scenario.jobs.iter().map(seats).collect();
    for event in &scenario.events {
        let Verb::Set(changes) = &event.verb else { continue };
        for change in changes {
            if let Change::Workers(job, workers) = *change {
                most[job.index()] = most[job.index()].max(workers);
            }
        }
    }
    let (mut pools, mut workers) = (Vec::new(), Vec::new());
    for (id, job) in scenario.job_ids().zip(&scenario.jobs) {
        let first = workers.len();
        for seat in 0..most[id.index()] {
            let worker = WorkerId { job: id, seat };
            let feed = match &job.input {
                Input::Queue(queue) if job.lambda.is_some() => Feed::Pollers(*queue),
                Input::Queue(queue) => Feed::Queue(*queue),
                Input::Log(_) if reads_a_stream(scenario, id) => Feed::Stream,
                Input::Log(consumer) => shares[consumer.group.index()].map_or_else(
                    || {
                        let name = format!("{}-{}", job.name, u32::from(seat) + 1);
                        let member = groups[consumer.group.index()].add_member(name, worker, consumer, job.ack);
                        Feed::Log { group: consumer.group, member }
                    },
                    Feed::Queue,
                ),
                Input::Inside(_) => break,
            };
            workers.push(Worker::new(worker, feed));
        }
        let timeout = job.lambda.as_ref().map_or(Duration::ZERO, |lambda| lambda.timeout);
        pools.push(WorkerPool {
            seats: first..workers.len(),
            stages: routes::hosted_jobs(scenario, id),
            timeout,
            ..WorkerPool::default()
        });
    }
    (pools, workers)
}
