//! The head of a log's row: its name and, for a shard, how much of its write quota is in use.

use queuescope_core::{BrokerId, Duration, System};

use super::glyphs::{LOCK, SHACKLE};
use super::{Frame, Pen};
use crate::geometry::{Rect, lerp, point, rect};
use crate::layout::LogLayout;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL;
use queuescope_explain::run_state::RunState;

/// Whether the row's shard has been created yet.
pub fn exists(frame: &Frame, log: BrokerId, index: usize) -> bool {
    let System::Kinesis(stream) = &frame.scenario.broker(log).system else { return true };
    index < frame.after.state.store(log).open.end.max(stream.shards as usize)
}

pub fn draw(frame: &Frame, pen: &mut Pen, rack: &LogLayout, log: BrokerId, index: usize) {
    let at = point(rack.cells_left - 4.0, rack.rail(index));
    if !rack.metered {
        return pen.add(Shape::text(format!("P{index}"), at, SMALL, Anchor::End, Paint::Dim));
    }
    let gauge = rect(at.x - 28.0, at.y + 3.0, 26.0, 7.0);
    pen.add(Shape::text(format!("S{index}"), point(gauge.centre().x, at.y - 7.0), SMALL, Anchor::Middle, Paint::Dim));
    if index < frame.state().store(log).open.start {
        let at = gauge.centre().shifted(0.0, 1.5);
        pen.add(Shape::icon(LOCK, at, 1.0).fill(Paint::Dim));
        return pen.add(Shape::icon(SHACKLE, at, 1.0).stroke(Paint::Dim, 1.4));
    }
    let used = |state: &RunState| {
        let refill =
            state.store(log).partitions.get(index).map_or(Duration::ZERO, |shard| shard.quota.refill(frame.time));
        refill.0 as f32 / Duration::seconds(1).0 as f32
    };
    let used = lerp(used(&frame.before.state), used(&frame.after.state), frame.phase(0.6, 1.0)).min(1.0);
    pen.add(Shape::pill(gauge).fill(Paint::Line));
    if used > 0.02 {
        pen.add(Shape::rounded(Rect { w: gauge.w * used, ..gauge }, 3.5).fill(if used > 0.8 {
            Paint::Bad
        } else {
            Paint::Ink
        }));
    }
}
