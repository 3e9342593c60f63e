//! SNS topics, and messages that pass through more than one broker.

use crate::harness::verify;

#[test]
fn a_topic_takes_less_than_its_queue_would_sns_3() {
    verify(
        "producer.shop = { to = 'orders', size = '257KiB' }
         sns.orders.subscriptions.inbox = {}
         sqs.inbox = {}
         job.search.from = 'inbox'
         expect.jobs.search.causes.write-rejected = 1
         expect.brokers = { orders.rejected = 1, inbox.rejected = 0 }",
    );
}

#[test]
fn a_topic_keeps_no_history_for_a_later_queue_sns_1() {
    verify(
        "producer.shop = { to = 'orders', count = 5 }
         sns.orders.subscriptions = { early = {}, late.created_at = '3s' }
         sqs = { early = {}, late = {} }
         job = { search.from = 'early', counter.from = 'late' }
         expect.jobs.search.once = 5
         expect.jobs.counter = { once = 2, causes.joined-late = 3 }
         expect.brokers = { orders = { accepted = 5, stored = 0 }, late = { accepted = 2, rejected = 0 } }",
    );
}

#[test]
fn every_key_of_a_filter_must_match_sns_11() {
    verify(
        "producer.shop.to = 'orders'
         producer.shop.count = 4
         producer.shop.attributes = [{ a = 'x', b = 2 }, { a = 'x', b = 3 }, { a = 'X', b = 2 }, { b = 2 }]
         sns.orders.subscriptions.inbox.filter = { a = ['x', 'y'], b = [2] }
         sqs.inbox = {}
         job.counter.from = 'inbox'
         expect.jobs.counter = { once = 1, causes.filtered = 3 }",
    );
}

#[test]
fn a_body_filter_looks_through_objects_and_arrays_sns_12_14() {
    verify(
        "producer.shop.to = 'orders'
         producer.shop.count = 2
         producer.shop.body = [{ items = [{ kind = 'tv' }, { kind = 'pc' }] }, { kind = 'pc' }]
         sns.orders.subscriptions.inbox = { filter_scope = 'body', filter.items.kind = ['pc'] }
         sqs.inbox = {}
         job.counter.from = 'inbox'
         expect.jobs.counter = { once = 1, causes.filtered = 1 }",
    );
}

#[test]
fn a_dotted_key_is_a_path_sns_14() {
    verify(
        "producer.shop = { to = 'orders', count = 2, body = [{ a = { 'b.c' = 1 } }, { a = { bc = 1 } }] }
         sns.orders.subscriptions.inbox = { filter_scope = 'body', filter = { 'a.b' = { c = [1] } } }
         sqs.inbox = {}
         job.counter.from = 'inbox'
         expect.jobs.counter = { once = 1, causes.filtered = 1 }",
    );
}

#[test]
fn a_job_that_wants_only_matches_is_owed_only_matches() {
    verify(
        "producer.shop = { to = 'orders', count = 6, attributes = [{ item = 'phone' }, { item = 'laptop' }] }
         sns.orders.subscriptions.inbox.filter.item = ['laptop']
         sqs.inbox = {}
         job.laptops = { from = 'inbox', wants = 'matching' }
         event = [{ at = '4s', set = { 'sns.orders.subscriptions.inbox.filter' = '' } }]
         expect.jobs.laptops = { owed = 4, once = 4 }",
    );
}

#[test]
fn two_routes_bring_a_message_twice() {
    verify(
        "producer.shop.to = ['orders', 'inbox']
         sns.orders.subscriptions.inbox = {}
         sqs.inbox = {}
         job.search.from = 'inbox'
         expect.jobs.search = { owed = 1, causes.multiple-paths = 1 }",
    );
}

#[test]
fn a_message_is_not_missed_while_another_route_is_open() {
    verify(
        "producer.shop.to = ['orders', 'inbox']
         sns.orders.subscriptions.inbox.created_at = '1h'
         sqs.inbox = {}
         job.search.from = 'inbox'
         expect.jobs.search.once = 1",
    );
}

#[test]
fn a_job_downstream_inherits_what_went_wrong_upstream() {
    verify(
        "producer.shop = { to = 'orders', count = 4 }
         sqs = { orders = { max_receives = 2, dead_letter = 'dlq' }, dlq = {}, inbox = {} }
         job.relay = { from = 'orders', to = 'fan', crash_on = 'o1', fail_on = 'o2' }
         sns.fan.subscriptions.inbox = {}
         job.store.from = 'inbox'
         expect.jobs.store = { owed = 4, once = 2, causes = { crash-before-ack = 1, handler-failed = 1 } }",
    );
}

#[test]
fn a_job_downstream_waits_for_the_reason_that_its_feeder_does() {
    verify(
        "run_for = '1m'
         producer.shop.to = 'orders'
         kafka.orders = {}
         sqs.inbox = {}
         job.relay = { from = 'orders', to = 'inbox', start_at = '1h' }
         job.store.from = 'inbox'
         expect.jobs.store.causes.job-down = 1",
    );
}

#[test]
fn a_fifo_queue_absorbs_a_repeat_from_upstream() {
    verify(
        "producer.shop.to = 'orders'
         sqs = { orders = {}, inbox.fifo = true }
         job.relay = { from = 'orders', to = 'inbox', crash_on = 'o1' }
         job.store.from = 'inbox'
         expect.jobs = { relay.duplicated = 1, store.once = 1 }",
    );
}

#[test]
fn sns_8_a_fifo_topic_drops_a_repeat_before_any_queue_sees_it() {
    verify(
        "producer.shop = { to = 'fan', count = 2, keys = ['ann'] }
        sns.fan = { fifo = true, subscriptions = { ordered = {}, plain = {} } }
        sqs = { ordered.fifo = true, plain = {} }
        job.a = { from = 'ordered', workers = 2, work_on.o1 = 5 }
        job.b = { from = 'plain', workers = 2, work_on.o1 = 5 }
        event = [{ at = 60, resend = 'o1' }]
        expect.jobs = { a = { once = 2, out_of_order = 0 }, b = { once = 2, out_of_order = 1 } }",
    );
}

#[test]
fn sns_5_raw_delivery_discards_a_message_with_eleven_attributes() {
    verify(
        "producer.shop = { to = 'fan', attributes = { a = 1, b = 1, c = 1, d = 1, e = 1, f = 1, g = 1, h = 1, i = 1, j = 1, k = 1 } }
        sns.fan.subscriptions = { bare.raw = true, wrapped = {} }
        sqs = { bare = {}, wrapped = {} }
        job = { a.from = 'bare', b.from = 'wrapped' }
        expect.jobs = { a.causes.write-rejected = 1, b.once = 1 }",
    );
}
