//! The head of a log's row: the partition's name and, if it has a write quota, how much of that is in use.

use queuescope_core::Duration;

use super::log::Row;
use super::{Canvas, Frame, glyphs};
use crate::geometry::{Rect, lerp, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL;

const GAP_BEFORE_CELLS: f32 = 3.5;
const GAUGE_WIDTH: f32 = 21.0;
const GAUGE_HEIGHT: f32 = 6.0;
/// With a gauge, the name is this far above the middle of the row, and the gauge's top this far below it.
const NAME_RISE: f32 = 5.5;
const GAUGE_DROP: f32 = 3.0;
/// Fractions of the quota.
const LEAST_USE_SHOWN: f32 = 0.02;
const ALARMING_USE: f32 = 0.8;

pub fn draw(frame: &Frame, canvas: &mut Canvas, row: Row) {
    let name = format!("{}{}", row.log.partitions.initial, row.partition);
    let end = point(row.log.cells_left - GAP_BEFORE_CELLS, row.log.row_y(row.partition));
    if !row.log.partitions.write_quota {
        canvas.add(Shape::text(name, end, SMALL, Anchor::End, Paint::Dim));
        return;
    }
    let gauge = rect(end.x - (GAUGE_WIDTH + 1.0), end.y + GAUGE_DROP, GAUGE_WIDTH, GAUGE_HEIGHT);
    canvas.add(Shape::text(name, point(gauge.centre().x, end.y - NAME_RISE), SMALL, Anchor::Middle, Paint::Dim));
    if row.is_closed(frame.state()) {
        glyphs::padlock(canvas, gauge.centre().shifted(0.0, 1.5), Paint::Dim, 1.0);
        return;
    }
    // A quota is one second's worth, so the time that it needs to refill is the fraction in use.
    let [before, after] = frame
        .before_and_after(|state| row.records(state).quota.refill(frame.time).0 as f32 / Duration::seconds(1).0 as f32);
    let used = lerp(before, after, frame.phase(0.6, 1.0)).min(1.0);
    canvas.add(Shape::pill(gauge).fill(Paint::Line));
    if used > LEAST_USE_SHOWN {
        let paint = if used > ALARMING_USE { Paint::Bad } else { Paint::Ink };
        canvas.add(Shape::pill(Rect { w: gauge.w * used, ..gauge }).fill(paint));
    }
}
