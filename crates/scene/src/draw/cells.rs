//! A job's ledger: one cell for each message that it is owed, or a bar when there are too many.

use queuescope_core::{Fate, JobId, Verdict};

use super::glyphs::{CROSS, DEAD_END, TICK, short_id};
use super::{Frame, Pen};
use crate::geometry::{Point, Rect, lerp, point, rect};
use crate::layout::CELL;
use crate::palette::Paint;
use crate::shape::{Action, Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD};
use queuescope_explain::sentence::fate_words;

pub fn draw(frame: &Frame, pen: &mut Pen, job: JobId) {
    let grid = frame.layout.cards[job.index()].cells;
    if grid.places == 0 {
        return bar(frame, pen, job, grid.area());
    }
    let (turned, host) = (frame.phase(0.45, 0.95), frame.scenario.host(job));
    let in_hand = |message| {
        frame.state().jobs[host.index()].seats.iter().flat_map(|seat| &seat.hands).any(|held| held.message == message)
    };
    for (index, &message) in frame.after.state.jobs[job.index()].owed.iter().enumerate() {
        let [before, after] = [frame.before, frame.after].map(|reel| reel.state.verdict(job, message));
        let (at, id) = (grid.centre(index), frame.scenario.message_name(message));
        let look = |verdict: Verdict| (verdict.fate(), verdict.effects);
        let changed = before.map(look) != after.map(look);
        if let Some(verdict) = before.filter(|_| changed) {
            cell(pen, at, look(verdict), &id, 1.0 - frame.phase(0.2, 0.5));
        }
        let Some(verdict) = after else { continue };
        // A batch shows as the cells of all that is in hand.
        if frame.scenario.job(host).batch > 1 && verdict.fate() == Fate::Pending && in_hand(message) {
            pen.add(Shape::rounded(at.square(CELL - 3.0), 5.5).fill(Paint::Message));
            pen.add(Shape::text(short_id(&id, 17.0), at, SMALL, Anchor::Middle, Paint::OnMessage));
        } else {
            cell(pen, at, look(verdict), &id, if changed { turned } else { 1.0 });
        }
        let (owner, place) = (frame.scenario.job(job), frame.run.topology.aside(frame.scenario.source(job)));
        let label = format!("{}{place}, {id}: {}. Ask why", owner.label, fate_words(verdict));
        pen.target(format!("cell:{}:{id}", owner.name), at.square(CELL), 6.0, label, Action::Ask(job, message));
    }
}

/// `shown` runs from 0 to 1 as the cell takes this look.
pub fn cell(pen: &mut Pen, at: Point, (fate, effects): (Fate, u32), id: &str, shown: f32) {
    let tile = Shape::rounded(at.square(CELL - 3.0), 5.5).faded(shown);
    let icon = |data, paint| Shape::icon(data, at, lerp(1.7, 1.0, shown)).stroke(paint, 2.0).faded(shown);
    match fate {
        Fate::Pending => {
            pen.add(Shape::rounded(at.square(CELL - 4.0), 5.0).stroke(Paint::Line, 1.0).faded(shown));
            pen.add(Shape::text(short_id(id, 17.0), at, SMALL, Anchor::Middle, Paint::Dim).faded(shown));
        }
        Fate::Once => {
            pen.add(tile.fill(Paint::Good).faded(0.17));
            pen.add(icon(TICK, Paint::Good));
        }
        Fate::Missed | Fate::DeadLettered => {
            pen.add(tile.fill(Paint::Bad).faded(0.17));
            pen.add(icon(if fate == Fate::Missed { CROSS } else { DEAD_END }, Paint::Bad));
        }
        Fate::Duplicated => {
            pen.add(tile.fill(Paint::Bad));
            let times = if effects < 100 { effects.to_string() } else { "…".into() };
            pen.add(Shape::text(times, at, SMALL_BOLD, Anchor::Middle, Paint::Page).faded(shown));
        }
    }
}

fn bar(frame: &Frame, pen: &mut Pen, job: JobId, area: Rect) {
    let (score, total) = (frame.shown().scores[job.index()], frame.run.topology.jobs[job.index()].cells);
    if total == 0 {
        return;
    }
    let track = rect(area.x + 1.0, area.y + 18.0, area.w - 2.0, 5.0);
    pen.add(Shape::pill(track).fill(Paint::Tray));
    let mut filled = score.once + score.wrong() + score.waiting;
    for (count, paint) in [(score.waiting, Paint::Line), (score.wrong(), Paint::Bad), (score.once, Paint::Good)] {
        if count > 0 {
            pen.add(Shape::pill(Rect { w: track.w * filled as f32 / total as f32, ..track }).fill(paint));
        }
        filled -= count;
    }
    let mut parts = score.troubles();
    parts.push(format!("{} waiting", score.waiting));
    let text = SMALL.first_fitting(&[&parts.join(" · "), &parts[0]], track.w);
    let paint = if score.wrong() > 0 { Paint::Bad } else { Paint::Dim };
    pen.add(Shape::text(text, point(track.x, area.y + 8.0), SMALL, Anchor::Start, paint));
}
