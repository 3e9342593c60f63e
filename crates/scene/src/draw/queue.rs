//! A queue or a Pub/Sub subscription: messages line up from the right, and a hidden one stays as a ghost inside its lease.

use queuescope_core::{BrokerId, CopyId, Fact, Node, Removal, System, Verb};

use super::{Frame, Pen, glyphs, queue_tags};
use crate::geometry::{Point, Rect, lerp, point, rect};
use crate::layout::{Flow, TRAY};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL, SMALL_BOLD};
use queuescope_explain::filter;
use queuescope_explain::run_state::{Letter, RunState};
use queuescope_explain::sentence::{roughly, say};
use queuescope_explain::topology::{feed, groups_on, is_subscription, takes_failures};

const PITCH: f32 = 41.0;
const CAPTION: f32 = 17.0;

/// The messages that a tray has room to show, and how many more it holds.
struct VisibleMessages {
    letters: Vec<Letter>,
    more: usize,
}

pub fn frame(frame: &Frame, id: BrokerId) -> Rect {
    let area = frame.layout.brokers[id.index()];
    if frame.layout.flow == Flow::Across { Rect { h: area.h + CAPTION, ..area } } else { area }
}

/// Where the messages stand: all of the tray but the row for its name, if it has one.
fn shelf(frame: &Frame, id: BrokerId) -> Rect {
    let (area, height) = (frame.layout.brokers[id.index()], TRAY + queue_tags::height(frame.scenario, id));
    rect(area.x, area.bottom() - height, area.w, height)
}

fn slot(shelf: Rect, index: usize) -> Point {
    point(shelf.right() - TRAY / 2.0 - index as f32 * PITCH, shelf.y + TRAY / 2.0)
}

pub fn has_room_for_name(name: &str, messages: usize, width: f32) -> bool {
    SMALL.width(name) + 20.0 + messages as f32 * PITCH <= width
}

fn lineup(frame: &Frame, state: &RunState, id: BrokerId) -> VisibleMessages {
    let slots = ((frame.layout.brokers[id.index()].w - TRAY) / PITCH) as usize + 1;
    let store = state.store(id);
    let mut letters: Vec<Letter> = store.inbox.iter().take(slots).copied().collect();
    let mut count = store.queued();
    // A log in an imagined lane passes for a queue that keeps each message until every job has had it.
    for (index, partition) in store.partitions.iter().enumerate() {
        let cursors = groups_on(frame.scenario, id).into_iter().filter_map(|group| state.cursor(group, index).offset);
        let unread = cursors.min().unwrap_or(0).max(partition.start);
        count += partition.end().saturating_sub(unread);
        letters.extend(partition.from(unread).take(slots).map(|(_, (copy, since))| Letter::new(copy, since)));
    }
    letters.truncate(if count > slots { slots - 1 } else { slots });
    VisibleMessages { more: count - letters.len(), letters }
}

impl VisibleMessages {
    fn find(&self, copy_id: CopyId) -> Option<usize> {
        self.letters.iter().position(|letter| letter.copy.id == copy_id)
    }
}

/// Where a copy is, and whether it shows there. One that is only counted is at the count.
pub fn spot(frame: &Frame, state: &RunState, id: BrokerId, copy_id: CopyId) -> (Point, bool) {
    let lineup = lineup(frame, state, id);
    let index = lineup.find(copy_id);
    (slot(shelf(frame, id), index.unwrap_or(lineup.letters.len())), index.is_some())
}

/// Whether all that feeds the tray is a subscription that is still to come, or has expired.
fn cut_off(frame: &Frame, id: BrokerId) -> bool {
    let mut feeds = frame.run.topology.edges.iter().filter(|(_, to)| *to == Node::Broker(id)).peekable();
    feeds.peek().is_some()
        && feeds.all(|(from, _)| {
            matches!(*from, Node::Broker(topic) if feed(frame.scenario, topic, id).is_some() && !frame.feeds(topic, id))
        })
}

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    let (before, after) = (lineup(frame, &frame.before.state, id), lineup(frame, &frame.after.state, id));
    let cut_off = cut_off(frame, id);
    let radius = if area.h > TRAY { 16.0 } else { TRAY / 2.0 };
    let tray = |inset| Shape::rounded(area.inset(inset), radius);
    pen.add(match () {
        _ if cut_off => tray(0.75).stroke(Paint::Line, 1.5).dashed(),
        _ if takes_failures(frame.scenario, id) => tray(0.5).fill(Paint::Tray).stroke(Paint::Bad, 1.2).dashed(),
        _ => tray(0.0).fill(Paint::Tray),
    });
    frame.inspectable(pen, Node::Broker(id), area, radius);

    let label = match () {
        _ if frame.state().store(id).unsubscribed => "expired",
        _ if cut_off => "not subscribed",
        _ => &frame.scenario.broker(id).label,
    };
    let label = SMALL.fit(label, area.w - 28.0);
    let shelf = shelf(frame, id);
    let has_row = shelf.y > area.y + 1.0;
    let fits = |lineup: &VisibleMessages| {
        f32::from(has_row || has_room_for_name(&label, lineup.letters.len() + lineup.more.min(1), area.w))
    };
    let opacity = lerp(
        fits(&before),
        fits(&after),
        if fits(&after) > 0.0 { frame.phase(0.8, 1.0) } else { frame.phase(0.0, 0.3) },
    );
    let name = |at| Shape::text(&*label, at, SMALL, Anchor::Start, Paint::Dim);
    pen.add(name(point(area.x + 16.0, if has_row { area.y + 12.5 } else { area.centre().y })).faded(opacity));

    let shown = if frame.progress < 0.9 { &before } else { &after };
    if shown.more > 0 {
        // The count gives way to a message that slides out from under it.
        let yields = frame.progress < 0.9 && after.more < before.more;
        let opacity = if yields { 1.0 - frame.phase(0.55, 0.85) } else { 1.0 };
        overflow(frame, pen, id, slot(shelf, shown.letters.len()), shown, opacity);
    }
    letters(frame, pen, id, &before, &after);
    if frame.layout.flow == Flow::Across {
        let at = point(area.right() - 8.0, area.bottom() + CAPTION - 6.5);
        let caption =
            SMALL.first_fitting(&[&countdown(frame, id, shown).unwrap_or_else(|| admits(frame, id))], area.w - 8.0);
        if SMALL.clearance(&label) + SMALL.width(&caption) <= area.w - 24.0 {
            pen.add(name(point(area.x + 16.0, at.y)).faded(1.0 - opacity));
        }
        pen.add(Shape::text(caption, at, SMALL, Anchor::End, Paint::Dim));
    }
}

/// The messages that do not fit: a count, over a level that is full at the most the queue will ever have taken.
fn overflow(frame: &Frame, pen: &mut Pen, id: BrokerId, at: Point, lineup: &VisibleMessages, opacity: f32) {
    let count = match lineup.more {
        ..1_000 => format!("+{}", lineup.more),
        1_000..1_000_000 => format!("{}k", lineup.more / 1_000),
        _ => format!("{}M", lineup.more / 1_000_000),
    };
    pen.add(Shape::text(count, at.shifted(0.0, -3.0), SMALL_BOLD, Anchor::Middle, Paint::Ink).faded(opacity));
    let level =
        (lineup.more + lineup.letters.len()) as f32 / frame.run.report.brokers[id.index()].accepted.max(1) as f32;
    let gauge = rect(at.x - 13.0, at.y + 7.0, 26.0, 4.0);
    pen.add(Shape::pill(gauge).fill(Paint::Line).faded(opacity));
    pen.add(Shape::pill(Rect { w: lerp(4.0, gauge.w, level.min(1.0)), ..gauge }).fill(Paint::Ink).faded(opacity));
}

fn letters(frame: &Frame, pen: &mut Pen, id: BrokerId, before: &VisibleMessages, after: &VisibleMessages) {
    let area = shelf(frame, id);
    for (index, letter) in before.letters.iter().enumerate() {
        if after.find(letter.copy.id).is_some() {
            continue;
        }
        let why = frame.happening().find_map(|fact| match fact {
            Fact::Removed { copy, why, .. } if copy == letter.copy => Some(why),
            _ => None,
        });
        match why {
            // These travel on, and are drawn in flight.
            Some(Removal::DeadLettered | Removal::Redriven) => {}
            Some(Removal::TooOld | Removal::Unsubscribed) => {
                let gone = frame.phase(0.0, 0.8);
                draw_letter(frame, pen, id, letter, slot(area, index).shifted(0.0, 6.0 * gone), 1.0 - gone);
            }
            _ => draw_letter(frame, pen, id, letter, slot(area, index), 1.0 - frame.phase(0.45, 0.75)),
        }
    }
    for (index, letter) in after.letters.iter().enumerate() {
        let arriving = |fact| matches!(fact, Fact::Accepted { copy, .. } if copy == letter.copy);
        if frame.happening().any(arriving) {
            continue;
        }
        let was = before.find(letter.copy.id);
        let slide = frame.phase(0.55, 1.0);
        let at = slot(area, was.unwrap_or(before.letters.len())).towards(slot(area, index), slide);
        match was.map(|was| &before.letters[was]) {
            Some(old) if old.hidden.is_some() != letter.hidden.is_some() => {
                let turned = frame.phase(0.0, if letter.hidden.is_some() { 0.3 } else { 0.9 });
                draw_letter(frame, pen, id, old, at, 1.0 - turned);
                draw_letter(frame, pen, id, letter, at, turned);
            }
            Some(_) => draw_letter(frame, pen, id, letter, at, 1.0),
            None => draw_letter(frame, pen, id, letter, at, slide),
        }
        frame.askable(pen, id, letter.copy, at);
    }
}

fn draw_letter(frame: &Frame, pen: &mut Pen, id: BrokerId, letter: &Letter, at: Point, opacity: f32) {
    queue_tags::draw(frame, pen, id, letter, at, opacity);
    let Some(hidden) = letter.hidden else {
        let within_reach = if queue_tags::is_locked(frame, id, letter) { 0.72 } else { 1.0 };
        return frame.disc(pen, letter.copy.message, at, 1.0, opacity * within_reach);
    };
    let paint =
        letter.holder.filter(|_| !letter.backing_off).map_or(Paint::Dim, |worker| frame.run.job_paint(worker.job));
    glyphs::ring(pen, at, hidden.left(frame.time), paint, opacity);
    glyphs::ghost(pen, &frame.scenario.message_name(letter.copy.message), at, opacity);
}

/// When the next hidden message comes back. A worker that is still busy with it may yet delete it.
fn countdown(frame: &Frame, id: BrokerId, lineup: &VisibleMessages) -> Option<String> {
    let hidden = lineup.letters.iter().filter_map(|letter| Some((letter, letter.hidden?)));
    let (letter, hidden) = hidden.min_by_key(|(_, hidden)| hidden.until)?;
    let seat = letter.holder.and_then(|worker| frame.before.state.seat(worker));
    let held = seat.is_some_and(|seat| seat.hands.contains(&letter.copy));
    let verb = match () {
        _ if letter.backing_off => "backs off for",
        _ if is_subscription(frame.scenario, id) => "ack deadline in",
        _ if held || letter.holder.is_none() => "hidden for",
        _ => "returns in",
    };
    Some(format!("{} {verb} {}", frame.scenario.message_name(letter.copy.message), roughly(hidden.until - frame.time)))
}

/// What the filter in front of the queue lets through, if it never changes.
fn admits(frame: &Frame, id: BrokerId) -> String {
    let scenario = frame.scenario;
    if let System::PubsubSubscription(taken) = &scenario.broker(id).system {
        return taken.filter.as_ref().map(|filter| filter.text.clone()).unwrap_or_default();
    }
    let changes = scenario.events.iter().any(|event| matches!(event.verb, Verb::Set(_)));
    let mut filters = scenario.brokers.iter().filter_map(|topic| match &topic.system {
        System::Sns(sns) => sns.subscriptions.iter().find(|taken| taken.queue == id)?.filter.as_ref(),
        _ => None,
    });
    filters
        .next()
        .filter(|_| !changes)
        .map(|filter| say!("only if {}", filter::wants(filter)).plain(scenario))
        .unwrap_or_default()
}
