//! FIFO queues.

use crate::harness::{deliveries, verify};

#[test]
fn deduplication_outlives_the_delete_for_five_minutes_fifo_2() {
    verify(
        "producer.shop = { to = 'orders', count = 2 }
         sqs.orders.fifo = true
         job.search.from = 'orders'
         event = [{ at = '4m', resend = 'o1' }, { at = '4m', resend = 'o2' }, { at = '6m', resend = 'o2' }]
         expect.jobs.search = { once = 1, causes.producer-resent = 1 }
         expect.brokers.orders = { accepted = 3, rejected = 0 }",
    );
}

#[test]
fn a_shared_dedup_id_swallows_a_message_of_another_group_fifo_3_4() {
    verify(
        "producer.shop = { to = 'orders', count = 3, keys = ['x', 'y'], dedup_ids = ['a', 'a', 'b'] }
         sqs.orders.fifo = true
         job.search.from = 'orders'
         expect.jobs.search = { once = 2, causes.deduplicated = 1 }",
    );
}

#[test]
fn a_group_has_one_worker_at_a_time_fifo_5() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 3, every = 0, keys = ['a', 'a', 'b'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', workers = 3 }
         expect.jobs.search.once = 3",
    );
    assert_eq!(deliveries(&run), "1@0 3@0 2@1");
}

#[test]
fn a_failing_message_blocks_its_own_group_only_fifo_5() {
    verify(
        "run_for = '5m'
         producer.shop = { to = 'orders', count = 4, keys = ['a', 'b'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', workers = 2, fail_on = 'o1' }
         expect.jobs.search = { once = 2, causes = { retrying = 1, blocked = 1 } }",
    );
}

#[test]
fn deleting_part_of_a_batch_does_not_free_its_group_fifo_5() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 3, every = 0, keys = ['a'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', workers = 2, batch = 2 }
         expect.jobs.search.once = 3",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@2");
}

#[test]
fn a_receive_drains_one_group_before_the_next_fifo_6() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 4, every = 0, keys = ['a', 'b', 'a', 'a'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', batch = 10 }
         expect.jobs.search.out_of_order = 0",
    );
    assert_eq!(deliveries(&run), "1@0 3@0 4@0 2@0");
}

#[test]
fn a_group_yields_messages_up_to_the_first_hidden_one_fifo_7() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 2, every = '4s', keys = ['a'] }
         sqs.orders = { fifo = true, delay = '5s' }
         job.search = { from = 'orders', batch = 10 }
         expect.jobs.search.once = 2",
    );
    assert_eq!(deliveries(&run), "1@5 2@9");
}

#[test]
fn a_timed_out_group_comes_again_in_order_fifo_8() {
    let run = verify(
        "producer.shop = { to = 'orders', count = 3, every = 0, keys = ['a'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', batch = 3, crash_on = 'o2', crash_point = 'before-effect' }
         expect.jobs.search = { once = 3, out_of_order = 0 }",
    );
    assert_eq!(deliveries(&run), "1@0 2@0 3@0 2@30 3@30");
}

#[test]
fn a_late_delete_fails_so_one_slow_worker_repeats_itself_fifo_9() {
    verify(
        "producer.shop.to = 'orders'
         sqs.orders = { fifo = true, visibility_timeout = '5s', max_receives = 3, dead_letter = 'dlq' }
         sqs.dlq.fifo = true
         job.search = { from = 'orders', work = '8s' }
         expect = { jobs.search = { effects = 3, causes.lease-expired = 1 }, brokers.dlq.stored = 1 }",
    );
}

#[test]
fn a_dead_letter_frees_its_group_and_starts_a_new_life_fifo_11() {
    let run = verify(
        "run_for = '89s'
         producer.shop = { to = 'orders', count = 2, every = 0, keys = ['a'] }
         sqs.orders = { fifo = true, max_receives = 1, dead_letter = 'dlq' }
         sqs.dlq = { fifo = true, retention = '1m' }
         job.search = { from = 'orders', fail_on = 'o1' }
         expect = { jobs.search = { once = 1, dead_lettered = 1 }, brokers.dlq.stored = 1 }",
    );
    assert_eq!(deliveries(&run), "1@0 2@30");
}

#[test]
fn a_worker_leaves_alone_what_is_behind_a_failure_in_its_batch() {
    verify(
        "run_for = '10s'
         producer.shop = { to = 'orders', count = 3, every = 0, keys = ['a', 'a', 'b'] }
         sqs.orders.fifo = true
         job.search = { from = 'orders', batch = 10, fail_on = 'o1' }
         expect.jobs.search = { once = 1, causes = { retrying = 1, blocked = 1 } }",
    );
}
