//! The drafts in `localStorage`.
//!
//! gloo-storage throws where a browser forbids storage, and the playground has to work there too.

use gloo_utils::window;
use web_sys::Storage;

use crate::model::store::{DraftStore, STORAGE_KEY};

/// The browser keeps nothing for this page, or has no room left.
#[derive(Debug)]
pub struct NotSaved;

fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

pub fn load() -> DraftStore {
    let stored = local_storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok()?);
    DraftStore::from_json(&stored.unwrap_or_default())
}

/// Reads the store afresh, since another tab may have saved, and writes it back changed.
pub fn update(change: impl FnOnce(&mut DraftStore)) -> Result<(), NotSaved> {
    let mut store = load();
    change(&mut store);
    local_storage().ok_or(NotSaved)?.set_item(STORAGE_KEY, &store.to_json()).map_err(|_| NotSaved)
}
