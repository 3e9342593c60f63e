//! Stories and fixes where a consumer group's rebalance decides a record's fate.

use insta::assert_snapshot;

use crate::support::Run;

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
