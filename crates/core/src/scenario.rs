//! A checked scenario: names are resolved to ids, defaults are filled in, and disabled tables are gone.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::{BrokerId, Duration, Filter, GroupId, JobId, MessageId, Node, ProducerId, Time, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    pub seed: u64,
    pub run_for: Option<Duration>,
    pub producers: Vec<Producer>,
    pub brokers: Vec<Broker>,
    pub groups: Vec<Group>,
    pub jobs: Vec<Job>,
    /// In the order written, which breaks ties in time.
    pub events: Vec<Event>,
}

/// A probability in parts per million.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Producer {
    pub name: String,
    pub label: String,
    pub to: Vec<BrokerId>,
    /// Messages on the timetable.
    pub count: u32,
    /// Messages from `publish` events. They are numbered after the timetable's, in order of time.
    pub extra: u32,
    /// Those that send anything. Without `phases`, a producer has one.
    pub phases: Vec<Phase>,
    pub arrivals: Arrivals,
    /// How many records one message stands for.
    pub weight: u32,
    /// The most messages in one write call.
    pub batch: u32,
    pub retries: u32,
    pub retry_after: Duration,
    /// Whether a rejected write holds later ones back.
    pub waits: bool,
    pub prefix: String,
    pub keys: Keys,
    /// This and the next three are taken in turn. Empty means none, or for ids the message's own.
    pub attributes: Vec<Value>,
    pub bodies: Vec<Value>,
    pub dedup_ids: Vec<String>,
    pub operation_ids: Vec<String>,
    pub size: u64,
    pub caller: Option<String>,
    pub database: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase {
    pub start: Time,
    pub every: Duration,
    /// The messages of this phase and of all before it.
    pub through: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrivals {
    Even,
    Poisson,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Keys {
    MessageId,
    InTurn(Vec<String>),
    /// `k1` to `kN`; `k1` is the hot one.
    Random {
        count: u32,
        hot_rate: Rate,
    },
}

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioner {
    Java,
    Librdkafka,
}

/// The jobs that read one log under one group id.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub name: String,
    pub log: BrokerId,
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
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
    pub seat: Option<u16>,
}

/// A live change, for what happens afterwards.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Workers(JobId, u16),
    FailOn(JobId, Vec<MessageId>),
    SessionTimeout(JobId, Duration),
    MaxPollInterval(JobId, Duration),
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

impl Producer {
    pub fn total(&self) -> u32 {
        self.count.saturating_add(self.extra)
    }

    /// The phase of the message with this number, and how many of that phase come before it.
    pub fn phase_of(&self, number: u32) -> Option<(Phase, u32)> {
        let index = self.phases.partition_point(|phase| phase.through < number);
        let before = index.checked_sub(1).map_or(0, |earlier| self.phases[earlier].through);
        Some((*self.phases.get(index)?, number - before - 1))
    }
}

impl Broker {
    pub fn is_internal(&self) -> bool {
        matches!(&self.system, System::Sqs(queue) if queue.internal)
    }
}

impl Lambda {
    /// LAM-3: the most invocations at once.
    pub fn concurrency(&self) -> u32 {
        self.reserved_concurrency.unwrap_or(1_000)
    }
}

impl Scenario {
    pub fn producer(&self, id: ProducerId) -> &Producer {
        &self.producers[id.index()]
    }

    pub fn broker(&self, id: BrokerId) -> &Broker {
        &self.brokers[id.index()]
    }

    pub fn job(&self, id: JobId) -> &Job {
        &self.jobs[id.index()]
    }

    pub fn producer_ids(&self) -> impl Iterator<Item = ProducerId> + use<> {
        (0..self.producers.len() as u16).map(ProducerId)
    }

    pub fn broker_ids(&self) -> impl Iterator<Item = BrokerId> + use<> {
        (0..self.brokers.len() as u16).map(BrokerId)
    }

    pub fn job_ids(&self) -> impl Iterator<Item = JobId> + use<> {
        (0..self.jobs.len() as u16).map(JobId)
    }

    pub fn name(&self, node: Node) -> &str {
        match node {
            Node::Producer(id) => &self.producer(id).name,
            Node::Broker(id) => &self.broker(id).name,
            Node::Job(id) => &self.job(id).name,
        }
    }

    pub fn label(&self, node: Node) -> &str {
        match node {
            Node::Producer(id) => &self.producer(id).label,
            Node::Broker(id) => &self.broker(id).label,
            Node::Job(id) => &self.job(id).label,
        }
    }

    /// The job whose workers run this one: itself, unless it is inside another.
    pub fn host(&self, job: JobId) -> JobId {
        match self.job(job).input {
            Input::Inside(host) => self.host(host),
            _ => job,
        }
    }

    /// The broker that this job's messages come from.
    pub fn source(&self, job: JobId) -> BrokerId {
        match &self.job(job).input {
            Input::Queue(queue) => *queue,
            Input::Log(consumer) => self.groups[consumer.group.index()].log,
            Input::Inside(host) => self.source(*host),
        }
    }

    /// LAM-2: an invocation carries at most 6 MB, reckoned by the largest message that anyone sends.
    pub fn largest_batch(&self, job: JobId) -> u32 {
        let job = self.job(job);
        let largest = self.producers.iter().filter(|_| job.lambda.is_some()).map(|producer| producer.size).max();
        largest.map_or(job.batch, |size| ((6 << 20) / size.max(1)).clamp(1, job.batch.into()) as u32)
    }

    pub fn message_count(&self) -> u32 {
        self.producers.iter().map(Producer::total).sum()
    }

    /// The producer's message with this number, counted from 1.
    pub fn message(&self, producer: ProducerId, number: u32) -> MessageId {
        let before: u32 = self.producers[..producer.index()].iter().map(Producer::total).sum();
        MessageId(before + number - 1)
    }

    /// The inverse of [`Scenario::message`].
    pub fn origin(&self, message: MessageId) -> (ProducerId, u32) {
        let (mut producer, mut rest) = (0, message.0);
        while producer + 1 < self.producers.len() && rest >= self.producers[producer].total() {
            rest -= self.producers[producer].total();
            producer += 1;
        }
        (ProducerId(producer as u16), rest + 1)
    }

    pub fn message_name(&self, message: MessageId) -> String {
        let (producer, number) = self.origin(message);
        format!("{}{number}", self.producer(producer).prefix)
    }

    pub fn message_named(&self, name: &str) -> Option<MessageId> {
        self.producer_ids().find_map(|id| {
            let producer = self.producer(id);
            let digits = name.strip_prefix(&producer.prefix).filter(|digits| !digits.starts_with(['0', '+']))?;
            let number = digits.parse().ok().filter(|number| *number <= producer.total())?;
            Some(self.message(id, number))
        })
    }
}
