//! A group's flag on one partition: whose it is, where the group would resume, and how far its owner has read.

use queuescope_core::{GroupId, JobId, System, WorkerId};

use super::glyphs::DOT;
use super::log::partition;
use super::{Frame, Pen};
use crate::geometry::{Px, clamped, lerp, point, rect};
use crate::layout::{FLAG, LogLayout, ROW};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;
use queuescope_explain::sentence::roughly;
use queuescope_explain::topology::members;

/// The job whose name and colour a partition wears.
pub fn bearer(frame: &Frame, group: GroupId, owner: Option<WorkerId>) -> Option<JobId> {
    owner.map(|owner| owner.job).or_else(|| members(frame.scenario, group).first().copied())
}

/// `first` is the offset in the row's first column.
pub fn draw(frame: &Frame, pen: &mut Pen, rack: &LogLayout, group: GroupId, rank: usize, index: usize, first: f32) {
    let [before, after] = [frame.before, frame.after].map(|reel| reel.state.cursor(group, index).offset);
    let Some(offset) = before.or(after) else { return };
    let opacity = lerp(f32::from(before.is_some()), f32::from(after.is_some()), frame.phase(0.0, 1.0));
    let column = lerp(offset as f32, after.unwrap_or(offset) as f32, frame.phase(0.3, 1.0)) - first;
    let tip = rack.cell(index, column.min(rack.columns as f32 - 1.0));

    let cursor = frame.state().cursor(group, index);
    let Some(job) = bearer(frame, group, cursor.owner) else { return };
    let mut name = SMALL_BOLD.fit(&frame.scenario.job(job).label, 90.0);
    if let Some(owner) =
        cursor.owner.filter(|_| cursor.paused_since.is_none() && frame.run.topology.jobs[job.index()].seats > 1)
    {
        name += &format!(" {}", owner.seat + 1);
    }
    let settings = &frame.scenario.groups[group.index()];
    let partition = partition(frame.state(), settings.log, index);
    let word = if settings.share().is_some() { "oldest open" } else { "next" };
    let next = match partition.from(cursor.offset.unwrap_or(offset)).next() {
        Some(_) if cursor.delayed_until > frame.time => "throttled".into(),
        Some(_) if cursor.offset < Some(partition.start) => "overtaken".into(),
        Some((_, (copy, _))) => format!("{word}: {}", frame.scenario.message_name(copy.message)),
        None => "caught up".into(),
    };
    let right = rack.frame.right() - rack.margin;
    let room = right - rack.cells_left;
    let kafka = matches!(frame.scenario.broker(settings.log).system, System::Kafka(_));
    // A job that is wholly down says so on its card, and its flag still tells where it will resume.
    let up = frame.state().jobs[job.index()].seats.iter().any(|seat| seat.away.is_none());
    let stalled = cursor.paused_since.filter(|_| up);
    let (state, brief) = match (stalled, cursor.position.saturating_sub(cursor.offset.unwrap_or(offset))) {
        (Some(since), _) => (format!("paused {}", roughly(frame.time - since)), "paused"),
        (_, read @ 2..) if kafka => (format!("{next} · {read} uncommitted"), &*next),
        _ => (next.clone(), &*next),
    };
    let text = SMALL_BOLD
        .first_fitting(&[&format!("{name} · {state}"), &format!("{name} · {brief}"), brief, &name], room - 16.0);

    let width = SMALL_BOLD.width(&text) + 16.0;
    let side = if rank == 0 { -1.0 } else { 1.0 };
    let edge = tip.shifted(0.0, side * (ROW / 2.0 + 1.0));
    let base = edge.shifted(0.0, side * (6.0 + rank.saturating_sub(1) as f32 * FLAG));
    let middle = point(clamped(tip.x, rack.cells_left + width / 2.0, right - width / 2.0), base.y + side * 10.0);
    let paint = frame.run.job_paint(job);
    let alarm = if stalled.is_some() { Paint::Bad } else { paint };
    // A bar runs from the committed cursor to the position, and ends in a dot.
    let [was, now] = [frame.before, frame.after].map(|reel| reel.state.cursor(group, index).position as f32);
    let read = lerp(was, now, frame.phase(0.0, 0.6)) - first;
    let [from, to] = [column, read].map(|column| rack.cells_left + column.max(0.0) * rack.pitch);
    if to > from + 8.0 && settings.share().is_none() {
        let end = point(to - 4.0, edge.y + side * rank.saturating_sub(1) as f32 * 3.0);
        pen.add(Shape::path(format!("M{end}H{}", Px(from + 4.0))).stroke(paint, 2.5).faded(opacity));
        pen.add(Shape::icon(DOT, end, 1.0).stroke(paint, 8.0).faded(opacity));
    }
    if rank > 1 {
        pen.add(Shape::path(format!("M{}L{base}", edge.shifted(0.0, 1.0))).stroke(paint, 1.5).faded(opacity));
    }
    let pointer =
        format!("M{}L{}L{}z", base.shifted(0.0, -side * 6.0), base.shifted(-6.5, side), base.shifted(6.5, side));
    pen.add(Shape::path(pointer).fill(alarm).faded(opacity));
    let plate = Shape::rounded(rect(middle.x - width / 2.0, middle.y - 10.0, width, 20.0), 6.0).faded(opacity);
    let (plate, ink) = match cursor.paused_since {
        Some(_) => (plate.fill(Paint::Card).stroke(alarm, 1.2).dashed(), alarm),
        None => (plate.fill(paint), Paint::Page),
    };
    pen.add(plate);
    pen.add(Shape::text(text, middle, SMALL_BOLD, Anchor::Middle, ink).faded(opacity));
}
