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

    /// Where a position lies on the scrubber, from 0 to 1. Each step of a tour has an equal share, however long it is.
    pub fn how_far_along(&self, position: Position) -> f64 {
        let index = self.step_at(position).unwrap_or(0);
        let span = self.span_of_share(index);
        let within = f64::from(position.min(span.end) - span.start) / span.len().max(1) as f64;
        (index as f64 + within) / self.tour.len().max(1) as f64
    }

    /// The inverse of [`how_far_along`](Self::how_far_along).
    pub fn position_along(&self, fraction: f64) -> Position {
        let shares = self.tour.len().max(1);
        let scaled = fraction.clamp(0.0, 1.0) * shares as f64;
        let index = (scaled as usize).min(shares - 1);
        let span = self.span_of_share(index);
        span.start + ((scaled - index as f64) * span.len() as f64) as Position
    }

    /// Without a tour, the whole timeline is the only share.
    fn span_of_share(&self, index: usize) -> Range<Position> {
        self.tour.get(index).map_or(0..self.length(), |step| step.span.clone())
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
