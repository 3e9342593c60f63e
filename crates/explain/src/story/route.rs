//! The part of a scenario that leads to one job.

use queuescope_core::{BrokerId, JobId, Scenario};

pub(super) struct Route {
    pub brokers: Vec<BrokerId>,
    /// The job itself, then those that forward to it, nearest first.
    pub jobs: Vec<JobId>,
}

impl Route {
    pub fn to(scenario: &Scenario, job: JobId) -> Self {
        let mut route = Self { brokers: vec![scenario.source(job)], jobs: vec![job] };
        let mut next = 0;
        while let Some(&broker) = route.brokers.get(next) {
            next += 1;
            for id in scenario.job_ids() {
                let feeds = scenario.job(id).to.contains(&broker) || scenario.on_failure(id) == Some(broker);
                if feeds && !route.jobs.contains(&id) {
                    route.jobs.push(id);
                    route.add(scenario.source(id));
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

/// The jobs whose workers take from the same queue or cursor as this one's, its own host among them.
pub(super) fn sharers(scenario: &Scenario, job: JobId) -> Vec<JobId> {
    scenario.job_ids().filter(|id| scenario.host(*id) == *id && share(scenario, *id, job)).collect()
}

pub(super) fn share(scenario: &Scenario, one: JobId, other: JobId) -> bool {
    scenario.source(one) == scenario.source(other) && scenario.group_of(one) == scenario.group_of(other)
}
