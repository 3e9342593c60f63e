//! What the author says during one run, ready to be put on the playback clock.

use queuescope_core::{Fact, Time};
use queuescope_explain::Sentence;

use super::Focus;

/// The notes that are true of a run, with their values filled in.
#[derive(Default)]
pub(crate) struct Script {
    pub opening: Option<Line>,
    /// In order of time, and all within the run.
    pub lines: Vec<(Time, Placement, Line)>,
    pub closing: Option<Line>,
}

/// One note.
pub(crate) struct Line {
    pub sentence: Sentence,
    pub question: bool,
    /// Nothing more happens until there has been time to read it.
    pub holds_playback: bool,
    /// The title of its step in the tour, and what it is about.
    pub step: Option<(String, Focus)>,
}

/// Where a line goes among the beats of its instant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// With the first beat that has no other line.
    Time,
    /// With the beat that shows this fact.
    Fact(Fact),
    EndOfInstant,
}

impl Script {
    /// A spotlight on the closing sentence alone is no tour.
    pub fn is_tour(&self) -> bool {
        self.opening.iter().chain(self.lines.iter().map(|(.., line)| line)).any(|line| line.step.is_some())
    }
}
