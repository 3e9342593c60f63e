//! `localStorage` and `sessionStorage`.
//!
//! gloo-storage throws where a browser forbids storage, and the playground has to work there too.

use std::rc::Rc;

use gloo_utils::window;
use js_sys::{Math, Object};

use crate::model::store::{DraftStore, NoStorage, Refusal, Storage};

pub fn draft_store() -> DraftStore {
    let [shared, tab] = [window().local_storage(), window().session_storage()].map(|storage| match storage {
        Ok(Some(storage)) => Rc::new(storage) as Rc<dyn Storage>,
        _ => Rc::new(NoStorage),
    });
    DraftStore::new(shared, tab)
}

/// One of 2⁵², so that no two tabs number their drafts alike.
pub fn random_id() -> u64 {
    (Math::random() / f64::EPSILON) as u64
}

impl Storage for web_sys::Storage {
    fn keys(&self) -> Vec<String> {
        // All at once: another tab's write can shift the indices that `key` takes.
        Object::keys(self.as_ref() as &Object).iter().filter_map(|key| key.as_string()).collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.get_item(key).ok()?
    }

    fn set(&self, key: &str, value: &str) -> Result<(), Refusal> {
        self.set_item(key, value).map_err(|_| Refusal::Full)
    }

    fn remove(&self, key: &str) {
        // The standard gives it no way to fail.
        self.remove_item(key).ok();
    }
}
