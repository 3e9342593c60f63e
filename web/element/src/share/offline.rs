//! Gets the markup that carries the element's scripts and wasm in a saved file. `crates/site/src/offline.rs` writes it.

use gloo_utils::document;

use super::{SaveError, fetch_text};
use crate::boundary::Site;

const FILE: &str = "queuescope-offline.txt";
/// Of the one `<div>` that the markup is.
const ID: &str = "queuescope-offline";

pub async fn scripts(site: &Site) -> Result<String, SaveError> {
    // A saved file passes on its own.
    if let Some(own) = document().get_element_by_id(ID) {
        return Ok(own.outer_html());
    }
    let address = format!("{}{FILE}", site.folder);
    let markup = fetch_text(&address).await.map_err(|_| {
        SaveError(format!("{address} could not be fetched. You may be offline, or this page's policy may forbid it"))
    })?;
    if is_whole(&markup) {
        Ok(markup)
    } else if site.bundled {
        Err(SaveError(format!("this site bundles queuescope, and does not serve {address}")))
    } else {
        Err(SaveError(format!("this site does not serve {address}")))
    }
}

/// Many hosts answer any address with their own home page.
fn is_whole(markup: &str) -> bool {
    markup.starts_with(&format!("<div id=\"{ID}\"")) && markup.trim_end().ends_with("</div>")
}
