//! The settings that live `set` events can change, as they stand.

use queuescope_core::{
    BrokerId, Change, Consumer, Duration, Fact, Filter, JobId, Lambda, MessageId, Scenario, Subscription, Verb,
};

/// The changes so far, in order.
#[derive(Default)]
pub(crate) struct InForce<'a>(Vec<&'a Change>);

/// The value that the last change to match the pattern gave, or else the one as written.
macro_rules! latest {
    ($changes:expr, $written:expr, $pattern:pat if $guard:expr => $value:expr) => {
        $changes.0.iter().fold($written, |so_far, change| match change {
            $pattern if $guard => $value,
            _ => so_far,
        })
    };
}

impl<'a> InForce<'a> {
    pub fn update(&mut self, scenario: &'a Scenario, fact: &Fact) {
        if let Fact::Changed { event } = *fact
            && let Verb::Set(changes) = &scenario.events[event as usize].verb
        {
            changes.iter().for_each(|change| self.0.push(change));
        }
    }

    /// Or a subscription's ack deadline.
    pub fn visibility_timeout(&self, id: BrokerId, written: Duration) -> Duration {
        latest!(self, written, Change::VisibilityTimeout(of, length) if *of == id => *length)
    }

    pub fn partitions(&self, id: BrokerId, written: u32) -> u32 {
        latest!(self, written, Change::Partitions(of, count) if *of == id => *count)
    }

    pub fn filter(&self, id: BrokerId, entry: &'a Subscription) -> Option<&'a Filter> {
        let key = (id, entry.queue);
        latest!(self, &entry.filter, Change::Filter { topic, queue, filter } if (*topic, *queue) == key => filter)
            .as_ref()
    }

    pub fn fail_on(&self, id: JobId, written: &'a [MessageId]) -> &'a [MessageId] {
        latest!(self, written, Change::FailOn(of, messages) if *of == id => messages)
    }

    pub fn timeout(&self, id: JobId, lambda: &Lambda) -> Duration {
        latest!(self, lambda.timeout, Change::Timeout(of, length) if *of == id => *length)
    }

    pub fn session_timeout(&self, id: JobId, consumer: &Consumer) -> Duration {
        latest!(self, consumer.session_timeout, Change::SessionTimeout(of, length) if *of == id => *length)
    }

    pub fn max_poll_interval(&self, id: JobId, consumer: &Consumer) -> Duration {
        latest!(self, consumer.max_poll_interval, Change::MaxPollInterval(of, length) if *of == id => *length)
    }
}
