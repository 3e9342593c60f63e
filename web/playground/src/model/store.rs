//! The drafts that the browser keeps.
//!
//! A saved draft must open in every later release, so this JSON never changes: another form needs another key.

use queuescope_core::Value;
use queuescope_format::Document;
use serde::{Deserialize, Serialize};

use super::diagram::Diagram;
use super::draft::Draft;

pub const STORAGE_KEY: &str = "queuescope:drafts:v1";
const MAX_PARTS_IN_SUMMARY: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DraftStore {
    /// The latest first.
    pub drafts: Vec<SavedDraft>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedDraft {
    pub text: String,
    /// If the text does not run, the last one that did. Otherwise empty.
    #[serde(rename = "good")]
    last_valid: String,
}

/// How a list tells drafts apart.
pub struct Summary {
    pub title: String,
    /// The names of its first parts.
    pub parts: String,
}

impl DraftStore {
    /// What cannot be read becomes a draft itself, so that saving does not destroy it.
    pub fn from_json(stored: &str) -> Self {
        if stored.is_empty() {
            return Self::default();
        }
        let as_draft = |_| Self { drafts: vec![SavedDraft { text: stored.into(), ..SavedDraft::default() }] };
        serde_json::from_str(stored).unwrap_or_else(as_draft)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a list of texts is valid JSON")
    }

    /// Replaces only the very text that this draft last saved, so what another tab has made of it since is kept too.
    pub fn save(&mut self, draft: &Draft) {
        if let Some(previous) = &draft.saved_text {
            self.discard(previous);
        }
        self.discard(&draft.text);
        if !draft.text.trim().is_empty() {
            let last_valid = draft.last_valid.as_deref().filter(|valid| **valid != *draft.text).unwrap_or_default();
            self.drafts.insert(0, SavedDraft { text: draft.text.to_string(), last_valid: last_valid.into() });
        }
    }

    pub fn discard(&mut self, text: &str) {
        self.drafts.retain(|saved| saved.text != text);
    }
}

impl SavedDraft {
    pub fn open(&self) -> Draft {
        let mut draft = Draft::new(&self.text);
        if !self.last_valid.is_empty() && draft.last_valid.is_none() {
            let earlier = Draft::new(&self.last_valid);
            if draft.diagram.parts.is_empty() {
                draft.tree = earlier.tree;
                draft.diagram = earlier.diagram;
            }
            draft.last_valid = earlier.last_valid;
        }
        draft.mark_saved();
        draft
    }

    pub fn summary(&self) -> Summary {
        let document = [&self.text, &self.last_valid].into_iter().find_map(|text| Document::parse("", text).ok());
        let tree = document.map_or(Value::Null, |document| document.tree);
        let parts = Diagram::new(&tree).parts.into_iter().take(MAX_PARTS_IN_SUMMARY);
        Summary {
            title: tree.get("title").map_or("Untitled", Value::as_text).into(),
            parts: parts.map(|part| part.name).collect::<Vec<_>>().join(", "),
        }
    }
}
