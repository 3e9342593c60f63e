//! The part of a scenario that leads to one job, and the jobs that compete with it.

use queuescope_core::{BrokerId, JobId, Scenario};

/// All that a message can pass through on its way to one job, failure destinations included.
pub(crate) struct Route {
    pub brokers: Vec<BrokerId>,
    /// The job itself, then those that forward to it, nearest first.
    pub jobs: Vec<JobId>,
}

impl Route {
    pub fn to(scenario: &Scenario, job: JobId) -> Self {
        let mut route = Self { brokers: vec![scenario.source(job)], jobs: vec![job] };
        let mut visited = 0;
        while let Some(&broker) = route.brokers.get(visited) {
            visited += 1;
            for writer in scenario.job_ids() {
                let feeds = scenario.job(writer).to.contains(&broker) || scenario.on_failure(writer) == Some(broker);
                if feeds && !route.jobs.contains(&writer) {
                    route.jobs.push(writer);
                    route.add(scenario.source(writer));
                }
            }
            for id in scenario.broker_ids() {
                let other = scenario.broker(id);
                if other.subscribers().contains(&broker) || other.dead_letter().is_some_and(|to| to.queue == broker) {
                    route.add(id);
                }
            }
        }
        route
    }

    fn add(&mut self, broker: BrokerId) {
        if !self.brokers.contains(&broker) {
            self.brokers.push(broker);
        }
    }
}

/// The hosts whose ordinary output leads to this job, nearest first, starting with its own.
pub(crate) fn upstream_hosts(scenario: &Scenario, job: JobId) -> Vec<JobId> {
    let mut hosts = vec![scenario.host(job)];
    let mut visited = 0;
    while let Some(&reader) = hosts.get(visited) {
        visited += 1;
        let source = scenario.source(reader);
        let leads_here = |to: &BrokerId| *to == source || scenario.broker(*to).subscribers().contains(&source);
        for writer in scenario.job_ids().filter(|writer| scenario.job(*writer).to.iter().any(leads_here)) {
            let host = scenario.host(writer);
            if !hosts.contains(&host) {
                hosts.push(host);
            }
        }
    }
    hosts
}

/// Whether two jobs take from the same queue, or from the same log in the same group.
pub fn compete(scenario: &Scenario, one: JobId, other: JobId) -> bool {
    scenario.source(one) == scenario.source(other) && scenario.group_of(one) == scenario.group_of(other)
}

/// The hosts whose workers compete for this job's messages, its own among them.
pub(crate) fn competing_hosts(scenario: &Scenario, job: JobId) -> Vec<JobId> {
    scenario.job_ids().filter(|id| scenario.host(*id) == *id && compete(scenario, *id, job)).collect()
}
