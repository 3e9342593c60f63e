//! Keyboard focus, and what a screen reader hears.

use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::KeyboardEventInit;

use super::clock;
use super::figure::{END, Figure, assert_contains, click, drawn, name_of};
use crate::browser::dom::focus;

#[wasm_bindgen_test]
async fn focus_stays_on_a_worker_while_messages_come_and_go_around_it() {
    let figure = Figure::built_in("three-ways").await;
    assert!(figure.is_playing());
    let workers = figure.all("[data-target^='worker:']");
    assert!(workers.len() > 1);

    for worker in workers {
        focus(&worker);
        clock::advance(6_000).await;
        assert_eq!(figure.focused(), Some(worker));
    }
}

#[wasm_bindgen_test]
async fn arrows_home_and_end_move_between_the_parts_of_the_diagram() {
    let figure = Figure::built_in("three-ways").await;
    figure.seek(6.0).await;
    let parts = figure.all(".targets rect");
    let top_of_focused = || figure.focused().unwrap().get_bounding_client_rect().top();
    focus(&parts[0]);

    for (key, expected) in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", parts.len() - 1), ("Home", 0)] {
        assert!(figure.key(key).await, "{key}");
        assert_eq!(figure.focused().as_ref(), Some(&parts[expected]), "{key}");
    }
    focus(&figure.cell("queue-search", "o1"));
    let start = top_of_focused();
    figure.key("ArrowDown").await;
    let lower = top_of_focused();
    figure.key("ArrowUp").await;
    assert!(lower > start && top_of_focused() < lower);
}

#[wasm_bindgen_test]
async fn the_diagram_leaves_the_browsers_own_shortcuts_alone() {
    let figure = Figure::built_in("three-ways").await;
    let button = figure.button("Buy one");
    focus(&button);

    let alt = KeyboardEventInit::new();
    alt.set_alt_key(true);
    assert!(!figure.key_with("ArrowRight", &alt).await);
    assert!(!figure.key("Tab").await);
    assert_eq!(figure.focused(), Some(button));
}

#[wasm_bindgen_test]
async fn focus_enters_the_panel_stays_there_for_a_fix_and_returns_on_escape() {
    let figure = Figure::built_in("one-process").await;
    figure.scrub(END).await;
    let cell = figure.cell("counter", "o2");
    focus(&cell);

    figure.key("Enter").await;
    assert_eq!(figure.focused(), Some(figure.find(".panel")));

    click(&figure.find(".fix")).await;
    assert_contains(&name_of(&cell), "handled once");
    assert_eq!(figure.focused(), Some(figure.find(".panel")));

    figure.key("Escape").await;
    assert!(!figure.has(".panel"));
    assert_eq!(figure.focused(), Some(cell));
}

#[wasm_bindgen_test]
async fn only_the_figure_in_use_speaks_to_a_screen_reader_and_politely() {
    let (first, second) = (Figure::built_in("three-ways").await, Figure::built_in("checkout").await);
    let speaking = || [&first, &second].map(|figure| figure.all("[aria-live]:not([aria-live=off])").len());
    assert!(first.is_playing());
    assert_eq!(speaking(), [0, 0]);

    first.press("Step forward").await;
    assert!(first.has(".said[aria-live=polite]"));
    assert_eq!(speaking(), [2, 0], "the tour's step and its sentence");

    first.press("Inspect Checkout").await;
    assert!(first.has(".panel"));
    focus(&second.button("Step forward"));
    drawn().await;
    assert!(second.has(".said[aria-live=polite]"));
    assert_eq!(speaking(), [0, 1]);
}
