//! A job's card: its name, its status, and the count of effects that its users would see.

use queuescope_core::{DownReason, JobId, Node, Time};
use queuescope_explain::run_state::WorkerState;
use queuescope_explain::{counted, unit_of};

use super::{Canvas, Frame, cells, workers};
use crate::geometry::{Point, Rect, point};
use crate::layout::{BADGE_ROOM, Card};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD, initial, last_of_two_words};

const RADIUS: f32 = 10.0;
const BADGE_SIZE: f32 = 18.0;
const GAP_BEFORE_UNIT: f32 = 8.0;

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
    let card = &frame.layout.cards[id.index()];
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

    let status = down_status(frame, all_workers).or_else(|| working_status(frame, id, all_workers));
    let words = status.as_ref().map(|status| SMALL.first_fitting(&[&status.full, &status.brief], card.status.w));
    let words = words.unwrap_or_default();
    draw_name(frame, canvas, id, card, if words.is_empty() { 0.0 } else { card.name_rise });

    let score = frame.score(id);
    let paint = if score.wrong() > 0 { Paint::Bad } else { Paint::Ink };
    let number_font = frame.layout.metrics.number_font;
    canvas.add(Shape::text(score.effects.to_string(), end_of(card.number), number_font, Anchor::End, paint));
    if let Some(line) = card.unit {
        let unit = unit_of(frame.scenario, score.effects, &job.unit);
        let wordings = [&unit, last_of_two_words(&unit)];
        // On a line that they share, the unit gives way to the status.
        let unit = if line == card.status && !words.is_empty() {
            SMALL.first_fitting(&wordings, line.w - SMALL.width(&words) - GAP_BEFORE_UNIT)
        } else {
            SMALL.first_fitting(&[wordings[0], wordings[1], &SMALL.fit(&unit, line.w)], line.w)
        };
        canvas.add(Shape::text(unit, end_of(line), SMALL, Anchor::End, Paint::Dim));
    }
    if let Some(status) = status {
        canvas.add(Shape::text(words, start_of(card.status), SMALL, Anchor::Start, status.paint));
    }

    workers::draw(frame, canvas, id);
    cells::draw(frame, canvas, id);
}

fn start_of(line: Rect) -> Point {
    point(line.x, line.centre().y)
}

fn end_of(line: Rect) -> Point {
    point(line.right(), line.centre().y)
}

/// A badge with the initial tells jobs apart where their colours cannot.
fn draw_name(frame: &Frame, canvas: &mut Canvas, id: JobId, card: &Card, rise: f32) {
    let (label, paint) = (&frame.scenario.job(id).label, frame.run.job_paint(id));
    let mut at = start_of(card.name).shifted(0.0, -rise);
    if card.has_badge {
        let letter = SMALL_BOLD.first_fitting(&[initial(label)], BADGE_SIZE);
        let centre = at.shifted(BADGE_SIZE / 2.0, 0.0);
        canvas.add(Shape::rounded(centre.square(BADGE_SIZE), 5.0).fill(paint));
        canvas.add(Shape::text(letter, centre, SMALL_BOLD, Anchor::Middle, Paint::Page));
        at.x += BADGE_ROOM;
    }
    let font = frame.layout.metrics.name_font;
    canvas.add(Shape::text(font.fit(label, card.name.right() - at.x), at, font, Anchor::Start, paint));
}

/// If any workers are down, tells of the one that will be up soonest.
fn down_status(frame: &Frame, workers: &[WorkerState]) -> Option<Status> {
    let down = workers.iter().filter_map(|worker| worker.down).filter(|(why, _)| *why != DownReason::Retired);
    let (why, up_at) = down.min_by_key(|(_, up_at)| up_at.unwrap_or(Time(u64::MAX)))?;
    let alarming = |status| Status { paint: Paint::Bad, ..status };
    Some(match (why, up_at.map(|at| frame.time_until(at))) {
        (DownReason::NotStarted, Some(Some(wait))) => Status::new(format!("starts in {wait}"), wait),
        (DownReason::NotStarted, Some(None)) => Status::new("starting", "starts"),
        (DownReason::NotStarted, None) => Status::new("not started", "off"),
        (_, Some(Some(wait))) => alarming(Status::new(format!("back in {wait}"), wait)),
        (_, Some(None)) => Status::new("restarting", "back"),
        (_, None) => alarming(Status::new("down", "down")),
    })
}

fn working_status(frame: &Frame, id: JobId, workers: &[WorkerState]) -> Option<Status> {
    if let Some(group) = frame.scenario.group_of(id) {
        let group = &frame.state().groups[group.index()];
        let host = frame.scenario.host(id);
        let own = || group.cursors.iter().filter(|cursor| cursor.owner.is_none_or(|owner| owner.job == host));
        let paused = own().filter(|cursor| cursor.paused_since.is_some()).count();
        if group.rebalancing {
            return Some(Status::new(
                "rebalancing",
                if paused > 0 { format!("{paused} paused") } else { String::new() },
            ));
        }
        if paused > 0 {
            return Some(Status::new(format!("{paused} of {} paused", own().count()), format!("{paused} paused")));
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
