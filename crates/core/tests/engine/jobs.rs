//! What a job's own settings do.

use crate::harness::{deliveries, verify};

#[test]
fn a_crash_between_effect_and_delete_repeats_the_effect() {
    verify(
        "producer.shop = { to = 'orders', count = 3 }
         sqs.orders.visibility_timeout = '10s'
         job.counter = { from = 'orders', crash_on = 'o2' }
         expect = { ended_at_ms = 12000, jobs.counter = { once = 2, causes.crash-before-ack = 1 } }",
    );
}

#[test]
fn a_crash_before_the_effect_only_delays_it_but_reorders_its_key() {
    verify(
        "producer.shop = { to = 'orders', count = 3, keys = ['ann'] }
         sqs.orders = {}
         job.counter = { from = 'orders', crash_on = 'o2', crash_point = 'before-effect' }
         expect.jobs.counter = { once = 3, deliveries = 4, out_of_order = 1 }",
    );
}

#[test]
fn a_crash_takes_the_blame_from_a_lease_that_had_already_run_out() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders.visibility_timeout = '5s'
         job.search = { from = 'orders', workers = 2, work = '8s', crash_on = 'o1' }
         expect.jobs.search.causes.crash-before-ack = 1",
    );
}

#[test]
fn deleting_on_receipt_turns_a_crash_into_a_loss() {
    verify(
        "producer.shop = { to = ['inbox', 'log'], count = 3, every = 0 }
         sqs.inbox = {}
         kafka.log = {}
         job.a = { from = 'inbox', ack = 'before', batch = 3, crash_on = 'o2', crash_point = 'before-effect' }
         job.b = { from = 'log', ack = 'before', batch = 3, crash_on = 'o2', crash_point = 'before-effect' }
         expect.jobs.a = { once = 1, causes.acked-before-work = 2 }
         expect.jobs.b = { once = 1, causes.acked-before-work = 2 }",
    );
}

#[test]
fn a_crash_repeats_all_that_waited_for_the_end_of_its_batch() {
    verify(
        "producer.shop = { to = 'orders', count = 3, every = 0 }
         sqs.orders = {}
         job.search = { from = 'orders', ack = 'after-batch', batch = 3, crash_on = 'o2' }
         expect.jobs.search = { once = 1, causes.crash-before-ack = 2 }",
    );
}

#[test]
fn one_throw_brings_back_a_batch_that_is_acknowledged_as_a_whole() {
    verify(
        "producer.shop = { to = 'orders', count = 3, every = 0 }
         sqs = { orders = { max_receives = 2, dead_letter = 'dlq' }, dlq = {} }
         job.search = { from = 'orders', ack = 'after-batch', batch = 3, fail_on = 'o2' }
         expect.jobs.search.causes = { batch-retried = 1, handler-failed = 1, receives-used-up = 1 }",
    );
}

#[test]
fn a_parallel_batch_takes_as_long_as_its_slowest_message() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 4, every = 0, keys = ['ann'] }
         sqs.orders = {}
         job.search = { from = 'orders', batch = 3, in_batch = 'parallel', work_on.o1 = '5s' }
         expect.jobs.search = { once = 4, out_of_order = 1 }",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@0 4@5");
}

#[test]
fn a_skipped_error_is_a_lost_message() {
    verify(
        "producer.shop = { to = ['inbox', 'log'], count = 2 }
         sqs.inbox = {}
         kafka.log = {}
         job.a = { from = 'inbox', fail_on = 'o1', on_error = 'skip' }
         job.b = { from = 'log', fail_on = 'o1', on_error = 'skip', ack = 'auto' }
         expect.jobs = { a.causes.skipped-after-error = 1, b.causes.skipped-after-error = 1 }",
    );
}

#[test]
fn two_jobs_in_one_process_repeat_together() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search.from = 'orders'
         job.counter = { inside = 'search', work = '2s', crash_on = 'o1' }
         expect.ended_at_ms = 33000
         expect.jobs = { search.causes.crash-before-ack = 1, counter.causes.crash-before-ack = 1 }",
    );
}

#[test]
fn a_job_inside_another_that_throws_makes_its_host_repeat() {
    verify(
        "producer.shop.to = 'orders'
         sqs = { orders = { max_receives = 3, dead_letter = 'dlq' }, dlq = {} }
         job.search.from = 'orders'
         job.counter = { inside = 'search', fail_on = 'o1' }
         expect.jobs.search = { effects = 3, causes.batch-retried = 1 }
         expect.jobs.counter.causes.handler-failed = 1",
    );
}

#[test]
fn only_an_atomic_record_stops_overlapping_workers() {
    verify(
        "producer.shop.to = ['a', 'b']
         sqs = { a.visibility_timeout = '5s', b.visibility_timeout = '5s' }
         job.atomic = { from = 'a', workers = 2, work = '12s', idempotent = true }
         job.hopeful = { from = 'b', workers = 2, work = '12s', idempotent = 'check-first' }
         expect.jobs = { atomic = { once = 1, deliveries = 2 }, hopeful.duplicated = 1 }",
    );
}

#[test]
fn checking_first_stops_a_repeat_that_comes_later() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search = { from = 'orders', idempotent = 'check-first' }
         event = [{ at = '1m', resend = 'o1' }]
         expect.jobs.search = { once = 1, deliveries = 2 }",
    );
}

#[test]
fn an_idempotent_job_drops_a_new_message_with_an_old_operation_id() {
    verify(
        "producer.shop = { to = 'orders', count = 3, operation_ids = ['a', 'a', 'b'] }
         sqs.orders = {}
         job.search = { from = 'orders', idempotent = true }
         expect.jobs.search = { once = 2, causes.deduplicated = 1 }",
    );
}

#[test]
fn what_a_busy_job_has_not_reached_is_backlog() {
    verify(
        "run_for = '2s'
         producer.shop = { to = 'orders', count = 5, every = 0 }
         sqs.orders = {}
         job.search.from = 'orders'
         expect.jobs.search = { once = 2, deliveries = 3, causes.backlog = 3 }",
    );
}

#[test]
fn rates_come_true_over_many_messages() {
    let run = verify(
        "producer.shop = { to = ['a', 'b'], count = 2000 }
         sqs = { a = {}, b = {} }
         job.crashing = { from = 'a', work = 0, crash_rate = 0.1, restart_after = 0 }
         job.failing = { from = 'b', work = 0, fail_rate = 0.25, on_error = 'skip' }
         expect.published = 2000",
    );
    let [crashing, failing] = &run.report.jobs[..] else { panic!() };
    assert!((160..240).contains(&crashing.duplicated) && (440..560).contains(&failing.missed));
}
