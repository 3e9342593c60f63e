//! A job's card: its name, its state, and the number that a person in the story would see.

use queuescope_core::{DownReason, JobId, Node};

use super::{Frame, Pen, cells, workers};
use crate::geometry::{Rect, point};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{NAME, NUMBER, SMALL, SMALL_BOLD};
use queuescope_explain::sentence::{counted, roughly, unit_of};

pub fn draw(frame: &Frame, pen: &mut Pen, id: JobId) {
    let (job, card) = (frame.scenario.job(id), frame.layout.cards[id.index()]);
    let crew = &frame.state().jobs[frame.scenario.host(id).index()].seats;
    let everyone = |test: fn(DownReason) -> bool| crew.iter().all(|seat| seat.away.is_some_and(|(why, _)| test(why)));
    let outline = Shape::rounded(card.frame.inset(0.5), 11.0).fill(Paint::Card);
    pen.add(match () {
        _ if everyone(|why| why == DownReason::NotStarted) => outline.stroke(Paint::Dim, 1.0).dashed(),
        _ if everyone(|_| true) => outline.stroke(Paint::Bad, 1.2).dashed(),
        _ => outline.stroke(Paint::Line, 1.0),
    });
    frame.inspectable(pen, Node::Job(id), card.frame, 11.0);

    name(pen, &job.label, card.name, frame.run.job_paint(id));
    let (wordings, paint) = status(frame, id);
    let text = SMALL.first_fitting(&wordings.each_ref().map(String::as_str), card.status.w);
    let (x, anchor) =
        if card.status_trails { (card.status.right(), Anchor::End) } else { (card.status.x, Anchor::Start) };
    pen.add(Shape::text(text, point(x, card.status.centre().y), SMALL, anchor, paint));

    let score = frame.shown().scores[id.index()];
    let paint = if score.wrong() > 0 { Paint::Bad } else { Paint::Ink };
    let end = |line: Rect| point(line.right(), line.centre().y);
    pen.add(Shape::text(score.effects.to_string(), end(card.number), NUMBER, Anchor::End, paint));
    let unit = unit_of(score.effects, &job.unit);
    // "orders findable" can do without its noun.
    let brief = unit.split_once(' ').map(|(_, rest)| rest).filter(|rest| !rest.contains(' ')).unwrap_or(&unit);
    let unit = SMALL.first_fitting(&[&unit, brief, &SMALL.fit(&unit, card.unit.w)], card.unit.w);
    pen.add(Shape::text(unit, end(card.unit), SMALL, Anchor::End, Paint::Dim));

    workers::draw(frame, pen, id);
    cells::draw(frame, pen, id);
}

/// The initial tells jobs apart where their colours cannot.
fn name(pen: &mut Pen, label: &str, line: Rect, paint: Paint) {
    const BADGE: f32 = 23.0;
    let mut at = point(line.x, line.centre().y);
    if NAME.width(label).min(70.0) + BADGE <= line.w {
        let initial = SMALL_BOLD.first_fitting(&[crate::text::initial(label)], 18.0);
        let centre = at.shifted(9.0, 0.0);
        pen.add(Shape::rounded(centre.square(18.0), 5.0).fill(paint));
        pen.add(Shape::text(initial, centre, SMALL_BOLD, Anchor::Middle, Paint::Page));
        at.x += BADGE;
    }
    pen.add(Shape::text(NAME.fit(label, line.right() - at.x), at, NAME, Anchor::Start, paint));
}

/// What is keeping the job from working, at full length and in brief.
fn status(frame: &Frame, id: JobId) -> ([String; 2], Paint) {
    let state = frame.state();
    let crew = &state.jobs[frame.scenario.host(id).index()].seats;
    let absences = crew.iter().filter_map(|seat| seat.away).filter(|(why, _)| *why != DownReason::Retired);
    let Some((why, back_at)) = absences.min_by_key(|(_, back_at)| back_at.map_or(u64::MAX, |at| at.0)) else {
        let readers = frame.scenario.group_of(id).map(|group| &state.groups[group.index()]);
        let cursors = readers.map_or(&[][..], |readers| &readers.cursors);
        let own = cursors.iter().filter(|cursor| cursor.owner.is_none_or(|owner| owner.job == frame.scenario.host(id)));
        let paused = own.clone().filter(|cursor| cursor.paused_since.is_some()).count();
        let held = crew.iter().map(|seat| seat.hands.len()).max().unwrap_or(0);
        let wordings = match frame.shown().scores[id.index()].invocations {
            _ if paused > 0 => [format!("{paused} of {} paused", own.count()), format!("{paused} paused")],
            _ if readers.is_some_and(|readers| readers.rebalancing) => ["rebalancing".into(), String::new()],
            count @ 1.. => [counted(count, "invocation", "invocations"), counted(count, "run", "runs")],
            // Some of the crew have no seat on the card.
            _ if crew.len() > frame.layout.cards[id.index()].seats.places => {
                let busy = crew.iter().filter(|seat| !seat.hands.is_empty()).count();
                [format!("{busy} of {} busy", crew.len()), format!("{busy} busy")]
            }
            _ if held > 1 => [format!("holding {held}"), format!("{held} held")],
            _ => Default::default(),
        };
        return (wordings, Paint::Dim);
    };
    let (verb, paint) = if why == DownReason::NotStarted { ("starts", Paint::Dim) } else { ("back", Paint::Bad) };
    let wordings = match back_at.map(|at| roughly(at - frame.time)) {
        Some(wait) => [format!("{verb} in {wait}"), wait],
        None if why == DownReason::NotStarted => ["not started".into(), "off".into()],
        None => ["down".into(), "down".into()],
    };
    (wordings, paint)
}
