//! The line under the stage that says what the cells mean.

use queuescope_core::Fate;

use super::{Pen, cells};
use crate::cast::takes_failures;
use crate::geometry::{Point, Rect, point};
use crate::layout::CELL;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::show::Show;
use crate::text::SMALL;

/// Each entry with its top left corner, wrapped to `width`.
fn entries(show: &Show, width: f32) -> Vec<(Option<Fate>, &'static str, Point)> {
    let scenario = &show.figure.scenario;
    let dead_letters = scenario.broker_ids().any(|id| takes_failures(scenario, id));
    let all = [
        (None, "A cell for each message:"),
        (Some(Fate::Pending), "waiting"),
        (Some(Fate::Once), "once"),
        (Some(Fate::Duplicated), "twice"),
        (Some(Fate::Missed), "missed"),
        (Some(Fate::DeadLettered), "dead letter"),
    ];
    let wanted = &all[..if scenario.jobs.is_empty() { 0 } else { 5 + usize::from(dead_letters) }];
    let span = |(fate, text): &(Option<Fate>, &str)| SMALL.width(text) + if fate.is_some() { CELL + 2.0 } else { 0.0 };
    let one_line = wanted.iter().map(|entry| span(entry) + 14.0).sum::<f32>() <= width;
    let gap = if one_line { 14.0 } else { 8.0 };
    let mut at = Point::default();
    let place = |entry: &(Option<Fate>, &'static str)| {
        if at.x + span(entry) > width || (!one_line && entry.0 == Some(Fate::Pending)) {
            at = point(0.0, at.y + if entry.0 == Some(Fate::Pending) { 21.0 } else { CELL });
        }
        let corner = at;
        at.x += span(entry) + gap;
        (entry.0, entry.1, corner)
    };
    wanted.iter().map(place).collect()
}

pub fn height(show: &Show, width: f32) -> f32 {
    entries(show, width).last().map_or(0.0, |(_, _, corner)| corner.y + CELL)
}

pub fn draw(show: &Show, pen: &mut Pen, area: Rect) {
    for (fate, text, corner) in entries(show, area.w) {
        let mut at = corner.shifted(area.x, area.y + CELL / 2.0);
        if let Some(fate) = fate {
            cells::cell(pen, at.shifted(CELL / 2.0 - 1.0, 0.0), (fate, 2), "", 1.0);
            at.x += CELL + 2.0;
        }
        pen.add(Shape::text(text, at, SMALL, Anchor::Start, Paint::Dim));
    }
}
