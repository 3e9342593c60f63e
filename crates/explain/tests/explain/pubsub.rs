//! Stories and fixes where a Pub/Sub subscription's deliveries decide a message's fate.

use insta::assert_snapshot;

use crate::support::Run;

#[test]
fn a_missed_deadline_gives_the_sums_and_the_late_ack() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 15, workers = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search 1 received it, with an ack deadline of 10 s.
    >10 The ack deadline ran out while Search 1 still had it: the work took 15 s; the deadline was 10 s.
    10 Search 2 received it, with an ack deadline of 10 s.
    15 Search 1 finished its work and acknowledged it 5 s late, which the subscription allowed.
    25 Search 2 did the work a second time.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [an ack deadline of 30 s; a heartbeat every 5 s; making Search idempotent]
    ");
}

#[test]
fn the_deadline_runs_while_a_message_waits_in_its_batch() {
    let run = Run::shop(
        "producer.checkout.count = 3
        producer.checkout.every = 0
        pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 4, batch = 3, workers = 2 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o3"), @r"
    Why did Search handle o3 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search 1 received it, with an ack deadline of 10 s.
    >10 The ack deadline ran out while Search 1 still had it: it waited 8 s in the batch, and the work took 4 s; the deadline was 10 s.
    10 Search 2 received it, with an ack deadline of 10 s.
    12 Search 1 finished its work and acknowledged it 2 s late, which the subscription allowed.
    14 Search 2 did the work a second time.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [an ack deadline of 30 s; a heartbeat every 5 s; making Search idempotent]
    ");
}

#[test]
fn extensions_that_end_are_told_from_those_that_come_too_seldom() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 90, workers = 2, heartbeat = 5, max_extension = 60 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search 1 received it, with an ack deadline of 10 s.
    >70 The ack deadline ran out while Search 1 still had it: the work took 1 min 30 s; its client stops extending the deadline after 1 min.
    70 Search 2 received it, with an ack deadline of 10 s.
    90 Search 1 finished its work and acknowledged it 20 s late, which the subscription allowed.
    160 Search 2 did the work a second time.
    A client library extends a deadline only for so long, so that limit must outlast the slowest work.
    Fixes: [an ack deadline of 2 min; extending deadlines for up to 10 min; making Search idempotent]
    ");

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', work = 15, workers = 2, heartbeat = 20 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search 1 received it, with an ack deadline of 10 s.
    >10 The ack deadline ran out while Search 1 still had it: the work took 15 s; the deadline was 10 s, and is extended only every 20 s.
    10 Search 2 received it, with an ack deadline of 10 s.
    15 Search 1 finished its work and acknowledged it 5 s late, which the subscription allowed.
    25 Search 2 did the work a second time.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [an ack deadline of 30 s; a heartbeat every 5 s; making Search idempotent]
    ");
}

#[test]
fn exactly_once_delivery_refuses_a_late_ack_and_the_work_repeats() {
    let run = Run::shop(
        "run_for = 31
        pubsub.orders.subscriptions.inbox.exactly_once = true
        job.search = { from = 'inbox', work = 15 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    >10 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s.
    15 Search finished its work and tried to acknowledge it, but was 5 s too late: exactly-once delivery refuses a late ack.
    15 Search received it again, with an ack deadline of 10 s.
    25 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s.
    30 Search did the work a second time and tried to acknowledge it, but was 5 s too late: exactly-once delivery refuses a late ack.
    30 Search received it again, with an ack deadline of 10 s.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [an ack deadline of 30 s; a heartbeat every 5 s; making Search idempotent]
    ");
}

#[test]
fn an_ignored_ack_is_followed_by_a_back_off() {
    let run = Run::shop(
        "run_for = 45
        pubsub.orders.subscriptions.inbox = { late_ack = 'ignored', min_backoff = 20 }
        job.search = { from = 'inbox', work = 15 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    >10 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s. The subscription backed off for 20 s.
    15 Search finished its work and tried to acknowledge it, but was 5 s too late: the subscription ignored the ack.
    30 Search received it again, with an ack deadline of 10 s.
    40 The ack deadline ran out while Search still had it: the work took 15 s; the deadline was 10 s. The subscription backed off for 40 s.
    45 Search did the work a second time and tried to acknowledge it, but was 5 s too late: the subscription ignored the ack.
    A broker cannot tell a slow worker from a dead one, so the timeout must outlast the work.
    Fixes: [an ack deadline of 30 s; a heartbeat every 5 s; making Search idempotent]
    ");
}

#[test]
fn a_back_off_doubles_and_counts_down() {
    let run = Run::shop(
        "run_for = 45
        pubsub.orders.subscriptions.inbox.min_backoff = 20
        job.search = { from = 'inbox', fail_on = 'o1' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why has Search not handled o1 yet?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    1 Search failed on it and left it to come again.
    10 Nobody had acknowledged it after 10 s, so the subscription backed off for 20 s.
    30 Search received it again, with an ack deadline of 10 s.
    31 Search failed on it and left it to come again.
    40 Nobody had acknowledged it after 10 s, so the subscription backed off for 40 s.
    >45 It has been handed out 2 times, so far in vain. The subscription will back off for another 35 s.
    Retries cure a passing fault, but a lasting one needs a fixed handler or a dead-letter queue.
    Fixes: [a handler that does not fail]
    ");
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
    assert_snapshot!(run.told_with_fixes("search", "o2"), @r"
    Why has Search not handled o2 yet?
    1 Checkout published it to the topic.
    1 The topic copied it into Inbox.
    >25 Its ordering key “ann” is stuck behind o1, which has been tried 3 times.
    Where order is kept, one message that keeps coming back holds up all behind it, until it is mended or set aside.
    Fixes: [a handler that does not fail; skipping a message that fails]
    ");

    let run = Run::shop(
        "run_for = 3
        producer.checkout.count = 3
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', work = 8, workers = 3 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o3"), @r"
    Why has Search not handled o3 yet?
    2 Checkout published it to the topic.
    2 The topic copied it into Inbox.
    >3 It has 2 messages ahead of it under the ordering key “ann”, which one worker has at a time.
    Nothing is lost while a message waits its turn, and more workers or quicker work shorten the wait.
    Fixes: []
    ");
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
    assert_snapshot!(run.told_with_fixes("search", "o2"), @r"
    Why did Search handle o2 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    2 Search finished its work and acknowledged it.
    >10 It had been acknowledged, but o1, which is ahead of it under the ordering key “ann”, came back and brought it along.
    10 Search received it, with an ack deadline of 10 s.
    12 Search did the work a second time and acknowledged it.
    A message that comes again brings all the later ones of its ordering key with it, acknowledged or not, so the work must be safe to repeat.
    Fixes: [making Search idempotent; a handler that does not fail]
    ");

    let run = Run::shop(
        "run_for = 60
        producer.checkout.count = 2
        producer.checkout.every = 0
        producer.checkout.keys = ['ann']
        pubsub.orders.subscriptions.inbox.ordering = true
        job.search = { from = 'inbox', fail_on = 'o1', batch = 2, workers = 2, heartbeat = 3, work_on.o2 = 20 }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o2"), @r"
    Why did Search handle o2 3 times?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search 1 received it, with an ack deadline of 10 s.
    >10 o1, which is ahead of it under the ordering key “ann”, came back, so the subscription took this one back from Search 1 too.
    10 Search 2 received it, with an ack deadline of 10 s.
    20 o1, which is ahead of it under the ordering key “ann”, came back, so the subscription took this one back from Search 2 too.
    21 Search 1 finished its work and acknowledged it 11 s late, which the subscription allowed.
    31 Search 2 did the work a second time.
    31 … 2 more deliveries like these.
    52 Search 1 did the work yet again and acknowledged it 11 s late, which the subscription allowed.
    A message that comes again brings all the later ones of its ordering key with it, acknowledged or not, so the work must be safe to repeat.
    Fixes: [an ack deadline of 1 min; making Search idempotent]
    ");
}

#[test]
fn a_dead_letter_is_lost_unless_its_topic_has_a_subscription() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.dead_letter = 'dead'
        pubsub.dead = {}
        job.search = { from = 'inbox', fail_on = 'o1' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did o1 become a dead letter for Search?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    1 Search failed on it and left it to come again.
    10 Nobody had acknowledged it after 10 s, so the subscription offered it again.
    10 Search received it again, with an ack deadline of 10 s.
    11 Search failed on it and left it to come again.
    20 … 3 more deliveries like these.
    41 Search failed on it and left it to come again.
    >50 The subscription gave up and forwarded it to Dead: it had been delivered 5 times; the limit is 5. That topic has no subscription, so nothing kept it.
    Every delivery counts towards the limit, whoever is at fault, and a dead-letter topic helps only if someone reads it.
    Fixes: [a handler that does not fail]
    ");

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.dead_letter = 'dead'
        pubsub.dead.subscriptions.failures = {}
        job.first = { from = 'inbox', fail_on = 'o1' }
        job.search.from = 'failures'",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    0 Checkout published it to Orders.
    0 Orders copied it into Inbox.
    0 First received it, with an ack deadline of 10 s.
    1 First failed on it and left it to come again.
    10 Nobody had acknowledged it after 10 s, so the subscription offered it again.
    10 First received it again, with an ack deadline of 10 s.
    11 … 3 more deliveries like these.
    50 Inbox gave up and forwarded it to Dead: it had been delivered 5 times; the limit is 5.
    50 … 2 more steps.
    51 Search finished its work and acknowledged it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn a_filter_names_the_term_that_failed() {
    let run = Run::shop(
        "producer.checkout.attributes = { size = 'big', item = 'phone' }
        pubsub.orders.subscriptions.inbox.filter = 'attributes:size AND (attributes.item = \"laptop\" OR attributes:gift)'
        job.search.from = 'inbox'",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r#"
    Why did Search never get o1?
    0 Checkout published it to the topic.
    >0 The filter kept it out of Inbox: item was phone and it had no gift; the filter wants attributes.item = "laptop" OR attributes:gift.
    A filter drops what does not match without telling anyone, so it has to keep up with what the job needs.
    Fixes: [no filter; expecting only what the filter lets through]
    "#);
}

#[test]
fn a_duplicate_is_mended_by_exactly_once_delivery_and_not_by_a_fifo_queue() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.duplicate_rate = 1
        job.search.from = 'inbox'",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    >0 The subscription made a second copy of it, unasked.
    1 Search finished its work and acknowledged it.
    1 Search received it, with an ack deadline of 10 s.
    2 Search did the work a second time and acknowledged it.
    A standard queue or a subscription delivers at least once, which now and then means twice, so the work must be safe to repeat.
    Fixes: [making Search idempotent; exactly-once delivery]
    ");
}

#[test]
fn exactly_once_delivery_does_not_cover_a_repeated_publish() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.exactly_once = true
        job.search.from = 'inbox'
        event = [{ at = 3, resend = 'o1' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    1 Search finished its work and acknowledged it.
    >3 Checkout published it to the topic again, 3 s after the last time.
    3 The topic copied it into Inbox, which had already had a copy from the topic.
    3 Search received it, with an ack deadline of 10 s.
    4 Search did the work a second time and acknowledged it.
    A message that is sent twice is two messages, unless the broker or the job knows it by its id.
    Fixes: [making Search idempotent]
    ");
}

#[test]
fn jobs_that_share_a_subscription_each_get_their_own() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job = { counter.from = 'inbox', search.from = 'inbox' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox, which both jobs read.
    0 Counter asked first. The subscription handed it over, with an ack deadline of 10 s.
    >1 Counter finished its work and acknowledged it. There was only one copy.
    Readers of one queue, subscription or consumer group split the messages between them, so a job that needs them all needs one of its own.
    Fixes: [a subscription for each job]
    ");
}

#[test]
fn the_size_limit_is_pub_subs_own() {
    let run = Run::shop(
        "producer.checkout.size = '11MB'
        pubsub.orders.subscriptions.inbox = {}
        job.search.from = 'inbox'",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    >0 Checkout sent it, and the topic refused it: it was 11 MB; the limit is 10 MB.
    A broker refuses a write that is too large or over its quota, so the producer must send less, spread it, or wait and try again.
    Fixes: [a 1 KiB message that points to the payload]
    ");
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
