//! Copying the text of a field.

use gloo_utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDocument, HtmlTextAreaElement};

use crate::browser::dom::focus;

/// Says whether the text is on the clipboard. If it is not, it is left selected for the reader to copy.
pub async fn copy(field: &HtmlTextAreaElement) -> bool {
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&field.value())).await.is_ok() {
        return true;
    }
    // Plain http has no clipboard API, and most iframes may not use it.
    focus(field);
    select_all(field);
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}

/// Backwards, so that the start of a long line stays in view.
pub fn select_all(field: &HtmlTextAreaElement) {
    field
        .set_selection_range_with_direction(0, field.text_length(), "backward")
        .expect("a text area can hold a selection");
}
