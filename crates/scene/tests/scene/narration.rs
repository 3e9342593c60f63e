//! The sentences under a playing figure.

use insta::assert_snapshot;
use queuescope_scene::PreparedRun;

use crate::{all_built_in, built_in, prepare};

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
fn every_figure_is_over_in_a_minute_and_rests_on_its_own_conclusion() {
    for (name, run) in all_built_in() {
        assert!(run.timeline.length() <= 60_000, "{name} plays for {} ms", run.timeline.length());
        assert_eq!(spoken(&run).pop().unwrap().0, run.figure.notes.last().unwrap().text, "{name}");
    }
}

#[test]
fn every_note_is_shown_and_every_sentence_stays_long_enough_to_read() {
    for (name, run) in all_built_in() {
        let lines = spoken(&run);
        for note in &run.figure.notes {
            assert!(lines.iter().any(|(text, _)| *text == note.text), "{name} never says: {}", note.text);
        }
        for (text, shown) in &lines[1..lines.len() - 1] {
            assert!(*shown as usize >= 40 * text.chars().count(), "{name} shows for {shown} ms: {text}");
        }
    }
}

#[test]
fn one_order_is_told_step_by_step() {
    let lines: Vec<_> = spoken(&built_in("dashboard-zero")).into_iter().map(|(text, _)| text).collect();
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
