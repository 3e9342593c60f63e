//! An SNS topic: a copier that keeps nothing.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{BrokerId, Filter, FilterScope, MessageId, Refusal, Scenario, Sns, Time, Value};

/// SNS-3.
pub(crate) const LARGEST_MESSAGE: u64 = 256 * 1024;

pub(crate) struct Topic<'a> {
    settings: &'a Sns,
    /// Each subscription's policy as it is now.
    filters: Vec<Option<&'a Filter>>,
}

impl<'a> Topic<'a> {
    pub fn new(settings: &'a Sns) -> Self {
        Self { settings, filters: settings.subscriptions.iter().map(|entry| entry.filter.as_ref()).collect() }
    }

    pub fn set_filter(&mut self, queue: BrokerId, filter: Option<&'a Filter>) {
        if let Some(nth) = self.settings.subscriptions.iter().position(|entry| entry.queue == queue) {
            self.filters[nth] = filter;
        }
    }

    /// Why the nth subscription gets no copy, if it gets none (SNS-1).
    pub fn refusal(&self, nth: usize, scenario: &Scenario, message: MessageId, now: Time) -> Option<Refusal> {
        if now < self.settings.subscriptions[nth].created_at {
            Some(Refusal::NotSubscribed)
        } else {
            (!self.admits(nth, scenario, message)).then_some(Refusal::Filtered)
        }
    }

    /// SNS-11, SNS-12.
    pub fn admits(&self, nth: usize, scenario: &Scenario, message: MessageId) -> bool {
        let Some(filter) = self.filters[nth] else { return true };
        let subject = match filter.scope {
            FilterScope::Attributes => scenario.attributes(message),
            FilterScope::Body => scenario.body(message),
        };
        let subject = subject.filter(|subject| matches!(subject, Value::Table(_)));
        filter.conditions.iter().all(|rule| subject.is_some_and(|subject| holds(subject, &rule.path, &rule.any_of)))
    }
}

fn holds(value: &Value, path: &[String], any_of: &[Value]) -> bool {
    match (value, path) {
        // SNS-14: an array matches if any element does.
        (Value::List(elements), _) => elements.iter().any(|element| holds(element, path, any_of)),
        (_, []) => any_of.contains(value),
        (Value::Table(entries), _) => {
            entries.iter().any(|(key, inner)| beyond(key, path).is_some_and(|rest| holds(inner, rest, any_of)))
        }
        _ => false,
    }
}

/// What is left of the path after a message's key. SNS-14: `"a.b"` is the same as `a` containing `b`.
fn beyond<'a>(key: &str, path: &'a [String]) -> Option<&'a [String]> {
    let (step, rest) = path.split_first()?;
    match key.strip_prefix(step.as_str())? {
        "" => Some(rest),
        more => beyond(more.strip_prefix('.')?, rest),
    }
}
