//! A Pub/Sub topic and its subscriptions as a scenario declares them.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::subscription::SubscriptionQueue;
use super::topic::PubsubTopic;
use crate::bill::{CountedWrites, Tariff};
use crate::brokers::{BrokerState, Context, Vendor};
use crate::{
    AttributeFilter, BrokerId, Capabilities, DeadLetter, Duration, Ordering, Product, RandomFault, Rate, Scenario,
    Shape, SubscriptionFilter, SubscriptionTerms, System, Time, TimeLimit,
};

/// PUB-22.
const LARGEST_MESSAGE: u64 = 10_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Pubsub {
    /// How far back any subscription may seek; zero if the topic keeps nothing.
    pub retention: Duration,
    pub subscriptions: Vec<BrokerId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PubsubSubscription {
    pub topic: BrokerId,
    pub topic_retention: Duration,
    pub created_at: Time,
    pub ack_deadline: Duration,
    /// Its own, or its topic's if that is longer (PUB-8).
    pub retention: Duration,
    /// For how long after its publish an acknowledged message can be sought back to.
    pub replayable_for: Duration,
    pub ordering: bool,
    pub exactly_once: bool,
    /// Whether an ack after the deadline still removes the message.
    pub late_acks: bool,
    pub filter: Option<AttributeFilter>,
    pub dead_letter: Option<DeadLetter>,
    /// The least and the most.
    pub backoff: Option<(Duration, Duration)>,
    pub duplicate_rate: Rate,
    pub reorder_rate: Rate,
    /// It is deleted after this long without a subscriber.
    pub expiry: Option<Duration>,
}

impl Vendor for Pubsub {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            product: Some(Product { rank: 30, name: "Pub/Sub" }),
            retains_for_seek: self.retention > Duration::ZERO,
            ..Capabilities::of(Shape::Topic, LARGEST_MESSAGE)
        }
    }

    fn start<'a>(&'a self, context: Context<'a>) -> BrokerState<'a> {
        BrokerState::Topic(Box::new(PubsubTopic::new(context.id, self.retention)))
    }

    fn tariff(&self, scenario: &Scenario) -> Tariff {
        by_throughput(scenario)
    }

    fn subscribers(&self) -> Vec<BrokerId> {
        self.subscriptions.clone()
    }

    fn subscription<'a>(&'a self, scenario: &'a Scenario, subscriber: BrokerId) -> Option<SubscriptionTerms<'a>> {
        let System::PubsubSubscription(subscription) = &scenario.broker(subscriber).system else { return None };
        let filter = subscription.filter.as_ref().map(SubscriptionFilter::Expression);
        let terms = SubscriptionTerms { created_at: subscription.created_at, filter };
        self.subscriptions.contains(&subscriber).then_some(terms)
    }
}

impl Vendor for PubsubSubscription {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            lease: Some(TimeLimit { field: "ack_deadline", name: "ack deadline", length: self.ack_deadline }),
            retention: Some(self.retention),
            retains_for_seek: self.replayable_for > Duration::ZERO,
            ordering: if self.ordering { Ordering::ByKey { key_is_optional: true } } else { Ordering::None },
            dead_letter: self.dead_letter,
            parent_topic: Some(self.topic),
            uses_chance: self.duplicate_rate.is_possible() || self.reorder_rate.is_possible(),
            random_faults: match (self.exactly_once, self.ordering) {
                (false, false) => &[RandomFault::Duplicate, RandomFault::Reorder],
                (false, true) => &[RandomFault::Duplicate],
                (true, false) => &[RandomFault::Reorder],
                (true, true) => &[],
            },
            ..Capabilities::of(Shape::Queue, LARGEST_MESSAGE)
        }
    }

    fn start<'a>(&'a self, context: Context<'a>) -> BrokerState<'a> {
        BrokerState::Queue(Box::new(SubscriptionQueue::new(self, context)))
    }

    fn tariff(&self, scenario: &Scenario) -> Tariff {
        // PUB-17: what a filter rejects is billed as if it had been delivered.
        Tariff { counted_writes: CountedWrites::None, counts_filtered: true, ..by_throughput(scenario) }
    }
}

/// PUB-20: a message also carries 20 bytes for its time and about 16 for its id, and a request is at least 1,000 bytes.
fn by_throughput(scenario: &Scenario) -> Tariff {
    Tariff {
        overhead_bytes: 20 + 16,
        least_call_bytes: 1_000,
        counts_acks: false,
        per_tib: scenario.prices.pubsub_tib,
        ..Tariff::FREE
    }
}
