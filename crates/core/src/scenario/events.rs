//! What a scenario's events can make happen.

use alloc::vec::Vec;

use crate::{BrokerId, Duration, Filter, JobId, MessageId, ProducerId, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub at: Time,
    pub verb: Verb,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verb {
    Crash {
        target: Target,
        down_for: Option<Duration>,
    },
    Stop {
        target: Target,
        down_for: Option<Duration>,
    },
    Restart(Target),
    Publish(ProducerId),
    Resend(MessageId),
    /// `to` is `Time::START` for the earliest record.
    Rewind {
        jobs: Vec<JobId>,
        to: Time,
    },
    Redrive(BrokerId),
    Set(Vec<Change>),
}

/// The workers an event is aimed at. A role stands for several jobs; a job inside another, for its host.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub jobs: Vec<JobId>,
    /// One worker of each, counted from 0, or else all of them.
    pub ordinal: Option<u16>,
}

/// A live change, for what happens afterwards.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Workers(JobId, u16),
    FailOn(JobId, Vec<MessageId>),
    SessionTimeout(JobId, Duration),
    MaxPollInterval(JobId, Duration),
    /// Or a Pub/Sub subscription's ack deadline.
    VisibilityTimeout(BrokerId, Duration),
    /// A topic's partitions, or a stream's open shards.
    Partitions(BrokerId, u32),
    Timeout(JobId, Duration),
    Filter {
        topic: BrokerId,
        queue: BrokerId,
        filter: Option<Filter>,
    },
}
