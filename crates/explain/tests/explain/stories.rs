//! Stories as a reader meets them.

use queuescope_core::{Ledger, MessageId, Sink, Time};
use queuescope_explain::story;

use crate::support::Run;

/// A playhead may stop between two facts of one instant, so a short run is asked after each fact.
#[test]
fn every_cell_of_every_figure_has_a_story_throughout_its_run() {
    const MOST_PLAYHEADS: usize = 150;
    for name in queuescope_figures::names() {
        let run = Run::figure(name);
        let mut ledger = Ledger::new(&run.figure.scenario);
        for (index, (at, fact)) in run.facts.iter().enumerate() {
            ledger.record(*at, fact);
            if index.is_multiple_of(run.facts.len().div_ceil(MOST_PLAYHEADS)) {
                count_sound_stories(name, &run, index + 1, *at, &ledger);
            }
        }
        assert!(count_sound_stories(name, &run, run.facts.len(), run.now, &ledger) > 0, "{name}");
    }
}

/// Checks every story that there is after so many facts, and returns how many there are.
fn count_sound_stories(name: &str, run: &Run, facts: usize, now: Time, ledger: &Ledger) -> usize {
    let scenario = &run.figure.scenario;
    let mut count = 0;
    for job in scenario.job_ids() {
        for message in (0..scenario.message_count()).map(MessageId) {
            let story = story(&run.figure, &run.facts[..facts], now, job, message);
            assert_eq!(story.as_ref().map(|story| story.verdict), ledger.verdict(job, message), "{name}");
            let Some(story) = story else { continue };
            let deciding = story.steps.iter().filter(|step| step.deciding).count();
            assert_eq!(deciding, usize::from(story.verdict.cause.is_some()), "{name}");
            assert!((1..=12).contains(&story.steps.len()), "{name}");
            assert!(story.steps.is_sorted_by_key(|step| step.at), "{name}");
            assert!(story.steps.iter().all(|step| step.at <= now), "{name}");
            count += 1;
        }
    }
    count
}

#[test]
fn a_story_includes_the_other_job_that_touched_the_copy() {
    let run = Run::shop(
        "sqs.orders.visibility_timeout = 10
        job = { counter = { from = 'orders', work = 4 }, search = { from = 'orders', work = 3 } }
        event = [{ at = 2, crash = 'counter' }]",
    );
    assert_eq!(
        run.told("counter", "o1"),
        [
            "Why did Counter never get o1?",
            "0 Checkout put it in the queue, which both jobs read.",
            "0 Counter received it, and the queue hid it for 10 s.",
            "2 Counter crashed after holding it for 2 s.",
            "10 Nobody had deleted it after 10 s, so the queue showed it again.",
            "10 Search asked while Counter was down. The queue handed it over and hid it for 10 s.",
            ">13 Search finished its work and deleted it. There was only one copy.",
        ]
    );
}

#[test]
fn a_story_leaves_out_other_groups_and_outages_that_were_over() {
    let run = Run::shop(
        "producer.checkout.start = 60
        kafka.orders = {}
        job = { search.from = 'orders', counter.from = 'orders' }
        event = [{ at = 2, stop = 'search', for = 5 }, { at = 90, stop = 'search' }]",
    );
    assert_eq!(
        run.told("search", "o1"),
        [
            "How did Search get o1?",
            "60 Checkout appended it to the log.",
            "60 Search read it.",
            "61 Search finished its work and moved the cursor past it.",
        ]
    );
}

#[test]
fn there_is_no_story_before_the_message_is_sent() {
    let run = Run::shop("producer.checkout.start = 9\nsqs.orders = {}\njob.search = { from = 'orders', work = 4 }");
    assert!(run.story("search", "o1").is_some());
    let run = run.at_second(10);
    assert_eq!(run.deciding("search", "o1"), "10 Search is working on it, with 3 s to go.");
    assert_eq!(run.at_second(8).story("search", "o1"), None);
}

#[test]
fn a_long_history_folds_around_its_deciding_step() {
    let run = Run::shop(
        "sqs = { orders = { visibility_timeout = 5, dead_letter = 'dead', max_receives = 40 }, dead = {} }
        job.search = { from = 'orders', fail_on = 'o1' }",
    );
    let told = run.told("search", "o1");
    assert_eq!(told.len(), 1 + 10);
    assert_eq!(told.iter().filter(|line| line.contains("received it")).count(), 2);
    assert_eq!(told[8], "10 … 38 more deliveries like these.");
    assert_eq!(
        told[10],
        ">200 The queue gave up and moved it to Dead: it had been received 40 times; the limit is 40."
    );
}

#[test]
fn a_job_downstream_tells_what_went_wrong_upstream() {
    let run = Run::shop(
        "sqs.orders = {}
        kafka.paid = {}
        job = { billing = { from = 'orders', to = 'paid', crash_on = 'o1' }, search.from = 'paid' }",
    );
    assert_eq!(run.told("search", "o1")[0], "Why did Search handle o1 twice?");
    assert_eq!(run.deciding("search", "o1"), "1 Billing crashed before it could delete it.");
}

#[test]
fn the_filter_is_the_one_in_force_when_the_message_came() {
    let run = Run::shop(
        "producer.checkout.count = 3
        producer.checkout.every = 10
        producer.checkout.attributes = [{ item = 'phone' }, { size = '5' }, { item = 'phone' }]
        sns.orders.subscriptions.inbox.filter = { item = ['laptop', 'tablet'] }
        sqs.inbox = {}
        job.search.from = 'inbox'
        event = [{ at = 5, set = { 'sns.orders.subscriptions.inbox.filter' = { size = [5] } } }]",
    );
    let reason = |message| run.deciding("search", message).split_once(": ").unwrap().1.to_string();
    assert_eq!(reason("o1"), "item was phone; the filter wants laptop or tablet.");
    assert_eq!(reason("o2"), "size was \"5\"; the filter wants 5.");
    assert_eq!(reason("o3"), "it had no size; the filter wants 5.");
}

#[test]
fn the_poll_interval_is_the_one_in_force() {
    let run = Run::shop(
        "producer.checkout.start = 5
        run_for = 60
        kafka.orders = {}
        job.search = { from = 'orders', work = 12 }
        event = [{ at = 1, set = { 'job.search.max_poll_interval' = 10 } }]",
    );
    let expected = "15 The group dropped Search as too slow: the work took 12 s; it allows 10 s between polls.";
    assert_eq!(run.deciding("search", "o1"), expected);
}

#[test]
fn a_dead_letter_keeps_its_age_sqs_16() {
    let run = Run::shop(
        "sqs = { orders = { dead_letter = 'dead', max_receives = 1 }, dead.retention = '2m' }
        job = { search = { from = 'orders', fail_on = 'o1' }, audit = { from = 'dead', start_at = '1h' } }",
    );
    let expected = "120 Retention removed it from Dead: it was 2 min old; retention is 2 min; Audit had not started.";
    assert!(run.told("audit", "o1").iter().any(|line| line.ends_with(expected)), "{:#?}", run.told("audit", "o1"));
}

#[test]
fn a_message_waits_as_long_as_any_copy_does() {
    let run = Run::shop(
        "sqs.orders.duplicate_rate = 1\njob.search = { from = 'orders', workers = 2, fail_on = 'o1' }\nrun_for = 5",
    );
    let expected = "5 It has been handed out once, so far in vain. The queue will hide it for another 25 s.";
    assert_eq!(run.deciding("search", "o1"), expected);
}

#[test]
fn a_record_that_expires_behind_a_poison_one_names_it() {
    let run = Run::shop(
        "producer.checkout.count = 2
        kafka.orders = { retention = 60, retention_check = 10 }
        job.search = { from = 'orders', fail_on = 'o1' }",
    );
    assert!(run.deciding("search", "o2").ends_with("retention is 1 min; Search was still retrying o1."));
    assert_eq!(run.labels("search", "o2"), ["a handler that does not fail", "2 workers and 2 partitions"]);
}
