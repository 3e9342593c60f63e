//! A log: records stay in their cells until retention takes their segment.

use queuescope_core::{BrokerId, CopyId, Fact, Node};

use super::{Frame, Pen, cursors, glyphs, record_marks, row_head};
use crate::geometry::{Point, Wire, clamped, lerp, point, rect};
use crate::layout::{FOOTNOTE, LogLayout, ROW};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD};
use queuescope_explain::run_state::{Partition, RunState};
use queuescope_explain::sentence::counted;

pub fn partition(state: &RunState, log: BrokerId, index: usize) -> &Partition {
    state.store(log).partitions.get(index).unwrap_or(Partition::EMPTY)
}

/// The partition of a record, where it is, and whether it shows there.
pub fn spot(rack: &LogLayout, state: &RunState, log: BrokerId, copy_id: CopyId) -> (usize, Point, bool) {
    let (index, offset) = state.store(log).record(copy_id).unwrap_or_default();
    let first = rack.first_shown(partition(state, log, index).end());
    (index, rack.cell(index, offset as f32 - first as f32), index < rack.rows && (first == 0 || offset > first))
}

/// The way from the log's entrance to the start of a partition's row.
pub fn fork(rack: &LogLayout, partition: usize) -> Wire {
    let rail = rack.rail(partition);
    Wire::starting_at(rack.entrance()).across(point(rack.cells_left.min(rack.frame.x + 16.0), rail))
}

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId) {
    let rack = frame.layout.rack(id);
    frame.inspectable(pen, Node::Broker(id), rack.frame, 10.0);
    if rack.margin > 0.0 {
        pen.add(Shape::rounded(rack.frame.inset(0.5), 12.0).stroke(Paint::Line, 1.0));
    }
    for index in (0..rack.rows).filter(|index| row_head::exists(frame, id, *index)) {
        if rack.rows > 1 {
            let closed = index < frame.state().store(id).open.start;
            pen.add(Shape::path(fork(rack, index).path_data()).stroke(Paint::Line, 2.0).dashed_if(closed));
        }
        if rack.rows > 1 || rack.metered {
            row_head::draw(frame, pen, rack, id, index);
        }
        let (before, after) = (partition(&frame.before.state, id, index), partition(&frame.after.state, id, index));
        let [was, now] = [before, after].map(|partition| rack.first_shown(partition.end()));
        let first = lerp(was as f32, now as f32, frame.phase(0.0, 0.6));
        row(frame, pen, rack, id, index, first, (before, after));
        for (rank, group) in rack.groups.iter().enumerate().rev() {
            cursors::draw(frame, pen, rack, *group, rank, index, first);
        }
    }
    let (mut foot, room) =
        (point(rack.frame.x + rack.margin, rack.frame.bottom() - rack.margin - 7.0), rack.frame.w - 2.0 * rack.margin);
    if rack.unflagged > 0 {
        let more = counted(rack.unflagged as u64, "more cursor", "more cursors");
        pen.add(Shape::text(SMALL.first_fitting(&[&more], room), foot, SMALL, Anchor::Start, Paint::Dim));
        foot.y -= FOOTNOTE;
    }
    if rack.unlisted > 0 {
        let held = frame.state().store(id).partitions.iter().skip(rack.rows).map(|part| part.end() - part.start);
        let noun = if rack.metered { "more shard" } else { "more partition" };
        let more = counted(rack.unlisted as u64, noun, &format!("{noun}s"));
        let text = SMALL.first_fitting(&[&format!("{more}, holding {}", held.sum::<usize>()), &more], room);
        pen.add(Shape::text(text, foot, SMALL, Anchor::Start, Paint::Dim));
    }
}

/// `first` is the offset in the first column, which is fractional while the row slides.
fn row(
    frame: &Frame,
    pen: &mut Pen,
    rack: &LogLayout,
    log: BrokerId,
    index: usize,
    first: f32,
    (before, after): (&Partition, &Partition),
) {
    let centre = |offset: usize| rack.cell(index, (offset as f32 - first).min(rack.columns as f32 - 1.0));
    let cell = |offset| {
        let at = centre(offset);
        Shape::rounded(rect(at.x - rack.pitch / 2.0 + 1.0, at.y - ROW / 2.0, rack.pitch - 2.0, ROW), 7.0)
    };
    let outline = |offset| cell(offset).stroke(Paint::Line, 1.2).dashed();
    let end = after.end();
    let grown = if end > before.end() { frame.phase(0.6, 1.0) } else { 1.0 };

    // The cells still to come are faint, and lead the eye on to the wires.
    for column in end + 1..rack.columns {
        pen.add(cell(column).fill(Paint::Tray).faded(0.4));
    }
    pen.add(cell(end).fill(Paint::Tray).faded(0.4 * (1.0 - grown)));
    pen.add(outline(end).faded(grown));
    for (offset, (copy, _)) in after.from(first as usize) {
        // Once the row slides, its first column counts the records that have left the view.
        let in_view = if first > 0.0 { clamped(offset as f32 - first, 0.0, 1.0) } else { 1.0 };
        let expired = match offset {
            _ if offset < before.start => 1.0,
            _ if offset < after.start => frame.phase(0.0, 0.9),
            _ => 0.0,
        };
        let arriving = frame.happening().any(|fact| matches!(fact, Fact::Accepted { copy: new, .. } if new == copy));
        if arriving {
            pen.add(outline(offset).faded(1.0 - grown));
            pen.add(cell(offset).fill(Paint::Tray).faded(grown));
            continue;
        }
        let at = centre(offset);
        pen.add(cell(offset).fill(Paint::Tray).faded(in_view * lerp(1.0, 0.45, expired)));
        let kept = in_view * (1.0 - expired);
        record_marks::under(frame, pen, rack, (index, offset), &cell(offset), kept);
        frame.disc(pen, copy.message, at.shifted(0.0, 22.0 * expired), 1.0 - 0.3 * expired, kept);
        record_marks::over(frame, pen, rack, (index, offset), at, kept);
        let id = glyphs::short_id(&frame.scenario.message_name(copy.message), 26.0);
        let strike = format!("M{}L{}", at.shifted(-11.0, 8.0), at.shifted(11.0, -8.0));
        pen.add(Shape::text(id, at, SMALL, Anchor::Middle, Paint::Dim).faded(in_view * expired));
        pen.add(Shape::path(strike).stroke(Paint::Dim, 1.2).faded(in_view * expired));
        if in_view == 1.0 {
            frame.askable(pen, log, copy, at);
        }
    }
    for &offset in after.segments.iter().rev().take_while(|offset| **offset as f32 > first) {
        let top = centre(offset).shifted(-rack.pitch / 2.0, -ROW / 2.0 - 3.0);
        let shown = if offset < before.end() { 1.0 } else { grown };
        let paint = if offset < after.start { Paint::Line } else { Paint::Dim };
        pen.add(Shape::icon("M0 0v44", top, 1.0).stroke(paint, 1.5).faded(0.55 * shown));
    }
    if first > 0.0 {
        let kept = (first.ceil() as usize + 1).saturating_sub(after.start);
        let count = SMALL_BOLD.first_fitting(&[&format!("+{kept}"), &format!("{}k", kept / 1_000)], rack.pitch - 2.0);
        let count = if kept == 0 { "…".into() } else { count };
        pen.add(
            Shape::text(count, rack.cell(index, 0.0), SMALL_BOLD, Anchor::Middle, Paint::Dim).faded(first.min(1.0)),
        );
    }
}
