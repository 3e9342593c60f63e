//! The settings of each kind of broker.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{AttributeFilter, BrokerId, Duration, Filter, Rate, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Broker {
    pub name: String,
    pub label: String,
    pub system: System,
}

#[derive(Clone, Debug, PartialEq)]
pub enum System {
    Sqs(Sqs),
    Sns(Sns),
    Kafka(Kafka),
    Kinesis(Kinesis),
    Pubsub(Pubsub),
    PubsubSubscription(PubsubSubscription),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sqs {
    pub fifo: bool,
    pub visibility_timeout: Duration,
    pub retention: Duration,
    pub delay: Duration,
    pub dead_letter: Option<DeadLetter>,
    pub duplicate_rate: Rate,
    pub reorder_rate: Rate,
    /// Whether a delete with a superseded receipt removes the message (SQS-8).
    pub stale_deletes: bool,
    pub quotas: bool,
    /// Lambda's own queue of events for a function that SNS invokes. Nobody declared it, and the report leaves it out.
    pub internal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeadLetter {
    /// For Pub/Sub, a topic.
    pub queue: BrokerId,
    pub max_receives: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sns {
    pub fifo: bool,
    pub quotas: bool,
    pub subscriptions: Vec<Subscription>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub queue: BrokerId,
    pub filter: Option<Filter>,
    pub created_at: Time,
    /// The queue gets the bare body, without the envelope (SNS-4).
    pub raw: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kinesis {
    pub shards: u32,
    pub retention: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kafka {
    pub partitions: u32,
    /// `None` keeps records for ever.
    pub retention: Option<Duration>,
    pub retention_bytes: Option<u64>,
    pub segment: Duration,
    pub segment_bytes: u64,
    pub retention_check: Duration,
    pub partitioner: Partitioner,
    /// How long classic consumers take to notice added partitions.
    pub metadata_refresh: Duration,
    pub offset_retention: Duration,
    /// Whether producers number their writes, so that a retry neither repeats nor reorders (KAF-9).
    pub idempotence: bool,
    pub lost_write_rate: Rate,
    pub lost_ack_rate: Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioner {
    Java,
    Librdkafka,
}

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

impl Broker {
    pub fn is_internal(&self) -> bool {
        matches!(&self.system, System::Sqs(queue) if queue.internal)
    }

    /// The brokers that a topic copies to.
    pub fn subscribers(&self) -> Vec<BrokerId> {
        match &self.system {
            System::Sns(topic) => topic.subscriptions.iter().map(|subscription| subscription.queue).collect(),
            System::Pubsub(topic) => topic.subscriptions.clone(),
            _ => Vec::new(),
        }
    }

    pub fn dead_letter(&self) -> Option<DeadLetter> {
        match &self.system {
            System::Sqs(queue) => queue.dead_letter,
            System::PubsubSubscription(subscription) => subscription.dead_letter,
            _ => None,
        }
    }

    /// Whether a key's messages are handed out one batch at a time, in order.
    pub fn keeps_key_order(&self) -> bool {
        match &self.system {
            System::Sqs(queue) => queue.fifo,
            System::PubsubSubscription(subscription) => subscription.ordering,
            _ => false,
        }
    }
}
