//! What events do.

use queuescope_core::Fact;

use crate::harness::{deliveries, times, verify};

#[test]
fn a_crash_drops_the_work_in_hand() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search = { from = 'orders', work = '10s' }
         event = [{ at = '10s', crash = 'search', for = '1m' }]
         expect = { ended_at_ms = 80000, jobs.search = { once = 1, deliveries = 2 } }",
    );
}

#[test]
fn a_stop_finishes_the_work_in_hand_and_counts_its_absence_from_the_event() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2 }
         sqs.orders = {}
         job.search = { from = 'orders', work = '10s' }
         event = [{ at = '5s', stop = 'search', for = '1m' }]
         expect.jobs.search.once = 2",
    );
    assert_eq!(deliveries(&run), "1@0 2@65");
}

#[test]
fn a_crash_of_one_worker_leaves_the_job_up() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 4, every = 0 }
         sqs.orders = {}
         job.search = { from = 'orders', workers = 2 }
         event = [{ at = '500ms', crash = 'search/2' }]
         expect.jobs.search.once = 4",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@1 4@2 2@30");
}

#[test]
fn workers_stay_down_until_restarted() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search.from = 'orders'
         event = [{ at = '1h', restart = 'search' }, { at = '0s', crash = 'search' }]
         expect = { ended_at_ms = 3601000, jobs.search.once = 1 }",
    );
}

#[test]
fn a_second_fault_does_not_cut_an_outage_short() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = {}
         job.search.from = 'orders'
         event = [{ at = '0s', stop = 'search', for = '1h' }, { at = '1m', crash = 'search', for = '5s' }]
         expect.ended_at_ms = 3601000",
    );
}

#[test]
fn an_event_aimed_at_a_role_hits_every_lane() {
    verify(
        "run_for = '1m'
         producer.shop.to = ['inbox', 'log']
         sqs.inbox = {}
         kafka.log = {}
         job = { a = { from = 'inbox', role = 'search' }, b = { from = 'log', role = 'search' } }
         event = [{ at = '0s', stop = 'search' }]
         expect.jobs = { a.causes.job-down = 1, b.causes.job-down = 1 }",
    );
}

#[test]
fn an_extra_message_is_numbered_last_but_ordered_by_its_sending() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2, every = '10s', keys = ['ann'] }
         sqs.orders = {}
         job.search.from = 'orders'
         event = [{ at = '5s', publish = 'shop' }]
         expect = { published = 3, jobs.search = { once = 3, out_of_order = 0 } }",
    );
    assert_eq!(deliveries(&run), "1@0 3@5 2@10");
}

#[test]
fn a_resend_is_the_same_message_to_the_ledger_and_a_new_one_to_the_broker_kaf_9() {
    verify(
        "producer.shop.to = ['inbox', 'log']
         sqs.inbox = {}
         kafka.log = {}
         job = { a.from = 'inbox', b.from = 'log' }
         event = [{ at = '5s', resend = 'o1' }]
         expect.published = 1
         expect.brokers.log.stored = 2
         expect.jobs = { a.causes.producer-resent = 1, b.causes.producer-resent = 1 }",
    );
}

#[test]
fn a_rewind_replays_from_a_time_for_that_job_alone() {
    verify(
        "producer.shop = { to = 'orders', count = 5 }
         kafka.orders.partitions = 2
         job = { search.from = 'orders', counter.from = 'orders' }
         event = [{ at = '1m', rewind = 'counter', to = '3s' }]
         expect.jobs = { search.once = 5, counter = { once = 3, causes.replayed = 2 } }",
    );
}

#[test]
fn a_rewind_mends_a_late_start() {
    verify(
        "producer.shop = { to = 'orders', count = 3 }
         kafka.orders = {}
         job.counter = { from = 'orders', start_at = '1m' }
         event = [{ at = '2m', rewind = 'counter', to = 'earliest' }]
         expect.jobs.counter.once = 3",
    );
}

#[test]
fn the_work_in_hand_cannot_commit_over_a_rewind() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2 }
         kafka.orders = {}
         job.counter.from = 'orders'
         event = [{ at = '1500ms', rewind = 'counter', to = 'earliest' }]
         expect.jobs.counter.causes.replayed = 2",
    );
    assert_eq!(deliveries(&run), "1@0 2@1 1@2 2@3");
}

#[test]
fn a_seek_forward_skips() {
    verify(
        "producer.shop = { to = 'orders', count = 3 }
         kafka.orders = {}
         job.counter.from = 'orders'
         event = [{ at = '0s', stop = 'counter', for = '1m' }, { at = '30s', rewind = 'counter', to = '2s' }]
         expect.jobs.counter = { once = 1, causes.skipped-by-reset = 2 }",
    );
}

#[test]
fn workers_are_added_at_once_and_retire_when_done() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 6, every = 0 }
         sqs.orders = {}
         job.search.from = 'orders'
         event = [{ at = '1s', set = { 'job.search.workers' = 3 } },
                  { at = '1500ms', set = { 'job.search.workers' = 1 } }]
         expect.jobs.search.once = 6",
    );
    assert_eq!(deliveries(&run), "1@0 2@1 3@1 4@1 5@2 6@3");
    assert_eq!(times(&run, |fact| matches!(fact, Fact::Down { .. })), [2_000, 2_000]);
}

#[test]
fn a_new_visibility_timeout_leaves_running_leases_alone() {
    let run = verify(
        "run_for = '45s'
         producer.shop.to = 'orders'
         sqs.orders = {}
         job.search = { from = 'orders', ack = 'never' }
         event = [{ at = '5s', set = { 'sqs.orders.visibility_timeout' = '10s' } }]
         expect.jobs.search.effects = 3",
    );
    assert_eq!(deliveries(&run), "1@0 1@30 1@40");
}
