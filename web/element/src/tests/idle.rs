//! A figure that nobody can see moving costs nothing.

use gloo_utils::document;
use js_sys::Object;
use serde_json::json;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::Event;

use super::clock::{self, NOTHING, ONE_FRAME};
use super::figure::{END, Figure, drawn, to_js};

async fn open_playing() -> Figure {
    let figure = Figure::built_in("three-ways").await;
    assert!(figure.is_playing());
    clock::advance(750).await;
    assert!(figure.has_messages_in_flight());
    assert_eq!(clock::waiting(), ONE_FRAME);
    figure
}

/// `show` is given whether the figure is to be in sight.
async fn assert_waits_while_out_of_sight(show: impl AsyncFn(&Figure, bool)) {
    let figure = open_playing().await;
    let left = figure.picture();

    show(&figure, false).await;
    assert_eq!(clock::waiting(), NOTHING);
    clock::advance(60_000).await;

    show(&figure, true).await;
    assert_eq!(clock::waiting(), ONE_FRAME);
    clock::advance(1).await;
    assert!(figure.has_messages_in_flight(), "o1 is still on its way");
    clock::advance(1_000).await;
    assert_ne!(figure.picture(), left);
}

#[wasm_bindgen_test]
async fn a_figure_that_is_paused_or_has_finished_asks_for_nothing() {
    let figure = open_playing().await;
    figure.press("Pause").await;
    assert_eq!(clock::waiting(), NOTHING);

    figure.scrub(END - 5).await;
    figure.press("Play").await;
    assert_eq!(clock::waiting(), ONE_FRAME);
    clock::advance(5_000).await;
    assert_eq!(figure.notch(), END);
    assert_eq!(clock::waiting(), NOTHING);
}

#[wasm_bindgen_test]
async fn a_figure_off_screen_asks_for_nothing_and_later_carries_on_from_where_it_was() {
    assert_waits_while_out_of_sight(async |figure, shown| figure.restyle(if shown { "" } else { "top: 200vh" }).await)
        .await;
}

#[wasm_bindgen_test]
async fn a_figure_in_a_hidden_tab_asks_for_nothing_and_later_carries_on_from_where_it_was() {
    // A headless browser never hides a tab, so the page is told what it would be told.
    assert_waits_while_out_of_sight(async |_, shown| {
        let descriptor = to_js(&json!({ "value": !shown, "configurable": true }));
        Object::define_property(document().unchecked_ref::<Object>(), &"hidden".into(), descriptor.unchecked_ref());
        document().dispatch_event(&Event::new("visibilitychange").unwrap()).unwrap();
        drawn().await;
    })
    .await;
}

#[wasm_bindgen_test]
async fn a_figure_does_not_start_until_it_is_scrolled_well_into_view() {
    let figure = Figure::mount(json!({ "figure": "checkout" }), json!({}), json!([]));
    figure.restyle("top: 90vh").await;
    assert!(!figure.is_playing());
    assert_eq!(clock::waiting(), NOTHING);

    figure.restyle("top: 50vh").await;
    assert!(figure.is_playing());
}

#[wasm_bindgen_test]
async fn dropping_a_figure_stops_its_frames_and_takes_down_its_view() {
    let figure = open_playing().await;
    let container = figure.container();

    drop(figure);
    drawn().await;
    assert_eq!(clock::waiting(), NOTHING);
    assert_eq!(container.child_element_count(), 0);
}
