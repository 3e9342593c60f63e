//! Texts under keys, as a browser keeps them, and what it has so far refused to keep.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::Deserialize;

/// `localStorage` or `sessionStorage`.
pub trait Storage {
    fn keys(&self) -> Vec<String>;
    fn get(&self, key: &str) -> Option<String>;
    /// If it fails, the key keeps its old value.
    fn set(&self, key: &str, value: &str) -> Result<(), Refusal>;
    fn remove(&self, key: &str);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Full,
    Forbidden,
}

/// What there is where a browser keeps nothing for a page.
pub struct NoStorage;

impl Storage for NoStorage {
    fn keys(&self) -> Vec<String> {
        Vec::new()
    }

    fn get(&self, _: &str) -> Option<String> {
        None
    }

    fn set(&self, _: &str, _: &str) -> Result<(), Refusal> {
        Err(Refusal::Forbidden)
    }

    fn remove(&self, _: &str) {}
}

/// Holds each write until the storage takes it, and reads as if it had. So all works as usual while that is full.
#[derive(Clone)]
pub struct BufferedStorage {
    storage: Rc<dyn Storage>,
    pub pending: BTreeMap<String, Rc<str>>,
    /// Why some writes are still pending after the last flush.
    pub refusal: Option<Refusal>,
}

impl BufferedStorage {
    pub fn new(storage: Rc<dyn Storage>, pending: BTreeMap<String, Rc<str>>) -> Self {
        Self { storage, pending, refusal: None }
    }

    pub fn keys(&self) -> BTreeSet<String> {
        self.storage.keys().into_iter().chain(self.pending.keys().cloned()).collect()
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.pending.get(key).map(ToString::to_string).or_else(|| self.storage.get(key))
    }

    pub fn set(&mut self, key: String, value: String) {
        self.pending.insert(key, value.into());
    }

    pub fn remove(&mut self, key: &str) {
        self.pending.remove(key);
        self.storage.remove(key);
    }

    pub fn flush(&mut self) {
        self.refusal = None;
        self.pending.retain(|key, value| {
            // A duplicated tab inherits the pending writes of the first, which may have written later ones since.
            if self.storage.get(key).is_some_and(|stored| revision(&stored) > revision(value)) {
                return false;
            }
            let refusal = self.storage.set(key, value).err();
            self.refusal = self.refusal.or(refusal);
            refusal.is_some()
        });
    }
}

fn revision(json: &str) -> Option<u64> {
    #[derive(Deserialize)]
    struct Revised {
        revision: u64,
    }
    serde_json::from_str(json).ok().map(|Revised { revision }| revision)
}
