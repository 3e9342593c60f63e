//! The scenario as a graph: who reads what, and where a message can go from there.

use alloc::vec;
use alloc::vec::Vec;

use crate::{BrokerId, Input, JobId, Scenario};

/// The jobs that read each broker, those inside them included.
pub(crate) fn readers(scenario: &Scenario) -> Vec<Vec<JobId>> {
    let mut readers = vec![Vec::new(); scenario.brokers.len()];
    for job in scenario.job_ids() {
        readers[scenario.source(job).index()].push(job);
    }
    readers
}

/// The job and all that run inside it, in the order in which they handle a message.
pub(crate) fn hosted_jobs(scenario: &Scenario, host: JobId) -> Vec<JobId> {
    let mut jobs = vec![host];
    for guest in scenario.job_ids() {
        if matches!(scenario.job(guest).input, Input::Inside(job) if job == host) {
            jobs.extend(hosted_jobs(scenario, guest));
        }
    }
    jobs
}

/// The jobs that a message written to `start` can reach, dead-letter routes aside.
/// `admits` says whether a topic's nth subscription lets it through.
pub(crate) fn downstream(
    scenario: &Scenario,
    readers: &[Vec<JobId>],
    start: &[BrokerId],
    admits: &dyn Fn(BrokerId, usize) -> bool,
) -> Vec<JobId> {
    let (mut jobs, mut ahead, mut seen) = (Vec::new(), start.to_vec(), vec![false; scenario.brokers.len()]);
    let mut next = 0;
    while let Some(&broker) = ahead.get(next) {
        next += 1;
        if core::mem::replace(&mut seen[broker.index()], true) {
            continue;
        }
        for (nth, subscriber) in scenario.broker(broker).subscribers().into_iter().enumerate() {
            if admits(broker, nth) {
                ahead.push(subscriber);
            }
        }
        for &job in &readers[broker.index()] {
            jobs.push(job);
            ahead.extend_from_slice(&scenario.job(job).to);
        }
    }
    jobs
}
