//! The drafts that the browser keeps, latest first.
//!
//! A saved draft must open in every later release, so this form never changes: another form needs another key.

use queuescope_core::Value;
use queuescope_format::{Document, from_json, to_json};

use super::diagram::Diagram;
use super::draft::Draft;
use super::tree::table;

pub const KEY: &str = "queuescope:drafts:v1";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DraftStore {
    pub drafts: Vec<SavedDraft>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedDraft {
    pub text: String,
    /// If the text does not run, the last one that did.
    good: String,
}

impl DraftStore {
    /// What cannot be read becomes a draft itself, so that saving does not destroy it.
    pub fn read(stored: &str) -> Self {
        let text = |draft: &Value, key| draft.get(key).map_or("", Value::as_text).to_owned();
        let drafts = match from_json(stored).ok().as_ref().and_then(|store| store.get("drafts")) {
            _ if stored.is_empty() => Vec::new(),
            Some(Value::List(drafts)) => {
                drafts.iter().map(|draft| SavedDraft { text: text(draft, "text"), good: text(draft, "good") }).collect()
            }
            _ => vec![SavedDraft { text: stored.into(), good: String::new() }],
        };
        Self { drafts }
    }

    pub fn write(&self) -> String {
        let draft =
            |saved: &SavedDraft| table([("text", saved.text.as_str().into()), ("good", saved.good.as_str().into())]);
        to_json(&table([("drafts", Value::List(self.drafts.iter().map(draft).collect()))]), false)
    }

    /// Replaces only the very text that this draft last saved. What another tab has made of it since is kept too.
    pub fn save(&mut self, draft: &Draft) {
        draft.saved_text.iter().chain([&draft.text]).for_each(|text| self.discard(text));
        if !draft.text.trim().is_empty() {
            let good = draft.last_valid.as_deref().filter(|good| **good != *draft.text).unwrap_or_default();
            self.drafts.insert(0, SavedDraft { text: draft.text.to_string(), good: good.into() });
        }
    }

    pub fn discard(&mut self, text: &str) {
        self.drafts.retain(|saved| saved.text != text);
    }
}

impl SavedDraft {
    pub fn open(&self) -> Draft {
        let mut draft = Draft::new(&self.text);
        if !self.good.is_empty() && draft.last_valid.is_none() {
            let last = Draft::new(&self.good);
            if draft.diagram.parts.is_empty() {
                (draft.tree, draft.diagram) = (last.tree, last.diagram);
            }
            draft.last_valid = last.last_valid;
        }
        draft.saved_text = Some(draft.text.clone());
        draft
    }

    /// Its title, and the names of its first parts.
    pub fn summary(&self) -> (String, String) {
        let document = [&self.text, &self.good].into_iter().find_map(|text| Document::parse("", text).ok());
        let tree = document.map_or(Value::Null, |document| document.tree);
        let names: Vec<_> = Diagram::new(&tree).parts.into_iter().take(8).map(|part| part.name).collect();
        (tree.get("title").map_or("Untitled", Value::as_text).into(), names.join(", "))
    }
}
