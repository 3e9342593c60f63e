//! The difference between two texts, as one stretch that was replaced.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Splice {
    /// In bytes, as is `remove`.
    pub at: usize,
    pub remove: usize,
    pub insert: String,
}

impl Splice {
    /// The shortest that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let at = common_bytes(old.chars(), new.chars());
        let (old, new) = (&old[at..], &new[at..]);
        let kept = common_bytes(old.chars().rev(), new.chars().rev());
        Self { at, remove: old.len() - kept, insert: new[..new.len() - kept].into() }
    }

    /// What it takes out of `text`, or `None` if it cannot have been made for that text.
    pub fn removed_from<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.get(self.at..self.at.checked_add(self.remove)?)
    }

    /// Gives `None`, and changes nothing, if it does not fit the text.
    pub fn apply(&self, text: &mut String) -> Option<()> {
        self.removed_from(text)?;
        text.replace_range(self.at..self.at + self.remove, &self.insert);
        Some(())
    }
}

fn common_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(same, _)| same.len_utf8()).sum()
}

/// Where a caret in `old` belongs in `new`: by the same text if that is still there, or else after the change.
/// Both count in UTF-16, as a browser does.
pub fn follow_caret(old: &str, new: &str, caret: usize) -> usize {
    let [old, new] = [old, new].map(|text| text.encode_utf16().collect::<Vec<_>>());
    let (before, after) = old.split_at(caret.min(old.len()));
    if new.ends_with(after) {
        new.len() - after.len()
    } else if new.starts_with(before) {
        before.len()
    } else {
        new.len() - old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count()
    }
}
