//! The one table of causes: what each teaches, and what usually mends it.

use queuescope_core::Cause;

use super::fixes::Remedy::{self, *};

/// The lesson, and the fixes to try, best first. A fix may take more than one remedy.
pub(super) fn entry(cause: Cause) -> (&'static str, &'static [&'static [Remedy]]) {
    match cause {
        Cause::TakenByOtherJob => (
            "Readers of one queue, subscription or consumer group split the messages between them, so a job that \
            needs them all needs one of its own.",
            &[&[QueueEach], &[LogInstead], &[GroupEach], &[SubscriptionEach]],
        ),
        Cause::Filtered => (
            "A filter drops what does not match without telling anyone, so it has to keep up with what the job needs.",
            &[&[NoFilter], &[WantMatching]],
        ),
        Cause::Expired => (
            "Retention removes a message whether or not it has been read, so it must outlast the longest outage \
            and the backlog after it.",
            &[
                &[LongerRetention],
                &[NoSizeLimit],
                &[NoSizeLimit, LongerRetention],
                &[NeverExpire],
                &[NeverExpire, LongerRetention],
                &[MendHandler],
                &[Restart],
                &[MoreWorkers],
            ],
        ),
        Cause::JoinedLate => (
            "A topic has no past and a new group skips a log’s unless told otherwise, so subscribe first or start \
            from the earliest record.",
            &[&[SubscribeFirst], &[FromEarliest], &[RetainInTopic]],
        ),
        Cause::SkippedByReset => (
            "A cursor that jumps forward skips all that lies between, so a job that must not miss anything should \
            reset to the earliest record.",
            &[&[FromEarliest], &[LongerRetention], &[KeepOffsets], &[RetainAcked]],
        ),
        Cause::AckedBeforeWork => (
            "A broker never resends what has been acknowledged, so acknowledge only once the work is done.",
            &[&[AckAfter], &[AckAfter, Idempotent], &[RetainAcked]],
        ),
        Cause::SkippedAfterError => (
            "Skipping a message that fails keeps the rest moving and loses that one, so retry it or keep it somewhere.",
            &[
                &[RetryErrors],
                &[Bisect],
                &[PartialBatch],
                &[LongerInvocation],
                &[RetainAcked],
                &[MendHandler],
                &[MoreReceives],
            ],
        ),
        Cause::WriteRejected => (
            "A broker refuses a write that is too large or over its quota, so the producer must send less, spread it, \
            or wait and try again.",
            &[&[WaitAndRetry], &[MoreShards], &[Smaller]],
        ),
        Cause::Deduplicated => (
            "Deduplication looks only at the id, so messages that differ need ids that differ.",
            &[&[OwnDedupIds], &[OwnOperationIds]],
        ),
        Cause::LeaseExpired => (
            "A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.",
            &[&[LongerTimeout], &[Heartbeat], &[LongerExtension], &[Idempotent], &[NoBatch]],
        ),
        Cause::CrashBeforeAck => (
            "A crash between the work and its acknowledgement brings the message back, so the work must be safe \
            to repeat.",
            &[&[Idempotent]],
        ),
        Cause::NeverAcked => (
            "A broker does not know what a job has done, only what it has acknowledged, so all the rest comes back.",
            &[&[QueueEach, AckAfter], &[AckAfter], &[Idempotent]],
        ),
        Cause::BatchRetried => (
            "Whatever shares an acknowledgement shares its retries, so acknowledge separately or make the work safe \
            to repeat.",
            &[&[AckAfter], &[PartialBatch], &[LongerInvocation], &[Idempotent], &[NoBatch], &[MendHandler]],
        ),
        Cause::Rebalance => (
            "A partition’s new owner starts at the committed cursor, so work that was done but not committed is \
            done again.",
            &[&[AckAfter], &[Idempotent], &[LongerTimeout], &[ConsumerProtocol]],
        ),
        Cause::ProducerResent => (
            "A message that is sent twice is two messages, unless the broker or the job knows it by its id.",
            &[&[IdempotentProducer], &[Idempotent], &[Fifo]],
        ),
        Cause::BrokerDuplicate => (
            "A standard queue or a subscription delivers at least once, which now and then means twice, so the work \
            must be safe to repeat.",
            &[&[Idempotent], &[Fifo], &[ExactlyOnce]],
        ),
        Cause::Replayed => (
            "A replay repeats every effect, so reset the job’s results first or make the work safe to repeat.",
            &[&[KeepOffsets], &[Idempotent]],
        ),
        Cause::MultiplePaths => (
            "Each path to a job brings its own copy, so leave only one or make the work safe to repeat.",
            &[&[Idempotent]],
        ),
        Cause::HandlerFailed => (
            "A dead-letter queue keeps what the handler could not cope with, until someone fixes the handler and \
            redrives it.",
            &[&[MendHandler], &[MoreReceives]],
        ),
        Cause::ReceivesUsedUp => (
            "Tries are counted whoever is at fault, so timeouts, crashes, other readers and a bad neighbour in the \
            batch can use up a good message’s.",
            &[
                &[MatchPollers],
                &[PartialBatch],
                &[Bisect],
                &[LongerInvocation],
                &[LongerTimeout],
                &[Heartbeat],
                &[MoreReceives],
                &[QueueEach],
            ],
        ),
        Cause::Backlog => (
            "Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.",
            &[
                &[MoreWorkers],
                &[FanOut],
                &[Parallelize],
                &[MoreShards],
                &[StaticMembers],
                &[ShorterSession],
                &[Cooperative],
                &[ConsumerProtocol],
            ],
        ),
        Cause::Blocked => (
            "Where order is kept, one message that keeps coming back holds up all behind it, until it is mended or \
            set aside.",
            &[&[MendHandler], &[SkipErrors], &[LongerTimeout]],
        ),
        Cause::JobDown => (
            "A message can wait for a job that is down, but only for as long as retention keeps it.",
            &[&[Restart], &[StartAtOnce]],
        ),
        Cause::Retrying => (
            "Retries cure a passing fault, but a lasting one needs a fixed handler or a dead-letter queue.",
            &[&[MendHandler]],
        ),
    }
}

/// Lessons for the ways in which a cause can come about that its own lesson does not fit.
pub(super) mod special {
    pub const ORDERING_KEY: &str = "A message that comes again brings all the later ones of its ordering key with it, \
        acknowledged or not, so the work must be safe to repeat.";
    pub const END_OF_EXTENSION: &str =
        "A client library extends a deadline only for so long, so that limit must outlast the slowest work.";
    pub const LATE_SUBSCRIPTION: &str = "A subscription gets only what is published after it is created, so create it \
        first, or have the topic retain messages and seek back.";
    pub const SUBSCRIPTION_EXPIRY: &str = "A subscription with no subscriber is deleted, however much is published, so \
        one that is read only now and then should never expire.";
    pub const SEEK_FORWARD: &str = "A seek counts everything published before its time as acknowledged, and only what \
        is retained can be sought back to.";
    pub const DEAD_LETTER_TOPIC: &str = "Every delivery counts towards the limit, whoever is at fault, and a \
        dead-letter topic helps only if someone reads it.";
    pub const DELIVERY_LIMIT: &str = "A share group skips a record that reaches its delivery limit, whoever is at \
        fault, so name a dead-letter topic to keep it.";
    pub const LOST_ACK: &str = "A producer cannot tell a lost write from a lost ack, so its retries repeat records \
        unless it is idempotent.";
    pub const ADDED_PARTITION: &str = "A group has no cursor in a new partition, so a job that must not miss anything \
        should start from the earliest record.";
    pub const OFFSET_EXPIRY: &str = "An empty group’s offsets expire even while the records remain, so they must be \
        kept for longer than the longest outage.";
}

/// One sentence on what the cause means and what helps.
pub fn lesson(cause: Cause) -> &'static str {
    entry(cause).0
}

/// The remedies that [`fixes`](super::fixes) tries for this cause, in general terms.
pub fn usual_fixes(cause: Cause) -> Vec<&'static str> {
    let mut fixes = Vec::new();
    for remedy in entry(cause).1.iter().copied().flatten() {
        if !fixes.contains(&remedy.summary()) {
            fixes.push(remedy.summary());
        }
    }
    fixes
}
