//! The drafts of the first release: one list of texts, under one key.
//!
//! They are read where they are, so that moving to the new form needs no room and cannot stop half way. Each is copied
//! at its first edit.

use serde::{Deserialize, Serialize};

use super::storage::BufferedStorage;
use super::to_json;
use crate::model::draft::{DraftId, Journal};

const KEY: &str = "queuescope:drafts:v1";

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// The latest first.
    drafts: Vec<OldDraft>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OldDraft {
    text: String,
    /// If the text does not run, the last one that did. Otherwise empty.
    #[serde(rename = "good")]
    last_valid: String,
}

/// The latest first. What cannot be read becomes a draft itself.
pub fn drafts(storage: &BufferedStorage) -> Vec<OldDraft> {
    let Some(stored) = storage.get(KEY).filter(|stored| !stored.is_empty()) else { return Vec::new() };
    match serde_json::from_str(&stored) {
        Ok(List { drafts }) => drafts,
        Err(_) => vec![OldDraft { text: stored, ..OldDraft::default() }],
    }
}

pub fn erase(storage: &mut BufferedStorage, id: DraftId) {
    let (erased, drafts): (Vec<_>, Vec<_>) = drafts(storage).into_iter().partition(|draft| draft.id() == id);
    if drafts.is_empty() {
        storage.remove(KEY);
    } else if !erased.is_empty() {
        storage.set(KEY.into(), to_json(&List { drafts }));
    }
}

impl OldDraft {
    /// The text's FNV-1a hash, on which all tabs and all releases agree.
    pub fn id(&self) -> DraftId {
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        DraftId(self.text.bytes().fold(0xcbf2_9ce4_8422_2325, mix))
    }

    pub fn journal(&self) -> Journal {
        let last_valid = Some(&*self.last_valid).filter(|text| !text.is_empty());
        Journal::of(last_valid.into_iter().chain([&*self.text]))
    }
}
