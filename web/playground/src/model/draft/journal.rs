//! The versions that one tab made of a draft, from opening it to leaving it.
//!
//! No other tab adds to a journal, so tabs need no lock. Each is whole in itself: its first step spells out a text, and
//! every later one holds only what differs from the step before.

use serde::{Deserialize, Serialize};

use super::splice::Splice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JournalId(pub u64);

/// A journal, and the index of a step in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct VersionId(pub JournalId, pub usize);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    /// Counts its changes, so that of two copies the later is known.
    pub revision: u64,
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Step {
    /// Milliseconds since 1970. The first release kept no times.
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<u64>,
    /// The version that it was made from, unless that is the step before.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<VersionId>,
    change: Splice,
}

impl Journal {
    /// Each text is made from the one before.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut journal = Self::default();
        for text in texts {
            journal.push(text, None);
        }
        journal
    }

    /// What cannot be read becomes a text itself, so that it can still be looked at.
    pub fn from_json(stored: &str) -> Self {
        let is_whole = |journal: &Self| journal.last_index().is_some_and(|last| journal.text(last).is_some());
        serde_json::from_str(stored).ok().filter(is_whole).unwrap_or_else(|| Self::of([stored]))
    }

    pub fn last_index(&self) -> Option<usize> {
        self.steps.len().checked_sub(1)
    }

    /// Of each step, in order.
    pub fn times(&self) -> impl Iterator<Item = Option<u64>> {
        self.steps.iter().map(|step| step.time)
    }

    pub fn text(&self, index: usize) -> Option<String> {
        let mut text = String::new();
        self.steps.get(..=index)?.iter().try_for_each(|step| step.change.apply(&mut text))?;
        Some(text)
    }

    /// Of a version in this journal.
    pub fn parent(&self, VersionId(journal, index): VersionId) -> Option<VersionId> {
        self.steps.get(index)?.parent.or_else(|| Some(VersionId(journal, index.checked_sub(1)?)))
    }

    /// Gives the new step's index. Without a `parent`, it follows the step before.
    pub fn push(&mut self, text: &str, parent: Option<VersionId>) -> usize {
        let previous = self.last_index().and_then(|last| self.text(last)).unwrap_or_default();
        self.steps.push(Step { time: None, parent, change: Splice::between(&previous, text) });
        self.revision += 1;
        self.steps.len() - 1
    }

    pub fn replace_last(&mut self, text: &str) {
        let parent = self.steps.pop().and_then(|last| last.parent);
        self.push(text, parent);
    }

    /// Gives the steps that are new their time.
    pub fn date(&mut self, now_ms: u64) {
        for step in self.steps.iter_mut().rev().take_while(|step| step.time.is_none()) {
            step.time = Some(now_ms);
        }
    }
}
