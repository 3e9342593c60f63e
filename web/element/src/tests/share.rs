//! The Share dialog.

use serde_json::json;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{HtmlElement, HtmlTextAreaElement};

use super::figure::{END, Figure, SITE, assert_contains, drawn};

fn field(figure: &Figure, id: &str) -> String {
    figure.find(&format!("#share-{id}")).unchecked_into::<HtmlTextAreaElement>().value()
}

async fn close_dialog(figure: &Figure) {
    figure.press("Close").await;
    // The browser sends the dialog's `close` event in its own time.
    while figure.has("dialog") {
        drawn().await;
    }
}

#[wasm_bindgen_test]
async fn share_pauses_the_figure_takes_focus_and_gives_it_back() {
    let figure = Figure::built_in("checkout").await;
    assert!(figure.is_playing());

    figure.press("Share").await;
    assert!(figure.has("dialog:modal") && !figure.is_playing());
    assert_eq!(figure.focused(), Some(figure.button("Copy link")));

    close_dialog(&figure).await;
    assert_eq!(figure.focused(), Some(figure.button("Share")));
}

#[wasm_bindgen_test]
async fn wherever_the_scrubber_is_left_a_link_opens_on_the_same_picture() {
    let figure = Figure::built_in("retention").await;
    for notch in [6, 42, 90, 124, 174, END] {
        figure.scrub(notch).await;
        figure.press("Share").await;
        let link = field(&figure, "link");
        close_dialog(&figure).await;

        let copy = Figure::open(json!({ "link": link }), json!({})).await;
        assert_eq!(copy.picture(), figure.picture(), "at notch {notch}");
        assert_eq!(copy.text(".clock"), figure.text(".clock"), "at notch {notch}");
        assert_eq!(copy.notch(), figure.notch(), "at notch {notch}");
    }
}

#[wasm_bindgen_test]
async fn the_box_decides_whether_the_link_and_both_snippets_hold_the_playhead() {
    let figure = Figure::built_in("dashboard-zero").await;
    figure.seek(2.0).await;
    figure.press("Share").await;
    assert_eq!(figure.text(".here"), "Open paused at 2.0 s");
    let paused = field(&figure, "link");

    figure.find(".here input").unchecked_into::<HtmlElement>().click();
    drawn().await;
    let from_start = field(&figure, "link");
    assert_ne!(from_start, paused);
    assert!(from_start.starts_with(&format!("{SITE}embed.html#v1.")));
    assert_contains(&field(&figure, "script"), &from_start);
    assert_contains(&field(&figure, "iframe"), &from_start);

    let copy = Figure::open(json!({ "link": from_start }), json!({})).await;
    assert_eq!(copy.notch(), 0);
    assert!(copy.is_playing());
}
