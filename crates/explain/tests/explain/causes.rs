//! For each cause: the smallest scenario that shows it, the step that decides it, and the fixes that mend it.

use queuescope_core::{Cause, Fate};
use queuescope_explain::{lesson, usual_fixes};

use crate::support::Run;

struct Case {
    cause: Cause,
    scenario: &'static str,
    message: &'static str,
    /// Its second, then its words.
    deciding: &'static str,
    fixes: &'static [&'static str],
}

const CASES: &[Case] = &[
    Case {
        cause: Cause::TakenByOtherJob,
        scenario: "sqs.orders = {}
            job.counter.from = 'orders'
            job.search = { from = 'orders' }",
        message: "o1",
        deciding: "1 Counter finished its work and deleted it. There was only one copy.",
        fixes: &["a queue for each job", "a log with two groups"],
    },
    Case {
        cause: Cause::Filtered,
        scenario: "producer.checkout.attributes = { size = 'big', item = 'phone' }
            sns.orders.subscriptions.inbox.filter = { size = ['big'], item = ['laptop'] }
            sqs.inbox = {}
            job.search.from = 'inbox'",
        message: "o1",
        deciding: "0 The filter kept it out of Inbox: item was phone; the filter wants laptop.",
        fixes: &["no filter", "expecting only what the filter lets through"],
    },
    Case {
        cause: Cause::Expired,
        scenario: "kafka.orders = { retention = '30m', retention_check = '1m' }
            job.search = { from = 'orders' }
            event = [{ at = 0, stop = 'search', for = '55m' }]",
        message: "o1",
        deciding: "1860 Retention removed it from the log: it was 31 min old; retention is 30 min; Search was down \
            for 55 min.",
        fixes: &["a retention of 1 h", "restarting Search after 1 min"],
    },
    Case {
        cause: Cause::JoinedLate,
        scenario: "kafka.orders = {}
            job.search = { from = 'orders', start_at = 20 }",
        message: "o1",
        deciding: "23 Search had no cursor, so it began at the end of the log. The record was 23 s old by then.",
        fixes: &["starting from the earliest record"],
    },
    Case {
        cause: Cause::SkippedByReset,
        scenario: "producer.checkout.count = 2
            producer.checkout.every = '50m'
            kafka.orders = { retention = '30m', segment = '1m' }
            job.search = { from = 'orders' }
            event = [{ at = 0, stop = 'search', for = '55m' }]",
        message: "o2",
        deciding: "3303 Search’s cursor pointed at what retention had removed, so it jumped to the end of the log, \
            past this record.",
        fixes: &["starting from the earliest record", "a retention of 1 h"],
    },
    Case {
        cause: Cause::AckedBeforeWork,
        scenario: "sqs.orders = {}
            job.search = { from = 'orders', ack = 'before', crash_on = 'o1', crash_point = 'before-effect' }",
        message: "o1",
        deciding: "0 Search deleted it before the work was done.",
        fixes: &["deleting each message after its work"],
    },
    Case {
        cause: Cause::SkippedAfterError,
        scenario: "sqs.orders = {}
            job.search = { from = 'orders', fail_on = 'o1', on_error = 'skip' }",
        message: "o1",
        deciding: "1 Search failed on it and deleted it anyway.",
        fixes: &["a handler that does not fail"],
    },
    Case {
        cause: Cause::WriteRejected,
        scenario: "producer.checkout.size = '300KiB'
            sns.orders.subscriptions.inbox = {}
            sqs.inbox = {}
            job.search.from = 'inbox'",
        message: "o1",
        deciding: "0 Checkout sent it, and the topic refused it: it was 300 KiB; the limit is 256 KiB.",
        fixes: &["a 1 KiB message that points to the payload"],
    },
    Case {
        cause: Cause::Deduplicated,
        scenario: "producer.checkout.count = 2
            producer.checkout.every = 40
            producer.checkout.dedup_ids = 'cart'
            sqs.orders.fifo = true
            job.search = { from = 'orders' }",
        message: "o2",
        deciding: "40 Checkout sent it, and the queue dropped it as a repeat: 40 s earlier, o1 had the same \
            deduplication id, “cart”; an id is remembered for 5 min.",
        fixes: &["a deduplication id for each message"],
    },
    Case {
        cause: Cause::LeaseExpired,
        scenario: "sqs.orders.visibility_timeout = 5
            job.search = { from = 'orders', work = 12, workers = 2 }",
        message: "o1",
        deciding: "5 The timeout ran out while Search 1 still had it: the work took 12 s; the queue hid it for 5 \
            s.",
        fixes: &["a visibility timeout of 30 s", "a heartbeat every 2 s", "making Search idempotent"],
    },
    Case {
        cause: Cause::CrashBeforeAck,
        scenario: "sqs.orders = {}
            job.search = { from = 'orders', crash_on = 'o1' }",
        message: "o1",
        deciding: "1 Search finished its work and crashed before it could delete it.",
        fixes: &["making Search idempotent"],
    },
    Case {
        cause: Cause::NeverAcked,
        scenario: "run_for = 40
            sqs.orders = {}
            job.search = { from = 'orders', ack = 'never' }",
        message: "o1",
        deciding: "1 Search finished its work and did not delete it.",
        fixes: &["deleting each message after its work", "making Search idempotent"],
    },
    Case {
        cause: Cause::BatchRetried,
        scenario: "run_for = 40
            producer.checkout.count = 2
            producer.checkout.every = 0
            sqs.orders = {}
            job.search = { from = 'orders', batch = 2, ack = 'after-batch', fail_on = 'o2' }",
        message: "o1",
        deciding: "2 Search left it to come again, because o2 failed in the same batch.",
        fixes: &["deleting each message after its work", "making Search idempotent", "one message at a time"],
    },
    Case {
        cause: Cause::Rebalance,
        scenario: "producer.checkout.start = 2.5
            kafka.orders = {}
            job.search = { from = 'orders', work = 9, max_poll_interval = 10 }
            event = [{ at = 1, set = { 'job.search.workers' = 2 } }]",
        message: "o1",
        deciding: "11 The group stopped waiting for Search, and took its partitions: it had not rejoined 10 s into a \
            rebalance.",
        fixes: &["making Search idempotent", "allowing 30 s between polls", "KIP-848 rebalancing"],
    },
    Case {
        cause: Cause::ProducerResent,
        scenario: "sqs.orders = {}
            job.search = { from = 'orders' }
            event = [{ at = 3, resend = 'o1' }]",
        message: "o1",
        deciding: "3 Checkout put it in the queue again, 3 s after the last time.",
        fixes: &["making Search idempotent", "a FIFO queue"],
    },
    Case {
        cause: Cause::BrokerDuplicate,
        scenario: "sqs.orders.duplicate_rate = 1
            job.search = { from = 'orders' }",
        message: "o1",
        deciding: "0 The queue made a second copy of it, unasked.",
        fixes: &["making Search idempotent", "a FIFO queue"],
    },
    Case {
        cause: Cause::Replayed,
        scenario: "kafka.orders = {}
            job.search = { from = 'orders' }
            event = [{ at = 9, rewind = 'search' }]",
        message: "o1",
        deciding: "9 Search’s cursor was moved back to before it.",
        fixes: &["making Search idempotent"],
    },
    Case {
        cause: Cause::MultiplePaths,
        scenario: "sns.orders.subscriptions = { inbox = {}, side = {} }
            sqs.side = {}
            job.relay = { from = 'side', to = 'inbox' }
            sqs.inbox = {}
            job.search.from = 'inbox'",
        message: "o1",
        deciding: "1 Relay put it in Inbox, which had already had a copy from the topic.",
        fixes: &["making Search idempotent"],
    },
    Case {
        cause: Cause::HandlerFailed,
        scenario: "sqs.orders = { visibility_timeout = 5, dead_letter = 'dead', max_receives = 2 }
            sqs.dead.label = 'Dead letters'
            job.search = { from = 'orders', fail_on = 'o1' }",
        message: "o1",
        deciding: "10 The queue gave up and moved it to Dead letters: it had been received 2 times; the limit is \
            2.",
        fixes: &["a handler that does not fail"],
    },
    Case {
        cause: Cause::ReceivesUsedUp,
        scenario:
            "sqs.orders = { visibility_timeout = 5, dead_letter = 'dead', max_receives = 2 }
            sqs.dead.label = 'Dead letters'
            job.search = { from = 'orders', crash_on = ['o1', 'o1'], crash_point = 'before-effect', restart_after = 1 }",
        message: "o1",
        deciding: "10 The queue gave up and moved it to Dead letters: it had been received 2 times; the limit is \
            2.",
        fixes: &["allowing 4 receives"],
    },
    Case {
        cause: Cause::Backlog,
        scenario: "run_for = 5
            producer.checkout.count = 4
            producer.checkout.every = 0
            sqs.orders = {}
            job.search = { from = 'orders', work = 4 }",
        message: "o4",
        deciding: "5 It has 2 messages ahead of it, and Search has 1 worker.",
        fixes: &["4 workers"],
    },
    Case {
        cause: Cause::Blocked,
        scenario: "run_for = 5
            producer.checkout.count = 2
            kafka.orders = {}
            job.search = { from = 'orders', fail_on = 'o1' }",
        message: "o2",
        deciding: "5 Order is kept, so it is stuck behind o1, which has been tried 3 times.",
        fixes: &["a handler that does not fail", "skipping a message that fails"],
    },
    Case {
        cause: Cause::JobDown,
        scenario: "run_for = '10m'
            sqs.orders = {}
            job.search = { from = 'orders' }
            event = [{ at = 0, stop = 'search', for = '1h' }]",
        message: "o1",
        deciding: "600 Search has been down for 10 min, and is due back in 50 min.",
        fixes: &["restarting Search after 1 min"],
    },
    Case {
        cause: Cause::Retrying,
        scenario: "run_for = 40
            sqs.orders = {}
            job.search = { from = 'orders', fail_on = 'o1' }",
        message: "o1",
        deciding: "40 It has been handed out 2 times, so far in vain. The queue will hide it for another 20 s.",
        fixes: &["a handler that does not fail"],
    },
];

#[test]
fn every_cause_has_a_case() {
    assert_eq!(CASES.iter().map(|case| case.cause).collect::<Vec<_>>(), Cause::ALL);
}

#[test]
fn each_story_marks_the_step_that_decided_it() {
    for case in CASES {
        let run = Run::shop(case.scenario);
        let story = run.story("search", case.message).unwrap();
        assert_eq!(story.verdict.cause, Some(case.cause));
        assert_eq!(run.deciding("search", case.message), case.deciding);
        assert_eq!(story.lesson.plain(&run.figure.scenario), lesson(case.cause));
    }
}

#[test]
fn each_cause_gets_its_usual_fixes() {
    for case in CASES {
        assert_eq!(Run::shop(case.scenario).labels("search", case.message), case.fixes, "{}", case.cause.name());
    }
}

#[test]
fn the_manual_lists_each_cause_as_the_stories_do() {
    let mut table = String::from("| Cause | Fate | Meaning | Usual fixes |\n|---|---|---|---|\n");
    for cause in Cause::ALL {
        let fate = match cause.fate() {
            Fate::Once => "once",
            Fate::Duplicated => "duplicated",
            Fate::Missed => "missed",
            Fate::DeadLettered => "dead-lettered",
            Fate::Pending => "pending",
        };
        table +=
            &format!("| `{}` | {fate} | {} | {} |\n", cause.name(), lesson(*cause), usual_fixes(*cause).join("; "));
    }
    assert!(include_str!("../../../../docs/causes.md").contains(&format!("\n\n{table}\n")), "expected:\n{table}");
}
