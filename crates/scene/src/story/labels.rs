//! The words for a row's marks. They stand beside a mark where the row is empty, and otherwise under it.

use std::cmp::Reverse;
use std::ops::Range;

use super::marks::{self, PlacedMark};
use super::room::{CLEARANCE, Room};
use super::row::{GAP, LINE_HEIGHT, Plot};
use crate::axis::time_label;
use crate::geometry::{ROUNDING_SLACK, Rect, point};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD, isolated};

const MOST_LINES_UNDER: usize = 2;
/// A label under a row may end this far short of its mark, to keep clear of a line.
const REACH: f32 = CLEARANCE + 2.0;

pub(super) struct Labels {
    pub shapes: Vec<Shape>,
    /// Of the row, with its labels.
    pub bottom: f32,
    pub omissions: usize,
}

/// What is said of the marks of one instant.
struct Label {
    extent: Range<f32>,
    /// Each list has the longest first.
    titles: Vec<String>,
    details: Vec<String>,
    paint: Paint,
}

/// `room` is what is free of the `band` in which the row's bars and marks lie.
pub(super) fn draw(plot: &Plot, placed: &[PlacedMark], mut room: Room, band: Rect) -> Labels {
    let mut instants: Vec<_> = placed.chunk_by(|one, next| one.mark.at == next.mark.at).collect();
    instants.sort_by_key(|marks| Reverse(marks.iter().map(|placed| marks::importance(plot, placed.mark)).max()));
    let mut empty_line = Room::new(0.0..plot.width);
    empty_line.take(plot.deciding_x..plot.deciding_x);
    let mut lines = vec![empty_line; MOST_LINES_UNDER];
    let mut labels = Labels { shapes: Vec::new(), bottom: band.bottom(), omissions: 0 };
    let mut said = Vec::new();
    for label in instants.into_iter().map(|marks| Label::of(plot, marks)) {
        if let Some(shapes) = label.beside(&mut room, band.centre().y) {
            labels.shapes.extend(shapes);
        } else if let Some((shape, y)) = label.under(&mut lines, band.bottom(), said.contains(&label.titles[0])) {
            labels.shapes.push(shape);
            // Text is lighter than a bar, and needs less of a gap under it.
            labels.bottom = labels.bottom.max(y + LINE_HEIGHT / 2.0 - GAP / 2.0);
        } else if !said.contains(&label.titles[0]) {
            labels.omissions += 1;
        }
        said.push(label.titles[0].clone());
    }
    labels
}

impl Label {
    fn of(plot: &Plot, marks: &[PlacedMark]) -> Self {
        let main = marks.iter().map(|placed| placed.mark).max_by_key(|mark| marks::importance(plot, mark));
        let main = main.unwrap_or(marks[0].mark);
        let mut all: Vec<_> = marks.iter().map(|placed| placed.mark.label.as_str()).collect();
        all.dedup();
        let time = format!("at {}", time_label(main.at));
        // The axis gives the deciding time. An empty detail leaves the title on a line of its own.
        let details = match (main.detail.as_deref().map(isolated), main.at == plot.timeline.deciding.at) {
            (Some(detail), true) => vec![detail, String::new()],
            (Some(detail), false) => vec![format!("{time}, {detail}"), detail, time],
            (None, true) => vec![String::new()],
            (None, false) => vec![time, String::new()],
        };
        Self {
            extent: marks[0].extent().start..marks[marks.len() - 1].extent().end,
            titles: vec![isolated(&all.join(", ")), isolated(&main.label)],
            details,
            // Green would call the whole instant good.
            paint: match marks::paint(plot, main.kind) {
                Paint::Good if all.len() > 1 => Paint::Ink,
                paint => paint,
            },
        }
    }

    /// With a detail under it, to the right of the marks or else to their left.
    fn beside(&self, room: &mut Room, y: f32) -> Option<Vec<Shape>> {
        let touches = |edge: f32, mark_edge: f32| (edge - mark_edge).abs() <= CLEARANCE + ROUNDING_SLACK;
        let right = room.stretches().find(|free| touches(free.start, self.extent.end));
        let left = room.stretches().find(|free| touches(free.end, self.extent.start));
        let sides = right.map(|free| (free, Anchor::Start)).into_iter().chain(left.map(|free| (free, Anchor::End)));
        let title = &self.titles[0];
        for (free, anchor) in sides {
            let width_with = |detail: &str| SMALL_BOLD.width(title).max(SMALL.width(detail));
            let Some(detail) = self.details.iter().find(|detail| width_with(detail) <= free.end - free.start) else {
                continue;
            };
            let (x, taken) = match anchor {
                Anchor::End => (free.end, free.end - width_with(detail)..free.end),
                Anchor::Start | Anchor::Middle => (free.start, free.start..free.start + width_with(detail)),
            };
            room.take(taken.start - CLEARANCE..taken.end + CLEARANCE);
            if detail.is_empty() {
                return Some(vec![Shape::text(title, point(x, y), SMALL_BOLD, anchor, self.paint)]);
            }
            return Some(vec![
                Shape::text(title, point(x, y - LINE_HEIGHT / 2.0), SMALL_BOLD, anchor, self.paint),
                Shape::text(detail, point(x, y + LINE_HEIGHT / 2.0), SMALL, anchor, Paint::Dim),
            ]);
        }
        None
    }

    /// The text and its height. What the row has said already is not worth a second line.
    fn under(&self, lines: &mut [Room], top: f32, is_repeat: bool) -> Option<(Shape, f32)> {
        let middle = self.extent.start.midpoint(self.extent.end);
        let reach = REACH + (self.extent.end - self.extent.start) / 4.0;
        let line_count = if is_repeat { 1 } else { lines.len() };
        for title in &self.titles {
            for (nth, line) in lines[..line_count].iter_mut().enumerate() {
                let Some(place) = line.nearest(middle, SMALL_BOLD.width(title), reach) else { continue };
                let at = point(place.start.midpoint(place.end), top + 2.0 + LINE_HEIGHT * (nth as f32 + 0.5));
                line.take(place.start - CLEARANCE..place.end + CLEARANCE);
                return Some((Shape::text(title, at, SMALL_BOLD, Anchor::Middle, self.paint), at.y));
            }
        }
        None
    }
}
