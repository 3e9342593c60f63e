//! Stories and fixes where Pub/Sub's retention, a seek or a subscription's expiry decides a message's fate.

use insta::assert_snapshot;

use crate::support::Run;

#[test]
fn retention_drops_what_was_never_acknowledged() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.retention = '10m'
        job.search.from = 'inbox'
        event = [{ at = 0, stop = 'search', for = '20m' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Search went down.
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    >600 Retention removed it from the subscription: it was 10 min old; retention is 10 min; Search was down for 20 min.
    Retention removes a message whether or not it has been read, so it must outlast the longest outage and the backlog after it.
    Fixes: [a retention of 1 h; restarting Search after 1 min]
    ");
}

#[test]
fn a_seek_replays_only_what_was_retained() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.retain_acked = true
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search handle o1 twice?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    1 Search finished its work and acknowledged it.
    >60 A seek to the start brought it back: it was 1 min old; the subscription retains acknowledged messages for 7 days.
    60 Search received it, with an ack deadline of 10 s.
    61 Search did the work a second time and acknowledged it.
    A replay repeats every effect, so reset the job’s results first or make the work safe to repeat.
    Fixes: [making Search idempotent]
    ");

    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', fail_on = 'o1', on_error = 'skip' }
        event = [{ at = 30, set = { 'job.search.fail_on' = [] } }, { at = 60, rewind = 'search' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search lose o1?
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    0 Search received it, with an ack deadline of 10 s.
    >1 Search failed on it and acknowledged it anyway.
    60 A seek to the start did not bring it back: the subscription does not retain acknowledged messages.
    Skipping a message that fails keeps the rest moving and loses that one, so retry it or keep it somewhere.
    Fixes: [retrying after an error; retaining acknowledged messages for the seek; a handler that does not fail]
    ");
}

#[test]
fn a_seek_forward_purges_the_backlog() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', start_at = 30 }
        event = [{ at = 20, rewind = 'search', to = 20 }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Search was not running yet.
    0 Checkout published it to the topic.
    0 The topic copied it into Inbox.
    >20 A seek to 20 s marked it as acknowledged, because it was published earlier, at 0 s.
    A seek counts everything published before its time as acknowledged, and only what is retained can be sought back to.
    Fixes: []
    ");
}

#[test]
fn a_late_subscription_needs_topic_retention_to_seek_back() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox.created_at = 30
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Checkout published it to the topic.
    >0 Inbox got no copy: the subscription was created 30 s too late.
    60 A seek to the start did not bring it back: the topic retains no messages.
    A subscription gets only what is published after it is created, so create it first, or have the topic retain messages and seek back.
    Fixes: [subscribing before the first message; a topic retention of 1 h]
    ");

    let run = Run::shop(
        "pubsub.orders.retention = '1h'
        pubsub.orders.subscriptions.inbox.created_at = 30
        job.search.from = 'inbox'
        event = [{ at = 60, rewind = 'search' }]",
    );
    assert_snapshot!(run.told("search", "o1"), @r"
    How did Search get o1?
    0 Checkout published it to the topic.
    0 Inbox got no copy: the subscription was created 30 s too late.
    60 A seek to the start brought it back: it was 1 min old; the topic retains messages for 1 h.
    60 Search received it, with an ack deadline of 10 s.
    61 Search finished its work and acknowledged it.
    The work was done exactly once, so there is nothing to fix.
    ");
}

#[test]
fn an_idle_subscription_expires_with_its_backlog() {
    let run = Run::shop(
        "pubsub.orders.subscriptions.inbox = { expiry = '1d', retention = '1d' }
        producer.checkout.start = '12h'
        job.search.from = 'inbox'
        event = [{ at = 0, stop = 'search', for = '30h' }]",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    0 Search went down.
    43200 Checkout published it to the topic.
    43200 The topic copied it into Inbox.
    >86400 The subscription expired after 1 day without a subscriber, and its backlog went with it.
    A subscription with no subscriber is deleted, however much is published, so one that is read only now and then should never expire.
    Fixes: [a subscription that never expires; restarting Search after 1 min]
    ");
}

#[test]
fn a_publish_to_an_expired_subscription_says_since_when() {
    let run = Run::shop(
        "producer.checkout.start = '40d'
        pubsub.orders.subscriptions.inbox = {}
        job.search = { from = 'inbox', start_at = '40d' }",
    );
    assert_snapshot!(run.told_with_fixes("search", "o1"), @r"
    Why did Search never get o1?
    3456000 Checkout published it to the topic.
    >3456000 Inbox got no copy: the subscription had expired 9 days earlier, after 31 days without a subscriber.
    A subscription with no subscriber is deleted, however much is published, so one that is read only now and then should never expire.
    Fixes: [a subscription that never expires]
    ");
}
