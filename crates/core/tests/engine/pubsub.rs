//! Pub/Sub topics and subscriptions.

use queuescope_core::{Recording, run};

use crate::harness::{deliveries, scenario, verify};

fn subscribed(producer: &str, subscription: &str, job: &str, rest: &str) -> Recording {
    verify(&format!(
        "producer.shop = {{ to = 'orders', {producer} }}
         pubsub.orders.subscriptions.inbox = {{ {subscription} }}
         job.search = {{ from = 'inbox', {job} }}
         {rest}"
    ))
}

#[test]
fn each_subscription_has_its_own_copy_from_its_creation_on_pub_1() {
    let rest = "pubsub.orders.subscriptions.late.created_at = 1
        job.counter.from = 'late'
        expect.jobs = { search.once = 3, counter = { once = 2, causes.joined-late = 1 } }
        expect.brokers = { orders = { accepted = 3, stored = 0 }, late.accepted = 2 }";
    subscribed("count = 3", "", "", rest);
}

#[test]
fn it_may_repeat_or_reorder_by_itself_pub_2() {
    subscribed("count = 2", "duplicate_rate = 1", "", "expect.jobs.search.causes.broker-duplicate = 2");
    subscribed("count = 2, every = 0, keys = ['a']", "reorder_rate = 1", "", "expect.jobs.search.out_of_order = 1");
}

#[test]
fn a_missed_deadline_redelivers_and_a_late_ack_may_still_succeed_pub_3() {
    let run = subscribed("", "", "workers = 2, work = 15", "expect.jobs.search.causes.lease-expired = 1");
    assert_eq!(deliveries(&run), "1@0 1@10");
    subscribed("", "", "work = 15", "expect.jobs.search.once = 1");
    subscribed("", "late_ack = 'ignored'", "work = 15", "run_for = 30\nexpect.jobs.search.effects = 2");
}

#[test]
fn a_live_change_of_deadline_applies_to_later_receives() {
    let rest = "event = [{ at = 1, set = { 'pubsub.orders.subscriptions.inbox.ack_deadline' = 20 } }]
        expect.jobs.search = { once = 1, duplicated = 1 }";
    subscribed("count = 2, every = 60", "", "workers = 2, work = 15", rest);
}

#[test]
fn a_client_extends_deadlines_but_only_for_an_hour_pub_4() {
    subscribed("", "", "workers = 2, work = '59m', heartbeat = 5", "expect.jobs.search.once = 1");
    let run = subscribed("", "", "workers = 2, work = '2h', heartbeat = 5", "expect.jobs.search.duplicated = 1");
    assert_eq!(deliveries(&run), "1@0 1@3610");
    subscribed("", "", "workers = 2, work = '2h', heartbeat = 5, max_extension = '3h'", "expect.jobs.search.once = 1");
}

#[test]
fn the_back_off_doubles_up_to_its_maximum_while_others_flow_pub_6() {
    let rest = "run_for = 130\nexpect.jobs.search = { once = 1, causes.retrying = 1 }";
    let run = subscribed("count = 2, every = 15", "max_backoff = 30", "fail_on = 'o1'", rest);
    assert_eq!(deliveries(&run), "1@0 2@15 1@20 1@50 1@90 1@130");
}

#[test]
fn the_longer_of_the_two_retentions_applies_pub_7_8() {
    let outage = "event = [{ at = 0, stop = 'search', for = '1h' }]";
    subscribed("", "retention = '10m'", "", &format!("{outage}\nexpect.jobs.search.causes.expired = 1"));
    let rest = format!("{outage}\npubsub.orders.retention = '2h'\nexpect.jobs.search.once = 1");
    subscribed("", "retention = '10m'", "", &rest);
}

#[test]
fn a_seek_brings_back_only_what_was_retained_pub_9() {
    let seek = "event = [{ at = 9, rewind = 'search', to = 1 }]";
    subscribed("count = 3", "", "", &format!("{seek}\nexpect.jobs.search.once = 3"));
    let outcome = "expect = { jobs.search.causes.replayed = 2, brokers.inbox = { accepted = 3, stored = 3 } }";
    subscribed("count = 3", "retain_acked = true", "", &format!("{seek}\n{outcome}"));
    let too_late = "event = [{ at = '8d', rewind = 'search' }]\nexpect.jobs.search.once = 3";
    subscribed("count = 3", "retain_acked = true", "", too_late);
}

#[test]
fn a_seek_to_now_purges_the_backlog_pub_9() {
    let rest = "event = [{ at = 5, rewind = 'search', to = 5 }]\nexpect.jobs.search.causes.skipped-by-reset = 3";
    subscribed("count = 3", "", "start_at = 9", rest);
}

#[test]
fn topic_retention_lets_a_later_subscription_seek_before_its_creation_pub_8() {
    let rest = "pubsub.orders.retention = '1d'
        event = [{ at = 61, rewind = 'search' }]
        expect = { jobs.search.once = 3, brokers = { orders.stored = 3, inbox.stored = 0 } }";
    let run = subscribed("count = 3, keys = ['a']", "created_at = 60, ordering = true", "workers = 2", rest);
    assert_eq!(deliveries(&run), "1@61 2@62 3@63");
}

#[test]
fn a_stuck_message_blocks_its_key_alone_and_keyless_ones_block_nothing_pub_11_12() {
    let rest = "run_for = 25\nexpect.jobs.search = { once = 2, causes = { retrying = 1, blocked = 1 } }";
    subscribed("count = 4, keys = ['a', 'b']", "ordering = true", "workers = 3, fail_on = 'o1'", rest);
    let rest = "run_for = 25\nexpect.jobs.search.once = 3";
    subscribed("count = 4, keyless = true", "ordering = true", "fail_on = 'o1'", rest);
}

#[test]
fn an_ordered_message_that_returns_brings_acknowledged_ones_with_it_pub_13() {
    let rest = "event = [{ at = 5, set = { 'job.search.fail_on' = [] } }]
        expect.jobs.search = { once = 2, causes.batch-retried = 1 }";
    let run = subscribed("count = 3, every = 0, keys = ['a']", "ordering = true", "batch = 3, fail_on = 'o2'", rest);
    assert_eq!(deliveries(&run), "1@0 2@0 3@0 2@10 3@10");
}

#[test]
fn exactly_once_refuses_a_late_ack_and_covers_neither_crashes_nor_resends_pub_14() {
    let once = "exactly_once = true";
    subscribed("", once, "work = 15", "run_for = 45\nexpect.jobs.search = { effects = 3, causes.lease-expired = 1 }");
    subscribed("", once, "crash_on = 'o1'", "expect.jobs.search.causes.crash-before-ack = 1");
    subscribed("", once, "", "event = [{ at = 5, resend = 'o1' }]\nexpect.jobs.search.causes.producer-resent = 1");
}

#[test]
fn the_last_attempt_goes_to_the_dead_letter_topic_whose_subscriptions_get_it_pub_15_16() {
    let rest = "pubsub.failed.subscriptions.morgue = {}
        job.undertaker.from = 'morgue'
        expect.jobs = { search = { deliveries = 6, causes.handler-failed = 1 }, undertaker = { owed = 1, once = 1 } }";
    subscribed("count = 2", "dead_letter = 'failed'", "fail_on = 'o1'", rest);
    let unheard = "pubsub.failed = {}\nexpect = { jobs.search.dead_lettered = 1, brokers.failed.stored = 0 }";
    subscribed("", "dead_letter = 'failed'", "fail_on = 'o1'", unheard);
}

#[test]
fn filters_compare_attributes_as_text_pub_17_18() {
    for (filter, passes) in [
        ("attributes:item", true),
        ("attributes:Item", false),
        ("NOT attributes:gift", true),
        ("-attributes:item", false),
        (r#"attributes.item = "laptop""#, true),
        (r#"attributes.item="Laptop""#, false),
        (r#"attributes.item != "laptop""#, false),
        (r#"attributes.gift != "yes""#, true),
        (r#"hasPrefix(attributes.item, "lap")"#, true),
        (r#"hasPrefix(attributes.gift, "")"#, false),
        (r#"attributes."ship.to" = "Z\u00fcrich""#, true),
        (r#"attributes.count = "2""#, true),
        ("NOT attributes:gift AND attributes:none", false),
        ("NOT (attributes:gift AND attributes:item)", true),
        ("attributes:gift OR attributes:none OR attributes:item", true),
        ("attributes:item AND (attributes:gift OR attributes:count)", true),
        ("attributes:secret", false),
    ] {
        let report = run(&scenario(&format!(
            "producer.shop.to = 'orders'
             producer.shop.attributes = {{ item = 'laptop', count = 2, 'ship.to' = 'Zürich' }}
             producer.shop.body.secret = 'x'
             pubsub.orders.subscriptions.inbox.filter = '{filter}'"
        )));
        assert_eq!(report.brokers[1].accepted == 1, passes, "{filter}");
    }
}

#[test]
fn a_subscription_with_no_subscriber_is_deleted_with_its_backlog_pub_19() {
    let (producer, away) =
        ("count = 3, start = '30d', every = '1d1h'", "event = [{ at = 0, stop = 'search', for = '33d' }]");
    subscribed(producer, "", "", &format!("{away}\nexpect.jobs.search.causes.expired = 3"));
    subscribed(producer, "expiry = 'never'", "", &format!("{away}\nexpect.jobs.search.once = 3"));
    subscribed(producer, "", "", "expect.jobs.search.once = 3");
}
