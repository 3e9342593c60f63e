//! Stories and fixes where a share group, a rebalance, an offset or a producer's retry decides a record's fate.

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
fn a_crashed_member_keeps_its_partition_paused_unless_it_is_static() {
    let run = Run::shop(
        "run_for = 20
        producer.checkout.start = 5
        kafka.orders = {}
        job.search.from = 'orders'
        event = [{ at = 1, crash = 'search', for = 2 }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why has Search not handled o1 yet?
    5 Checkout appended it to the log.
    >20 Partition 0 has been paused for 19 s: Search crashed, and stays its owner for a session timeout of 45 s.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    Fixes: [static members; a session timeout of 10 s]
    ");

    let run = Run::shop(
        "producer.checkout.start = 5
        kafka.orders = {}
        job.search.from = 'orders'
        event = [{ at = 1, crash = 'search', for = 2 }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    5 Checkout appended it to the log.
    45 An eager rebalance gave partition 0 to Search, after a pause of 44 s.
    45 Search read it.
    46 Search finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");

    let run = Run::shop(
        "producer.checkout.start = 2
        kafka.orders = {}
        job.search = { from = 'orders', static_members = true }
        event = [{ at = 1, crash = 'search', for = 4 }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    1 Search crashed.
    2 Checkout appended it to the log.
    5 Search came back after 4 s.
    5 Search, a static member, got partition 0 back with no rebalance, after a pause of 4 s.
    5 Search read it.
    6 Search finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn a_busy_member_stalls_an_eager_rebalance() {
    let run = Run::shop(
        "run_for = 20
        producer.checkout.count = 2
        producer.checkout.every = 10
        producer.checkout.keys = ['a', 'd']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', workers = 2, work_on.o1 = 60 }
        event = [{ at = 1, set = { 'job.search.workers' = 3 } }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o2"), @r"
    Why has Search not handled o2 yet?
    10 Checkout appended it to partition 1 of the log.
    >20 Partition 1 has been paused for 17 s: an eager rebalance hands out no partition until every member has rejoined, and Search 1 is still busy with o1.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    Fixes: [4 workers and 4 partitions; cooperative rebalancing; KIP-848 rebalancing]
    ");
}

#[test]
fn a_cooperative_rebalance_pauses_the_partition_that_moves() {
    let run = Run::shop(
        "run_for = 14
        producer.checkout.start = 13
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'cooperative' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    Why has Search not handled o1 yet?
    13 Checkout appended it to partition 1 of the log.
    >14 Partition 1 has been paused for 2 s: a cooperative rebalance pauses only what moves, until every member has rejoined.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");

    let run = Run::shop(
        "producer.checkout.start = 13
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'cooperative' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    13 Checkout appended it to partition 1 of the log.
    15 A cooperative rebalance gave partition 1 to Search 2, after a pause of 3 s.
    15 Search 2 read it.
    16 Search 2 finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn under_kip_848_a_partition_waits_for_its_next_owners_heartbeat() {
    let run = Run::shop(
        "run_for = 12
        producer.checkout.start = 10.5
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'consumer' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    Why has Search not handled o1 yet?
    10 Checkout appended it to partition 1 of the log.
    >12 Partition 1 has been paused for 2 s: under KIP-848 its next owner hears of it at a heartbeat, and takes it at the next poll.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    ");

    let run = Run::shop(
        "producer.checkout.start = 10.5
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'consumer' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    10 Checkout appended it to partition 1 of the log.
    14 A KIP-848 rebalance gave partition 1 to Search 2, after a pause of 4.5 s.
    14 Search 2 read it.
    15 Search 2 finished its work and moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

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
fn a_lone_member_that_was_dropped_leaves_its_partition_paused() {
    let run = Run::shop(
        "run_for = 15
        producer.checkout.count = 2
        producer.checkout.keys = ['a', 'd']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', work = 20, max_poll_interval = 10 }",
    );
    assert_snapshot!(run.told("search", "o2"), @r"
    Why has Search not handled o2 yet?
    1 Checkout appended it to partition 1 of the log.
    >15 Partition 1 has been paused for 5 s: Search was dropped from the group, and rejoins only when its work is done.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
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
fn a_cooperative_member_reads_on_during_a_round_but_cannot_commit() {
    let run = Run::shop(
        "producer.checkout.count = 2
        producer.checkout.every = 10
        producer.checkout.keys = ['a', 'd']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'cooperative', workers = 2, work_on.o1 = 60 }
        event = [{ at = 1, set = { 'job.search.workers' = 3 } }]",
    );
    assert_snapshot!(run.told("search", "o2"), @r"
    How did Search get o2?
    10 Checkout appended it to partition 1 of the log.
    10 Search 2 read it.
    11 Search 2 finished its work and tried to move the cursor past it, but could not until the rebalance round was over.
    60 Search 2 moved the cursor past it.
    The work was done exactly once, so there is nothing to fix.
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
