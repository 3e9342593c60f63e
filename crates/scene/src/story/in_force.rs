//! Keeps a scenario's settings up to date with its live `set` events.

use queuescope_core::{Change, Fact, Input, Scenario, System, Verb};

/// Applies to `current` what this fact of a run of `scenario` changed, if anything.
pub(crate) fn update(current: &mut Scenario, scenario: &Scenario, fact: &Fact) {
    let Fact::Changed { event } = *fact else { return };
    let Verb::Set(changes) = &scenario.events[event as usize].verb else { return };
    let Scenario { jobs, brokers, .. } = current;
    for change in changes {
        match *change {
            Change::Workers(job, workers) => jobs[job.index()].workers = workers,
            Change::FailOn(job, ref messages) => jobs[job.index()].fail_on = messages.clone(),
            Change::SessionTimeout(job, length) | Change::MaxPollInterval(job, length) => {
                match (&mut jobs[job.index()].input, change) {
                    (Input::Log(consumer), Change::SessionTimeout(..)) => consumer.session_timeout = length,
                    (Input::Log(consumer), _) => consumer.max_poll_interval = length,
                    _ => {}
                }
            }
            Change::VisibilityTimeout(id, _) | Change::Partitions(id, _) | Change::Filter { topic: id, .. } => {
                match (&mut brokers[id.index()].system, change) {
                    (System::Sqs(queue), Change::VisibilityTimeout(_, length)) => queue.visibility_timeout = *length,
                    (System::Kafka(log), Change::Partitions(_, count)) => log.partitions = log.partitions.max(*count),
                    (System::Sns(topic), Change::Filter { queue, filter, .. }) => {
                        if let Some(entry) = topic.subscriptions.iter_mut().find(|entry| entry.queue == *queue) {
                            entry.filter = filter.clone();
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}
