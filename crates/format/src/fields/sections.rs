//! Every table and field. A field reads `name (jobs it is only for): kind = default, help`.

use super::Kind::{self, *};
use super::{Field, Only, Section, Unit};
use crate::limits;
use crate::quantity::{DAY, HOUR, MILLION, MILLISECOND, MINUTE, SECOND};

macro_rules! sections {
    ($($section:ident $heading:literal {
        $($name:literal $(($only:ident))?: [$kind:expr] $(= $default:literal)?, $help:literal;)+
    })+) => {
        $(pub static $section: Section = Section {
            heading: $heading,
            fields: &[$(Field {
                name: $name,
                kind: $kind,
                default: concat!($($default)?),
                only: [$(Only::$only,)? Only::All][0],
            }),+],
        };)+
        pub static SECTIONS: &[&Section] = &[$(&$section),+];
        pub(super) static HELP: &[&[&str]] = &[$(&[$($help),+]),+];
    };
}

const fn time(least: u64, most: u64) -> Kind {
    Amount(Unit::Duration, least, most)
}

const fn time_or(word: &'static str) -> Kind {
    AmountOr(Unit::Duration, 0, limits::TIME.0, word)
}

const fn count(least: u64, most: u64) -> Kind {
    Amount(Unit::Count, least, most)
}

pub(crate) const ANY_TIME: Kind = time(0, limits::TIME.0);
pub(crate) const KEY_COUNT: Kind = count(1, limits::MESSAGES);
const INTERVAL: Kind = time(MILLISECOND, limits::TIME.0);
const RATE: Kind = Amount(Unit::Rate, 0, MILLION);
const DOLLARS: Kind = Amount(Unit::Dollars, 0, MILLION * MILLION);

/// When the defaults of [`PRICE`] were compiled.
pub(crate) const PRICES_AS_OF: &str = "2026-12";

sections! {
    TOP "The top level" {
        "version": [count(1, 1)] = "1", "The version of the format.";
        "title": [Text], "What the figure is called.";
        "caption": [Text], "A few words under the figure.";
        "seed": [count(0, u64::MAX)] = "1", "Decides everything that is left to chance.";
        "run_for": [ANY_TIME], "Runs to this instant, inclusive. Without it, the run ends when it is idle.";
        "quotas": [Flag] = "false", "Applies the call quotas of every FIFO queue and topic.";
        "producer": [Named(&PRODUCER, limits::NODES)], "What sends messages.";
        "sqs": [Named(&SQS, limits::NODES)], "Queues.";
        "sns": [Named(&SNS, limits::NODES)], "Topics that copy messages into queues.";
        "kafka": [Named(&KAFKA, limits::NODES)], "Logs.";
        "kinesis": [Named(&KINESIS, limits::NODES)], "Streams.";
        "pubsub": [Named(&PUBSUB, limits::NODES)], "Pub/Sub topics, with their subscriptions.";
        "job": [Named(&JOB, limits::NODES)], "What handles messages.";
        "event": [Listed(&EVENT, limits::EVENTS)], "What happens along the way.";
        "control": [Named(&CONTROL, limits::CONTROLS)], "Sliders, choices and buttons.";
        "lane": [Named(&LANE, limits::CONTROLS)], "Designs drawn side by side.";
        "note": [Listed(&NOTE, limits::EVENTS)], "The author's narration.";
        "chart": [Named(&CHART, limits::CONTROLS)], "Measures over time.";
        "price": [Table(&PRICE)], "Prices for the bill, in place of the list prices.";
        "expect": [Table(&EXPECT)], "What the report should say.";
    }
    PRODUCER "[producer.NAME]" {
        "label": [Text], "Its name on screen.";
        "to": [Texts], "Brokers; each gets the same messages. Required.";
        "count": [count(0, limits::MESSAGES)] = "1", "Messages to send.";
        "start": [ANY_TIME] = "0s", "When the first is sent.";
        "every": [ANY_TIME] = "1s", "The time between messages; 0 is a burst.";
        "phases": [Listed(&PHASE, limits::EVENTS)], "Instead of `count` and `every`: one pace after another.";
        "arrivals": [OneOf("even poisson")] = "even", "Equal gaps, or random ones of that mean.";
        "prefix": [Text], "Starts each message id: `o` for the first producer, `p` for the next, and so on.";
        "keys": [Keys], "Keys taken in turn, or how many to draw from at random. Without it, the message's id.";
        "keyless": [Flag] = "false", "Sends no key: Kafka sticks to one partition for a while, and Pub/Sub keeps no order.";
        "hot_key_rate": [RATE] = "0", "The share of messages that get the first of the random keys.";
        "attributes": [Data], "Message attributes, taken in turn.";
        "body": [Data], "Message bodies, taken in turn.";
        "size": [Amount(Unit::Size, 1, 1 << 30)] = "200B",
            "Of each message. SNS rejects writes above 256 KiB, Pub/Sub above 10 MB, and the others above about 1 MiB.";
        "dedup_ids": [Texts], "What a FIFO queue knows a repeat by, taken in turn. Without it, the message's id.";
        "operation_ids": [Texts], "What an idempotent job knows a repeat by, likewise.";
        "weight": [count(1, 1_000)] = "1", "One message stands for this many records in quotas, charts and the bill.";
        "batch": [count(1, 500)] = "1", "The most messages in one write call; at most 10 to SQS or SNS.";
        "retries": [count(0, MILLION)] = "0", "How often a throttled write is tried again.";
        "retry_after": [INTERVAL] = "1s", "The wait before each retry.";
        "on_reject": [OneOf("continue wait")] = "continue",
            "`wait` holds later messages back until the write succeeds, or its `retries`, if given, run out.";
        "caller": [Text], "Draws who calls the producer and gets the 200, under this label.";
        "database": [Flag] = "false", "Draws the row that is written before each publish.";
    }
    PHASE "[[producer.NAME.phases]]" {
        "for": [time(1, limits::TIME.0)], "How long it lasts. Required.";
        "every": [time(1, limits::TIME.0)], "The time between its messages. Without it, the phase is silent.";
    }
    // The ranges are those of SQS-1 and SQS-14.
    SQS "[sqs.NAME]" {
        "label": [Text], "Its name on screen.";
        "fifo": [Flag] = "false", "Keeps order within each key, and drops repeated sends.";
        "visibility_timeout": [time(0, 12 * HOUR)] = "30s", "How long a received message stays hidden.";
        "retention": [time(MINUTE, 14 * DAY)] = "4d", "How long after its send a message is deleted.";
        "delay": [time(0, 15 * MINUTE)] = "0s", "How long a new message stays hidden.";
        "dead_letter": [Name], "The queue, of the same type, for messages that use up their receives.";
        "max_receives": [count(1, 1_000)] = "10", "Receives before a message moves to `dead_letter`.";
        "duplicate_rate": [RATE] = "0", "The chance that a standard queue delivers a message twice.";
        "reorder_rate": [RATE] = "0", "The chance that a standard queue hands a message over out of turn.";
        "stale_delete": [OneOf("deletes ignored")] = "deletes",
            "What a standard queue does with a delete whose receipt a later receive has replaced.";
        "quotas": [Flag], "Holds a FIFO queue to 300 sends and 300 receives a second. Without it, as at the top level.";
    }
    SNS "[sns.NAME]" {
        "label": [Text], "Its name on screen.";
        "fifo": [Flag] = "false", "Drops repeated publishes, and may feed FIFO queues.";
        "quotas": [Flag], "Holds a FIFO topic to 3,000 messages a second. Without it, as at the top level.";
        "subscriptions": [Named(&SUBSCRIPTION, limits::NODES)], "The queues and Lambda jobs that get a copy.";
    }
    SUBSCRIPTION "[sns.NAME.subscriptions.TARGET]" {
        "filter": [Policy], "Lets through only messages that match, such as `{ item = [\"laptop\"] }`.";
        "filter_scope": [OneOf("attributes body")] = "attributes", "What the filter looks at.";
        "created_at": [ANY_TIME] = "0s", "The target gets nothing that was published before this.";
        "raw": [Flag] = "false", "A queue gets the bare body, with at most 10 attributes, in place of the envelope.";
    }
    // The ranges are those of KAF-1 and KAF-36.
    KAFKA "[kafka.NAME]" {
        "label": [Text], "Its name on screen.";
        "partitions": [count(1, limits::PARTITIONS)] = "1", "Each is ordered, and has one reader in each group.";
        "retention": [time_or("forever")] = "7d", "A segment is deleted once its newest record is older than this.";
        "retention_bytes": [AmountOr(Unit::Size, 0, 1 << 50, "unlimited")] = "unlimited",
            "The oldest segment is deleted while a partition would still hold this much without it.";
        "segment": [INTERVAL] = "7d", "A write opens a new segment once the open one is older than this.";
        "segment_bytes": [Amount(Unit::Size, 1 << 20, 2 << 30)] = "1GiB", "Or once it would grow past this.";
        "retention_check": [INTERVAL] = "5m", "Retention runs at every multiple of this.";
        "partitioner": [OneOf("java librdkafka")] = "java", "Whose hash turns a key into a partition.";
        "idempotence": [Flag], "Producers' own retries neither repeat nor reorder. Without it, on for `java` alone.";
        "lost_write_rate": [RATE] = "0", "The chance that a write is lost, and sent again 100 ms later.";
        "lost_ack_rate": [RATE] = "0", "The chance that it is written but not answered, and likewise sent again.";
        "metadata_refresh": [ANY_TIME] = "0s", "How long classic consumers take to notice added partitions.";
        "offset_retention": [time(MINUTE, limits::TIME.0)] = "7d", "How long an empty group keeps its committed offsets.";
    }
    // The ranges are those of KIN-7 and KIN-11.
    KINESIS "[kinesis.NAME]" {
        "label": [Text], "Its name on screen.";
        "shards": [count(1, limits::PARTITIONS)] = "1", "Each takes 1,000 records and 1 MiB a second.";
        "retention": [time(DAY, 365 * DAY)] = "24h", "How long a record is kept, read or not.";
    }
    // The ranges are those of PUB-3 to PUB-19.
    PUBSUB "[pubsub.NAME]" {
        "label": [Text], "Its name on screen.";
        "retention": [AmountOr(Unit::Duration, 10 * MINUTE, 31 * DAY, "off")] = "off",
            "Any subscription, even a later one, can `rewind` this far.";
        "subscriptions": [Named(&PUBSUB_SUBSCRIPTION, limits::NODES)], "Each gets its own copy, and jobs read it by name.";
    }
    PUBSUB_SUBSCRIPTION "[pubsub.NAME.subscriptions.SUB]" {
        "label": [Text], "Its name on screen.";
        "ack_deadline": [time(10 * SECOND, 10 * MINUTE)] = "10s", "How long a worker has before a message is sent again.";
        "late_ack": [OneOf("succeeds ignored")] = "succeeds", "What an ack after the deadline does.";
        "retention": [time(10 * MINUTE, 31 * DAY)] = "7d", "How long after its publish a message is dropped.";
        "retain_acked": [Flag] = "false", "Keeps acknowledged messages that long too, for a `rewind`.";
        "ordering": [Flag] = "false", "One batch at a time for each key. A message that returns brings the later ones.";
        "exactly_once": [Flag] = "false", "No duplicates of its own, and a late ack fails. Work can still repeat.";
        "filter": [Text], "Lets through only messages that match, such as `attributes.item = \"laptop\"`.";
        "dead_letter": [Name], "The Pub/Sub topic for messages that use up their attempts.";
        "max_attempts": [count(5, 100)] = "5", "Deliveries before a message goes to `dead_letter`.";
        "min_backoff": [time(0, 10 * MINUTE)], "The wait after a missed deadline, which doubles. With `max_backoff`, 10 s.";
        "max_backoff": [time(0, 10 * MINUTE)], "The longest such wait. With `min_backoff`, 10 min. With neither, no wait.";
        "duplicate_rate": [RATE] = "0", "The chance that it delivers a message twice.";
        "reorder_rate": [RATE] = "0", "The chance that it hands a message over out of turn.";
        "created_at": [ANY_TIME] = "0s", "It gets nothing that was published before this.";
        "expiry": [AmountOr(Unit::Duration, DAY, limits::TIME.0, "never")] = "31d",
            "It is deleted, with its backlog, after this long without a worker.";
    }
    // The ranges are those of SQS-6, KAF-10, KAF-48, KAF-49 and LAM-1 to LAM-14.
    JOB "[job.NAME]" {
        "label": [Text], "Its name on screen. Without it, made from the role.";
        "from": [Name], "The queue, Kafka topic, stream or subscription that it reads. None if SNS invokes it.";
        "inside": [Name], "Instead of `from`: runs in that job's workers, after its effect and before its ack.";
        "role": [Name], "Jobs with one role share a label, a colour, their luck and events. Without it, its name.";
        "to": [Texts], "Brokers to which the effect forwards the message.";
        "unit": [Text] = "handled", "The words under its big number.";
        "work": [Work] = "1s", "The time that one message takes.";
        "work_on": [Map(&ANY_TIME)], "Other times for some messages, such as `{ o2 = \"40s\" }`.";
        "idempotent": [OneOf("false true check-first")] = "false",
            "`true` records the id with the effect, in one step; `check-first` looks it up as work starts.";
        "wants": [OneOf("all matching")] = "all", "With `matching`, what a filter rejects is not owed.";
        "fail_on": [Texts], "Messages on which the handler always throws, without an effect.";
        "fail_rate": [RATE] = "0", "The chance that it throws on a delivery.";
        "crash_on": [Texts], "Messages on which the worker dies as its work ends, once each.";
        "crash_rate": [RATE] = "0", "The chance that it dies on a delivery.";
        "crash_point": [OneOf("after-effect before-effect")] = "after-effect", "Either way there is no ack.";
        "workers" (Workers): [count(1, limits::WORKERS)] = "1", "They share the job's messages.";
        "batch" (Hosts): [count(1, 100_000)] = "1",
            "The most messages in one receive; at most 10 from a queue. Lambda takes 10, or 100 from a stream.";
        "in_batch" (Hosts): [OneOf("serial parallel")] = "serial", "Handles a batch one by one, or together.";
        "ack" (Workers): [OneOf("after after-batch before never auto background")] = "after",
            "When it deletes or commits. `auto` (Java) and `background` (librdkafka) are Kafka's auto-commits.";
        "on_error" (Hosts): [OneOf("retry skip")] = "retry", "After a throw: no ack, or ack and move on.";
        "restart_after" (Workers): [ANY_TIME] = "5s", "How long a worker is down after `crash_on` or `crash_rate`.";
        "start_at" (Hosts): [ANY_TIME] = "0s", "At 0 it has already joined; later, it joins as a new consumer.";
        "heartbeat" (Leases): [AmountOr(Unit::Duration, MILLISECOND, 12 * HOUR, "off")] = "off",
            "At this interval, renews the leases of all that a worker holds.";
        "max_extension" (Subscriptions): [ANY_TIME] = "1h", "Heartbeats stop this long after the receive.";
        "group" (Kafka): [Text], "Jobs in one group split the partitions. Without it, the job's name.";
        "start_from" (Logs): [OneOf("latest earliest")] = "latest", "Where it reads without a usable cursor.";
        "retry_after" (Cursors): [ANY_TIME] = "1s", "The wait before it seeks back to a message that failed.";
        "protocol" (Kafka): [OneOf("eager cooperative consumer share")] = "eager",
            "How the group rebalances; `consumer` is KIP-848. A `share` group locks single records instead.";
        "assignor" (Members): [OneOf("range roundrobin round-robin sticky cooperative-sticky uniform")],
            "How partitions are dealt. Without it: `range`, `cooperative-sticky` or `uniform`, by protocol.";
        "session_timeout" (Members): [time(6 * SECOND, 30 * MINUTE)] = "45s",
            "How long a dead member keeps its place; 45 to 60 s under `consumer`.";
        "max_poll_interval" (Members): [INTERVAL] = "5m", "A member that takes longer over a batch leaves the group.";
        "auto_commit_interval" (Members): [INTERVAL] = "5s", "The time between `auto` or `background` commits.";
        "static_members" (Members): [Flag] = "false", "A member that is back in time needs no rebalance.";
        "lock_duration" (Shares): [time(15 * SECOND, MINUTE)] = "30s", "How long a record is locked to one worker.";
        "max_attempts" (Shares): [count(2, 10)] = "5", "Deliveries before the group gives a record up.";
        "enhanced_fan_out" (Streams): [Flag] = "false", "Records are pushed at once, with 2 MiB a second of its own.";
        "poll_every" (Streams): [INTERVAL] = "1s", "Otherwise, how often it asks a shard that had nothing.";
        "runtime" (Hosts): [OneOf("workers lambda")] = "workers", "Lambda starts environments as it needs them.";
        "timeout" (Lambda): [time(SECOND, 30 * MINUTE)] = "3s", "An invocation that takes longer fails whole.";
        "memory" (Lambda): [Amount(Unit::Size, 128 << 20, 10 << 30)] = "128MiB", "Only the bill depends on it.";
        "reserved_concurrency" (Lambda): [count(0, 1_000)], "Invocations past this many at once are throttled.";
        "batch_window" (Mappings): [time(0, 5 * MINUTE)] = "0s", "How long it waits for a batch to fill.";
        "partial_batch" (Mappings): [Flag] = "false", "The handler goes on after a throw, and reports what failed.";
        "max_concurrency" (QueueMappings): [count(2, 1_000)], "The pollers take no more batches than this at once.";
        "parallelization" (StreamMappings): [count(1, 10)] = "1", "Batches at once for each shard; a key keeps its order.";
        "bisect" (StreamMappings): [Flag] = "false", "Halves a batch that fails, without using a retry.";
        "max_retries" (Retriers): [AmountOr(Unit::Count, 0, 10_000, "unlimited")] = "unlimited",
            "Before it gives a batch up. When SNS invokes it, 2 unless fewer are given.";
        "max_record_age" (Retriers): [AmountOr(Unit::Duration, MINUTE, 7 * DAY, "unlimited")] = "unlimited",
            "It gives up on records older than this. When SNS invokes it, 6 h unless less is given.";
        "on_failure" (HasFailureDestination): [Name],
            "Gets what it gives up on: a standard queue or SNS topic or, for a share group, a Kafka topic.";
    }
    PERCENTILES "[job.NAME.work]" {
        "p50": [time(1, limits::TIME.0)], "The median of a log-normal time. Required.";
        "p99": [time(1, limits::TIME.0)], "Its 99th percentile, no less than the median. Required.";
    }
    EVENT "[[event]]" {
        "at": [ANY_TIME], "When it happens. Required, with one of the verbs.";
        "crash": [Name], "Kills the workers of a job or role, or one of them (`search/2`).";
        "stop": [Name], "Likewise, but they finish and ack what they hold, and leave cleanly.";
        "for": [time_or("forever")] = "forever", "With `crash` or `stop`: how long they stay down.";
        "restart": [Name], "Brings them back.";
        "publish": [Name], "This producer sends one more message.";
        "resend": [Name], "The producer sends this message again.";
        "rewind": [Name], "Moves the cursor, or seeks the subscription, of a job or role.";
        "to": [time_or("earliest")] = "earliest", "With `rewind`: the time to go back to.";
        "redrive": [Name], "Sends the messages in this dead-letter queue back.";
        "set": [Settings], "A live change, for what happens afterwards.";
    }
    CONTROL "[control.NAME]" {
        "label": [Text], "Its name on screen.";
        "sets": [Texts], "Makes a slider, which sets all of these paths.";
        "min": [Any], "The slider's first stop.";
        "max": [Any], "The slider's last stop.";
        "scale": [OneOf("linear log")] = "linear", "How the stops between are spaced.";
        "options": [Listed(&OPTION, limits::CONTROLS)], "Makes a choice.";
        "event": [Table(&EVENT)], "Makes a button, which adds this event at the playhead.";
    }
    OPTION "[[control.NAME.options]]" {
        "label": [Text], "Its name on screen. Required.";
        "set": [Settings], "What choosing it sets.";
    }
    LANE "[lane.NAME]" {
        "title": [Text], "Its name on screen.";
        "members": [Texts], "Its brokers and jobs. Required.";
        "imagined": [Flag] = "false", "Marks what one might expect, not what happens.";
    }
    NOTE "[[note]]" {
        "at": [time_or("end")], "When it appears. Required.";
        "text": [Text], "Shown in place of the generated sentence. Required.";
        "pause": [Flag] = "false", "Stops playback there.";
    }
    CHART "[chart.NAME]" {
        "label": [Text], "Its name on screen.";
        "series": [Texts], "Measures of one unit, such as `orders.backlog` or `lag`. Required.";
    }
    // PRICE-1, PRICE-2, PRICE-3, PRICE-5 and PUB-20, in US dollars, with no free tier.
    PRICE "[price]" {
        "sqs_million_requests": [DOLLARS] = "0.40", "SQS standard queues, for a million requests.";
        "sqs_fifo_million_requests": [DOLLARS] = "0.50", "SQS FIFO queues, likewise.";
        "sns_million_requests": [DOLLARS] = "0.50", "SNS standard topics, for a million publishes.";
        "sns_fifo_million_requests": [DOLLARS] = "0.30", "SNS FIFO topics, likewise.";
        "kinesis_shard_hour": [DOLLARS] = "0.015", "Each open shard, for an hour.";
        "kinesis_million_put_units": [DOLLARS] = "0.014", "A million PUT units; a record takes one for each 25 KiB.";
        "fan_out_shard_hour": [DOLLARS] = "0.015", "Enhanced fan-out, for each consumer and shard, for an hour.";
        "fan_out_gb": [DOLLARS] = "0.013", "Enhanced fan-out, for each GiB read.";
        "lambda_million_requests": [DOLLARS] = "0.20", "A million invocations.";
        "lambda_million_gb_seconds": [DOLLARS] = "16.6667", "A million seconds of a function with 1 GiB.";
        "pubsub_tib": [DOLLARS] = "40", "Pub/Sub, for each TiB published or delivered.";
        "kafka_cluster_hour": [DOLLARS] = "0", "Your Kafka cluster, for an hour. There is no list price.";
    }
    EXPECT "[expect]" {
        "version": [Bound], "The version of the report.";
        "published": [Bound], "Distinct messages sent.";
        "ended_at_ms": [Bound], "When the run ended.";
        "stopped": [OneOf("idle run_for budget")], "Why it ended.";
        "digest": [Text], "A hash of the whole history, equal on every platform.";
        "cost_usd": [Bound], "The whole bill.";
        "prices_as_of": [Text], "The date of the list prices.";
        "jobs": [Named(&EXPECT_JOB, limits::NODES)], "By name.";
        "brokers": [Named(&EXPECT_BROKER, limits::NODES)], "By name.";
    }
    EXPECT_JOB "[expect.jobs.NAME]" {
        "owed": [Bound], "Messages whose producer has a path to the job: the sum of the next five.";
        "once": [Bound], "Those that had one effect.";
        "duplicated": [Bound], "Those that had two or more.";
        "missed": [Bound], "Those that had none and can no longer arrive.";
        "dead_lettered": [Bound], "Those that had none and went to a dead-letter queue.";
        "pending": [Bound], "Those that had none and may still arrive.";
        "deliveries": [Bound], "Times that a message reached a worker or was retried there.";
        "effects": [Bound], "Effects in all.";
        "invocations": [Bound], "Of a Lambda job.";
        "out_of_order": [Bound], "Messages whose first effect came after that of a later one with the same key.";
        "causes": [Map(&Bound)], "Each message that is not `once`, under the cause of its fate.";
        "bill": [Map(&Bound)], "Of Lambda or enhanced fan-out, as for a broker.";
    }
    EXPECT_BROKER "[expect.brokers.NAME]" {
        "accepted": [Bound], "Writes that it took.";
        "rejected": [Bound], "Writes that it refused.";
        "stored": [Bound], "What it holds at the end, hidden messages too.";
        "partitions": [List(&Bound)], "The records that each partition or shard took, in order of creation.";
        "bill": [Map(&Bound)], "Its `requests`, `bytes` and `shard_hours`, and their price in `usd`.";
    }
}
