//! The sentences under a playing figure.

use std::rc::Rc;

use insta::assert_snapshot;
use queuescope_core::{Duration, Time};
use queuescope_scene::{Playhead, PreparedRun};

use crate::{all_built_in, prepare, prepare_with};

fn without_notes(figure: &str, settings: &str) -> Rc<PreparedRun> {
    prepare_with(queuescope_figures::toml(figure).unwrap(), &format!("note=; {settings}"))
}

/// Each sentence that playing shows, with how long it stays.
fn spoken(run: &PreparedRun) -> Vec<(String, u32)> {
    let mut lines: Vec<(String, u32)> = Vec::new();
    for position in 0..=run.timeline.length() {
        let text = run.timeline.narration_while_playing(position).unwrap().sentence.plain(&run.figure.scenario);
        match lines.last_mut() {
            Some((last, shown)) if *last == text => *shown += 1,
            _ => lines.push((text, 1)),
        }
    }
    lines
}

/// Each sentence that stepping through the run shows, one to a line.
fn stepped(run: &PreparedRun) -> String {
    let mut lines = Vec::new();
    let mut position = 0;
    while position < run.timeline.length() {
        position = run.timeline.next_beat(position).end;
        lines.push(run.timeline.narration_while_stepping(position).unwrap().sentence.plain(&run.figure.scenario));
    }
    lines.join("\n")
}

#[test]
fn every_figure_is_over_in_a_minute_and_a_half_and_rests_on_its_own_conclusion() {
    for (name, run) in all_built_in() {
        assert!(run.timeline.length() <= 90_000, "{name} plays for {} ms", run.timeline.length());
        assert!(run.ends_on_a_note(), "{name}");
        assert_eq!(spoken(&run).pop().unwrap().0, run.closing_sentence(), "{name}");
    }
}

#[test]
fn every_note_is_shown_and_every_sentence_stays_long_enough_to_read() {
    for (name, run) in all_built_in() {
        let lines = spoken(&run);
        for note in run.notes_shown() {
            assert!(lines.iter().any(|(text, _)| *text == note), "{name} never says: {note}");
        }
        for (text, shown) in &lines[1..lines.len() - 1] {
            assert!(*shown as usize >= 40 * text.chars().count(), "{name} shows for {shown} ms: {text}");
        }
    }
}

#[test]
fn one_order_is_told_step_by_step() {
    let lines: Vec<_> = spoken(&without_notes("dashboard-zero", "")).into_iter().map(|(text, _)| text).collect();
    assert_snapshot!(lines[1..5].join("\n"), @r"
    Checkout published o1.
    Search received o1, and the queue hid it for 10 s.
    Search finished its work on o1.
    Search deleted the only copy of o1, so Counter will not get it.
    ");
}

#[test]
fn subscriptions_and_share_groups_are_told_in_their_own_words() {
    let told = stepped(&prepare(include_str!("../subscriptions.toml")));
    for words in ["into 2 subscriptions", "backs off for 10 s", "is locked to it", "lost its lock", "and expired"] {
        assert!(told.contains(words), "never says `{words}`");
    }
    assert!(!told.contains("queue") && !told.contains("visible"));
    assert_snapshot!(told);
}

#[test]
fn a_run_without_notes_opens_and_ends_on_a_summary() {
    let summary = |jobs: &str| {
        let lines = spoken(&prepare(&format!("producer.shop = {{ to = 'q', count = 2 }}\nsqs.q = {{}}\n{jobs}")));
        format!("{} … {}", lines[0].0, lines[lines.len() - 1].0)
    };
    assert_snapshot!(summary(""), @"Waiting for Shop to publish. … 2 messages sent, and none owed to any job.");
    assert_snapshot!(
        summary("job.a.from = 'q'"),
        @"Waiting for Shop to publish. … 2 messages sent. Every job handled all that it was owed, once."
    );
    assert_snapshot!(
        summary("job.a.from = 'q'\njob.b = { from = 'q', start_at = '1m' }"),
        @"Waiting for Shop to publish. … 2 messages sent. A: each handled once. B: 2 missed."
    );
}

#[test]
fn a_run_that_was_stopped_early_is_never_called_a_success() {
    let closing = without_notes("never-delete", "sqs.orders.visibility_timeout=20s").closing_sentence();
    assert_snapshot!(closing, @"Stopped at 27 s, with 1 order sent. Nothing missed or repeated so far. 1 handled order will come back.");

    let closing = |more: &str| prepare(&format!("run_for = '20s'\n{more}")).closing_sentence();
    let queue = "sqs.q = {}\njob.a.from = 'q'\nproducer.shop = { to = 'q', every = '15s', count =";
    assert_snapshot!(closing(&format!("{queue} 3 }}")), @"Stopped at 20 s, with 2 messages sent. Nothing missed or repeated so far.");
    assert_snapshot!(closing(&format!("{queue} 2 }}")), @"2 messages sent. Every job handled all that it was owed, once.");

    let log = "producer.shop.to = 'log'\nkafka.log = {}\njob.a = { from = 'log', restart_after = '1m'";
    assert!(closing(&format!("{log}, crash_on = 'o1' }}")).ends_with("1 handled message will come back."));
    assert!(closing(&format!("{log} }}")).ends_with("Every job handled all that it was owed, once."));
}

fn said_when_paused(run: &PreparedRun, time: Duration) -> String {
    let position = run.timeline.position(Playhead::after(Time::START + time));
    run.timeline.narration_while_paused(position).unwrap().sentence.plain(&run.figure.scenario)
}

#[test]
fn a_paused_figure_speaks_of_the_last_thing_that_it_showed() {
    let run = without_notes("queue-vs-log", "");
    let said: Vec<_> = [3, 4, 6, 8].map(|second| said_when_paused(&run, Duration::seconds(second))).into();
    assert_snapshot!(said.join("\n"), @r"
    One queue — Counter received o2, and the queue hid it for 10 s.
    One queue — Counter deleted the only copy of o2, so Search will not get it.
    One queue — Search received o3, and the queue hid it for 10 s.
    One queue — Search deleted the only copy of o3, so Counter will not get it.
    ");
}

#[test]
fn a_run_that_plays_as_counts_says_nothing_that_goes_stale() {
    for count in [900, 9_000] {
        let shop = format!("producer.shop = {{ to = 'q', count = {count}, every = '2s' }}\nsqs.q = {{}}");
        let run = prepare(&format!("{shop}\njob.a.from = 'q'\nevent = [{{ at = '1001500ms', crash = 'a' }}]"));
        assert_eq!(said_when_paused(&run, Duration::seconds(900)), "Shop has begun to publish.");
        assert_eq!(said_when_paused(&run, Duration::seconds(1_500)), "At 16 min 42 s: A crashed.");
    }
}
