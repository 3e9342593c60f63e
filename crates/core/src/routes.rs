//! The scenario as a graph: who reads what, and where a message can go from there.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use crate::{BrokerId, Input, JobId, Scenario};

pub(crate) struct Routes<'a> {
    scenario: &'a Scenario,
    /// These two are indexed by broker.
    readers: Vec<Vec<JobId>>,
    subscribers: Vec<Vec<BrokerId>>,
}

impl<'a> Routes<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut readers = vec![Vec::new(); scenario.brokers.len()];
        for job in scenario.job_ids() {
            readers[scenario.source(job).index()].push(job);
        }
        Self { scenario, readers, subscribers: scenario.brokers.iter().map(|broker| broker.subscribers()).collect() }
    }

    /// The jobs that read the broker, those that run inside them included.
    pub fn readers(&self, broker: BrokerId) -> &[JobId] {
        &self.readers[broker.index()]
    }

    /// The brokers that a topic copies to.
    pub fn subscribers(&self, topic: BrokerId) -> &[BrokerId] {
        &self.subscribers[topic.index()]
    }

    /// The job and all that run inside it, in the order in which they handle a message.
    pub fn hosted_jobs(&self, host: JobId) -> Vec<JobId> {
        let mut jobs = vec![host];
        for job in self.scenario.job_ids().filter(|job| self.scenario.job(*job).input == Input::Inside(host)) {
            jobs.extend(self.hosted_jobs(job));
        }
        jobs
    }

    /// The jobs that a message written to `start` can reach, nearest first, if no filter stops it.
    /// Dead-letter routes do not count.
    pub fn downstream(&self, start: &[BrokerId]) -> Vec<JobId> {
        self.downstream_past_filters(start, |_, _| true)
    }

    /// As [`Routes::downstream`], where `admits` says whether a topic's nth subscription lets the message through.
    pub fn downstream_past_filters(&self, start: &[BrokerId], admits: impl Fn(BrokerId, usize) -> bool) -> Vec<JobId> {
        let mut jobs = Vec::new();
        let mut to_visit: VecDeque<_> = start.iter().copied().collect();
        let mut visited = vec![false; self.scenario.brokers.len()];
        while let Some(broker) = to_visit.pop_front() {
            if mem::replace(&mut visited[broker.index()], true) {
                continue;
            }
            for (nth, &subscriber) in self.subscribers(broker).iter().enumerate() {
                if admits(broker, nth) {
                    to_visit.push_back(subscriber);
                }
            }
            for &job in self.readers(broker) {
                jobs.push(job);
                to_visit.extend(&self.scenario.job(job).to);
            }
        }
        jobs
    }
}
