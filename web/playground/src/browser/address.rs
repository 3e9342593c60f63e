//! The page's address, whose fragment may hold a link to open.

use gloo_utils::{history, window};
use wasm_bindgen::JsValue;
use web_sys::Url;

/// The fragment with its `#`, if there is one.
pub fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|hash| hash.len() > 1)
}

/// Drops the fragment, so that a reload brings the draft back and not the link that it began as.
pub fn clear_fragment() {
    let location = window().location();
    if fragment().is_some()
        && let (Ok(path), Ok(query)) = (location.pathname(), location.search())
    {
        history().replace_state_with_url(&JsValue::NULL, "", Some(&format!("{path}{query}"))).ok();
    }
}

/// The whole address of a page that is given relative to this one.
pub fn absolute(page: &str) -> String {
    let resolved = window().location().href().and_then(|base| Url::new_with_base(page, &base));
    resolved.map_or_else(|_| page.to_owned(), |url| url.href())
}
