//! A queue: messages line up from the right, and a hidden one stays as an outline inside the ring of its lease.

use queuescope_core::{BrokerId, CopyId, Fact, Node, Removal};
use queuescope_explain::narration::filter_caption;
use queuescope_explain::roughly;
use queuescope_explain::run_state::{QueuedMessage, RunState};
use queuescope_explain::topology::{groups_on, takes_failures};
use queuescope_explain::vocabulary;

use super::in_flight::Spot;
use super::{Canvas, Frame, glyphs, queue_tags};
use crate::geometry::{Point, Rect, lerp, point, rect};
use crate::layout::{Flow, QUEUE_HEIGHT, SLOT_PITCH, has_room_for_name, slots_height};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD};

const CAPTION_HEIGHT: f32 = 17.0;
/// From the bottom of the queue.
const CAPTION_MIDDLE: f32 = 10.5;
const CAPTION_INSET: f32 = 8.0;
const NAME_INSET: f32 = 16.0;
const NAME_END_MARGIN: f32 = 12.0;
const NAME_ROW_MIDDLE: f32 = 12.5;
/// Of a queue that is too tall to be a pill.
const TALL_RADIUS: f32 = 16.0;
/// Of a message that must wait for an earlier one with its key.
const BLOCKED_OPACITY: f32 = 0.72;
/// How far a message falls as it expires.
const EXPIRY_DROP: f32 = 6.0;
/// The count and the caption change this far into a beat, when the messages have all but finished sliding.
const LATE_SWITCH_OVER: f32 = 0.9;

/// The messages that a queue has room to show, oldest first, and how many more it holds.
struct Contents {
    shown: Vec<QueuedMessage>,
    more: usize,
}

impl Contents {
    fn of(frame: &Frame, state: &RunState, id: BrokerId) -> Self {
        let slots = ((frame.layout.brokers[id.index()].w - QUEUE_HEIGHT) / SLOT_PITCH) as usize + 1;
        let broker = state.broker(id);
        let mut shown: Vec<QueuedMessage> = broker.queue.iter().take(slots).copied().collect();
        let mut count = broker.queued();
        // A log in an imagined lane passes for a queue that keeps each message until every job has had it.
        for (index, partition) in broker.partitions.iter().enumerate() {
            let offsets =
                groups_on(frame.scenario, id).into_iter().filter_map(|group| state.cursor(group, index).offset);
            let first_unread = offsets.min().unwrap_or(0).max(partition.start);
            count += partition.end().saturating_sub(first_unread);
            shown.extend(
                partition
                    .records_from(first_unread)
                    .take(slots)
                    .map(|(_, (copy, since))| QueuedMessage::new(copy, since)),
            );
        }
        // When they do not all fit, the last slot holds the count.
        shown.truncate(if count > slots { slots - 1 } else { slots });
        Self { more: count - shown.len(), shown }
    }

    fn slot_of(&self, copy: CopyId) -> Option<usize> {
        self.shown.iter().position(|queued| queued.copy.id == copy)
    }

    fn slots_used(&self) -> usize {
        self.shown.len() + usize::from(self.more > 0)
    }
}

pub fn area_with_caption(frame: &Frame, id: BrokerId) -> Rect {
    let area = frame.layout.brokers[id.index()];
    match frame.layout.flow {
        Flow::Across => Rect { h: area.h + CAPTION_HEIGHT, ..area },
        Flow::Down => area,
    }
}

/// All of the queue but the row for its name, if it has one.
fn slots_area(frame: &Frame, id: BrokerId) -> Rect {
    let area = frame.layout.brokers[id.index()];
    let height = slots_height(frame.scenario, id);
    rect(area.x, area.bottom() - height, area.w, height)
}

fn slot_centre(slots: Rect, index: usize) -> Point {
    point(slots.right() - QUEUE_HEIGHT / 2.0 - index as f32 * SLOT_PITCH, slots.y + QUEUE_HEIGHT / 2.0)
}

/// Where a copy is. One that is only counted is at the count.
pub fn spot(frame: &Frame, state: &RunState, id: BrokerId, copy: CopyId) -> Spot {
    let contents = Contents::of(frame, state, id);
    let slot = contents.slot_of(copy);
    Spot { at: slot_centre(slots_area(frame, id), slot.unwrap_or(contents.shown.len())), is_visible: slot.is_some() }
}

/// Whether all that feeds the queue is subscriptions that are still to come, or have expired.
fn is_cut_off(frame: &Frame, id: BrokerId) -> bool {
    let is_inactive_subscription = |source: Node| match source {
        Node::Broker(topic) => frame.scenario.subscription(topic, id).is_some() && !frame.is_subscribed(topic, id),
        Node::Producer(_) | Node::Job(_) => false,
    };
    let mut incoming = frame.run.topology.edges.iter().filter(|(_, to)| *to == Node::Broker(id)).peekable();
    incoming.peek().is_some() && incoming.all(|(from, _)| is_inactive_subscription(*from))
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    let slots = slots_area(frame, id);
    let [before, after] = frame.before_and_after(|state| Contents::of(frame, state, id));
    let is_cut_off = is_cut_off(frame, id);
    let radius = if area.h > QUEUE_HEIGHT { TALL_RADIUS } else { QUEUE_HEIGHT / 2.0 };
    canvas.add(if is_cut_off {
        Shape::rounded(area.inset(0.75), radius).stroke(Paint::Line, 1.5).dashed()
    } else if takes_failures(frame.scenario, id) {
        Shape::rounded(area.inset(0.5), radius).fill(Paint::Tray).stroke(Paint::Bad, 1.2).dashed()
    } else {
        Shape::rounded(area, radius).fill(Paint::Tray)
    });
    frame.add_inspect_target(canvas, Node::Broker(id), area, radius);

    let name = if frame.state().broker(id).unsubscribed {
        "expired"
    } else if is_cut_off {
        "not subscribed"
    } else {
        &frame.scenario.broker(id).label
    };
    let name = SMALL.fit(name, area.w - (NAME_INSET + NAME_END_MARGIN));
    let name_at = |y: f32| Shape::text(&name, point(area.x + NAME_INSET, y), SMALL, Anchor::Start, Paint::Dim);
    let has_name_row = slots.y > area.y + 1.0;
    let [fitted, fits] =
        [&before, &after].map(|contents| has_name_row || has_room_for_name(&name, contents.slots_used(), area.w));
    // The name goes before a message covers it, and comes back after the message has left.
    let fade = if fits { frame.phase(0.8, 1.0) } else { frame.phase(0.0, 0.3) };
    let name_opacity = lerp(fitted.into(), fits.into(), fade);
    canvas.add(name_at(if has_name_row { area.y + NAME_ROW_MIDDLE } else { area.centre().y }).faded(name_opacity));

    let is_early = frame.progress < LATE_SWITCH_OVER;
    let current = if is_early { &before } else { &after };
    if current.more > 0 {
        // The count gives way to a message that slides out from under it.
        let opacity = if is_early && after.more < before.more { 1.0 - frame.phase(0.55, 0.85) } else { 1.0 };
        draw_overflow(frame, canvas, id, slot_centre(slots, current.shown.len()), current, opacity);
    }
    draw_leaving(frame, canvas, id, &before, &after);
    draw_staying(frame, canvas, id, &before, &after);

    if frame.layout.flow == Flow::Across {
        let at = point(area.right() - CAPTION_INSET, area.bottom() + CAPTION_MIDDLE);
        let caption = countdown(frame, id, current).unwrap_or_else(|| filter_caption(frame.scenario, id));
        let caption = SMALL.first_fitting(&[&caption], area.w - CAPTION_INSET);
        // A covered name moves down beside the caption.
        if SMALL.clearance(&name) + SMALL.width(&caption) <= area.w - (NAME_INSET + CAPTION_INSET) {
            canvas.add(name_at(at.y).faded(1.0 - name_opacity));
        }
        canvas.add(Shape::text(caption, at, SMALL, Anchor::End, Paint::Dim));
    }
}

/// The messages that do not fit: a count, over a gauge that is full at all that the queue will ever have accepted.
fn draw_overflow(frame: &Frame, canvas: &mut Canvas, id: BrokerId, at: Point, contents: &Contents, opacity: f32) {
    const GAUGE_WIDTH: f32 = 26.0;
    const GAUGE_HEIGHT: f32 = 4.0;
    const GAUGE_DROP: f32 = 7.0;
    const COUNT_RISE: f32 = 3.0;
    let count = match contents.more {
        more @ ..1_000 => format!("+{more}"),
        more @ 1_000..1_000_000 => format!("{}k", more / 1_000),
        more => format!("{}M", more / 1_000_000),
    };
    canvas.add(Shape::text(count, at.shifted(0.0, -COUNT_RISE), SMALL_BOLD, Anchor::Middle, Paint::Ink).faded(opacity));
    let level =
        (contents.more + contents.shown.len()) as f32 / frame.run.report.brokers[id.index()].accepted.max(1) as f32;
    let gauge = rect(at.x - GAUGE_WIDTH / 2.0, at.y + GAUGE_DROP, GAUGE_WIDTH, GAUGE_HEIGHT);
    let filled = Rect { w: lerp(GAUGE_HEIGHT, GAUGE_WIDTH, level.min(1.0)), ..gauge };
    canvas.add(Shape::pill(gauge).fill(Paint::Line).faded(opacity));
    canvas.add(Shape::pill(filled).fill(Paint::Ink).faded(opacity));
}

/// The messages that are shown before this beat and not after it.
fn draw_leaving(frame: &Frame, canvas: &mut Canvas, id: BrokerId, before: &Contents, after: &Contents) {
    for (slot, queued) in before.shown.iter().enumerate().filter(|(_, queued)| after.slot_of(queued.copy.id).is_none())
    {
        let at = slot_centre(slots_area(frame, id), slot);
        let removal = frame.happening().find_map(|fact| match fact {
            Fact::Removed { copy, why, .. } if copy == queued.copy => Some(why),
            _ => None,
        });
        match removal {
            // These travel on, and are drawn in flight.
            Some(Removal::DeadLettered | Removal::Redriven) => {}
            Some(Removal::TooOld | Removal::Unsubscribed) => {
                let gone = frame.phase(0.0, 0.8);
                draw_queued(frame, canvas, id, queued, at.shifted(0.0, EXPIRY_DROP * gone), 1.0 - gone);
            }
            _ => draw_queued(frame, canvas, id, queued, at, 1.0 - frame.phase(0.45, 0.75)),
        }
    }
}

/// The messages that are shown after this beat, each sliding to its slot from the one that it had, or from the count.
fn draw_staying(frame: &Frame, canvas: &mut Canvas, id: BrokerId, before: &Contents, after: &Contents) {
    let slots = slots_area(frame, id);
    let slide = frame.phase(0.55, 1.0);
    for (slot, queued) in after.shown.iter().enumerate().filter(|(_, queued)| !frame.is_arriving(queued.copy)) {
        let old_slot = before.slot_of(queued.copy.id);
        let at = slot_centre(slots, old_slot.unwrap_or(before.shown.len())).towards(slot_centre(slots, slot), slide);
        match old_slot.map(|slot| &before.shown[slot]) {
            Some(old) if old.hidden.is_some() != queued.hidden.is_some() => {
                let changed = frame.phase(0.0, if queued.hidden.is_some() { 0.3 } else { 0.9 });
                draw_queued(frame, canvas, id, old, at, 1.0 - changed);
                draw_queued(frame, canvas, id, queued, at, changed);
            }
            Some(_) => draw_queued(frame, canvas, id, queued, at, 1.0),
            None => draw_queued(frame, canvas, id, queued, at, slide),
        }
        frame.add_ask_target(canvas, id, queued.copy, at);
    }
}

fn draw_queued(frame: &Frame, canvas: &mut Canvas, id: BrokerId, queued: &QueuedMessage, at: Point, opacity: f32) {
    queue_tags::draw(frame, canvas, id, queued, at, opacity);
    if let Some(hidden) = queued.hidden {
        let lease_holder = queued.holder.filter(|_| !queued.backing_off);
        let paint = lease_holder.map_or(Paint::Dim, |worker| frame.run.job_paint(worker.job));
        glyphs::lease_ring(canvas, at, hidden.left(frame.time), paint, opacity);
        glyphs::hidden_message(canvas, &frame.scenario.message_name(queued.copy.message), at, opacity);
    } else {
        let dimming = if queue_tags::is_blocked(frame, id, queued) { BLOCKED_OPACITY } else { 1.0 };
        frame.draw_message(canvas, queued.copy.message, at, 1.0, opacity * dimming);
    }
}

/// When the next hidden message comes back. A worker that still holds it may yet acknowledge it.
fn countdown(frame: &Frame, id: BrokerId, contents: &Contents) -> Option<String> {
    let hidden = contents.shown.iter().filter_map(|queued| Some((queued, queued.hidden?)));
    let (queued, hidden) = hidden.min_by_key(|(_, hidden)| hidden.until)?;
    let still_holds =
        |holder| frame.before.state.worker(holder).is_some_and(|worker| worker.held.contains(&queued.copy));
    let words = vocabulary(frame.scenario, id);
    let verb = match queued.holder {
        _ if queued.backing_off => "backs off for",
        Some(holder) if !still_holds(holder) => words.abandoned_countdown,
        _ => words.held_countdown,
    };
    Some(format!("{} {verb} {}", frame.scenario.message_name(queued.copy.message), roughly(hidden.until - frame.time)))
}
