//! What the author says during one run, ready to be put on the playback clock.

use std::collections::VecDeque;

use queuescope_core::{Fact, Time};
use queuescope_explain::Sentence;

use super::Focus;
use super::beats::BeatContent;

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

/// Gives each of an instant's lines a beat. Where there are too few, a line gets one in which nothing happens.
pub(super) fn pair_up(
    contents: Vec<BeatContent>,
    due: &[(Time, Placement, Line)],
) -> Vec<(BeatContent, Option<&Line>)> {
    let (mut timed, mut others): (VecDeque<_>, VecDeque<_>) =
        due.iter().map(|(_, placement, line)| (*placement, line)).partition(|(at, _)| *at == Placement::Time);
    let alone = |(_, line)| (BeatContent::default(), Some(line));
    let mut pairs = Vec::new();
    for content in contents {
        // A question that is asked at a time comes before what answers it.
        let questions = timed.iter().take_while(|(_, line)| line.question).count();
        pairs.extend(timed.drain(..questions).map(alone));
        let is_shown = |(at, _): &(Placement, _)| matches!(at, Placement::Fact(fact) if content.facts.contains(fact));
        let shown: VecDeque<_>;
        (shown, others) = others.into_iter().partition(is_shown);
        let mut lines = timed.pop_front().into_iter().chain(shown);
        pairs.push((content, lines.next().map(|(_, line)| line)));
        pairs.extend(lines.map(alone));
    }
    pairs.extend(timed.into_iter().chain(others).map(alone));
    pairs
}
