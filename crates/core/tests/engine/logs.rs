//! Kafka topics: records, retention, and where a reader starts.

use queuescope_core::{Fact, Removal};

use crate::harness::{deliveries, times, verify};

#[test]
fn an_oversize_record_is_rejected_kaf_1() {
    verify(
        "producer.fits = { to = 'orders', size = '1048588B' }
         producer.big = { to = 'orders', size = '1048589B' }
         kafka.orders = {}
         expect.brokers.orders = { accepted = 1, rejected = 1, partitions = [1] }",
    );
}

#[test]
fn every_group_reads_everything_and_reading_deletes_nothing_kaf_3() {
    verify(
        "producer.shop = { to = 'orders', count = 6 }
         kafka.orders.partitions = 2
         job = { search.from = 'orders', counter.from = 'orders' }
         expect.ended_at_ms = 6000
         expect.jobs = { search.once = 6, counter.once = 6 }
         expect.brokers.orders = { stored = 6, partitions = [4, 2] }",
    );
}

#[test]
fn a_latest_consumer_misses_the_first_records_of_a_new_partition_kaf_8() {
    verify(
        "producer.shop = { to = 'orders', count = 3, every = '10s', keys = ['o1'] }
         kafka.orders = {}
         job.search.from = 'orders'
         event = [{ at = '10s', set = { 'kafka.orders.partitions' = 2 } }]
         expect = { brokers.orders.partitions = [1, 2], jobs.search = { once = 2, causes.joined-late = 1 } }",
    );
}

#[test]
fn a_failing_record_blocks_its_own_partition_only_kaf_12() {
    let run = verify(
        "run_for = '20s'
         producer.shop = { to = 'orders', count = 4, every = 0, keys = ['o1', 'o2'] }
         kafka.orders.partitions = 2
         job.search = { from = 'orders', fail_on = 'o1', retry_after = '9s' }
         expect.jobs.search = { once = 2, causes = { retrying = 1, blocked = 1 } }",
    );
    assert_eq!(deliveries(&run), "1@0 2@1 4@2 1@10 1@20");
}

#[test]
fn a_seek_back_repeats_what_was_handled_alongside_kaf_12() {
    verify(
        "run_for = '10s'
         producer.shop = { to = 'orders', count = 3, every = 0 }
         kafka.orders = {}
         job.search = { from = 'orders', batch = 3, in_batch = 'parallel', fail_on = 'o2', work_on.o2 = '2s' }
         expect.jobs.search = { once = 1, causes = { retrying = 1, batch-retried = 1 } }",
    );
}

#[test]
fn auto_commit_repeats_everything_since_the_last_commit_kaf_11_13_14() {
    verify(
        "producer.shop = { to = 'orders', count = 8 }
         kafka.orders = {}
         job.search = { from = 'orders', ack = 'auto' }
         event = [{ at = '7500ms', crash = 'search', for = '1s' }]
         expect.jobs.search = { once = 6, causes.crash-before-ack = 2 }",
    );
}

#[test]
fn auto_commit_keeps_its_rhythm_through_idle_time_kaf_13() {
    let run = verify(
        "producer.shop = { to = 'orders', start = '1001s' }
         kafka.orders = {}
         job.search = { from = 'orders', ack = 'auto' }
         expect.jobs.search.once = 1",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Passed { .. })), [1_005_000]);
}

#[test]
fn a_background_commit_loses_what_the_java_loop_only_delays_kaf_15() {
    verify(
        "producer.shop.to = 'orders'
         kafka.orders = {}
         job.java = { from = 'orders', role = 'search', ack = 'auto', work = '20s' }
         job.native = { from = 'orders', role = 'search', ack = 'background', work = '20s' }
         event = [{ at = '10s', crash = 'search', for = '5s' }]
         expect.jobs = { java = { once = 1, deliveries = 2 }, native.causes.acked-before-work = 1 }",
    );
}

#[test]
fn a_consumer_that_never_commits_starts_again_after_a_restart_kaf_11() {
    verify(
        "producer.shop = { to = 'orders', count = 2 }
         kafka.orders = {}
         job.search = { from = 'orders', ack = 'never' }
         event = [{ at = '1m', stop = 'search', for = '1m' }]
         expect = { ended_at_ms = 125000, jobs.search = { effects = 4, causes.never-acked = 2 } }",
    );
}

#[test]
fn a_new_group_reads_history_only_from_the_earliest_record_kaf_16() {
    verify(
        "producer.shop = { to = 'orders', count = 4 }
         kafka.orders = {}
         job.search = { from = 'orders', start_at = '1m', start_from = 'earliest' }
         job.counter = { from = 'orders', start_at = '1m' }
         expect.jobs = { search.once = 4, counter.causes.joined-late = 4 }",
    );
}

#[test]
fn overtaken_by_retention_a_latest_consumer_also_skips_what_survived_kaf_16() {
    verify(
        "producer.shop = { to = 'orders', count = 3, every = '5m' }
         kafka.orders = { retention = '10m', segment = '1s', retention_check = '1m' }
         job.latest = { from = 'orders', role = 'search' }
         job.earliest = { from = 'orders', role = 'search', start_from = 'earliest' }
         event = [{ at = '0s', stop = 'search', for = '11m30s' }]
         expect.jobs.latest.causes = { expired = 1, skipped-by-reset = 2 }
         expect.jobs.earliest = { once = 2, causes.expired = 1 }",
    );
}

#[test]
fn retention_overtakes_a_slow_reader_too_kaf_16() {
    verify(
        "producer.shop = { to = 'orders', count = 3, every = '50s' }
         kafka.orders = { retention = '1m', segment = '1s', retention_check = '1m' }
         job.search = { from = 'orders', work_on.o1 = '130s' }
         expect.jobs.search = { once = 1, causes = { expired = 1, skipped-by-reset = 1 } }",
    );
}

#[test]
fn a_reset_position_is_not_a_commit_kaf_17() {
    verify(
        "producer.shop = { to = 'orders', start = '30s' }
         kafka.orders = {}
         job.search = { from = 'orders', start_at = '1s' }
         event = [{ at = '20s', crash = 'search', for = '1m' }]
         expect.jobs.search.causes.skipped-by-reset = 1",
    );
}

#[test]
fn an_empty_group_loses_its_offsets_after_seven_days_kaf_18() {
    verify(
        "producer.shop = { to = 'orders', count = 2, every = '1d' }
         kafka.orders.retention = '30d'
         job.brief.from = 'orders'
         job.latest = { from = 'orders', role = 'long' }
         job.earliest = { from = 'orders', role = 'long', start_from = 'earliest' }
         event = [{ at = '1h', stop = 'brief', for = '6d' }, { at = '1h', stop = 'long', for = '8d' }]
         expect.jobs = { brief.once = 2, latest.causes.skipped-by-reset = 1, earliest.causes.replayed = 1 }",
    );
}

#[test]
fn a_segment_lives_until_a_check_finds_its_newest_record_overdue_kaf_36_37_38_39() {
    let run = verify(
        "run_for = '1h'
         producer.shop = { to = 'orders', count = 4, every = '1m' }
         kafka.orders = { retention = '10m', segment = '2m', retention_check = '1m' }
         expect.brokers.orders = { stored = 0, partitions = [4] }",
    );
    let removals = times(&run, |fact| matches!(fact, Fact::Removed { why: Removal::TooOld, .. }));
    assert_eq!(removals, [13, 13, 13, 14].map(|minutes| minutes * 60_000));
}

#[test]
fn size_retention_never_goes_below_its_limit_kaf_40() {
    let run = verify(
        "run_for = '5m'
         producer.shop = { to = 'orders', count = 7, size = '512KiB' }
         kafka.orders = { retention_bytes = '1MiB', segment_bytes = '1MiB' }
         job.search = { from = 'orders', start_at = '1h' }
         expect = { brokers.orders.stored = 3, jobs.search.causes = { expired = 4, job-down = 3 } }",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Removed { why: Removal::OverSize, .. })), [300_000; 4]);
}

#[test]
fn a_rewind_in_mid_work_is_to_blame_for_the_repeat() {
    for protocol in ["eager", "share"] {
        verify(&format!(
            "producer.shop.to = 'orders'
             kafka.orders = {{}}
             job.search = {{ from = 'orders', work = 10, ack = 'before', protocol = '{protocol}' }}
             event = [{{ at = 5, rewind = 'search' }}]
             expect.jobs.search.causes.replayed = 1"
        ));
    }
}
