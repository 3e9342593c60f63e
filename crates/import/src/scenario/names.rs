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
    /// The id if it is free, else the id and the suffix, else those and a number.
    pub fn claim(&mut self, id: &str, suffix: &str) -> String {
        let id = valid(id);
        let mut name = id.clone();
        for nth in 1.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = if nth == 1 { format!("{id}-{suffix}") } else { format!("{id}-{suffix}-{nth}") };
        }
        name
    }
}
