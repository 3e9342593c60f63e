//! Stories and fixes where a share group, a rebalance, an offset or a producer's retry decides a record's fate.

use crate::support::Run;

#[test]
fn a_lock_that_runs_out_refuses_the_late_acceptance() {
    let run = Run::shop(
        "run_for = 75
        kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', work = 40, workers = 2 }",
    );
    let deciding = "30 The lock ran out while Search 1 still had it: the work took 40 s; the lock lasts 30 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "40 Search 1 finished its work and tried to accept it, but was 10 s too late: it had lost the lock.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["a lock of 45 s", "a heartbeat every 15 s", "making Search idempotent"]);
}

#[test]
fn a_record_is_released_until_the_delivery_limit_archives_it() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2 }",
    );
    let deciding = "2 The share group gave up and archived it: it had been delivered 2 times; the limit is 2.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "1 Search failed on it and released it.";
    run.assert_tells("search", "o1", step);
    assert!(run.lesson("search", "o1").contains("name a dead-letter topic"));
    assert_eq!(run.labels("search", "o1"), ["a handler that does not fail"]);
}

#[test]
fn a_share_group_copies_what_it_gives_up_on_to_its_dead_letter_topic() {
    let run = Run::shop(
        "kafka.orders = {}
        kafka.dead = {}
        job.search = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2, on_failure = 'dead' }",
    );
    let deciding = "2 The share group gave up and copied it to Dead: it had been delivered 2 times; the limit is 2.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["a handler that does not fail"]);

    let run = Run::shop(
        "kafka.orders = {}
        kafka.dead = {}
        job.search.from = 'dead'
        job.first = { from = 'orders', protocol = 'share', fail_on = 'o1', max_attempts = 2, on_failure = 'dead' }",
    );
    let step = "2 The share group gave up and copied it to Dead: it had been delivered 2 times; the limit is 2.";
    run.assert_tells("search", "o1", step);
}

#[test]
fn a_crash_releases_a_lock_at_once_and_counts_as_a_delivery() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', crash_on = 'o1', workers = 2 }",
    );
    let deciding = "1 Search 1 finished its work and crashed before it could accept it.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "1 The broker saw Search 1’s connection drop, and released it without waiting for the lock.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["making Search idempotent"]);

    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', crash_on = ['o1', 'o1'], crash_point = 'before-effect', max_attempts = 2 }",
    );
    let deciding = "7 The share group gave up and archived it: it had been delivered 2 times; the limit is 2.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["a delivery limit of 5"]);
}

#[test]
fn a_new_share_group_starts_at_the_end() {
    let run = Run::shop(
        "kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', start_at = 20 }",
    );
    let deciding = "25 Search’s share group was new, so it began at the end of the log. The record was 25 s old by \
        then.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["starting from the earliest record"]);
    let waiting = "22 The share group is new, and has yet to be assigned its partitions.";
    assert_eq!(run.at_second(22).deciding("search", "o1"), waiting);
}

#[test]
fn a_share_groups_backlog_leaves_out_what_was_finished_out_of_turn() {
    let run = Run::shop(
        "run_for = 5
        producer.checkout.count = 4
        kafka.orders = {}
        job.search = { from = 'orders', protocol = 'share', workers = 2, work_on.o1 = 20, work = 3 }",
    );
    let deciding = "5 It has 2 messages ahead of it, and Search has 2 workers.";
    assert_eq!(run.deciding("search", "o4"), deciding);
}

#[test]
fn jobs_in_one_share_group_split_its_records() {
    let run = Run::shop(
        "kafka.orders = {}
        job.counter = { from = 'orders', protocol = 'share', group = 'shop' }
        job.search = { from = 'orders', protocol = 'share', group = 'shop' }",
    );
    let deciding = "1 Counter finished its work and accepted it. Counter and Search have the same group id, “shop”, so \
        it was done for them all.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "0 Counter asked first. The share group handed it over and locked it for 30 s.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["a group id for each job"]);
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
    let deciding = "20 Partition 0 has been paused for 19 s: Search crashed, and stays its owner for a session timeout \
        of 45 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["static members", "a session timeout of 10 s"]);

    let run = Run::shop(
        "producer.checkout.start = 5
        kafka.orders = {}
        job.search.from = 'orders'
        event = [{ at = 1, crash = 'search', for = 2 }]",
    );
    let step = "45 An eager rebalance gave partition 0 to Search, after a pause of 44 s.";
    run.assert_tells("search", "o1", step);

    let run = Run::shop(
        "producer.checkout.start = 2
        kafka.orders = {}
        job.search = { from = 'orders', static_members = true }
        event = [{ at = 1, crash = 'search', for = 4 }]",
    );
    let step = "5 Search, a static member, got partition 0 back with no rebalance, after a pause of 4 s.";
    run.assert_tells("search", "o1", step);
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
    let deciding = "20 Partition 1 has been paused for 17 s: an eager rebalance hands out no partition until every \
        member has rejoined, and Search 1 is still busy with o1.";
    assert_eq!(run.deciding("search", "o2"), deciding);
    assert_eq!(
        run.labels("search", "o2"),
        ["4 workers and 4 partitions", "cooperative rebalancing", "KIP-848 rebalancing"]
    );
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
    let deciding = "14 Partition 1 has been paused for 2 s: a cooperative rebalance pauses only what moves, until \
        every member has rejoined.";
    assert_eq!(run.deciding("search", "o1"), deciding);

    let run = Run::shop(
        "producer.checkout.start = 13
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'cooperative' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    let step = "15 A cooperative rebalance gave partition 1 to Search 2, after a pause of 3 s.";
    run.assert_tells("search", "o1", step);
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
    let deciding = "12 Partition 1 has been paused for 2 s: under KIP-848 its next owner hears of it at a heartbeat, \
        and takes it at the next poll.";
    assert_eq!(run.deciding("search", "o1"), deciding);

    let run = Run::shop(
        "producer.checkout.start = 10.5
        producer.checkout.keys = ['d']
        kafka.orders.partitions = 2
        job.search = { from = 'orders', protocol = 'consumer' }
        event = [{ at = 9.5, set = { 'job.search.workers' = 2 } }]",
    );
    let step = "14 A KIP-848 rebalance gave partition 1 to Search 2, after a pause of 4.5 s.";
    run.assert_tells("search", "o1", step);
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
    let deciding = "60 Partition 1 was added 50 s ago, and the group takes 5 min to refresh its metadata.";
    assert_eq!(run.deciding("search", "o2"), deciding);
    let step = "20 Checkout appended it to partition 1 of the log (before partitions were added, its key “d” went \
        to partition 0).";
    run.assert_tells("search", "o2", step);

    let run = Run::shop(
        "producer.checkout.start = 20
        producer.checkout.keys = ['d']
        kafka.orders.metadata_refresh = '5m'
        job.search.from = 'orders'
        event = [{ at = 10, set = { 'kafka.orders.partitions' = 2 } }]",
    );
    let deciding = "312 Partition 1 had been added 5 min 2 s earlier and Search had no cursor there, so it began at \
        the end, past this record.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("new partition"));
    assert_eq!(run.labels("search", "o1"), ["starting from the earliest record"]);
}

#[test]
fn expired_offsets_skip_what_came_meanwhile() {
    let run = Run::shop(
        "producer.checkout.start = '1h'
        kafka.orders.offset_retention = '1d'
        job.search.from = 'orders'
        event = [{ at = 0, stop = 'search', for = '2d' }]",
    );
    let deciding = "172803 Search’s cursor had expired, so it jumped to the end of the log, past this record: the \
        group had been empty for 2 days; offsets are kept for 1 day.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("offsets expire"));
    assert_eq!(run.labels("search", "o1"), ["starting from the earliest record", "keeping offsets for 7 days"]);
}

#[test]
fn a_lost_ack_repeats_the_record_only_without_idempotence() {
    let run = Run::shop(
        "kafka.orders = { lost_ack_rate = 1, idempotence = false }
        job.search.from = 'orders'",
    );
    let deciding = "0 The broker’s ack never reached Checkout, so a retry was due in 100 ms; without idempotence, the \
        broker takes a retry for a new record.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "0 Checkout appended it to the log again, on the retry.";
    run.assert_tells("search", "o1", step);
    assert!(run.lesson("search", "o1").contains("lost ack"));
    assert_eq!(run.labels("search", "o1"), ["an idempotent producer", "making Search idempotent"]);

    let run = Run::shop(
        "kafka.orders.lost_ack_rate = 1
        job.search.from = 'orders'",
    );
    let step = "0 The broker’s ack never reached Checkout, so a retry was due in 100 ms; with idempotence, the \
        broker knows a retry by its sequence number and drops it.";
    run.assert_tells("search", "o1", step);
}

#[test]
fn expired_offsets_replay_the_log_from_its_start() {
    let run = Run::of(include_str!("../../../../examples/incidents/offsets-expire.toml"));
    let deciding = "176403 Mailer’s cursor had expired, so it went back to the start of the log: the group had been \
        empty for 2 days; offsets are kept for 1 day.";
    assert_eq!(run.deciding("mailer", "o1"), deciding);
    assert_eq!(run.labels("mailer", "o1"), ["keeping offsets for 7 days", "making Mailer idempotent"]);
}

#[test]
fn a_lost_write_is_overtaken_unless_idempotence_holds_the_rest_back() {
    let text = include_str!("../../../../examples/incidents/retries-reorder.toml");
    let run = Run::of(text);
    let lost = "0 App sent it, but the write was lost. A retry was due in 100 ms; without idempotence, later records \
        do not wait for it.";
    run.assert_tells("replica", "o11", lost);
    run.assert_tells("replica", "o11", "0 App appended it to the log on the retry, behind o20, which was sent later.");

    let run = Run::of(&text.replace("idempotence = false", ""));
    run.assert_tells("replica", "o11", "0 App appended it to the log on the retry.");
    let held = "0 App appended it to the log, after waiting 90 ms for the retry of an earlier record.";
    run.assert_tells("replica", "o12", held);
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
    let deciding = "15 Partition 1 has been paused for 5 s: Search was dropped from the group, and rejoins only when its \
        work is done.";
    assert_eq!(run.deciding("search", "o2"), deciding);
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
    let deciding = "5 It has 1 message ahead of it in its partition, and Search has 2 workers for 2 partitions.";
    assert_eq!(run.deciding("search", "o4"), deciding);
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
    let refused = "11 Search 2 finished its work and tried to move the cursor past it, but could not until the \
        rebalance round was over.";
    run.assert_tells("search", "o2", refused);
    run.assert_tells("search", "o2", "60 Search 2 moved the cursor past it.");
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
    let deciding = "20 It is 2,000 offsets past o1, the oldest unfinished record; a share group hands out only 2,000.";
    assert_eq!(run.deciding("search", "o2001"), deciding);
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
        let told = run.with(&[]).at_second(second).told("search", "o1").join(" ");
        assert!(["log", "cursor", "partition", "rebalance"].iter().all(|word| !told.contains(word)), "{told}");
    }
}
