//! What groups have made of one record of a log: read but not committed or, in a share group, locked or finished.

use super::glyphs::{self, DEAD_END, DOT, TICK};
use super::{Frame, Pen, cursors};
use crate::geometry::Point;
use crate::layout::LogLayout;
use crate::palette::Paint;
use crate::shape::Shape;
use queuescope_explain::run_state::Claim;

/// A partition and an offset.
type Record = (usize, usize);

/// The cell's tint and the lock's ring, which lie under the record.
pub fn under(frame: &Frame, pen: &mut Pen, rack: &LogLayout, (partition, offset): Record, cell: &Shape, opacity: f32) {
    let state = frame.state();
    for &group in &rack.groups {
        let cursor = state.cursor(group, partition);
        if (cursor.offset.unwrap_or(0)..cursor.position).contains(&offset)
            && let Some(job) = cursors::bearer(frame, group, cursor.owner)
        {
            pen.add(cell.clone().fill(frame.run.job_paint(job)).faded(0.28 * opacity));
        }
    }
    for &group in &rack.groups {
        if let (Claim::Locked(holder, lock), Some(area)) = (state.claim(group, partition, offset), cell.bounds()) {
            glyphs::ring(pen, area.centre(), lock.left(frame.time), frame.run.job_paint(holder.job), opacity);
        }
    }
}

/// A badge for each share group that is done with the record.
pub fn over(frame: &Frame, pen: &mut Pen, rack: &LogLayout, (partition, offset): Record, centre: Point, opacity: f32) {
    let shares = rack.groups.iter().filter(|group| frame.scenario.groups[group.index()].share().is_some());
    for (&group, (x, y)) in shares.zip([(11.5, 11.5), (-11.5, 11.5), (11.5, -11.5), (-11.5, -11.5)]) {
        let (icon, paint) = match frame.state().claim(group, partition, offset) {
            Claim::Finished => (TICK, Paint::Good),
            Claim::GivenUp => (DEAD_END, Paint::Bad),
            _ => continue,
        };
        let at = centre.shifted(x, y);
        pen.add(Shape::icon(DOT, at, 1.0).stroke(paint, 14.0).faded(opacity));
        pen.add(Shape::icon(icon, at, 0.75).stroke(Paint::Page, 2.2).faded(opacity));
    }
}
