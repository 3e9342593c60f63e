//! Stories and fixes where a Pub/Sub subscription decides a message's fate.

use crate::support::Run;

#[test]
fn a_missed_deadline_gives_the_sums_and_the_late_ack() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 15, workers = 2 }",
    );
    let deciding = "10 The ack deadline ran out while Search 1 still had it: the work took 15 s; the deadline was 10 \
        s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "15 Search 1 finished its work and acknowledged it 5 s late, which the subscription allowed.";
    run.assert_tells("search", "o1", step);
    assert_eq!(
        run.labels("search", "o1"),
        ["an ack deadline of 30 s", "a heartbeat every 5 s", "making Search idempotent"]
    );
}

#[test]
fn the_deadline_runs_while_a_message_waits_in_its_batch() {
    let run = Run::shop(
        "producer.checkout.count = 3
        producer.checkout.every = 0
        pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 4, batch = 3, workers = 2 }",
    );
    let deciding = "10 The ack deadline ran out while Search 1 still had it: it waited 8 s in the batch, and the work \
        took 4 s; the deadline was 10 s.";
    assert_eq!(run.deciding("search", "o3"), deciding);
    assert_eq!(
        run.labels("search", "o3"),
        ["an ack deadline of 30 s", "a heartbeat every 5 s", "making Search idempotent"]
    );
}

#[test]
fn extensions_that_end_are_told_from_those_that_come_too_seldom() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 90, workers = 2, heartbeat = 5, max_extension = 60 }",
    );
    let deciding = "70 The ack deadline ran out while Search 1 still had it: the work took 1 min 30 s; its client \
        stops extending the deadline after 1 min.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("extends a deadline only for so long"));
    assert_eq!(
        run.labels("search", "o1"),
        ["an ack deadline of 2 min", "extending deadlines for up to 10 min", "making Search idempotent"]
    );

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 15, workers = 2, heartbeat = 20 }",
    );
    let deciding = "10 The ack deadline ran out while Search 1 still had it: the work took 15 s; the deadline was 10 \
        s, and is extended only every 20 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(
        run.labels("search", "o1"),
        ["an ack deadline of 30 s", "a heartbeat every 5 s", "making Search idempotent"]
    );
}

#[test]
fn exactly_once_delivery_refuses_a_late_ack_and_the_work_repeats() {
    let run = Run::shop(
        "run_for = 31
        pubsub.orders.subscriptions.inbox.exactly_once = true
        job.search = { from = 'inbox', work = 15 }",
    );
    let deciding = "10 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "15 Search finished its work and tried to acknowledge it, but was 5 s too late: exactly-once \
        delivery refuses a late ack.";
    run.assert_tells("search", "o1", step);
    assert_eq!(
        run.labels("search", "o1"),
        ["an ack deadline of 30 s", "a heartbeat every 5 s", "making Search idempotent"]
    );
}

#[test]
fn an_ignored_ack_is_followed_by_a_back_off() {
    let run = Run::shop(
        "run_for = 45
        pubsub.orders.subscriptions.inbox = { late_ack = 'ignored', min_backoff = 20 }
        job.search = { from = 'inbox', work = 15 }",
    );
    let deciding = "10 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s. \
        The subscription backed off for 20 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "15 Search finished its work and tried to acknowledge it, but was 5 s too late: the subscription \
        ignored the ack.";
    run.assert_tells("search", "o1", step);
    assert_eq!(
        run.labels("search", "o1"),
        ["an ack deadline of 30 s", "a heartbeat every 5 s", "making Search idempotent"]
    );
}

#[test]
fn a_back_off_doubles_and_counts_down() {
    let run = Run::shop(
        "run_for = 45
        pubsub.orders.subscriptions.inbox.min_backoff = 20
        job.search = { from = 'inbox', fail_on = 'o1' }",
    );
    assert_eq!(run.told("search", "o1")[0], "Why has Search not handled o1 yet?");
    let deciding = "45 It has been handed out 2 times, so far in vain. The subscription will back off for another 35 \
        s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "10 Nobody had acknowledged it after 10 s, so the subscription backed off for 20 s.";
    run.assert_tells("search", "o1", step);
    let step = "40 Nobody had acknowledged it after 10 s, so the subscription backed off for 40 s.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["a handler that does not fail"]);
}

#[test]
fn an_ordering_key_waits_for_its_head_however_many_workers_there_are() {
    let run = Run::shop(
        "run_for = 25
        producer.checkout.count = 2
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', fail_on = 'o1', workers = 2 }",
    );
    let deciding = "25 Its ordering key “ann” is stuck behind o1, which has been tried 3 times.";
    assert_eq!(run.deciding("search", "o2"), deciding);
    assert_eq!(run.labels("search", "o2"), ["a handler that does not fail", "skipping a message that fails"]);

    let run = Run::shop(
        "run_for = 3
        producer.checkout.count = 3
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', work = 8, workers = 3 }",
    );
    let deciding = "3 It has 2 messages ahead of it under the ordering key “ann”, which one worker has at a time.";
    assert_eq!(run.deciding("search", "o3"), deciding);
    assert_eq!(run.labels("search", "o3"), [""; 0]);
}

#[test]
fn a_message_that_comes_back_recalls_the_rest_of_its_key() {
    let run = Run::shop(
        "run_for = 15
        producer.checkout.count = 2
        producer.checkout.every = 0
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', fail_on = 'o1', batch = 2 }",
    );
    let deciding = "10 It had been acknowledged, but o1, which is ahead of it under the ordering key “ann”, came back \
        and brought it along.";
    assert_eq!(run.deciding("search", "o2"), deciding);
    assert!(run.lesson("search", "o2").contains("ordering key"));
    assert_eq!(run.labels("search", "o2"), ["making Search idempotent", "a handler that does not fail"]);

    let run = Run::shop(
        "run_for = 60
        producer.checkout.count = 2
        producer.checkout.every = 0
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', fail_on = 'o1', batch = 2, workers = 2, heartbeat = 3, work_on.o2 = 20 }",
    );
    let deciding = "10 o1, which is ahead of it under the ordering key “ann”, came back, so the subscription took this \
        one back from Search 1 too.";
    assert_eq!(run.deciding("search", "o2"), deciding);
    assert_eq!(run.labels("search", "o2"), ["an ack deadline of 1 min", "making Search idempotent"]);
}

#[test]
fn a_dead_letter_is_lost_unless_its_topic_has_a_subscription() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.dead_letter = 'dead'
        pubsub.dead = {}
        job.search = { from = 'inbox', fail_on = 'o1' }",
    );
    assert_eq!(run.told("search", "o1")[0], "Why did o1 become a dead letter for Search?");
    let deciding = "50 The subscription gave up and forwarded it to Dead: it had been delivered 5 times; the limit is \
        5. That topic has no subscription, so nothing kept it.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("dead-letter topic"));
    assert_eq!(run.labels("search", "o1"), ["a handler that does not fail"]);

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.dead_letter = 'dead'
        pubsub.dead.subscriptions.failures = {}
        job.first = { from = 'inbox', fail_on = 'o1' }
        job.search.from = 'failures'",
    );
    let step = "50 Inbox gave up and forwarded it to Dead: it had been delivered 5 times; the limit is 5.";
    run.assert_tells("search", "o1", step);
}

#[test]
fn a_filter_names_the_term_that_failed() {
    let run = Run::shop(
        "producer.checkout.attributes = { size = 'big', item = 'phone' }
        pubsub.orders.subscriptions.inbox.filter = 'attributes:size AND (attributes.item = \"laptop\" OR attributes:gift)'
        job.search.from = 'inbox'",
    );
    let deciding = "0 The filter kept it out of Inbox: item was phone and it had no gift; the filter wants \
        attributes.item = \"laptop\" OR attributes:gift.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["no filter", "expecting only what the filter lets through"]);
}

#[test]
fn retention_drops_what_was_never_acknowledged() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.retention = '10m'
        job.search.from = 'inbox'
        event = [{ at = 0, stop = 'search', for = '20m' }]",
    );
    let deciding = "600 Retention removed it from the subscription: it was 10 min old; retention is 10 min; Search was \
        down for 20 min.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["a retention of 1 h", "restarting Search after 1 min"]);
}

#[test]
fn a_seek_replays_only_what_was_retained() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.retain_acked = true
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    let deciding = "60 A seek to the start brought it back: it was 1 min old; the subscription retains acknowledged \
        messages for 7 days.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["making Search idempotent"]);

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', fail_on = 'o1', on_error = 'skip' }
        event = [{ at = 30, set = { 'job.search.fail_on' = [] } }, { at = 60, rewind = 'search' }]",
    );
    let deciding = "1 Search failed on it and acknowledged it anyway.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "60 A seek to the start did not bring it back: the subscription does not retain acknowledged \
        messages.";
    run.assert_tells("search", "o1", step);
    assert_eq!(
        run.labels("search", "o1"),
        ["retrying after an error", "retaining acknowledged messages for the seek", "a handler that does not fail"]
    );
}

#[test]
fn a_seek_forward_purges_the_backlog() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', start_at = 30 }
        event = [{ at = 20, rewind = 'search', to = 20 }]",
    );
    let deciding = "20 A seek to 20 s marked it as acknowledged, because it was published earlier, at 0 s.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("counts everything published before"));
    assert_eq!(run.labels("search", "o1"), [""; 0]);
}

#[test]
fn a_late_subscription_needs_topic_retention_to_seek_back() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.created_at = 30
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    let deciding = "0 Inbox got no copy: the subscription was created 30 s too late.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "60 A seek to the start did not bring it back: the topic retains no messages.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["subscribing before the first message", "a topic retention of 1 h"]);

    let run = Run::shop(
        "pubsub.orders.retention = '1h'
        pubsub.orders.subscriptions.inbox.created_at = 30
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    let step = "60 A seek to the start brought it back: it was 1 min old; the topic retains messages for 1 h.";
    run.assert_tells("search", "o1", step);
}

#[test]
fn an_idle_subscription_expires_with_its_backlog() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = { expiry = '1d', retention = '1d' }
        producer.checkout.start = '12h'
        job.search.from = 'inbox'
        event = [{ at = 0, stop = 'search', for = '30h' }]",
    );
    let deciding = "86400 The subscription expired after 1 day without a subscriber, and its backlog went with it.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert!(run.lesson("search", "o1").contains("never expire"));
    assert_eq!(run.labels("search", "o1"), ["a subscription that never expires", "restarting Search after 1 min"]);
}

#[test]
fn a_duplicate_is_mended_by_exactly_once_delivery_and_not_by_a_fifo_queue() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.duplicate_rate = 1
        job.search.from = 'inbox'",
    );
    let deciding = "0 The subscription made a second copy of it, unasked.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["making Search idempotent", "exactly-once delivery"]);
}

#[test]
fn exactly_once_delivery_does_not_cover_a_repeated_publish() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.exactly_once = true
        job.search.from = 'inbox'
        event = [{ at = 3, resend = 'o1' }]",
    );
    let deciding = "3 Checkout published it to the topic again, 3 s after the last time.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["making Search idempotent"]);
}

#[test]
fn jobs_that_share_a_subscription_each_get_their_own() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job = { counter.from = 'inbox', search.from = 'inbox' }",
    );
    let deciding = "1 Counter finished its work and acknowledged it. There was only one copy.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    let step = "0 Counter asked first. The subscription handed it over, with an ack deadline of 10 s.";
    run.assert_tells("search", "o1", step);
    assert_eq!(run.labels("search", "o1"), ["a subscription for each job"]);
}

#[test]
fn the_size_limit_is_pub_subs_own() {
    let run = Run::shop(
        "producer.checkout.size = '11MB'
        pubsub.orders.subscriptions.inbox = {}
        job.search.from = 'inbox'",
    );
    let deciding = "0 Checkout sent it, and the topic refused it: it was 11 MB; the limit is 10 MB.";
    assert_eq!(run.deciding("search", "o1"), deciding);
    assert_eq!(run.labels("search", "o1"), ["a 1 KiB message that points to the payload"]);
}

#[test]
fn a_negated_or_prefix_term_is_spelt_as_a_filter_would_have_it() {
    let cases = [
        (r#"attributes.item != "phone""#, r#"item was phone; the filter wants attributes.item != "phone"."#),
        ("NOT attributes:item", "item was phone; the filter wants NOT attributes:item."),
        (
            r#"hasPrefix(attributes.item, "{}")"#,
            r#"item was phone; the filter wants hasPrefix(attributes.item, "{}")."#,
        ),
        (r#"attributes:item AND attributes:"a.b""#, r#"it had no a.b; the filter wants attributes:"a.b"."#),
    ];
    for (filter, reason) in cases {
        let run = Run::shop(&format!(
            "producer.checkout.attributes.item = 'phone'
            pubsub.orders.subscriptions.inbox.filter = '{filter}'
            job.search.from = 'inbox'"
        ));
        assert_eq!(run.deciding("search", "o1"), format!("0 The filter kept it out of Inbox: {reason}"));
    }
}

#[test]
fn a_publish_to_an_expired_subscription_says_since_when() {
    let run = Run::shop(
        "producer.checkout.start = '40d'
        pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', start_at = '40d' }",
    );
    let deciding =
        "Inbox got no copy: the subscription had expired 9 days earlier, after 31 days without a subscriber.";
    assert_eq!(run.deciding("search", "o1"), format!("3456000 {deciding}"));
    assert_eq!(run.labels("search", "o1"), ["a subscription that never expires"]);
}
