//! Notes that are valid, but that no reader will see.

use queuescope_core::Time;

use super::key::Key;
use super::{Note, Trigger, Watch};
use crate::error::{Error, keep_start, quoted};
use crate::{ControlKind, Figure, words};

/// Of a note's text, as much as names it.
const CHARACTERS_QUOTED: usize = 32;

impl Figure {
    /// A warning for each note that is never shown. `ended_at` is the end of the run as written, if that is known.
    ///
    /// A note that only waits for something which has not happened gets none: a reader may yet bring it about.
    pub fn warnings(&self, ended_at: Option<Time>) -> Vec<Error> {
        let last_plain_ending = self.notes.iter().rfind(|note| note.is_plain_ending());
        // The first notes for the start and for the end that are always true, and so hide all later ones.
        let (mut opening, mut closing) = (None, None);
        let mut warnings = Vec::new();
        for note in &self.notes {
            let warning = match &note.trigger {
                Trigger::At(at) => ended_at.and_then(|end| self.too_late(note, *at, end)),
                Trigger::On(watch) => self.waits_for_nothing(note, watch),
                Trigger::Start => opening.map(|other| replaced(note, other)),
                Trigger::End => {
                    let later = last_plain_ending.filter(|last| note.only_as_written && last.path != note.path);
                    closing.or(later).map(|other| replaced(note, other))
                }
            };
            match note.trigger {
                _ if warning.is_some() => warnings.extend(warning),
                Trigger::Start if self.is_always_true(note) => opening = Some(note),
                Trigger::End if self.is_always_true(note) => closing = Some(note),
                _ => {}
            }
        }
        warnings
    }

    /// It has no condition, and needs no value that a run could lack.
    fn is_always_true(&self, note: &Note) -> bool {
        // An option may disable a table, or unset a value.
        let has_options = || self.controls.iter().any(|control| matches!(control.kind, ControlKind::Options { .. }));
        let is_always_there = |key: &Key| key.is_sure() && !has_options();
        !note.only_as_written && note.when.keys().next().is_none() && note.text.keys().all(is_always_there)
    }

    fn too_late(&self, note: &Note, at: Time, end: Time) -> Option<Error> {
        if at <= end || !(note.only_as_written || self.controls.is_empty()) {
            return None;
        }
        let [at, end] = [at, end].map(|time| words::duration(time.since_start()));
        let why = if at == end {
            format!("it is just after the run's end, at {end}")
        } else {
            format!("it is at {at}, and the run ends at {end}")
        };
        Some(never_shown(note, &why, "Give it an earlier time or at = \"end\", or lengthen the run with `run_for`."))
    }

    fn waits_for_nothing(&self, note: &Note, watch: &Watch) -> Option<Error> {
        (self.controls.is_empty() && watch.among.as_ref().is_some_and(Vec::is_empty)).then(|| {
            let why = "it waits for a message that is never sent, or a part that is disabled";
            never_shown(note, why, "Check its `message` and its `on`.")
        })
    }
}

impl Note {
    /// Of several such endings, the last replaces the others.
    pub fn is_plain_ending(&self) -> bool {
        self.only_as_written && self.trigger == Trigger::End
    }
}

fn replaced(note: &Note, other: &Note) -> Error {
    let why = format!("{} takes its place", quoted(&other.path));
    never_shown(note, &why, "Only one note opens a run, and one closes it. Put those with a `when` first.")
}

fn never_shown(note: &Note, why: &str, hint: &str) -> Error {
    // In a warning, backticks mark keys.
    let start = keep_start(&note.text.as_str().replace('`', ""), CHARACTERS_QUOTED);
    Error::at(&note.path, &format!("(“{start}”) is never shown: {why}")).hint(hint).on_key()
}
