//! Kafka consumer groups: who reads which partition, and what a change of members costs.

use queuescope_core::{Eviction, Fact};

use crate::harness::{deliveries, times, verify};

#[test]
fn members_beyond_the_partition_count_are_idle_kaf_20() {
    verify(
        "producer.shop = { to = 'orders', count = 8, every = 0 }
         kafka.orders = {}
         job.search = { from = 'orders', workers = 4 }
         expect.ended_at_ms = 8000",
    );
}

#[test]
fn two_jobs_with_one_group_id_split_the_partitions_kaf_20() {
    verify(
        "producer.shop = { to = 'orders', count = 6 }
         kafka.orders.partitions = 2
         job = { search.from = 'orders', counter = { from = 'orders', group = 'search' } }
         expect.jobs = { search.causes.taken-by-other-job = 4, counter.causes.taken-by-other-job = 2 }",
    );
}

#[test]
fn a_clean_close_hands_over_at_the_next_heartbeat_kaf_21() {
    let run = verify(
        "producer.shop = { to = 'orders', start = '10s' }
         kafka.orders = {}
         job.search = { from = 'orders', workers = 2 }
         event = [{ at = '10s', stop = 'search/1' }]
         expect.jobs.search.once = 1",
    );
    assert_eq!(deliveries(&run), "1@12");
}

#[test]
fn a_crash_leaves_partitions_unread_until_the_session_ends_kaf_21() {
    let run = verify(
        "producer.shop = { to = 'orders', start = '10s' }
         kafka.orders = {}
         job.search = { from = 'orders', workers = 2 }
         event = [{ at = '10s', crash = 'search/1' }]
         expect.jobs.search.once = 1",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Evicted { why: Eviction::SessionTimeout, .. })), [54_000]);
    assert_eq!(deliveries(&run), "1@57");
}

#[test]
fn a_batch_that_is_always_too_slow_repeats_for_ever_kaf_22() {
    let run = verify(
        "run_for = '3m'
         producer.shop = { to = 'orders', count = 2, keys = ['k'] }
         kafka.orders = {}
         job.search = { from = 'orders', max_poll_interval = '30s', work_on.o1 = '53s' }
         expect.jobs.search.causes = { lease-expired = 1, blocked = 1 }",
    );
    assert_eq!(deliveries(&run), "1@0 1@56 1@112 1@168");
    assert_eq!(times(&run, |fact| matches!(fact, Fact::AckRefused { .. })), [53_000, 109_000, 165_000]);
}

#[test]
fn slow_work_alone_never_trips_the_session_timeout_kaf_22() {
    verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.search = { from = 'orders', work = '5m' }
         expect.jobs.search = { once = 1, deliveries = 1 }",
    );
}

#[test]
fn one_busy_member_stalls_the_group_but_may_still_commit_kaf_23_25_26() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2, every = '10s' }
         kafka.orders.partitions = 2
         job.search = { from = 'orders', workers = 2, work_on.o1 = '1m' }
         event = [{ at = '1s', set = { 'job.search.workers' = 3 } }]
         expect.jobs.search.once = 2",
    );
    assert_eq!(deliveries(&run), "1@0 2@60");
}

#[test]
fn auto_commit_runs_before_partitions_are_given_up_kaf_13_25() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 6 }
         kafka.orders = {}
         job.search = { from = 'orders', ack = 'auto' }
         event = [{ at = '1s', set = { 'job.search.workers' = 2 } }]
         expect.jobs.search = { once = 6, deliveries = 6 }",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Passed { .. }))[..3], [3_000; 3]);
}

#[test]
fn a_member_that_misses_the_rebalance_has_its_work_repeated_kaf_23_25() {
    let run = verify(
        "producer.shop = { to = 'orders', start = '2500ms' }
         kafka.orders = {}
         job.search = { from = 'orders', work = '9s', max_poll_interval = '10s' }
         event = [{ at = '1s', set = { 'job.search.workers' = 2 } }]
         expect.jobs.search.causes.rebalance = 1",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Evicted { why: Eviction::RejoinTooLate, .. })), [11_000]);
}

#[test]
fn a_quick_restart_waits_for_its_own_old_session_kaf_26() {
    let run = verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.search = { from = 'orders', crash_on = 'o1' }
         expect.jobs.search.causes.crash-before-ack = 1",
    );
    assert_eq!(deliveries(&run), "1@0 1@45");
}

#[test]
fn an_empty_group_waits_three_seconds_for_one_member_and_six_for_two_kaf_30() {
    let run = verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.one = { from = 'orders', start_at = '1m', start_from = 'earliest' }
         job.two = { from = 'orders', start_at = '1m', start_from = 'earliest', workers = 2 }
         expect.jobs = { one.once = 1, two.once = 1 }",
    );
    assert_eq!(deliveries(&run), "1@63 1@66");
}

#[test]
fn a_static_member_returns_with_no_rebalance_kaf_35() {
    let run = verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.search = { from = 'orders', workers = 2, crash_on = 'o1', static_members = true }
         expect.jobs.search.causes.crash-before-ack = 1",
    );
    assert_eq!(deliveries(&run), "1@0 1@6");
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Rebalancing { .. })), [0_u64; 0]);
}

#[test]
fn a_static_member_keeps_its_partitions_after_a_clean_close_kaf_35() {
    let run = verify(
        "producer.shop = { to = 'orders', start = '10s' }
         kafka.orders = {}
         job.search = { from = 'orders', workers = 2, static_members = true }
         event = [{ at = '5s', set = { 'job.search.session_timeout' = '20s' } }, { at = '10s', stop = 'search/1' }]
         expect.jobs.search.once = 1",
    );
    assert_eq!(deliveries(&run), "1@30");
}
