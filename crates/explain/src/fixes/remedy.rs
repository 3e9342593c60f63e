//! The kinds of change that a fix can make, and the round values that they try.

use queuescope_core::Duration;

use crate::sentence::Sentence;

macro_rules! remedies {
    ($($remedy:ident $summary:literal,)+) => {
        /// A kind of change. A vendor that has no such thing leaves it out, and it is then not tried there.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Remedy {
            $($remedy,)+
        }

        impl Remedy {
            /// The remedy in general terms.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Remedy::$remedy => $summary,)+
                }
            }
        }
    };
}

remedies! {
    // A copy for each job
    QueueEach "a queue for each job",
    LogInstead "a log with a group for each job",
    GroupEach "a group id for each job",
    SubscriptionEach "a subscription for each job",

    // What reaches the job, and how long it is kept
    NoFilter "no filter",
    WantMatching "expecting only what the filter lets through",
    SubscribeFirst "subscribing before the first message",
    FromEarliest "starting from the earliest record",
    LongerRetention "longer retention",
    NoSizeLimit "no limit on the log’s size",
    KeepOffsets "keeping offsets for longer",
    RetainAcked "retaining acknowledged messages for the seek",
    RetainInTopic "topic retention and a seek",
    NeverExpire "a subscription that never expires",

    // Producers
    Smaller "smaller messages",
    OwnDedupIds "a deduplication id for each message",
    OwnOperationIds "an operation id for each message",
    WaitAndRetry "a producer that waits and retries",
    IdempotentProducer "an idempotent producer",

    // Leases and acknowledgements
    AckAfter "acknowledging each message after its work",
    LongerTimeout "a longer visibility timeout, ack deadline, lock or poll interval",
    LongerInvocation "a longer function timeout",
    Heartbeat "a heartbeat",
    LongerExtension "extending deadlines for longer",
    Idempotent "an idempotent job",
    Fifo "a FIFO queue",
    ExactlyOnce "exactly-once delivery",

    // Failures
    RetryErrors "retrying after an error",
    SkipErrors "skipping a message that fails",
    MendHandler "a handler that does not fail",
    MoreReceives "more deliveries before giving up",
    NoBatch "one message at a time",
    PartialBatch "reporting failures one by one",
    Bisect "halving a batch that fails",
    MatchPollers "a maximum concurrency in place of a reserved one",

    // Capacity and outages
    MoreWorkers "more workers",
    MoreShards "more shards",
    Parallelize "more batches at once for each shard",
    FanOut "enhanced fan-out",
    Restart "an earlier restart",
    StartAtOnce "running the job from the start",
    StaticMembers "static members",
    ShorterSession "a shorter session timeout",
    Cooperative "cooperative rebalancing",
    ConsumerProtocol "KIP-848 rebalancing",

    // Changes to a whole design, which need not save the message in question
    KeepOrder "a broker that keeps each key in order",
    SerialBatch "handling a batch one message at a time",
    BatchOfOne "one message at a time",
    WaitWhenThrottled "a producer that waits for a throttled write",
    DeadLetters "somewhere for a message that fails to go",
    DeadLettersUnbatched "somewhere for a message that fails to go, without its batch",
    SkipErrorsOnLog "skipping a message that fails",
}

impl Remedy {
    /// The label of a fix that has nothing to add to the summary.
    pub fn label(self) -> Sentence {
        self.summary().into()
    }
}

pub(crate) const TIMEOUTS: &[Duration] = &[
    Duration::seconds(10),
    Duration::seconds(30),
    Duration::minutes(1),
    Duration::minutes(2),
    Duration::minutes(5),
    Duration::minutes(15),
    Duration::hours(1),
    Duration::hours(4),
    Duration::hours(12),
];
pub(crate) const RETENTIONS: &[Duration] = &[
    Duration::hours(1),
    Duration::days(1),
    Duration::days(7),
    Duration::days(14),
    Duration::days(31),
    Duration::days(90),
    Duration::days(365),
];
pub(crate) const COUNTS: &[u32] = &[2, 4, 10, 20, 50, 100, 500];
