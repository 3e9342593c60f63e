//! A job's ledger: one cell for each message that it is owed, or a bar when there are too many.

use queuescope_core::{Fate, JobId, MessageId, Verdict};
use queuescope_explain::fate_words;

use super::glyphs::{CROSS, DEAD_END, OUT_OF_ORDER, TICK, short_id};
use super::{Canvas, Frame};
use crate::geometry::{Point, Rect, lerp, point, rect};
use crate::layout::CELL_PITCH;
use crate::palette::Paint;
use crate::shape::{Action, Anchor, Shape, Target};
use crate::text::{SMALL, SMALL_BOLD};

const TILE_SIZE: f32 = CELL_PITCH - 3.0;
const TILE_RADIUS: f32 = 5.5;
const ID_WIDTH: f32 = 17.0;
const TINT_OPACITY: f32 = 0.17;
/// An icon lands on its cell from this many times its size.
const LANDING_SCALE: f32 = 1.7;
const MOST_EFFECTS_WRITTEN: u32 = 99;

/// As much of a verdict as a cell shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Outcome {
    pub fate: Fate,
    pub effects: u32,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        Self { fate: verdict.fate(), effects: verdict.effects }
    }
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, job: JobId) {
    let grid = frame.layout.cards[job.index()].cells;
    if grid.places == 0 {
        draw_bar(frame, canvas, job, grid.area());
        return;
    }
    let (name, label) = (&frame.scenario.job(job).name, &frame.scenario.job(job).label);
    let aside = frame.lane_aside(job);
    for (index, &message) in frame.after.state.jobs[job.index()].owed.iter().enumerate() {
        let at = grid.centre(index);
        let id = frame.scenario.message_name(message);
        let [before, after] = frame.before_and_after(|state| state.verdict(job, message));
        let changed = before.map(Outcome::from) != after.map(Outcome::from);
        if changed && let Some(old) = before {
            draw_cell(canvas, at, old.into(), &id, 1.0 - frame.phase(0.2, 0.5));
        }
        let Some(verdict) = after else { continue };
        if verdict.fate() == Fate::Pending && is_held_in_batch(frame, job, message) {
            canvas.add(Shape::rounded(at.square(TILE_SIZE), TILE_RADIUS).fill(Paint::Message));
            canvas.add(Shape::text(short_id(&id, ID_WIDTH), at, SMALL, Anchor::Middle, Paint::OnMessage));
        } else {
            draw_cell(canvas, at, verdict.into(), &id, if changed { frame.phase(0.45, 0.95) } else { 1.0 });
        }
        canvas.add_target(Target {
            key: format!("cell:{name}:{id}"),
            area: at.square(CELL_PITCH),
            radius: 6.0,
            label: format!("{label}{aside}, {id}: {}. Ask why", fate_words(verdict)),
            action: Action::Ask(job, message),
        });
    }
}

/// A worker has room to show only one message, so the cells show the whole batch.
fn is_held_in_batch(frame: &Frame, job: JobId, message: MessageId) -> bool {
    let host = frame.scenario.host(job);
    let mut held = frame.state().jobs[host.index()].workers.iter().flat_map(|worker| &worker.held);
    frame.scenario.job(host).batch > 1 && held.any(|copy| copy.message == message)
}

/// `shown` runs from 0 to 1 as the cell takes this outcome.
pub fn draw_cell(canvas: &mut Canvas, at: Point, outcome: Outcome, id: &str, shown: f32) {
    let tile = Shape::rounded(at.square(TILE_SIZE), TILE_RADIUS).faded(shown);
    let (icon, paint) = match outcome.fate {
        Fate::Once => (TICK, Paint::Good),
        Fate::Missed => (CROSS, Paint::Bad),
        Fate::DeadLettered => (DEAD_END, Paint::Bad),
        Fate::Pending => {
            // Inset by half its stroke, to be as large as a tile.
            let outline = Shape::rounded(at.square(TILE_SIZE - 1.0), TILE_RADIUS - 0.5).stroke(Paint::Line, 1.0);
            canvas.add(outline.faded(shown));
            canvas.add(Shape::text(short_id(id, ID_WIDTH), at, SMALL, Anchor::Middle, Paint::Dim).faded(shown));
            return;
        }
        Fate::Duplicated => {
            let times =
                if outcome.effects <= MOST_EFFECTS_WRITTEN { outcome.effects.to_string() } else { "…".into() };
            canvas.add(tile.fill(Paint::Bad));
            canvas.add(Shape::text(times, at, SMALL_BOLD, Anchor::Middle, Paint::Page).faded(shown));
            return;
        }
    };
    canvas.add(tile.fill(paint).faded(TINT_OPACITY));
    canvas.add(Shape::icon(icon, at, lerp(LANDING_SCALE, 1.0, shown)).stroke(paint, 2.0).faded(shown));
}

/// The cell of a message that had its one effect after a later message with its key.
pub fn draw_out_of_order(canvas: &mut Canvas, at: Point, shown: f32) {
    canvas.add(Shape::rounded(at.square(TILE_SIZE), TILE_RADIUS).fill(Paint::Bad).faded(shown * TINT_OPACITY));
    canvas.add(Shape::icon(OUT_OF_ORDER, at, lerp(LANDING_SCALE, 1.0, shown)).stroke(Paint::Bad, 1.8).faded(shown));
}

fn draw_bar(frame: &Frame, canvas: &mut Canvas, job: JobId, area: Rect) {
    const TEXT_MIDDLE: f32 = 8.0;
    const TRACK_TOP: f32 = 18.0;
    const TRACK_HEIGHT: f32 = 5.0;
    let owed_by_the_end = frame.run.sizes.job(job).owed;
    if owed_by_the_end == 0 {
        return;
    }
    let score = frame.score(job);
    let track = rect(area.x + 1.0, area.y + TRACK_TOP, area.w - 2.0, TRACK_HEIGHT);
    canvas.add(Shape::pill(track).fill(Paint::Tray));
    // Every bar starts at the left, and covers the start of the longer one before it.
    let mut end = score.once + score.wrong() + score.pending;
    for (count, paint) in [(score.pending, Paint::Line), (score.wrong(), Paint::Bad), (score.once, Paint::Good)] {
        if count > 0 {
            canvas.add(Shape::pill(Rect { w: track.w * end as f32 / owed_by_the_end as f32, ..track }).fill(paint));
        }
        end -= count;
    }
    let mut parts = score.troubles();
    parts.push(format!("{} waiting", score.pending));
    let text = SMALL.first_fitting(&[&parts.join(" · "), &parts[0]], track.w);
    let paint = if score.wrong() > 0 { Paint::Bad } else { Paint::Dim };
    canvas.add(Shape::text(text, point(track.x, area.y + TEXT_MIDDLE), SMALL, Anchor::Start, paint));
}
