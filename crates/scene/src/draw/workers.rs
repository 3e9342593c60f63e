//! A seat for each worker. It fills as the work goes on, and pressing it crashes or restarts the worker.

use queuescope_core::{DownReason, Fact, JobId, MessageCopy, WorkerId};

use super::glyphs::{BOLT, LAMBDA, PAUSE, PERSON};
use super::{Frame, Pen};
use crate::geometry::{Point, Px, Rect, point};
use crate::layout::SEAT;
use crate::palette::Paint;
use crate::shape::{Action, Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD};
use queuescope_explain::run_state::{RunState, Seat};

const CORNER: f32 = 10.0;

/// The seat of a worker on a job's card, and whether it has one of its own.
pub fn spot(frame: &Frame, job: JobId, seat: u16) -> (Point, bool) {
    let (grid, wanted) = (frame.layout.cards[job.index()].seats, frame.run.topology.jobs[job.index()].seats);
    (grid.centre(seat.into()), wanted <= grid.places || usize::from(seat) + 1 < grid.places)
}

/// What a worker has in front of it, and the job on whose card that shows.
pub fn holding(state: &RunState, worker: WorkerId) -> Option<(JobId, MessageCopy)> {
    let seat = state.seat(worker)?;
    seat.task.map(|task| (task.job, task.copy)).or(seat.hands.front().map(|copy| (worker.job, *copy)))
}

pub fn draw(frame: &Frame, pen: &mut Pen, job: JobId) {
    let (host, wanted) = (frame.scenario.host(job), frame.run.topology.jobs[job.index()].seats);
    for seat in 0..wanted as u16 {
        let (at, own) = spot(frame, job, seat);
        if !own {
            let rest = format!("+{}", wanted - usize::from(seat));
            return pen.add(Shape::text(rest, at, SMALL_BOLD, Anchor::Middle, Paint::Dim));
        }
        let worker = WorkerId { job: host, seat };
        let away = |state: &RunState| {
            state.seat(worker).map_or(Some(DownReason::NotStarted), |seat| seat.away.map(|(why, _)| why))
        };
        let (was, now) = (away(&frame.before.state), away(&frame.after.state));
        let turned = if was == now { 1.0 } else { frame.phase(0.0, 0.6) };
        chair(frame, pen, worker, at, was, 1.0 - turned);
        chair(frame, pen, worker, at, now, turned);
        work(frame, pen, job, worker, at);

        let (verb, action) = match away(frame.state()) {
            None => ("Crash", Action::Crash(worker)),
            Some(DownReason::Crashed | DownReason::Stopped) => ("Restart", Action::Restart(worker)),
            Some(_) => continue,
        };
        let (name, place) = (&frame.scenario.job(job), frame.run.topology.aside(frame.scenario.source(job)));
        let label = format!("{verb} {} worker {}{place}", name.label, seat + 1);
        pen.target(format!("worker:{}/{}", name.name, seat + 1), at.square(SEAT), CORNER, label, action);
    }
}

fn chair(frame: &Frame, pen: &mut Pen, worker: WorkerId, at: Point, away: Option<DownReason>, opacity: f32) {
    let base = Shape::rounded(at.square(SEAT), CORNER).faded(opacity);
    match away {
        None => {
            pen.add(base.fill(Paint::Lane));
            let state = frame.state();
            let readers = frame.scenario.group_of(worker.job).filter(|_| frame.scenario.share_of(worker.job).is_none());
            let readers =
                readers.map(|group| &state.groups[group.index()]).filter(|_| holding(state, worker).is_none());
            let own =
                || readers.iter().flat_map(|readers| &readers.cursors).filter(|cursor| cursor.owner == Some(worker));
            let spare = readers.is_some_and(|readers| !readers.rebalancing) && own().next().is_none();
            let paused = own().next().is_some() && own().all(|cursor| cursor.paused_since.is_some());
            let paint = frame.run.job_paint(worker.job);
            if frame.scenario.job(worker.job).lambda.is_some() {
                pen.add(Shape::icon(LAMBDA, at, 1.0).stroke(paint, 2.4).faded(opacity * 0.7));
            } else if paused {
                pen.add(Shape::icon(PAUSE, at, 1.0).stroke(paint, 3.5).faded(opacity));
            } else if spare {
                pen.add(Shape::text("idle", at, SMALL, Anchor::Middle, Paint::Dim).faded(opacity));
            } else {
                pen.add(Shape::icon(PERSON, at, 1.0).fill(paint).faded(opacity * 0.55));
            }
        }
        Some(why @ (DownReason::Crashed | DownReason::Stopped)) => {
            pen.add(base.fill(Paint::Bad).faded(0.15));
            let icon = match why {
                DownReason::Crashed => Shape::icon(BOLT, at, 0.6 + 0.5 * opacity).fill(Paint::Bad),
                _ => Shape::icon(PAUSE, at, 1.0).stroke(Paint::Bad, 3.5),
            };
            pen.add(icon.faded(opacity));
        }
        Some(_) => pen.add(base.stroke(Paint::Line, 1.2).dashed()),
    }
}

fn work(frame: &Frame, pen: &mut Pen, job: JobId, worker: WorkerId, at: Point) {
    let (before, after) = (holding(&frame.before.state, worker), holding(&frame.after.state, worker));
    let leaving = if before == after { 0.0 } else { frame.phase(0.0, 0.8) };
    let seat = frame.before.state.seat(worker);
    if let Some(task) = seat.and_then(|seat| seat.task).filter(|task| task.job == job) {
        let done = if task.until <= frame.time {
            1.0
        } else {
            (frame.time - task.from).0 as f32 / (task.until - task.from).0 as f32
        };
        pen.add(level(at.square(SEAT), done).fill(frame.run.job_paint(job)).faded(0.85 * (1.0 - leaving)));
    }
    if let Some(Seat { hands, .. }) = seat.filter(|seat| seat.hands.len() > 1 && job == worker.job) {
        batch(pen, at, hands.len() - 1);
    }
    // A copy that passes from one card to another, or has just been handed over, is drawn in flight.
    let passed_on = before.zip(after).is_some_and(|(from, to)| from.1 == to.1 && from.0 != to.0);
    let arriving = |copy| {
        frame
            .happening()
            .any(|fact| matches!(fact, Fact::Delivered { worker: to, copy: new, .. } if (to, new) == (worker, copy)))
    };
    if let Some((_, copy)) = before.filter(|(card, _)| *card == job && !passed_on) {
        frame.disc(pen, copy.message, at, 1.0 - leaving, 1.0 - leaving);
    }
    if let Some((_, copy)) =
        after.filter(|(card, copy)| *card == job && before != after && !passed_on && !arriving(*copy))
    {
        frame.disc(pen, copy.message, at, frame.phase(0.3, 1.0), 1.0);
    }
}

/// The edges of the messages that wait under the one on top.
fn batch(pen: &mut Pen, seat: Point, waiting: usize) {
    for depth in 1..=waiting.min(2) {
        let edge = Shape::icon("M6-13.7a15 15 0 0 1 0 27.4", seat.shifted(2.6 * depth as f32, 0.0), 1.0);
        pen.add(edge.stroke(Paint::Message, 1.6));
    }
}

/// A rounded square, filled to `share` of its height.
fn level(seat: Rect, share: f32) -> Shape {
    let height = seat.h * share;
    let y = seat.bottom() - height;
    let from_end = height.min(seat.h - height).min(CORNER);
    let inset = CORNER - (CORNER * CORNER - (CORNER - from_end) * (CORNER - from_end)).sqrt();
    let arc = |to: Point| format!("A{0} {0} 0 0 0 {to}", Px(CORNER));
    let (upper, lower) = (y.max(seat.y + CORNER), y.max(seat.bottom() - CORNER));
    let [(left, right), (inner_left, inner_right)] = [(seat.x, seat.right()), (seat.x + inset, seat.right() - inset)];
    let mut data = format!("M{}", point(inner_left, y));
    if y < lower {
        data += &format!("{}L{}", arc(point(left, upper)), point(left, lower));
    }
    data += &format!("{}L{}", arc(point(left + CORNER, seat.bottom())), point(right - CORNER, seat.bottom()));
    if y < lower {
        data += &format!("{}L{}", arc(point(right, lower)), point(right, upper));
    }
    Shape::path(data + &arc(point(inner_right, y)) + "z")
}
