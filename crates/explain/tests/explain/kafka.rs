//! Stories and fixes where a partition, an offset or a producer's retry decides a Kafka record's fate.

use insta::assert_snapshot;

use crate::support::Run;

#[test]
fn an_added_partition_goes_unnoticed_and_then_loses_its_first_records() {
    let run = Run::shop(
        "run_for = 60
        producer.checkout.count = 2
        producer.checkout.every = 20
        producer.checkout.keys = ['d']
        kafka.orders.metadata_refresh = '5m'
        job.search.from = 'orders'
        event = [{ at = 10, set = { 'kafka.orders.partitions' = 2 } }]",
    );
    assert_snapshot!(run.told("search", "o2"), @r"
    Why has Search not handled o2 yet?
    20 Checkout appended it to partition 1 of the log (before partitions were added, its key “d” went to partition 0).
    >60 Partition 1 was added 50 s ago, and the group takes 5 min to refresh its metadata.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");

    let run = Run::shop(
        "producer.checkout.start = 20
        producer.checkout.keys = ['d']
        kafka.orders.metadata_refresh = '5m'
        job.search.from = 'orders'
        event = [{ at = 10, set = { 'kafka.orders.partitions' = 2 } }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    20 Checkout appended it to partition 1 of the log.
    >312 Partition 1 had been added 5 min 2 s earlier and Search had no cursor there, so it began at the end, past this record.
    A group has no cursor in a new partition, so a job that must not miss anything should start from the earliest record.
    Fixes: [starting from the earliest record]
    ");
}

#[test]
fn expired_offsets_skip_what_came_meanwhile() {
    let run = Run::shop(
        "producer.checkout.start = '1h'
        kafka.orders.offset_retention = '1d'
        job.search.from = 'orders'
        event = [{ at = 0, stop = 'search', for = '2d' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Search went down.
    3600 Checkout appended it to the log.
    172800 Search came back after 2 days.
    172803 An eager rebalance gave partition 0 to Search, after a pause of 2 days.
    >172803 Search’s cursor had expired, so it jumped to the end of the log, past this record: the group had been empty for 2 days; offsets are kept for 1 day.
    An empty group’s offsets expire even while the records remain, so they must be kept for longer than the longest outage.
    Fixes: [starting from the earliest record; keeping offsets for 7 days]
    ");
}

#[test]
fn a_lost_ack_repeats_the_record_only_without_idempotence() {
    let run = Run::shop(
        "kafka.orders = { lost_ack_rate = 1, idempotence = false }
        job.search.from = 'orders'",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout appended it to the log.
    >0 The broker’s ack never reached Checkout, so a retry was due in 100 ms; without idempotence, the broker takes a retry for a new record.
    0 Search read it.
    0 Checkout appended it to the log again, on the retry.
    1 Search finished its work and moved the cursor past it.
    1 Search read it.
    2 Search did the work a second time and moved the cursor past it.
    A producer cannot tell a lost write from a lost ack, so its retries repeat records unless it is idempotent.
    Fixes: [an idempotent producer; making Search idempotent]
    ");

    let run = Run::shop(
        "kafka.orders.lost_ack_rate = 1
        job.search.from = 'orders'",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    0 Checkout appended it to the log.
    0 The broker’s ack never reached Checkout, so a retry was due in 100 ms; with idempotence, the broker knows a retry by its sequence number and drops it.
    0 Search read it.
    1 Search finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn expired_offsets_replay_the_log_from_its_start() {
    let run = Run::of(include_str!("../../../../examples/incidents/offsets-expire.toml"));
    assert_snapshot!(run.told_with_fixes("mailer", "o1"), @r"
    Why did Mailer handle o1 twice?
    0 App appended it to the log.
    0 Mailer read it.
    1 Mailer finished its work and moved the cursor past it.
    >176403 Mailer’s cursor had expired, so it went back to the start of the log: the group had been empty for 2 days; offsets are kept for 1 day.
    176403 Mailer read it again.
    176404 Mailer did the work a second time and moved the cursor past it.
    An empty group’s offsets expire even while the records remain, so they must be kept for longer than the longest outage.
    Fixes: [keeping offsets for 7 days; making Mailer idempotent]
    ");
}

#[test]
fn a_lost_write_is_overtaken_unless_idempotence_holds_the_rest_back() {
    let text = include_str!("../../../../examples/incidents/retries-reorder.toml");
    let run = Run::of(text);
    assert_snapshot!(run.told("replica", "o11"), @r"
    Why did Replica handle o11 out of order?
    0 App sent it, but the write was lost. A retry was due in 100 ms; without idempotence, later records do not wait for it.
    0 Meanwhile App sent o12, which has the same key, “account”.
    >0 Replica handled o12 first: the write of o11 had been lost, and later writes did not wait for its retry.
    0 App appended it to the log on the retry, behind o20, which was sent later.
    0 Replica read it.
    0 Replica finished its work and moved the cursor past it.
    A broker knows only the order in which writes arrive, so a writer that needs order must hold later messages back until a retry has got through.
    ");

    let run = Run::of(&text.replace("idempotence = false", ""));
    assert_snapshot!(run.told("replica", "o11"), @r"
    How did Replica get o11?
    0 App sent it, but the write was lost. A retry was due in 100 ms; with idempotence, later records wait for it.
    0 App appended it to the log on the retry.
    0 Replica read it.
    0 Replica finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
    assert_snapshot!(run.told("replica", "o12"), @r"
    How did Replica get o12?
    0 App appended it to the log, after waiting 90 ms for the retry of an earlier record.
    0 Replica read it.
    0 Replica finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn an_imagined_lane_keeps_its_log_to_itself() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', crash_on = 'o1' }
        lane.someday = { members = 'orders', imagined = true }",
    );
    assert_eq!(run.deciding("search", "o1"), "1 Search finished its work and crashed before it could acknowledge it.");
    for second in [0, 3, 10, 60] {
        let told = run.with(&[]).at_second(second).steps("search", "o1").join(" ");
        assert!(["log", "cursor", "partition", "rebalance"].iter().all(|word| !told.contains(word)), "{told}");
    }
}
