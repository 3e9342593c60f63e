//! Stories and fixes where a Kafka share group decides a record's fate.

use insta::assert_snapshot;

use crate::support::Run;

#[test]
fn a_lock_that_runs_out_refuses_the_late_acceptance() {
    let run = Run::shop(
        "run_for = 75
        kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', work = 40, workers = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout appended it to the log.
    0 Search 1 received it, and the share group locked it for 30 s.
    >30 The lock ran out while Search 1 still had it: the work took 40 s; the lock lasts 30 s.
    30 Search 2 received it, and the share group locked it for 30 s.
    40 Search 1 finished its work and tried to accept it, but was 10 s too late: it had lost the lock.
    60 The lock ran out while Search 2 still had it: the work took 40 s; the lock lasts 30 s.
    60 Search 1 received it again, and the share group locked it for 30 s.
    70 Search 2 did the work a second time and tried to accept it, but was 10 s too late: it had lost the lock.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [a lock of 45 s; a heartbeat every 15 s; making Search idempotent]
    ");
}

#[test]
fn a_record_is_released_until_the_delivery_limit_archives_it() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search lose o1?
    0 Checkout appended it to the log.
    0 Search received it, and the share group locked it for 30 s.
    1 Search failed on it and released it.
    1 Search received it again, and the share group locked it for 30 s.
    2 Search failed on it and released it.
    >2 The share group gave up and archived it: it had been delivered 2 times; the limit is 2.
    A share group skips a record that reaches its delivery limit, whoever is at fault, so name a dead-letter topic to keep it.
    Fixes: [a handler that does not fail]
    ");
}

#[test]
fn a_share_group_copies_what_it_gives_up_on_to_its_dead_letter_topic() {
    let run = Run::shop(
        "kafka.orders = {}
        kafka.dead = {}
        job.search = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2, on_failure = 'dead' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did o1 become a dead letter for Search?
    0 Checkout appended it to the log.
    0 Search received it, and the share group locked it for 30 s.
    1 Search failed on it and released it.
    1 Search received it again, and the share group locked it for 30 s.
    2 Search failed on it and released it.
    >2 The share group gave up and copied it to Dead: it had been delivered 2 times; the limit is 2.
    Every delivery counts towards the limit, whoever is at fault, and a dead-letter topic helps only if someone reads it.
    Fixes: [a handler that does not fail]
    ");

    let run = Run::shop(
        "kafka.orders = {}
        kafka.dead = {}
        job.search.from = 'dead'
        job.first = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2, on_failure = 'dead' }",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    0 Checkout appended it to Orders.
    0 First received it, and the share group locked it for 30 s.
    1 First failed on it and released it.
    1 First received it again, and the share group locked it for 30 s.
    2 First failed on it and released it.
    2 The share group gave up and copied it to Dead: it had been delivered 2 times; the limit is 2.
    2 Search read it.
    3 Search finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn a_crash_releases_a_lock_at_once_and_counts_as_a_delivery() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', crash_on = 'o1', workers = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout appended it to the log.
    0 Search 1 received it, and the share group locked it for 30 s.
    >1 Search 1 finished its work and crashed before it could accept it.
    1 The broker saw Search 1’s connection drop, and released it without waiting for the lock.
    1 Search 2 received it, and the share group locked it for 30 s.
    2 Search 2 did the work a second time and accepted it.
    A crash between the work and its acknowledgement brings the message back, so the work must be safe to repeat.
    Fixes: [making Search idempotent]
    ");

    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', crash_on = ['o1', 'o1'], crash_point = 'before-effect', max_attempts = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search lose o1?
    0 Checkout appended it to the log.
    0 Search received it, and the share group locked it for 30 s.
    1 Search crashed after holding it for 1 s.
    1 The broker saw Search’s connection drop, and released it without waiting for the lock.
    6 Search came back after 5 s.
    6 Search received it again, and the share group locked it for 30 s.
    7 Search crashed after holding it for 1 s.
    7 The broker saw Search’s connection drop, and released it without waiting for the lock.
    >7 The share group gave up and archived it: it had been delivered 2 times; the limit is 2.
    A share group skips a record that reaches its delivery limit, whoever is at fault, so name a dead-letter topic to keep it.
    Fixes: [a delivery limit of 5]
    ");
}

#[test]
fn a_new_share_group_starts_at_the_end() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', start_at = 20 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Search was not running yet.
    0 Checkout appended it to the log.
    20 Search started.
    >25 Search’s share group was new, so it began at the end of the log. The record was 25 s old by then.
    A topic has no past and a new group skips a log’s unless told otherwise, so subscribe first or start from the earliest record.
    Fixes: [starting from the earliest record]
    ");
    assert_snapshot!(run.at_second(22).told("search", "o1"), @r"
    Why has Search not handled o1 yet?
    0 Search was not running yet.
    0 Checkout appended it to the log.
    20 Search started.
    >22 The share group is new, and has yet to be assigned its partitions.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");
}

#[test]
fn a_share_groups_backlog_leaves_out_what_was_finished_out_of_turn() {
    let run = Run::shop(
        "run_for = 5
        producer.checkout.count = 4
        kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', workers = 2, work_on.o1 = 20, work = 3 }",
    );
    assert_snapshot!(run.told("search", "o4"), @r"
    Why has Search not handled o4 yet?
    3 Checkout appended it to the log.
    >5 It has 2 messages ahead of it, and Search has 2 workers.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");
}

#[test]
fn jobs_in_one_share_group_split_its_records() {
    let run = Run::shop(
        "kafka.orders = {}
        job.counter = { from = 'orders', protocol = 'share', group = 'shop' }
        job.search = { from = 'orders', protocol = 'share', group = 'shop' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Checkout appended it to the log.
    0 Counter asked first. The share group handed it over and locked it for 30 s.
    >1 Counter finished its work and accepted it. Counter and Search have the same group id, “shop”, so it was done for them all.
    Readers of one queue, subscription or consumer group split the messages between them, so a job that needs them all needs one of its own.
    Fixes: [a group id for each job]
    ");
}

#[test]
fn a_share_groups_backlog_is_counted_by_partition() {
    let run = Run::shop(
        "run_for = 5
        producer.checkout.count = 4
        producer.checkout.keys = ['a', 'd']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'share', workers = 2, work = 9 }",
    );
    assert_snapshot!(run.told("search", "o4"), @r"
    Why has Search not handled o4 yet?
    3 Checkout appended it to partition 1 of the log.
    >5 It has 1 message ahead of it in its partition, and Search has 2 workers for 2 partitions.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");
}

#[test]
fn one_stuck_record_fills_a_share_groups_window() {
    let run = Run::shop(
        "run_for = 20
        producer.checkout.count = 2001
        producer.checkout.every = 0
        kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', workers = 2, work = '1ms', work_on.o1 = 25 }",
    );
    assert_snapshot!(run.told("search", "o2001"), @r"
    Why has Search not handled o2001 yet?
    0 Checkout appended it to the log.
    >20 It is 2,000 offsets past o1, the oldest unfinished record; a share group hands out only 2,000.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");
}
