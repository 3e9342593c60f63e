//! What the ledger knows before any fact: how the scenario is wired.

use alloc::vec;
use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::{BrokerId, GroupId, JobId, Scenario, routes};

pub(super) struct Plan {
    pub catalog: Catalog,
    /// For each producer, the jobs that a send is on its way to, once for each route.
    pub producers: Vec<Vec<JobId>>,
    pub brokers: Vec<BrokerPlan>,
    /// The jobs in each consumer group.
    pub groups: Vec<Vec<JobId>>,
    pub jobs: Vec<JobPlan>,
}

#[derive(Clone, Default)]
pub(super) struct BrokerPlan {
    /// The jobs that read it or, for a topic, its subscribed queues.
    pub audience: Vec<JobId>,
    pub groups: Vec<GroupId>,
    pub dead_letter: Option<BrokerId>,
    pub fifo: bool,
}

pub(super) struct JobPlan {
    pub host: JobId,
    pub source: BrokerId,
    /// A share group has leases and no cursor, so its jobs are judged as those of a queue are.
    pub group: Option<GroupId>,
    /// True of a share group too.
    pub on_log: bool,
    /// The job and those inside it.
    pub hosted_jobs: Vec<JobId>,
    /// The jobs that its effect is on its way to, once for each route.
    pub audience: Vec<JobId>,
    /// The jobs whose effects lead here, however far back.
    pub upstream: Vec<JobId>,
    pub wants_all: bool,
    pub lambda: bool,
    /// Whether what Lambda or its share group gives up on has a destination.
    pub keeps_failures: bool,
}

impl Plan {
    pub fn new(scenario: &Scenario, catalog: Catalog) -> Self {
        let readers = routes::readers(scenario);
        let mut brokers = vec![BrokerPlan::default(); scenario.brokers.len()];
        for (id, plan) in scenario.broker_ids().zip(&mut brokers) {
            plan.audience.extend_from_slice(&readers[id.index()]);
            let broker = scenario.broker(id);
            for subscriber in broker.subscribers() {
                plan.audience.extend_from_slice(&readers[subscriber.index()]);
            }
            (plan.fifo, plan.dead_letter) = (broker.keeps_key_order(), broker.dead_letter().map(|policy| policy.queue));
        }
        for (id, group) in (0..).map(GroupId).zip(&scenario.groups) {
            brokers[group.log.index()].groups.push(id);
        }
        let audience = |to: &[BrokerId]| {
            let mut jobs = Vec::new();
            to.iter().for_each(|broker| jobs.extend_from_slice(&brokers[broker.index()].audience));
            jobs
        };
        let (mut jobs, mut groups) = (Vec::new(), vec![Vec::new(); scenario.groups.len()]);
        for (id, job) in scenario.job_ids().zip(&scenario.jobs) {
            let host = scenario.host(id);
            let group = scenario.group_of(id);
            if let Some(group) = group {
                groups[group.index()].push(id);
            }
            jobs.push(JobPlan {
                host,
                source: scenario.source(id),
                group: group.filter(|_| scenario.share_of(id).is_none()),
                on_log: group.is_some(),
                hosted_jobs: routes::hosted_jobs(scenario, id),
                audience: audience(&job.to),
                upstream: Vec::new(),
                wants_all: job.wants_all,
                lambda: job.lambda.is_some(),
                keeps_failures: scenario.on_failure(id).is_some(),
            });
        }
        for (id, job) in scenario.job_ids().zip(&scenario.jobs) {
            for later in routes::downstream(scenario, &readers, &job.to, &|_, _| true) {
                jobs[later.index()].upstream.push(id);
            }
        }
        let producers = scenario.producers.iter().map(|producer| audience(&producer.to)).collect();
        Self { catalog, producers, brokers, groups, jobs }
    }
}
