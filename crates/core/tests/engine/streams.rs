//! Kinesis: shards, quotas, reading, checkpoints and resharding.

use queuescope_core::Fact;

use crate::harness::{deliveries, times, verify};

#[test]
fn kin_3_one_key_gets_one_shards_thousand_records_however_idle_the_others_are() {
    verify(
        "producer.cars = { to = 'roads', count = 1200, every = 0, keys = ['a'] }
        kinesis.roads.shards = 4
        job.store = { from = 'roads', work = 0, batch = 10000 }
        expect.jobs.store = { once = 1000, causes.write-rejected = 200 }
        expect.brokers.roads = { rejected = 200, partitions = [1000, 0, 0, 0] }",
    );
}

#[test]
fn kin_3_keys_count_towards_the_mebibyte_and_the_allowance_refills_steadily() {
    verify(
        "producer.cars = { to = 'roads', count = 2, every = 0, size = '512KiB' }
        kinesis.roads = {}
        event = [{ at = '100ms', publish = 'cars' }]
        expect.brokers.roads = { accepted = 2, rejected = 1 }",
    );
}

#[test]
fn kin_4_a_record_over_a_mebibyte_is_refused_and_not_retried() {
    verify(
        "producer.cars = { to = 'roads', size = '2MiB', retries = 5 }
        kinesis.roads = {}
        expect.brokers.roads = { accepted = 0, rejected = 1 }",
    );
}

#[test]
fn kin_6_a_resend_is_a_second_record() {
    verify(
        "producer.cars.to = 'roads'
        kinesis.roads = {}
        job.store.from = 'roads'
        event = [{ at = 5, resend = 'o1' }]
        expect.jobs.store.causes.producer-resent = 1",
    );
}

#[test]
fn kin_7_retention_takes_what_nobody_read_and_the_reader_goes_on_from_what_is_left() {
    verify(
        "producer.cars = { to = 'roads', count = 3, every = '2h' }
        kinesis.roads = {}
        job.store.from = 'roads'
        event = [{ at = 0, stop = 'store', for = '25h' }]
        expect.jobs.store = { once = 2, causes.expired = 1 }
        expect.brokers.roads.stored = 2",
    );
}

#[test]
fn kin_8_a_record_waits_for_the_next_poll_and_kin_10_is_pushed_at_once() {
    let run = verify(
        "producer.cars = { to = 'roads', start = '2300ms' }
        kinesis.roads = {}
        job.polls = { from = 'roads', work = 0 }
        job.listens = { from = 'roads', work = 0, enhanced_fan_out = true }
        expect.ended_at_ms = 3000",
    );
    assert_eq!(deliveries(&run), "1@2.3 1@3");
}

#[test]
fn kin_8_a_shard_answers_five_calls_a_second() {
    let run = verify(
        "producer.cars = { to = 'roads', count = 8, every = 0 }
        kinesis.roads = {}
        job.store = { from = 'roads', work = 0 }
        expect.jobs.store.once = 8",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@0 4@0 5@0 6@0.2 7@0.4 8@0.6");
}

#[test]
fn kin_8_pollers_share_two_mebibytes_a_second_and_kin_10_registered_readers_do_not() {
    verify(
        "run_for = 60
        producer.cars = { to = 'roads', count = 60, size = '1000KiB' }
        kinesis.roads = {}
        job.a = { from = 'roads', work = 0 }
        job.b = { from = 'roads', work = 0 }
        job.c = { from = 'roads', work = 0 }
        job.d = { from = 'roads', work = 0, enhanced_fan_out = true }
        expect.jobs = { a.once = '<= 45', b.once = '>= 38', c.once = '>= 38', d.once = 60 }",
    );
}

#[test]
fn kin_9_a_newcomer_starts_at_the_end_unless_told_otherwise() {
    verify(
        "producer.cars = { to = 'roads', count = 3 }
        kinesis.roads.shards = 2
        job.new = { from = 'roads', start_at = 60 }
        job.curious = { from = 'roads', start_at = 60, start_from = 'earliest' }
        expect.jobs = { new.causes.joined-late = 3, curious.once = 3 }",
    );
}

#[test]
fn kin_12_a_backlog_stays_in_the_parent_and_is_read_before_the_children() {
    verify(
        "producer.cars = { to = 'roads', count = 8, keys = ['a', '0'] }
        kinesis.roads = {}
        job.store = { from = 'roads', workers = 2, work = 3 }
        event = [{ at = 3.5, set = { 'kinesis.roads.shards' = 2 } }]
        expect.ended_at_ms = 18000
        expect.jobs.store = { once = 8, out_of_order = 0 }
        expect.brokers.roads.partitions = [4, 2, 2]",
    );
}

#[test]
fn kin_12_a_merged_shard_waits_for_both_parents_even_through_an_empty_generation() {
    verify(
        "producer.cars = { to = 'roads', count = 8, keys = ['a', '0'] }
        kinesis.roads.shards = 2
        job.store = { from = 'roads', workers = 2, work_on.o1 = 30 }
        event = [{ at = 3.2, set = { 'kinesis.roads.shards' = 3 } }, { at = 3.4, set = { 'kinesis.roads.shards' = 2 } }]
        expect.jobs.store = { once = 8, out_of_order = 0 }
        expect.brokers.roads.partitions = [2, 2, 0, 0, 0, 2, 2]",
    );
}

#[test]
fn kin_14_workers_beyond_the_shards_idle() {
    verify(
        "producer.cars = { to = 'roads', count = 4, every = 0 }
        kinesis.roads = {}
        job.store = { from = 'roads', workers = 4 }
        expect.ended_at_ms = 4000",
    );
}

#[test]
fn kin_15_a_dead_workers_shard_passes_on_after_ten_seconds_and_is_replayed_from_the_checkpoint() {
    let run = verify(
        "producer.cars = { to = 'roads', count = 3, every = 0 }
        kinesis.roads = {}
        job.store = { from = 'roads', workers = 2, batch = 3, ack = 'after-batch', crash_on = 'o2', restart_after = 60 }
        expect.jobs.store = { once = 1, causes.crash-before-ack = 2 }",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@0 1@12 2@12 3@12");
}

#[test]
fn kin_16_skipping_an_error_moves_on_and_retrying_blocks_the_shard() {
    verify(
        "run_for = 30
        producer.cars = { to = 'roads', count = 3 }
        kinesis.roads = {}
        job.skips = { from = 'roads', fail_on = 'o2', on_error = 'skip' }
        job.retries = { from = 'roads', fail_on = 'o2' }
        expect.jobs.skips = { once = 2, causes.skipped-after-error = 1 }
        expect.jobs.retries = { once = 1, causes = { retrying = 1, blocked = 1 } }",
    );
}

#[test]
fn a_rewind_replays_parents_and_children_in_order() {
    let run = verify(
        "producer.cars = { to = 'roads', count = 2, keys = ['a'] }
        kinesis.roads = {}
        job.store.from = 'roads'
        event = [{ at = 0.5, set = { 'kinesis.roads.shards' = 2 } }, { at = 60, rewind = 'store', to = 'earliest' }]
        expect.jobs.store.causes.replayed = 2",
    );
    assert_eq!(deliveries(&run), "1@0 2@1 1@60 2@61");
}

#[test]
fn a_month_of_empty_polls_leaves_no_trace() {
    let run = verify(
        "producer.cars = { to = 'roads', count = 2, every = '30d' }
        kinesis.roads = {}
        job.store.from = 'roads'
        expect.jobs.store.once = 2",
    );
    assert!(run.facts.len() < 40);
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Removed { .. })), [86_400_000]);
}
