//! The steps of a guided tour, and what is in the spotlight along the way.

use std::ops::Range;

use queuescope_core::Node;

use super::{Position, Timeline};

/// One step of a tour. The steps' spans follow each other, and cover the whole timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TourStep {
    pub title: String,
    pub span: Range<Position>,
    /// Where it has shown all that it has to, and the clock has yet to set off for the next step.
    pub rests_at: Position,
}

/// What a note is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// Indices into the topology's lanes.
    pub lanes: Vec<usize>,
    pub nodes: Vec<Node>,
}

impl Timeline {
    /// The index of the tour's step at this position. `None` if there is no tour.
    pub fn step_at(&self, position: Position) -> Option<usize> {
        self.tour.partition_point(|step| step.span.start <= position).checked_sub(1)
    }

    /// What is in the spotlight. `None` if all is lit alike.
    pub fn focus(&self, position: Position) -> Option<&Focus> {
        let (_, focus) = self.spotlights[..self.spotlights.partition_point(|(from, _)| *from <= position)].last()?;
        (*focus != Focus::default()).then_some(focus)
    }

    /// The last beat begins a step, or carries on with one of the same title. The first step reaches back to the start.
    pub(super) fn begin_step(&mut self, title: &str) {
        let Some(beat) = self.beats.last() else { return };
        let start = match self.tour.last_mut() {
            None => 0,
            Some(current) if current.title == title => return,
            Some(current) => {
                current.span.end = beat.shows_from();
                current.rests_at = beat.approach;
                current.span.end
            }
        };
        self.tour.push(TourStep { title: title.into(), span: start..start, rests_at: start });
    }

    /// The last step runs to the end.
    pub(super) fn end_tour(&mut self) {
        let length = self.length();
        if let Some(last) = self.tour.last_mut() {
            last.span.end = length;
            last.rests_at = length;
        }
    }
}
