//! Playing, stepping and scrubbing.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use super::clock;
use super::figure::{END, Figure, assert_contains};

const QUESTION: &str = r#"[{"at": 0, "text": "Will Counter see it?", "pause": true}, {"at": "end", "text": "No."}]"#;

/// A built-in figure with other notes, or with none.
async fn with_notes(name: &str, notes: &str) -> Figure {
    Figure::open(json!({ "figure": name }), json!({ "set": format!("note={notes}") })).await
}

#[wasm_bindgen_test]
async fn pause_holds_the_picture_play_carries_on_and_restart_begins_again() {
    let figure = Figure::built_in("three-ways").await;
    assert!(figure.is_playing());
    clock::advance(5_000).await;

    figure.press("Pause").await;
    let (held, notch) = (figure.picture(), figure.notch());
    clock::advance(5_000).await;
    assert_eq!(figure.picture(), held);

    figure.press("Play").await;
    clock::advance(2_000).await;
    assert!(figure.notch() > notch);

    figure.press("Restart").await;
    assert_eq!(figure.notch(), 0);
    clock::advance(5_000).await;
    assert_eq!(figure.picture(), held);
}

#[wasm_bindgen_test]
async fn each_speed_reaches_the_same_picture_in_its_share_of_the_time() {
    let figure = Figure::built_in("three-ways").await;
    assert_eq!(figure.texts("option"), ["0.25×", "0.5×", "1×", "2×", "4×", "8×"]);
    figure.press("Restart").await;
    clock::advance(2_000).await;
    let at_normal_speed = figure.picture();

    for (speed, milliseconds) in [("0.25×", 8_000), ("0.5×", 4_000), ("2×", 1_000), ("4×", 500), ("8×", 250)] {
        figure.choose_speed(speed).await;
        figure.press("Restart").await;
        assert_ne!(figure.picture(), at_normal_speed);
        clock::advance(milliseconds).await;
        assert_eq!(figure.picture(), at_normal_speed, "at {speed}");
    }
}

#[wasm_bindgen_test]
async fn steps_go_from_one_thing_that_happens_to_the_next_and_back_through_the_same_pictures() {
    let figure = with_notes("dashboard-zero", "").await;
    figure.scrub(0).await;

    let mut visited = Vec::new();
    for happening in ["published o1", "Search received o1", "Search finished", "Search deleted"] {
        visited.push((figure.picture(), figure.text(".said")));
        figure.press("Step forward").await;
        clock::advance_until_idle().await;
        assert_contains(&figure.text(".said"), happening);
    }
    assert_eq!(figure.text(".said .message"), "o1");
    for (picture, sentence) in visited.into_iter().rev() {
        figure.press("Step back").await;
        assert_eq!(figure.text(".said"), sentence);
        assert_eq!(figure.picture(), picture);
    }
}

#[wasm_bindgen_test]
async fn the_same_time_gives_the_same_picture_however_it_was_reached() {
    let figure = Figure::built_in("three-ways").await;
    let mut pictures = BTreeMap::new();
    for notch in [7, 33, 71, 120, 168, END] {
        figure.scrub(notch).await;
        pictures.insert(notch, figure.picture());
    }
    assert_eq!(pictures.values().collect::<BTreeSet<_>>().len(), pictures.len());

    let another = Figure::built_in("three-ways").await;
    for notch in [168, 7, END, 71, 33, 120] {
        another.scrub(notch).await;
        assert_eq!(another.picture(), pictures[&notch], "at notch {notch}");
    }
}

#[wasm_bindgen_test]
async fn an_hours_outage_passes_in_seconds_and_says_how_long_it_was() {
    let figure = Figure::built_in("three-ways").await;
    figure.seek(10.0).await;
    assert!(!figure.has(".later"));

    figure.seek(1_800.0).await;
    let label = figure.text(".later");
    assert!(["59 min later", "60 min later", "1 h later"].contains(&label.as_str()), "{label}");
    assert!(figure.find(".later text").get_bounding_client_rect().width() > 0.0);

    figure.press("Play").await;
    clock::advance(3_000).await;
    assert!(!figure.has(".later"));
    let time = figure.text(".clock");
    assert!(time.starts_with("1 h") || (60..70).any(|minutes| time.starts_with(&format!("{minutes} min"))), "{time}");
}

#[wasm_bindgen_test]
async fn a_question_waits_for_a_reader_who_pressed_play() {
    let figure = with_notes("two-consumers", QUESTION).await;
    figure.press("Restart").await;
    clock::advance_until_idle().await;
    assert!(figure.text(".said").ends_with("Will Counter see it?"));

    figure.press("Show me").await;
    clock::advance_until_idle().await;
    assert!(figure.text(".said").starts_with("No."));
}

#[wasm_bindgen_test]
async fn a_question_is_asked_and_then_answered_for_a_reader_who_left_it_alone() {
    let figure = with_notes("two-consumers", QUESTION).await;
    assert!(figure.is_playing());
    clock::advance(2_000).await;
    assert!(figure.text(".said").ends_with("Will Counter see it?"));

    clock::advance_until_idle().await;
    assert!(figure.text(".said").starts_with("No."));
}

#[wasm_bindgen_test]
async fn a_chart_follows_the_playhead() {
    let figure = Figure::built_in("search-down").await;
    assert!(figure.texts(".picture text").contains(&"Lag".into()));

    for (minutes, behind) in [(30.0, 1), (65.0, 3), (50.0, 2), (5.0, 0)] {
        figure.seek(minutes * 60.0).await;
        let labels = figure.texts(".picture text");
        // The chart's readings come last: Search's, then Counter's.
        let lag = labels[labels.len() - 2].parse().ok();
        assert_eq!(lag, Some(behind), "after {minutes} minutes");
    }
}

#[wasm_bindgen_test]
async fn the_element_hears_when_playing_starts_stops_and_ends() {
    let figure = Figure::built_in("checkout").await;
    assert_eq!(figure.take_news(), ["working", "drawn", "play"]);

    clock::advance(500).await;
    figure.press("Pause").await;
    figure.press("Step forward").await;
    clock::advance_until_idle().await;
    assert_eq!(figure.take_news(), ["pause"]);

    figure.press("Play").await;
    clock::advance_until_idle().await;
    assert_eq!(figure.take_news(), ["play", "pause", "ended"]);
}

#[wasm_bindgen_test]
async fn a_figure_is_laid_out_anew_for_another_width_but_not_for_none() {
    let figure = Figure::built_in("three-ways").await;
    figure.scrub(60).await;
    let layout = || figure.find(".stage > svg").get_attribute("viewBox").unwrap();
    let (wide, time) = (layout(), figure.text(".clock"));

    figure.restyle("display: none").await;
    clock::advance(16).await;
    assert_eq!(layout(), wide);

    figure.restyle("width: 400px; --qs-padding: 10px").await;
    clock::advance(16).await;
    assert!(layout().starts_with("0 0 380 "), "{}", layout());
    assert_eq!(figure.text(".clock"), time);
}

async fn open_tour() -> Figure {
    Figure::open(json!({ "text": include_str!("../../../../tests/fixtures/v1/tour.toml") }), json!({})).await
}

fn current_step(figure: &Figure) -> String {
    figure.text(".tour-segment [aria-current]")
}

#[wasm_bindgen_test]
async fn next_and_back_play_one_step_of_a_tour_and_wait() {
    let figure = open_tour().await;
    assert_eq!(figure.texts(".tour-segment"), ["1 One queue", "2 One log", "3 A crash", "4 Your turn"]);
    assert!(!figure.is_enabled("Back"));

    for (button, step, sentence) in [
        ("Next", "2 One log", "A log keeps each order"),
        ("Next", "3 A crash", "Counter crashes at 16 s"),
        ("Back", "2 One log", "A log keeps each order"),
        ("4 Your turn", "4 Your turn", "Counter missed 3 orders"),
        ("Replay", "1 One queue", "Counter never saw o1"),
    ] {
        figure.press(button).await;
        clock::advance_until_idle().await;
        assert_eq!(current_step(&figure), step);
        assert_contains(&figure.text(".said"), sentence);
    }
    assert_eq!(figure.text(".narration .unseen[aria-live]"), "Guided tour, step 1 of 4: One queue.");
}

#[wasm_bindgen_test]
async fn a_tour_keeps_its_step_under_a_slider_and_its_height_throughout() {
    let figure = open_tour().await;
    let height = || figure.find(".narration").get_bounding_client_rect().height();
    let at_first = height();
    for notch in (0..=END).step_by(10) {
        figure.scrub(notch).await;
        assert_eq!(height(), at_first, "at notch {notch}");
    }

    figure.scrub(END * 3 / 8).await;
    figure.slide_to("visibility", "max").await;
    assert_eq!(current_step(&figure), "2 One log");
}

#[wasm_bindgen_test]
async fn a_challenge_is_solved_for_as_long_as_the_run_meets_it() {
    let text = "producer.shop.to = 'orders'
        sqs.orders.visibility_timeout = '5s'
        job.receipts = { from = 'orders', workers = 2, work = '8s' }
        control.timeout = { sets = 'sqs.orders.visibility_timeout', min = '4s', max = '1m' }
        challenge = { text = 'One receipt.', when = { 'jobs.*.once' = 1 }, solved = '{control.timeout} will do.' }";
    let figure = Figure::open(json!({ "text": text }), json!({})).await;
    let announced = || figure.text(".challenge [aria-live]");
    assert_eq!(announced(), "Challenge: One receipt.");

    figure.slide_to("timeout", "max").await;
    assert_eq!(announced(), "Solved: 1 min will do.");
    assert!(figure.has(".challenge.solved"));

    figure.slide_to("timeout", "min").await;
    assert!(!figure.has(".challenge.solved"));
}
