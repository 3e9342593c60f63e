//! Copying a link.

use gloo_utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDocument, HtmlInputElement};

/// Whether the field's text reached the clipboard. If not, it is left selected.
pub async fn copy(field: &HtmlInputElement) -> bool {
    // A page that is served over plain http has no clipboard API.
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&field.value())).await.is_ok() {
        return true;
    }
    field.select();
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false)
}
