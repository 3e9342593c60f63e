//! Stories and the inspector.

use wasm_bindgen_test::wasm_bindgen_test;

use super::figure::{END, Figure, assert_contains, click, slide};

/// The element that gives the panel its accessible name.
const TITLE: &str = ".panel[aria-labelledby=panel-title] #panel-title";

#[wasm_bindgen_test]
async fn a_story_gives_the_arithmetic_and_follows_the_playhead() {
    let figure = Figure::built_in("one-process").await;
    figure.press("never").await;
    slide(&figure.slider("replicas"), "1").await;
    figure.slide_to("visibility", "min").await;
    figure.scrub(END).await;

    click(&figure.cell("counter", "o1")).await;
    assert_contains(&figure.text(".deciding"), "took 3 s; the queue hid it for 1 s");

    let steps = figure.all(".panel li").len();
    figure.seek(0.5).await;
    assert!(figure.all(".panel li").len() < steps);
    figure.press("Close").await;
    assert!(!figure.has(".panel"));
}

#[wasm_bindgen_test]
async fn a_message_in_a_queue_tells_its_story_for_one_job_and_then_for_the_other() {
    let figure = Figure::built_in("dashboard-zero").await;
    figure.seek(2.0).await;

    let message = figure.button("Ask about o1 in Orders");
    assert_eq!(figure.on_top_of(&message).as_ref(), Some(&message));
    click(&message).await;
    assert_contains(&figure.text(TITLE), "o1");
    figure.scrub(END).await;
    assert_eq!(figure.text(TITLE), "How did Search get o1?");

    figure.press("Ask Counter").await;
    assert_eq!(figure.text(TITLE), "Why did Counter never get o1?");
    let deciding = figure.text(".deciding");
    assert!(deciding.split_once("Search").is_some_and(|(_, rest)| rest.contains(" deleted")), "{deciding}");
}

#[wasm_bindgen_test]
async fn a_broker_shows_its_settings_and_what_it_holds_at_the_playhead() {
    let figure = Figure::built_in("dashboard-zero").await;
    figure.seek(2.0).await;

    figure.press("Inspect Orders").await;
    assert_eq!(figure.text(TITLE), "Orders SQS queue");
    assert_contains(&figure.text(".panel dl"), "Visibility timeout10 s");
    let [held] = &figure.texts(".panel li")[..] else { panic!("it should hold one message") };
    assert!(held.starts_with("o1") && held.contains("hidden"), "{held}");

    figure.slide_to("visibility", "max").await;
    assert_contains(&figure.text(".panel dl"), "Visibility timeout1 min");
    figure.scrub(END).await;
    assert!(!figure.has(".panel li"));
}

#[wasm_bindgen_test]
async fn a_job_shows_its_settings_and_what_each_worker_is_doing() {
    let figure = Figure::built_in("more-hands").await;
    figure.seek(1.0).await;

    figure.press("Inspect Search (A team)").await;
    assert!(figure.text(TITLE).starts_with("Search"));
    assert_contains(&figure.text(".panel dl"), "2 s");
    let workers = figure.texts(".panel li");
    assert_contains(&workers[0], "o1");
    assert_contains(&workers[1], "o2");
}

#[wasm_bindgen_test]
async fn opening_a_panel_pauses_the_figure() {
    let figure = Figure::built_in("checkout").await;
    assert!(figure.is_playing());

    figure.press("Inspect Checkout").await;
    assert!(!figure.is_playing());
}
