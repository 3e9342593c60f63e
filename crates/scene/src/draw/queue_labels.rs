//! A queue's words: its name, inside it while there is room, and a caption under it.

use queuescope_explain::narration::filter_caption;
use queuescope_explain::run_state::QueuedMessage;
use queuescope_explain::vocabulary;

use super::in_flight::Flights;
use super::{Canvas, Frame};
use crate::geometry::{Rect, lerp, point, smoothstep};
use crate::layout::QueueLayout;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL;

/// The name starts to fade when a message is this far from it, and is gone before they touch.
const FADE_DISTANCE: f32 = 14.0;
const GONE_DISTANCE: f32 = 2.0;
const CAPTION_INSET: f32 = 4.0;
/// The caption's text sits this far below the middle of its line, away from the queue.
const CAPTION_DROP: f32 = 1.0;

/// What the words depend on.
pub struct Labelled<'a> {
    pub name: &'a str,
    /// Before and after the beat in progress.
    pub slots_used: [usize; 2],
    pub shown: &'a [QueuedMessage],
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, queue: &QueueLayout, labelled: Labelled, flights: &Flights) {
    let presence = draw_name_inside(frame, canvas, queue, &labelled, flights);
    if let Some(line) = queue.caption {
        draw_caption(frame, canvas, queue, &labelled, line, presence);
    }
}

/// For words that take turns in one place: those that leave are gone before the others appear.
fn opacity_of(presence: f32) -> f32 {
    smoothstep(presence, 0.5, 1.0)
}

/// With very little room, a name is left out rather than cut to a stump.
fn fit_name(name: &str, room: f32) -> String {
    const LEAST_CUT_WIDTH: f32 = 110.0;
    if room >= LEAST_CUT_WIDTH || SMALL.width(name) <= room { SMALL.fit(name, room) } else { String::new() }
}

/// Returns how far the name is there, from 0 while stored messages leave it no room to 1.
fn draw_name_inside(
    frame: &Frame,
    canvas: &mut Canvas,
    queue: &QueueLayout,
    labelled: &Labelled,
    flights: &Flights,
) -> f32 {
    let name = fit_name(labelled.name, queue.name_room(0));
    let [fitted, fits] =
        labelled.slots_used.map(|messages| !name.is_empty() && SMALL.width(&name) <= queue.name_room(messages));
    // The name goes before a message covers it, and comes back after the message has left.
    let presence = lerp(fitted.into(), fits.into(), if fits { frame.phase(0.8, 1.0) } else { frame.phase(0.0, 0.3) });

    // With no line for a caption, a message that nobody is working on still gets its countdown.
    let waiting = queue.caption.is_none().then(|| countdown(frame, queue, labelled.shown)).flatten();
    let room = queue.name_room(labelled.slots_used[0].max(labelled.slots_used[1]));
    let with_countdown = waiting.filter(|found| !found.is_held).map(|found| format!("{name} · {}", found.words));
    let name = with_countdown.filter(|words| SMALL.width(words) <= room).unwrap_or(name);

    let at = point(queue.area.x + queue.name_inset, queue.slot(0).y);
    let text = Shape::text(name, at, SMALL, Anchor::Start, Paint::Dim);
    let distance = text.bounds().map_or(f32::MAX, |area| flights.clearance(area)) - frame.layout.metrics.message_radius;
    canvas.add(text.faded(opacity_of(presence) * smoothstep(distance, GONE_DISTANCE, FADE_DISTANCE)));
    presence
}

/// A name that has no room inside moves down here, and then the caption shows only if there is room for both.
fn draw_caption(
    frame: &Frame,
    canvas: &mut Canvas,
    queue: &QueueLayout,
    labelled: &Labelled,
    line: Rect,
    presence_inside: f32,
) {
    let y = line.centre().y + CAPTION_DROP;
    let room = line.w - 2.0 * CAPTION_INSET;
    let name = fit_name(labelled.name, room);
    let caption = countdown(frame, queue, labelled.shown)
        .map_or_else(|| filter_caption(frame.scenario, queue.broker), |found| found.words);
    let caption = SMALL.first_fitting(&[&caption, caption.trim_start_matches("only ")], room);
    let has_room_for_both = SMALL.clearance(&name) + SMALL.width(&caption) <= room;
    let caption_opacity = if has_room_for_both { 1.0 } else { opacity_of(presence_inside) };
    let text = |words, x, anchor| Shape::text(words, point(x, y), SMALL, anchor, Paint::Dim);
    canvas.add(text(name, line.x + CAPTION_INSET, Anchor::Start).faded(opacity_of(1.0 - presence_inside)));
    canvas.add(text(caption, line.right() - CAPTION_INSET, Anchor::End).faded(caption_opacity));
}

struct Countdown {
    words: String,
    /// By a worker that is still at it.
    is_held: bool,
}

/// When the next hidden message comes back. A worker that still holds it may yet acknowledge it.
fn countdown(frame: &Frame, queue: &QueueLayout, shown: &[QueuedMessage]) -> Option<Countdown> {
    let hidden = shown.iter().filter(|queued| !queued.notice).filter_map(|queued| Some((queued, queued.hidden?)));
    let (queued, hidden) = hidden.min_by_key(|(_, hidden)| hidden.until)?;
    let still_holds =
        |holder| frame.before.state.worker(holder).is_some_and(|worker| worker.held.contains(&queued.copy));
    let words = vocabulary(frame.scenario, queue.broker);
    let (verb, is_held) = match queued.holder {
        _ if queued.backing_off => ("backs off for", false),
        Some(holder) if !still_holds(holder) => (words.abandoned_countdown, false),
        holder => (words.held_countdown, holder.is_some()),
    };
    let id = frame.scenario.message_name(queued.copy.message);
    Some(Countdown { words: format!("{id} {verb} {}", frame.time_until(hidden.until)?), is_held })
}
