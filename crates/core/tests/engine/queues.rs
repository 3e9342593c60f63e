//! Standard SQS queues.

use queuescope_core::Fact;

use crate::harness::{deliveries, times, verify};

#[test]
fn an_oversize_write_is_rejected_sqs_1() {
    verify(
        "producer.fits = { to = 'orders', size = '1MiB' }
         producer.big = { to = 'orders', size = '1048577B' }
         sqs.orders = {}
         job.search.from = 'orders'
         expect.jobs.search = { once = 1, causes.write-rejected = 1 }
         expect.brokers.orders = { accepted = 1, rejected = 1 }",
    );
}

#[test]
fn two_jobs_on_one_queue_take_turns_sqs_3() {
    verify(
        "producer.shop = { to = 'orders', count = 6, every = '2s' }
         sqs.orders = {}
         job.search.from = 'orders'
         job.counter.from = 'orders'
         expect.jobs.search = { once = 3, causes.taken-by-other-job = 3 }
         expect.jobs.counter = { once = 3, causes.taken-by-other-job = 3 }",
    );
}

#[test]
fn a_slow_worker_loses_its_lease_sqs_4() {
    let run = verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '5s'
         job.search = { from = 'orders', workers = 3, work = '12s' }
         expect = { ended_at_ms = 22000, jobs.search = { effects = 3, causes.lease-expired = 1 } }",
    );
    assert_eq!(deliveries(&run), "1@0 1@5 1@10");
}

#[test]
fn a_lease_that_ends_with_the_work_holds() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '5s'
         job.search = { from = 'orders', workers = 2, work = '5s' }
         expect.jobs.search = { once = 1, deliveries = 1 }",
    );
}

#[test]
fn the_lease_runs_while_a_message_waits_in_its_batch_sqs_4() {
    verify(
        "producer.shop = { to = 'orders', count = 10, every = 0 }
         sqs.orders = {}
         job.search = { from = 'orders', workers = 2, batch = 10, work = '8s' }
         expect = { ended_at_ms = 86000, jobs.search = { once = 3, causes.lease-expired = 7 } }",
    );
}

#[test]
fn an_undeleted_message_keeps_coming_back_sqs_4() {
    verify(
        "run_for = '35s'
         producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '10s'
         job.search = { from = 'orders', ack = 'never' }
         expect.jobs.search = { effects = 4, causes.never-acked = 1 }",
    );
}

#[test]
fn with_no_visibility_timeout_a_retry_still_waits_a_millisecond() {
    let run = verify(
        "run_for = '2ms'
         producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = 0
         job.search = { from = 'orders', work = 0, fail_on = 'o1' }
         expect.jobs.search.causes.retrying = 1",
    );
    assert_eq!(deliveries(&run), "1@0 1@0.001 1@0.002");
}

#[test]
fn heartbeats_keep_a_lease_sqs_5() {
    let run = verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '40s'
         job.search = { from = 'orders', workers = 2, work = '75s', heartbeat = '30s' }
         expect.jobs.search = { once = 1, deliveries = 1 }",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::LeaseExtended { .. })), [30_000, 60_000]);
}

#[test]
fn a_crash_frees_a_message_one_lease_after_the_last_heartbeat_sqs_5() {
    let run = verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '10s'
         job.search = { from = 'orders', workers = 2, work = '1h', heartbeat = '3s' }
         event = [{ at = '1000s', crash = 'search/1' }]
         expect.jobs.search.once = 1",
    );
    assert_eq!(deliveries(&run), "1@0 1@1009");
}

#[test]
fn a_heartbeat_uses_the_timeout_of_the_day_sqs_5() {
    let run = verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '10s'
         job.search = { from = 'orders', workers = 2, work = '1010s', heartbeat = '3s' }
         event = [{ at = '1000s', set = { 'sqs.orders.visibility_timeout' = '2s' } }]
         expect.jobs.search.causes.lease-expired = 1",
    );
    assert!(deliveries(&run).starts_with("1@0 1@1004"));
}

#[test]
fn no_heartbeat_holds_a_message_past_twelve_hours_sqs_6() {
    let run = verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search = { from = 'orders', workers = 2, work = '13h', heartbeat = '1ms' }
         expect.jobs.search.causes.lease-expired = 1",
    );
    assert_eq!(deliveries(&run), "1@0 1@43200");
    assert!(run.facts.len() < 100, "43 million heartbeats are counted, not simulated");
}

#[test]
fn a_late_delete_works_if_nobody_else_came_sqs_7() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = { visibility_timeout = '5s', stale_delete = 'ignored' }
         job.search = { from = 'orders', work = '8s' }
         expect = { jobs.search.once = 1, brokers.orders.stored = 0 }",
    );
}

#[test]
fn a_late_heartbeat_hides_the_message_again_sqs_7() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '5s'
         job.search = { from = 'orders', work = '10s', heartbeat = '6s' }
         job.counter = { from = 'orders', start_at = '7s' }
         expect.jobs.counter = { deliveries = 0, causes.taken-by-other-job = 1 }",
    );
}

#[test]
fn a_superseded_delete_may_be_ignored_sqs_8() {
    let run = verify(
        "run_for = '20s'
         producer.shop.to = 'orders'
         sqs.orders = { visibility_timeout = '5s', stale_delete = 'ignored' }
         job.search = { from = 'orders', workers = 2, work = '8s' }
         expect = { jobs.search.effects = 3, brokers.orders.stored = 1 }",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::AckRefused { .. })), [8_000, 13_000, 18_000]);
}

#[test]
fn a_delay_hides_a_message_from_its_send_sqs_12() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2 }
         sqs.orders.delay = '1m'
         job.search.from = 'orders'
         expect.ended_at_ms = 62000",
    );
    assert_eq!(deliveries(&run), "1@60 2@61");
}

#[test]
fn a_queue_deletes_what_nobody_came_for_sqs_13() {
    verify(
        "producer.shop = { to = 'orders', count = 2 }
         sqs.orders.retention = '1m'
         job.search = { from = 'orders', start_at = '60500ms' }
         expect.jobs.search = { once = 1, causes.expired = 1 }",
    );
}

#[test]
fn a_message_that_expires_in_flight_does_not_come_back_sqs_13() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = { retention = '1m', visibility_timeout = '2m', max_receives = 1, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', work = '90s', fail_on = 'o1' }
         expect = { ended_at_ms = 90000, jobs.search.causes.expired = 1, brokers.dlq.stored = 0 }",
    );
}

#[test]
fn the_receive_after_the_last_moves_a_dead_letter_sqs_14() {
    verify(
        "producer.shop = { to = 'orders', count = 3 }
         sqs.orders = { visibility_timeout = '10s', max_receives = 3, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', fail_on = 'o2' }
         expect.ended_at_ms = 31000
         expect.jobs.search = { once = 2, deliveries = 5, causes.handler-failed = 1 }
         expect.brokers.dlq = { accepted = 1, stored = 1 }",
    );
}

#[test]
fn without_a_poller_nothing_is_dead_lettered_sqs_14() {
    verify(
        "run_for = '1h'
         producer.shop.to = 'orders'
         sqs.orders = { max_receives = 1, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', fail_on = 'o1' }
         event = [{ at = '5s', stop = 'search' }]
         expect = { jobs.search.causes.job-down = 1, brokers.orders.stored = 1 }",
    );
}

#[test]
fn crashes_use_up_receives_too_sqs_14() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = { max_receives = 2, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', crash_rate = 1, crash_point = 'before-effect' }
         expect.jobs.search = { deliveries = 2, causes.receives-used-up = 1 }",
    );
}

#[test]
fn a_dead_letter_keeps_its_count_and_is_owed_to_whoever_reads_it_sqs_15() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 3 }
         sqs.orders = { max_receives = 2, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', fail_on = 'o2' }
         job.alerts.from = 'dlq'
         expect.jobs = { search.dead_lettered = 1, alerts = { owed = 1, once = 1 } }",
    );
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Delivered { attempt: 3, .. })), [61_000]);
}

#[test]
fn a_dead_letter_keeps_its_age_and_its_fate_sqs_16() {
    verify(
        "run_for = '60s'
         producer.shop.to = 'orders'
         sqs.orders = { max_receives = 1, dead_letter = 'dlq' }
         sqs.dlq.retention = '1m'
         job.search = { from = 'orders', fail_on = 'o1' }
         expect = { jobs.search.dead_lettered = 1, brokers.dlq = { accepted = 1, stored = 0 } }",
    );
}

#[test]
fn a_redrive_mends_a_dead_letter_as_a_new_message_sqs_17() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = { retention = '1m', max_receives = 1, dead_letter = 'dlq' }
         sqs.dlq = {}
         job.search = { from = 'orders', fail_on = 'o1' }
         event = [{ at = '2m', set = { 'job.search.fail_on' = [] } }, { at = '3m', redrive = 'dlq' }]
         expect = { published = 1, ended_at_ms = 181000, jobs.search.once = 1, brokers.dlq.stored = 0 }",
    );
}

#[test]
fn the_queue_itself_may_repeat_a_message_sqs_20() {
    verify(
        "producer.shop = { to = 'orders', count = 3 }
         sqs.orders.duplicate_rate = 1
         job.search.from = 'orders'
         expect.jobs.search = { effects = 6, causes.broker-duplicate = 3 }
         expect.brokers.orders = { accepted = 3, stored = 0 }",
    );
}

#[test]
fn order_is_best_effort_sqs_20() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 4, every = 0, keys = ['ann'] }
         sqs.orders.reorder_rate = 1
         job.search.from = 'orders'
         expect.jobs.search = { once = 4, out_of_order = 2 }",
    );
    assert_eq!(deliveries(&run), "2@0 1@1 4@2 3@3");
}
