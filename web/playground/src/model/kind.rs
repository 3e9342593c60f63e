//! The kinds of part that a system is built from.

use queuescope_format::fields::{self, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    Producer,
    Sqs,
    Sns,
    Kafka,
    Kinesis,
    Pubsub,
    /// Of Pub/Sub. An SNS subscription is only a wire.
    Subscription,
    Job,
}

use PartKind::*;

impl PartKind {
    /// Those with a table at the top. A subscription comes of connecting its topic to a job.
    pub const PALETTE: [Self; 7] = [Producer, Sqs, Sns, Kafka, Kinesis, Pubsub, Job];

    /// The key that its tables stand under, what it is called, and the name that a new one gets.
    const fn words(self) -> [&'static str; 3] {
        match self {
            Producer => ["producer", "Producer", "producer"],
            Sqs => ["sqs", "SQS queue", "queue"],
            Sns => ["sns", "SNS topic", "topic"],
            Kafka => ["kafka", "Kafka topic", "log"],
            Kinesis => ["kinesis", "Kinesis stream", "stream"],
            Pubsub => ["pubsub", "Pub/Sub topic", "feed"],
            Subscription => ["subscriptions", "Subscription", "subscription"],
            Job => ["job", "Job", "job"],
        }
    }

    pub const fn key(self) -> &'static str {
        self.words()[0]
    }

    pub const fn title(self) -> &'static str {
        self.words()[1]
    }

    pub fn short_title(self) -> &'static str {
        self.title().split(' ').next().unwrap_or_default()
    }

    pub const fn first_name(self) -> &'static str {
        self.words()[2]
    }

    pub fn section(self) -> &'static Section {
        match self {
            Producer => &fields::PRODUCER,
            Sqs => &fields::SQS,
            Sns => &fields::SNS,
            Kafka => &fields::KAFKA,
            Kinesis => &fields::KINESIS,
            Pubsub => &fields::PUBSUB,
            Subscription => &fields::PUBSUB_SUBSCRIPTION,
            Job => &fields::JOB,
        }
    }

    pub fn takes_writes(self) -> bool {
        matches!(self, Sqs | Sns | Kafka | Kinesis | Pubsub)
    }

    pub fn is_topic(self) -> bool {
        matches!(self, Sns | Pubsub)
    }
}
