//! Which keystrokes make one version, and so one step to undo.
//!
//! A run of them either only adds characters or only deletes them. All that was typed is then in its last text, or in
//! the version before it.

use super::splice::Splice;

/// A longer pause ends a run.
const PAUSE_MS: f64 = 1_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keystroke {
    effect: Effect,
    at_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Effect {
    Adds,
    ReplacesSelection,
    Deletes,
}

impl Keystroke {
    /// `None` if the change is more than one character's, as a paste is.
    pub fn between(old: &str, new: &str, at_ms: f64) -> Option<Self> {
        let splice = Splice::between(old, new);
        let effect = match (splice.removed_from(old)?.chars().count(), splice.insert.chars().count()) {
            (0, 1) => Effect::Adds,
            (_, 1) => Effect::ReplacesSelection,
            (1, 0) => Effect::Deletes,
            _ => return None,
        };
        Some(Self { effect, at_ms })
    }

    pub fn continues(self, last: Self) -> bool {
        use Effect::{Adds, Deletes, ReplacesSelection};
        let same_run = matches!((last.effect, self.effect), (Adds | ReplacesSelection, Adds) | (Deletes, Deletes));
        same_run && self.at_ms - last.at_ms < PAUSE_MS
    }
}
