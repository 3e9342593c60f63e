//! One module for each vendor, and the one match that chooses between them.
//!
//! A vendor's folder holds its settings, which implement [`Vendor`], and its state during a run. To add a queue or a
//! topic, write such a folder, name it in this file, and add its prices to [`Prices`]. Nothing else in the crate changes.

mod capabilities;
mod filter_cache;
pub(crate) mod kafka;
pub(crate) mod kinesis;
pub(crate) mod lambda;
mod pubsub;
mod sns;
mod sqs;
mod state;

use alloc::string::String;
use alloc::vec::Vec;

use crate::bill::Tariff;
use crate::{BrokerId, Prices, Scenario, Time};
pub use capabilities::*;
pub use kafka::{Assignor, Kafka, Partitioner, Protocol, Share, Subscribed};
pub use kinesis::{Kinesis, WriteQuota, shard_of};
pub use lambda::Lambda;
pub use pubsub::{AttributeFilter, AttributeTest, Pubsub, PubsubSubscription};
pub use sns::{Condition, Filter, FilterScope, Sns, Subscription, Test};
pub use sqs::Sqs;
pub(crate) use state::{BrokerState, Context, Queue, Throttled, Topic, Write};

#[derive(Clone, Debug, PartialEq)]
pub struct Broker {
    pub name: String,
    pub label: String,
    pub system: System,
}

/// A broker's vendor, and its settings in that vendor's terms. Prefer [`Broker::capabilities`] to a match on this.
#[derive(Clone, Debug, PartialEq)]
pub enum System {
    Sqs(Sqs),
    Sns(Sns),
    Kafka(Kafka),
    Kinesis(Kinesis),
    Pubsub(Pubsub),
    PubsubSubscription(PubsubSubscription),
}

/// What each vendor's settings must tell the rest of this crate.
pub(crate) trait Vendor {
    fn capabilities(&self) -> Capabilities;

    /// The broker as it is at time 0.
    fn start<'a>(&'a self, context: Context<'a>) -> BrokerState<'a>;

    fn tariff(&self, scenario: &Scenario) -> Tariff;

    /// For a topic, the brokers that it copies to.
    fn subscribers(&self) -> Vec<BrokerId> {
        Vec::new()
    }

    /// For a topic, the terms on which it copies to `subscriber`.
    fn subscription<'a>(&'a self, _scenario: &'a Scenario, _subscriber: BrokerId) -> Option<SubscriptionTerms<'a>> {
        None
    }

    /// False if the vendor has no list price, and the scenario gives none.
    fn is_priced(&self, _prices: &Prices) -> bool {
        true
    }
}

/// From when a topic copies to a subscriber, and what.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SubscriptionTerms<'a> {
    pub created_at: Time,
    /// As it is at the start of the run.
    pub filter: Option<SubscriptionFilter<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubscriptionFilter<'a> {
    /// A JSON policy, which an event may replace.
    Policy(&'a Filter),
    /// An expression over attributes, which is fixed for the subscription's life.
    Expression(&'a AttributeFilter),
}

impl Broker {
    pub(crate) fn vendor(&self) -> &dyn Vendor {
        match &self.system {
            System::Sqs(settings) => settings,
            System::Sns(settings) => settings,
            System::Kafka(settings) => settings,
            System::Kinesis(settings) => settings,
            System::Pubsub(settings) => settings,
            System::PubsubSubscription(settings) => settings,
        }
    }

    pub fn capabilities(&self) -> Capabilities {
        self.vendor().capabilities()
    }

    pub fn shape(&self) -> Shape {
        self.capabilities().shape
    }

    pub fn is_internal(&self) -> bool {
        self.capabilities().internal
    }

    pub fn dead_letter(&self) -> Option<DeadLetter> {
        self.capabilities().dead_letter
    }

    /// Whether a key's messages are leased one batch at a time, in order.
    pub fn keeps_key_order(&self) -> bool {
        matches!(self.capabilities().ordering, Ordering::ByKey { .. })
    }

    /// The brokers that a topic copies to.
    pub fn subscribers(&self) -> Vec<BrokerId> {
        self.vendor().subscribers()
    }

    /// False if its vendor has no list price and `prices` gives none, so that a charge of zero means nothing.
    pub fn is_priced(&self, prices: &Prices) -> bool {
        self.vendor().is_priced(prices)
    }
}
