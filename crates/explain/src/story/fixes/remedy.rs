//! The usual remedies, as settings.

use queuescope_core::{Ack, Duration, JobId, System, Value, Verb, Work};

use super::draft::Draft;
use crate::sentence::{Sentence, say};
use crate::story::dialect::Dialect;
use crate::story::route::sharers;
use crate::topology::hosted_jobs;

macro_rules! remedies {
    ($($remedy:ident $summary:literal,)+) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Remedy {
            $($remedy,)+
        }

        impl Remedy {
            pub fn summary(self) -> &'static str {
                match self {
                    $(Remedy::$remedy => $summary,)+
                }
            }
        }
    };
}

remedies! {
    QueueEach "a queue for each job",
    LogInstead "a log with a group for each job",
    GroupEach "a group id for each job",
    NoFilter "no filter",
    WantMatching "expecting only what the filter lets through",
    LongerRetention "longer retention",
    NoSizeLimit "no limit on the log’s size",
    SubscribeFirst "subscribing before the first message",
    FromEarliest "starting from the earliest record",
    AckAfter "acknowledging each message after its work",
    RetryErrors "retrying after an error",
    SkipErrors "skipping a message that fails",
    MendHandler "a handler that does not fail",
    Smaller "smaller messages",
    OwnDedupIds "a deduplication id for each message",
    OwnOperationIds "an operation id for each message",
    LongerTimeout "a longer visibility timeout, ack deadline, lock or poll interval",
    Heartbeat "a heartbeat",
    Idempotent "an idempotent job",
    NoBatch "one message at a time",
    Fifo "a FIFO queue",
    MoreReceives "more deliveries before giving up",
    MoreWorkers "more workers",
    Restart "an earlier restart",
    StartAtOnce "running the job from the start",
    WaitAndRetry "a producer that waits and retries",
    MoreShards "more shards",
    PartialBatch "reporting failures one by one",
    Bisect "halving a batch that fails",
    LongerInvocation "a longer function timeout",
    MatchPollers "a maximum concurrency in place of a reserved one",
    Parallelize "more batches at once for each shard",
    FanOut "enhanced fan-out",
    SubscriptionEach "a subscription for each job",
    LongerExtension "extending deadlines for longer",
    ExactlyOnce "exactly-once delivery",
    RetainAcked "retaining acknowledged messages for the seek",
    RetainInTopic "topic retention and a seek",
    NeverExpire "a subscription that never expires",
    IdempotentProducer "an idempotent producer",
    KeepOffsets "keeping offsets for longer",
    StaticMembers "static members",
    ShorterSession "a shorter session timeout",
    Cooperative "cooperative rebalancing",
    ConsumerProtocol "KIP-848 rebalancing",
    SerialBatch "", KeepOrder "", BatchOfOne "", WaitWhenThrottled "", DeadLetters "", DeadLettersUnbatched "", SkipErrorsOnLog "",
}

pub(super) const MINUTE: u32 = 60;
pub(super) const HOUR: u32 = 60 * MINUTE;
pub(super) const DAY: u32 = 24 * HOUR;
/// In seconds.
pub(super) const TIMEOUTS: &[u32] = &[10, 30, MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR];
pub(super) const RETENTIONS: &[u32] = &[HOUR, DAY, 7 * DAY, 14 * DAY, 31 * DAY, 90 * DAY, 365 * DAY];
pub(super) const COUNTS: &[u32] = &[2, 4, 10, 20, 50, 100, 500];

impl Draft<'_> {
    /// Adds the remedy's settings and gives its label. `None` if it does not fit here.
    pub fn apply(&mut self, remedy: Remedy) -> Option<Sentence> {
        let scenario = self.scenario;
        let (host, system) = (scenario.job(self.host), &scenario.broker(self.source).system);
        let (job, broker) = (&self.job_path(self.host), &self.broker_path(self.source));
        let producer = &format!("producer.{}", scenario.producer(scenario.origin(self.message).0).name);
        let shares = scenario.share_of(self.host).is_some();
        match (remedy, system) {
            (Remedy::QueueEach, System::Sqs(queue)) => self.give_queues(queue)?,
            (Remedy::LogInstead, System::Sqs(queue)) => return self.use_log(queue),
            (Remedy::GroupEach, System::Kafka(_)) => self.unset_for(&sharers(scenario, self.job), "group"),
            (Remedy::NoFilter, _) => {
                for path in self.subscriptions() {
                    self.unset(&path, "filter");
                    self.unset(&path, "filter_scope");
                }
            }
            (Remedy::SubscribeFirst, _) => self.subscriptions().iter().for_each(|path| self.unset(path, "created_at")),
            (Remedy::WantMatching, _) => self.set(&self.job_path(self.job), "wants", "matching".into()),
            (Remedy::LongerRetention, _) => {
                let now = match system {
                    System::Sqs(queue) => queue.retention,
                    System::Kafka(log) => log.retention?,
                    System::Kinesis(stream) => stream.retention,
                    System::PubsubSubscription(subscription) => subscription.retention,
                    System::Sns(_) | System::Pubsub(_) => return None,
                };
                return Some(say!("a retention of {}", self.lengthen(broker, "retention", now, RETENTIONS)?));
            }
            (Remedy::NoSizeLimit, System::Kafka(_)) => self.unset(broker, "retention_bytes"),
            (Remedy::FromEarliest, System::Kafka(_) | System::Kinesis(_)) => {
                // KAF-47: in a share group it is the group's setting.
                let jobs = if shares { sharers(scenario, self.job) } else { vec![self.host] };
                self.set_for(&jobs, "start_from", "earliest".into())
            }
            (Remedy::AckAfter, _) if host.ack != Ack::After && host.lambda.is_none() => {
                self.unset_for(&sharers(scenario, self.job), "ack");
                let verb = Dialect::of(scenario, self.host).acknowledging();
                return Some(say!("{} each message after its work", verb));
            }
            (Remedy::RetryErrors, _) => self.unset_for(&hosted_jobs(scenario, self.host), "on_error"),
            (Remedy::SkipErrors, _) => self.set(job, "on_error", "skip".into()),
            (Remedy::MendHandler, _) => {
                self.unset_for(&hosted_jobs(scenario, self.host), "fail_on");
                self.unset_for(&hosted_jobs(scenario, self.host), "fail_rate");
            }
            (Remedy::Smaller, _) => {
                self.set(producer, "size", "1KiB".into());
                return Some("a 1 KiB message that points to the payload".into());
            }
            (Remedy::OwnDedupIds, _) => self.unset(producer, "dedup_ids"),
            (Remedy::OwnOperationIds, _) => self.unset(producer, "operation_ids"),
            (Remedy::LongerTimeout, System::Sqs(queue)) => {
                let floor = self.longest_hold().max(queue.visibility_timeout);
                let length = self.lengthen(broker, "visibility_timeout", floor, TIMEOUTS)?;
                return Some(say!("a visibility timeout of {}", length));
            }
            (Remedy::Heartbeat, System::Sqs(queue)) => return Some(self.heartbeat(queue.visibility_timeout)),
            (Remedy::Idempotent, _) => {
                let jobs = hosted_jobs(scenario, self.host);
                jobs.iter().for_each(|job| self.set(&self.job_path(*job), "idempotent", true.into()));
                return Some(say!(
                    "making {} idempotent",
                    Sentence::list(jobs.into_iter().map(Sentence::from).collect())
                ));
            }
            (Remedy::NoBatch, _) if host.batch > 1 && host.lambda.is_some() => self.set(job, "batch", 1.into()),
            (Remedy::NoBatch, _) if host.batch > 1 => self.unset(job, "batch"),
            (Remedy::Fifo, System::Sqs(_)) => {
                self.set(broker, "fifo", true.into());
                ["duplicate_rate", "reorder_rate", "stale_delete"].iter().for_each(|key| self.unset(broker, key));
            }
            (Remedy::MoreReceives, System::Sqs(queue)) => {
                let receives = self.above(queue.dead_letter?.max_receives.into(), COUNTS)?;
                self.set(broker, "max_receives", receives.into());
                return Some(say!("allowing {} receives", receives));
            }
            (Remedy::MoreWorkers, _) if host.lambda.is_none() => {
                let workers = self.above(host.workers.into(), COUNTS)?;
                self.set(job, "workers", workers.into());
                // KAF-20: workers beyond the partitions would sit idle.
                if !shares && matches!(system, System::Kafka(log) if u64::from(log.partitions) < workers) {
                    self.set(broker, "partitions", workers.into());
                    return Some(say!("{} workers and {} partitions", workers, workers));
                }
                return Some(say!("{} workers", workers));
            }
            (Remedy::WaitAndRetry, _) => {
                self.set(producer, "on_reject", "wait".into());
                self.unset(producer, "retries");
            }
            (Remedy::MoreShards, System::Kinesis(stream)) => {
                let shards = self.above(stream.shards.into(), COUNTS)?;
                self.set(broker, "shards", shards.into());
                return Some(say!("{} shards", shards));
            }
            (Remedy::PartialBatch, _) if host.lambda.is_some() => self.set(job, "partial_batch", true.into()),
            (Remedy::Bisect, System::Kinesis(_)) if host.lambda.is_some() => self.set(job, "bisect", true.into()),
            (Remedy::LongerInvocation, _) => {
                let floor = self.longest_hold().max(host.lambda.as_ref()?.timeout);
                return Some(say!("a function timeout of {}", self.lengthen(job, "timeout", floor, TIMEOUTS)?));
            }
            (Remedy::MatchPollers, System::Sqs(_)) => {
                self.set(job, "max_concurrency", u64::from(host.lambda.as_ref()?.reserved_concurrency?.max(2)).into());
                self.unset(job, "reserved_concurrency");
            }
            (Remedy::Parallelize, System::Kinesis(_)) => {
                let lanes = self.above(host.lambda.as_ref()?.parallelization.into(), &COUNTS[..3])?;
                self.set(job, "parallelization", lanes.into());
                return Some(say!("{} batches at once for each shard", lanes));
            }
            (Remedy::FanOut, System::Kinesis(_)) => {
                self.set(job, "enhanced_fan_out", true.into());
                self.unset(job, "poll_every");
            }
            (Remedy::Restart, _) => return self.restart(),
            (Remedy::StartAtOnce, _) => self.unset(job, "start_at"),
            (_, System::Kafka(log)) => return self.apply_to_kafka(remedy, log),
            (_, System::PubsubSubscription(subscription)) => return self.apply_to_subscription(remedy, subscription),
            _ => return None,
        }
        Some(remedy.summary().into())
    }

    pub fn set_for(&mut self, jobs: &[JobId], key: &str, value: Value) {
        jobs.iter().for_each(|job| self.set(&self.job_path(*job), key, value.clone()));
    }

    pub fn unset_for(&mut self, jobs: &[JobId], key: &str) {
        self.set_for(jobs, key, "".into());
    }

    /// One that comes twice in each lease.
    pub fn heartbeat(&mut self, lease: Duration) -> Sentence {
        let half = lease.0 / 2_000;
        let every = Duration::millis(if half > 1_000 { half / 1_000 * 1_000 } else { half });
        self.set(&self.job_path(self.host), "heartbeat", written(every));
        say!("a heartbeat every {}", every)
    }

    pub fn lengthen(&mut self, table: &str, key: &str, floor: Duration, rounds: &[u32]) -> Option<Duration> {
        let length = Duration::seconds(self.above(floor.0 / 1_000_000, rounds)?);
        self.set(table, key, written(length));
        Some(length)
    }

    /// How long a worker may need for a batch, bad luck aside.
    pub fn longest_hold(&self) -> Duration {
        let mut total = Duration::ZERO;
        for id in hosted_jobs(self.scenario, self.host) {
            let job = self.scenario.job(id);
            let (Work::Fixed(usual) | Work::LogNormal { p99: usual, .. }) = job.work;
            total = total + job.work_on.iter().fold(usual, |longest, (_, length)| longest.max(*length));
        }
        let host = self.scenario.job(self.host);
        total.times(if host.parallel { 1 } else { host.batch.min(self.scenario.message_count()).into() })
    }

    /// Brings the job back a minute into one of its outages.
    fn restart(&mut self) -> Option<Sentence> {
        let pause = Duration::minutes(1);
        let outages = self.scenario.events.iter().filter(|event| match &event.verb {
            Verb::Crash { target, down_for } | Verb::Stop { target, down_for } => {
                target.jobs.iter().any(|job| self.scenario.host(*job) == self.host)
                    && down_for.is_none_or(|length| length > pause)
            }
            _ => false,
        });
        let at = self.pick(outages.map(|event| event.at.0).collect())?;
        let name = self.scenario.job(self.host).name.as_str();
        let event = vec![("at".into(), written(Duration(at) + pause)), ("restart".into(), name.into())];
        self.put(format!("event.{}", self.events()), Value::Table(event));
        Some(say!("restarting {} after {}", self.host, pause))
    }
}

/// A length as a scenario would give it, in the largest unit that is exact.
pub(super) fn written(length: Duration) -> Value {
    let units = [
        (Duration::days(1), "d"),
        (Duration::hours(1), "h"),
        (Duration::minutes(1), "m"),
        (Duration::seconds(1), "s"),
        (Duration::millis(1), "ms"),
    ];
    let (unit, name) =
        units.into_iter().find(|(unit, _)| length.0.is_multiple_of(unit.0)).unwrap_or((Duration(1), "us"));
    format!("{}{name}", length.0 / unit.0).into()
}
