//! What is still free of one horizontal line.

use std::ops::Range;

/// Between a text and whatever is beside it.
pub(super) const CLEARANCE: f32 = 6.0;

#[derive(Clone)]
pub(super) struct Room {
    /// From left to right.
    free: Vec<Range<f32>>,
}

impl Room {
    pub fn new(extent: Range<f32>) -> Self {
        Self { free: vec![extent] }
    }

    /// Takes the stretch, and the clearance on each side of it.
    pub fn take(&mut self, taken: Range<f32>) {
        let (start, end) = (taken.start - CLEARANCE, taken.end + CLEARANCE);
        let sides = |free: &Range<f32>| [free.start..free.end.min(start), free.start.max(end)..free.end];
        self.free = self.free.iter().flat_map(sides).filter(|free| !free.is_empty()).collect();
    }

    pub fn stretches(&self) -> impl Iterator<Item = Range<f32>> {
        self.free.iter().cloned()
    }

    /// The free place of this width whose middle is nearest to `x`, unless all of it is further off than `reach`.
    pub fn nearest(&self, x: f32, width: f32, reach: f32) -> Option<Range<f32>> {
        let wide_enough = self.stretches().filter(|free| free.end - free.start >= width);
        let starts = wide_enough.map(|free| (x - width / 2.0).min(free.end - width).max(free.start));
        let distance = |start: &f32| (start + width / 2.0 - x).abs();
        let start = starts.min_by(|one, other| distance(one).total_cmp(&distance(other)))?;
        (distance(&start) <= width / 2.0 + reach).then_some(start..start + width)
    }
}
