//! The files' ids as valid names, each used once.

use std::collections::BTreeSet;

/// Leaves room for a suffix.
const LONGEST: usize = queuescope_format::limits::NAME_LENGTH - 24;

#[derive(Default)]
pub struct Names(BTreeSet<String>);

pub fn valid(id: &str) -> String {
    let fits = |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_');
    let parts: Vec<_> = id.split(|character| !fits(character)).filter(|part| !part.is_empty()).collect();
    let name = parts.join("-");
    let lead = if name.starts_with(|first: char| first.is_ascii_alphabetic()) { "" } else { "x" };
    lead.chars().chain(name.chars()).take(LONGEST).collect()
}

impl Names {
    /// The id if it is free, else the id and the suffix, else those and a number. Without an id in ASCII, the suffix.
    pub fn claim(&mut self, id: &str, suffix: &str) -> String {
        let has_ascii = id.contains(|character: char| character.is_ascii_alphanumeric());
        let suffixed = if has_ascii { format!("{}-{suffix}", valid(id)) } else { suffix.into() };
        let numbered = (2..).map(|number| format!("{suffixed}-{number}"));
        let mut candidates = has_ascii.then(|| valid(id)).into_iter().chain([suffixed.clone()]).chain(numbered);
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}
