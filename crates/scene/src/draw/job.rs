//! A job's card: its name, its status, and the count of effects that its users would see.

use queuescope_core::{DownReason, JobId, Node, Time};
use queuescope_explain::run_state::WorkerState;
use queuescope_explain::{counted, roughly, unit_of};

use super::{Canvas, Frame, cells, workers};
use crate::geometry::{Rect, point};
use crate::layout::BADGE_ROOM;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{NAME, NUMBER, SMALL, SMALL_BOLD, initial};

const RADIUS: f32 = 11.0;
const BADGE_SIZE: f32 = 18.0;
/// The badge is left out if the name would have less room than this beside it.
const LEAST_NAME_WIDTH: f32 = 70.0;

/// What the job is doing, or what keeps it from working.
struct Status {
    full: String,
    brief: String,
    paint: Paint,
}

impl Status {
    fn new(full: impl Into<String>, brief: impl Into<String>) -> Self {
        Self { full: full.into(), brief: brief.into(), paint: Paint::Dim }
    }
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, id: JobId) {
    let job = frame.scenario.job(id);
    let card = frame.layout.cards[id.index()];
    let all_workers = &frame.state().jobs[frame.scenario.host(id).index()].workers;
    let outline = Shape::rounded(card.area.inset(0.5), RADIUS).fill(Paint::Card);
    canvas.add(if all_workers.iter().all(|worker| matches!(worker.down, Some((DownReason::NotStarted, _)))) {
        outline.stroke(Paint::Dim, 1.0).dashed()
    } else if all_workers.iter().all(|worker| worker.down.is_some()) {
        outline.stroke(Paint::Bad, 1.2).dashed()
    } else {
        outline.stroke(Paint::Line, 1.0)
    });
    frame.add_inspect_target(canvas, Node::Job(id), card.area, RADIUS);
    draw_name(canvas, &job.label, card.name, frame.run.job_paint(id));

    let end_of = |line: Rect| point(line.right(), line.centre().y);
    if let Some(status) = down_status(frame, all_workers).or_else(|| working_status(frame, id, all_workers)) {
        let text = SMALL.first_fitting(&[&status.full, &status.brief], card.status.w);
        let (at, anchor) = if card.status_is_right_aligned {
            (end_of(card.status), Anchor::End)
        } else {
            (point(card.status.x, card.status.centre().y), Anchor::Start)
        };
        canvas.add(Shape::text(text, at, SMALL, anchor, status.paint));
    }

    let score = frame.score(id);
    let paint = if score.wrong() > 0 { Paint::Bad } else { Paint::Ink };
    canvas.add(Shape::text(score.effects.to_string(), end_of(card.number), NUMBER, Anchor::End, paint));
    let unit = fit_unit(&unit_of(score.effects, &job.unit), card.unit.w);
    canvas.add(Shape::text(unit, end_of(card.unit), SMALL, Anchor::End, Paint::Dim));

    workers::draw(frame, canvas, id);
    cells::draw(frame, canvas, id);
}

/// A unit of two words, such as "orders findable", drops its first before it is cut short.
fn fit_unit(unit: &str, room: f32) -> String {
    let brief = match unit.split_once(' ') {
        Some((_, second)) if !second.contains(' ') => second,
        _ => unit,
    };
    SMALL.first_fitting(&[unit, brief, &SMALL.fit(unit, room)], room)
}

/// A badge with the initial tells jobs apart where their colours cannot.
fn draw_name(canvas: &mut Canvas, label: &str, line: Rect, paint: Paint) {
    let mut at = point(line.x, line.centre().y);
    if NAME.width(label).min(LEAST_NAME_WIDTH) + BADGE_ROOM <= line.w {
        let letter = SMALL_BOLD.first_fitting(&[initial(label)], BADGE_SIZE);
        let centre = at.shifted(BADGE_SIZE / 2.0, 0.0);
        canvas.add(Shape::rounded(centre.square(BADGE_SIZE), 5.0).fill(paint));
        canvas.add(Shape::text(letter, centre, SMALL_BOLD, Anchor::Middle, Paint::Page));
        at.x += BADGE_ROOM;
    }
    canvas.add(Shape::text(NAME.fit(label, line.right() - at.x), at, NAME, Anchor::Start, paint));
}

/// If any workers are down, tells of the one that will be up soonest.
fn down_status(frame: &Frame, workers: &[WorkerState]) -> Option<Status> {
    let down = workers.iter().filter_map(|worker| worker.down).filter(|(why, _)| *why != DownReason::Retired);
    let (why, up_at) = down.min_by_key(|(_, up_at)| up_at.unwrap_or(Time(u64::MAX)))?;
    let wait = up_at.map(|at| roughly(at - frame.time));
    Some(match (why, wait) {
        (DownReason::NotStarted, Some(wait)) => Status::new(format!("starts in {wait}"), wait),
        (DownReason::NotStarted, None) => Status::new("not started", "off"),
        (_, Some(wait)) => Status { paint: Paint::Bad, ..Status::new(format!("back in {wait}"), wait) },
        (_, None) => Status { paint: Paint::Bad, ..Status::new("down", "down") },
    })
}

fn working_status(frame: &Frame, id: JobId, workers: &[WorkerState]) -> Option<Status> {
    if let Some(group) = frame.scenario.group_of(id) {
        let group = &frame.state().groups[group.index()];
        let host = frame.scenario.host(id);
        let own = || group.cursors.iter().filter(|cursor| cursor.owner.is_none_or(|owner| owner.job == host));
        let paused = own().filter(|cursor| cursor.paused_since.is_some()).count();
        if paused > 0 {
            return Some(Status::new(format!("{paused} of {} paused", own().count()), format!("{paused} paused")));
        }
        if group.rebalancing {
            return Some(Status::new("rebalancing", ""));
        }
    }
    let invocations = frame.score(id).invocations;
    if invocations > 0 {
        return Some(Status::new(
            counted(invocations, "invocation", "invocations"),
            counted(invocations, "run", "runs"),
        ));
    }
    let some_are_not_drawn = workers.len() > frame.layout.cards[id.index()].workers.places;
    if some_are_not_drawn {
        let busy = workers.iter().filter(|worker| !worker.held.is_empty()).count();
        return Some(Status::new(format!("{busy} of {} busy", workers.len()), format!("{busy} busy")));
    }
    let largest_batch = workers.iter().map(|worker| worker.held.len()).max()?;
    (largest_batch > 1).then(|| Status::new(format!("holding {largest_batch}"), format!("{largest_batch} held")))
}
