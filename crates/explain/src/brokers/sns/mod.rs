//! Amazon SNS: topics, their filter policies and their envelopes.

pub mod filter;

use queuescope_core::{BrokerId, Scenario, Sns, Subscription, Verb};

use super::{Product, Vendor, Vocabulary};
use crate::sentence::say;

const VOCABULARY: Vocabulary = Vocabulary {
    badge: &["SNS"],
    product: Some(Product { rank: 60, name: "SNS" }),
    noun: "the topic",
    ..Vocabulary::NEUTRAL
};

impl Vendor for Sns {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn filter_caption(&self, scenario: &Scenario, subscriber: BrokerId) -> Option<String> {
        let policy = subscription(self, subscriber)?.filter.as_ref()?;
        let may_change = scenario.events.iter().any(|event| matches!(event.verb, Verb::Set(_)));
        (!may_change).then(|| say!("only if {}", filter::wants(policy)).plain(scenario))
    }
}

fn subscription(topic: &Sns, queue: BrokerId) -> Option<&Subscription> {
    topic.subscriptions.iter().find(|subscription| subscription.queue == queue)
}
