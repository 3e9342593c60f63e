//! Timelines of messages with no cause, and of long histories. Those of each cause are in `causes.rs`.

use insta::assert_snapshot;
use queuescope_explain::timeline::Tone;

use crate::support::Run;

#[test]
fn a_message_that_is_handled_once_is_good_only_when_it_cannot_come_back() {
    let run =
        |ack| Run::shop(&format!("sqs.orders = {{}}\njob.search = {{ from = 'orders', ack = '{ack}' }}\nrun_for = 20"));
    assert_snapshot!(run("after").timeline("search", "o1"), @r"
    Good at 1: Done once, 1 s after it is sent
    Queue: [0-1 hidden] (1 deleted, by Search)
    Search: [0-1 works for 1 s] (1 done)
    ");
    let never_deleted = run("never");
    assert_eq!(never_deleted.story("search", "o1").unwrap().timeline.deciding.tone, Tone::Unsettled);
    assert!(never_deleted.told("search", "o1").ends_with("it may deliver it again."));
}

#[test]
fn many_attempts_fold_into_one_bar() {
    let run = Run::shop(
        "sqs.orders = { visibility_timeout = 5, dead_letter = 'dead', max_receives = 40 }
        sqs.dead = {}
        job.search = { from = 'orders', fail_on = 'o1' }",
    );
    assert_snapshot!(run.timeline("search", "o1"), @r"
    Bad at 200: It has failed for the last time
    Queue: [0-5 hidden for 5 s] [5-10 hidden for 5 s] [10-195 37 more tries] [195-200 hidden for 5 s] (200 dead-lettered, to Dead)
    Search: [0-1 works for 1 s] [5-6 works for 1 s] [10-191 37 more tries] [195-196 works for 1 s] (1 fails) (6 fails) (196 fails)
    ");
}

#[test]
fn a_long_line_of_other_messages_folds_too() {
    let run = Run::of(
        "producer.shop = { to = 'orders', count = 50, every = 0 }\nsqs.orders = {}\njob.search.from = 'orders'",
    );
    let timeline = run.timeline("search", "o50");
    assert!(
        timeline.contains("[1-2 busy with o2] [2-49 47 more turns at other messages] [49-50 works for 1 s]"),
        "{timeline}"
    );
}

#[test]
fn of_many_workers_those_with_the_first_two_effects_keep_their_rows() {
    let run = Run::shop("sqs.orders.visibility_timeout = 1\njob.search = { from = 'orders', workers = 12, work = 20 }");
    let timeline = run.story("search", "o1").unwrap().timeline;
    let labels: Vec<_> = timeline.rows.iter().map(|row| row.label.as_str()).collect();
    assert_eq!((&labels[..3], labels.len() + timeline.rows_left_out), (&["Queue", "Search 1", "Search 2"][..], 13));
}

#[test]
fn a_filtered_message_is_shown_beside_a_subscriber_that_got_it() {
    let run = Run::shop(
        "sns.orders.subscriptions = { all = {}, gifts.filter = { kind = ['gift'] } }
        sqs = { all = {}, gifts = {} }
        job.wrapper.from = 'gifts'",
    );
    let timeline = run.timeline("wrapper", "o1");
    assert!(timeline.contains("\nAll: (0 gets a copy)\nGifts: (0 filtered out, "), "{timeline}");
}
