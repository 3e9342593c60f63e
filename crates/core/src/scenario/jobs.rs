//! The settings of jobs, and of the groups that they form.

use alloc::string::String;
use alloc::vec::Vec;

use crate::{BrokerId, Duration, GroupId, JobId, MessageId, Rate, Time};

/// The jobs that read one log under one group id.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub log: BrokerId,
    /// These two mean nothing on a stream.
    pub protocol: Protocol,
    pub assignor: Assignor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Eager,
    Cooperative,
    /// KIP-848.
    Consumer,
    Share(Share),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub lock: Duration,
    pub max_attempts: u32,
    pub on_failure: Option<BrokerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assignor {
    Range,
    RoundRobin,
    /// Also stands for cooperative-sticky and uniform, which promise the same (KAF-34).
    Sticky,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub name: String,
    pub label: String,
    pub role: String,
    pub unit: String,
    pub input: Input,
    pub to: Vec<BrokerId>,
    /// 0 for a job that runs inside another. Lambda starts with 1, and adds more as it needs them.
    pub workers: u16,
    pub work: Work,
    pub work_on: Vec<(MessageId, Duration)>,
    pub batch: u32,
    pub parallel: bool,
    pub ack: Ack,
    pub heartbeat: Option<Duration>,
    /// How long after a receive a Pub/Sub client stops extending it.
    pub max_extension: Duration,
    pub idempotency: Idempotency,
    pub wants_all: bool,
    pub fail_on: Vec<MessageId>,
    pub fail_rate: Rate,
    pub skip_errors: bool,
    pub retry_after: Duration,
    pub crash_on: Vec<MessageId>,
    pub crash_rate: Rate,
    pub crash_point: CrashPoint,
    pub restart_after: Duration,
    pub start_at: Time,
    /// Set for a job that polls a stream.
    pub poll_every: Option<Duration>,
    pub lambda: Option<Lambda>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lambda {
    pub timeout: Duration,
    pub window: Duration,
    pub parallelization: u32,
    pub partial_batch: bool,
    pub max_retries: Option<u32>,
    pub bisect: bool,
    pub max_age: Option<Duration>,
    pub on_failure: Option<BrokerId>,
    pub reserved_concurrency: Option<u32>,
    pub max_concurrency: Option<u32>,
    /// In megabytes. Only the bill depends on it.
    pub memory: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// An SQS queue or a Pub/Sub subscription.
    Queue(BrokerId),
    /// A Kafka topic or a Kinesis stream.
    Log(Consumer),
    Inside(JobId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Consumer {
    pub group: GroupId,
    pub from_earliest: bool,
    pub session_timeout: Duration,
    pub max_poll_interval: Duration,
    pub auto_commit_interval: Duration,
    pub static_members: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Fixed(Duration),
    LogNormal { p50: Duration, p99: Duration },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ack {
    After,
    AfterBatch,
    Before,
    Never,
    Auto,
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idempotency {
    None,
    Atomic,
    CheckFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrashPoint {
    AfterEffect,
    BeforeEffect,
}

impl Group {
    pub fn share(&self) -> Option<Share> {
        if let Protocol::Share(share) = self.protocol { Some(share) } else { None }
    }
}

impl Lambda {
    /// LAM-3: the most invocations at once.
    pub fn concurrency(&self) -> u32 {
        self.reserved_concurrency.unwrap_or(1_000)
    }
}
