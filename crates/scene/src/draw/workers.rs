//! A square for each worker. It fills as the work goes on, and pressing it crashes or restarts the worker.

use queuescope_core::{DownReason, Fact, JobId, MessageCopy, WorkerId};
use queuescope_explain::run_state::RunState;

use super::glyphs::{BOLT, FUNCTION, PAUSE, PERSON};
use super::in_flight::Spot;
use super::{Canvas, Frame};
use crate::geometry::{Point, Px, Rect, point};
use crate::layout::WORKER_SIZE;
use crate::palette::Paint;
use crate::shape::{Action, Anchor, Shape, Target};
use crate::text::{SMALL, SMALL_BOLD};

const RADIUS: f32 = 10.0;
/// The edge of a message that lies under another, how far each sticks out, and how many are drawn.
const STACKED_EDGE: &str = "M6-13.7a15 15 0 0 1 0 27.4";
const STACK_PITCH: f32 = 2.6;
const MOST_STACKED: usize = 2;

/// The message that a worker shows, and the job on whose card it shows.
#[derive(Clone, Copy, PartialEq)]
pub struct TopMessage {
    pub job: JobId,
    pub copy: MessageCopy,
}

/// The one that it is working on, or else the first that it holds.
pub fn top_message(state: &RunState, id: WorkerId) -> Option<TopMessage> {
    let worker = state.worker(id)?;
    match worker.task {
        Some(task) => Some(TopMessage { job: task.job, copy: task.copy }),
        None => Some(TopMessage { job: id.job, copy: *worker.held.front()? }),
    }
}

/// Where a worker is on this job's card. If there is no room for them all, the last place counts the rest.
pub fn spot(frame: &Frame, job: JobId, worker: WorkerId) -> Spot {
    let grid = frame.layout.cards[job.index()].workers;
    let index = usize::from(worker.ordinal);
    Spot {
        at: grid.centre(index),
        is_visible: frame.run.sizes.job(job).workers <= grid.places || index + 1 < grid.places,
    }
}

/// A worker that does not exist yet counts as not started.
fn down_reason(state: &RunState, id: WorkerId) -> Option<DownReason> {
    state.worker(id).map_or(Some(DownReason::NotStarted), |worker| worker.down.map(|(why, _)| why))
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, job: JobId) {
    let count = frame.run.sizes.job(job).workers;
    for index in 0..count {
        let worker = WorkerId { job: frame.scenario.host(job), ordinal: index as u16 };
        let Spot { at, is_visible } = spot(frame, job, worker);
        if !is_visible {
            canvas.add(Shape::text(format!("+{}", count - index), at, SMALL_BOLD, Anchor::Middle, Paint::Dim));
            return;
        }
        let [before, after] = frame.before_and_after(|state| down_reason(state, worker));
        if before == after {
            draw_square(frame, canvas, worker, at, after, 1.0);
        } else {
            let changed = frame.phase(0.0, 0.6);
            draw_square(frame, canvas, worker, at, before, 1.0 - changed);
            draw_square(frame, canvas, worker, at, after, changed);
        }
        draw_work(frame, canvas, job, worker, at);

        let (verb, action) = match down_reason(frame.state(), worker) {
            None => ("Crash", Action::Crash(worker)),
            Some(DownReason::Crashed | DownReason::Stopped) => ("Restart", Action::Restart(worker)),
            Some(_) => continue,
        };
        let settings = frame.scenario.job(job);
        canvas.add_target(Target {
            key: format!("worker:{}/{}", settings.name, index + 1),
            area: at.square(WORKER_SIZE),
            radius: RADIUS,
            label: format!("{verb} {} worker {}{}", settings.label, index + 1, frame.lane_aside(job)),
            action,
        });
    }
}

fn draw_square(
    frame: &Frame,
    canvas: &mut Canvas,
    worker: WorkerId,
    at: Point,
    down: Option<DownReason>,
    opacity: f32,
) {
    const DOWN_TINT_OPACITY: f32 = 0.15;
    let square = Shape::rounded(at.square(WORKER_SIZE), RADIUS).faded(opacity);
    let (square, icon) = match down {
        None => (square.fill(Paint::Lane), icon_when_up(frame, worker, at)),
        Some(DownReason::Crashed) => (
            square.fill(Paint::Bad).faded(DOWN_TINT_OPACITY),
            Shape::icon(BOLT, at, 0.6 + 0.5 * opacity).fill(Paint::Bad),
        ),
        Some(DownReason::Stopped) => (square.fill(Paint::Bad).faded(DOWN_TINT_OPACITY), pause_icon(at, Paint::Bad)),
        Some(_) => {
            canvas.add(square.stroke(Paint::Line, 1.2).dashed());
            return;
        }
    };
    canvas.add(square);
    canvas.add(icon.faded(opacity));
}

fn pause_icon(at: Point, paint: Paint) -> Shape {
    Shape::icon(PAUSE, at, 1.0).stroke(paint, 3.5)
}

fn icon_when_up(frame: &Frame, worker: WorkerId, at: Point) -> Shape {
    let paint = frame.run.job_paint(worker.job);
    if frame.is_function(worker.job) {
        return Shape::icon(FUNCTION, at, 1.0).stroke(paint, 2.4).faded(0.7);
    }
    let state = frame.state();
    // A member of a group that assigns partitions may have nothing to read.
    if let Some(group) = frame.scenario.group_of(worker.job)
        && frame.scenario.share_of(worker.job).is_none()
        && top_message(state, worker).is_none()
    {
        let group = &state.groups[group.index()];
        let mut own = group.cursors.iter().filter(|cursor| cursor.owner == Some(worker)).peekable();
        let has_partitions = own.peek().is_some();
        if has_partitions && own.all(|cursor| cursor.paused_since.is_some()) {
            return pause_icon(at, paint);
        }
        if !has_partitions && !group.rebalancing {
            return Shape::text("idle", at, SMALL, Anchor::Middle, Paint::Dim);
        }
    }
    Shape::icon(PERSON, at, 1.0).fill(paint).faded(0.55)
}

/// How far the work has got, the rest of the batch, and the message on top.
fn draw_work(frame: &Frame, canvas: &mut Canvas, job: JobId, id: WorkerId, at: Point) {
    let [before, after] = frame.before_and_after(|state| top_message(state, id));
    let remaining = if before == after { 1.0 } else { 1.0 - frame.phase(0.0, 0.8) };
    if let Some(worker) = frame.before.state.worker(id) {
        if let Some(task) = worker.task.filter(|task| task.job == job) {
            let (spent, needed) = (frame.time - task.from, task.until - task.from);
            let done = if spent >= needed { 1.0 } else { spent.0 as f32 / needed.0 as f32 };
            canvas.add(fill_level(at.square(WORKER_SIZE), done).fill(frame.run.job_paint(job)).faded(0.85 * remaining));
        }
        let stacked = if job == id.job { worker.held.len().saturating_sub(1) } else { 0 };
        for depth in 1..=stacked.min(MOST_STACKED) {
            let edge = Shape::icon(STACKED_EDGE, at.shifted(STACK_PITCH * depth as f32, 0.0), 1.0);
            canvas.add(edge.stroke(Paint::Message, 1.6));
        }
    }

    // A message that passes from one card to another, or is being delivered, is drawn in flight.
    if before.zip(after).is_some_and(|(before, after)| before.copy == after.copy && before.job != after.job) {
        return;
    }
    let is_being_delivered = |top: MessageCopy| {
        frame
            .happening()
            .any(|fact| matches!(fact, Fact::Delivered { worker, copy, .. } if worker == id && copy == top))
    };
    if let Some(old) = before.filter(|old| old.job == job) {
        frame.draw_message(canvas, old.copy.message, at, remaining, remaining);
    }
    if let Some(new) = after.filter(|new| new.job == job && before != after && !is_being_delivered(new.copy)) {
        frame.draw_message(canvas, new.copy.message, at, frame.phase(0.3, 1.0), 1.0);
    }
}

/// The bottom `fraction` of a rounded square, traced anticlockwise from the left end of its level top.
fn fill_level(square: Rect, fraction: f32) -> Shape {
    let height = square.h * fraction;
    let surface = square.bottom() - height;
    // Within a corner's height of either end, the surface is narrower than the square.
    let into_corner = RADIUS - height.min(square.h - height).min(RADIUS);
    let inset = RADIUS - (RADIUS * RADIUS - into_corner * into_corner).sqrt();
    let (left, right, bottom) = (square.x, square.right(), square.bottom());
    let side_top = surface.max(square.y + RADIUS);
    let side_bottom = surface.max(bottom - RADIUS);
    let has_straight_sides = surface < side_bottom;
    let arc_to = |x, y| format!("A{0} {0} 0 0 0 {1}", Px(RADIUS), point(x, y));

    let mut data = format!("M{}", point(left + inset, surface));
    if has_straight_sides {
        data += &format!("{}L{}", arc_to(left, side_top), point(left, side_bottom));
    }
    data += &format!("{}L{}", arc_to(left + RADIUS, bottom), point(right - RADIUS, bottom));
    if has_straight_sides {
        data += &format!("{}L{}", arc_to(right, side_bottom), point(right, side_top));
    }
    Shape::path(data + &arc_to(right - inset, surface) + "z")
}
