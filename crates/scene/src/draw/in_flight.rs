//! Whatever is in flight during a beat: messages going forward along wires, and acknowledgements coming back.

use queuescope_core::{BrokerId, CopyId, Fact, MessageId, Move, NoAckReason, Node, Refusal, Removal, WorkerId, Writer};

use super::glyphs::{CROSS, DISC, TICK};
use super::{Frame, Pen, log, producer, queue, workers};
use crate::geometry::{Point, Wire, clamped, lerp, point, point_along, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;
use queuescope_explain::run_state::{Errand, Leg, RunState};
use queuescope_explain::topology::Look;

const RIM: f32 = 2.0;

/// One end of a journey: the way between its wire and its resting place, and whether a message shows there.
#[derive(Default)]
struct End {
    track: Vec<Point>,
    visible: bool,
    partition: usize,
}

pub fn draw(frame: &Frame, pen: &mut Pen) {
    if let Some(errand) = frame.errand {
        run_errand(frame, pen, errand);
    }
    for fact in frame.happening() {
        match fact {
            Fact::Accepted { broker, copy, from, .. } => {
                let (start, wire) = departure(frame, from, broker);
                let mut end = resting(frame, &frame.after.state, broker, copy.id);
                if frame.look(broker) == Look::Log {
                    let fork = log::fork(frame.layout.rack(broker), end.partition);
                    end.track.splice(..0, fork.polyline());
                }
                fly(frame, pen, copy.message, start, wire, end);
            }
            Fact::Refused { broker, message, from, why }
                if !matches!(why, Refusal::NotSubscribed | Refusal::Unsubscribed) =>
            {
                turn_away(frame, pen, message, departure(frame, from, broker).1, why == Refusal::Filtered);
            }
            Fact::Throttled { broker, message, from, partition, .. } => {
                let mut wire = departure(frame, from, broker).1;
                if frame.look(broker) == Look::Log {
                    wire.extend(log::fork(frame.layout.rack(broker), partition as usize).polyline());
                }
                turn_away(frame, pen, message, wire, false);
            }
            Fact::Delivered { worker, copy, .. } => {
                let start = resting(frame, &frame.before.state, frame.scenario.source(worker.job), copy.id);
                let wire = frame.wire_to(worker.job, start.partition).as_ref().map(Wire::polyline).unwrap_or_default();
                let (seat, own) = workers::spot(frame, worker.job, worker.seat);
                let in_front = workers::holding(&frame.after.state, worker).is_some_and(|(_, held)| held == copy);
                fly(
                    frame,
                    pen,
                    copy.message,
                    start,
                    wire,
                    End { track: vec![seat], visible: own && in_front, partition: 0 },
                );
            }
            Fact::Started { worker, job, copy, .. } => {
                let from =
                    workers::holding(&frame.before.state, worker).filter(|(card, held)| *held == copy && *card != job);
                if let Some((card, _)) = from {
                    let [from, to] = [card, job].map(|card| workers::spot(frame, card, worker.seat).0);
                    frame.disc(pen, copy.message, from.towards(to, frame.phase(0.0, 1.0)), 1.0, 1.0);
                }
            }
            Fact::Removed { why: Removal::Deleted(worker), .. } => acknowledge(frame, pen, worker, 0, true),
            Fact::Cursor { why: Move::Commit(worker), partition, .. }
                if frame.scenario.share_of(worker.job).is_none() =>
            {
                acknowledge(frame, pen, worker, partition as usize, true)
            }
            Fact::Passed { why: Move::Commit(worker), copy, .. } if frame.scenario.share_of(worker.job).is_some() => {
                let from = resting(frame, &frame.before.state, frame.scenario.source(worker.job), copy.id);
                let taken =
                    !frame.happening().any(|fact| matches!(fact, Fact::GaveUp { copy: same, .. } if same == copy));
                acknowledge(frame, pen, worker, from.partition, taken)
            }
            Fact::Unanswered { broker, message, from, why: NoAckReason::WriteLost, .. } => {
                turn_away(frame, pen, message, departure(frame, from, broker).1, false)
            }
            Fact::AckRefused { worker, .. } => acknowledge(frame, pen, worker, 0, false),
            _ => {}
        }
    }
}

fn resting(frame: &Frame, state: &RunState, broker: BrokerId, copy_id: CopyId) -> End {
    let (partition, at, visible) = match frame.look(broker) {
        // A message goes into a topic at its rim, and its copies come out there.
        Look::Hub => return End::default(),
        Look::Log => log::spot(frame.layout.rack(broker), state, broker, copy_id),
        Look::Tray => {
            let (at, visible) = queue::spot(frame, state, broker, copy_id);
            (0, at, visible)
        }
    };
    End { track: vec![at], visible, partition }
}

/// Where a write sets out from, and the wire that it takes to `to`.
fn departure(frame: &Frame, from: Writer, to: BrokerId) -> (End, Vec<Point>) {
    let wire = |from, to| frame.wire(from, to).map(Wire::polyline).unwrap_or_default();
    let inside = |broker, copy_id| resting(frame, &frame.before.state, broker, copy_id);
    let target = Node::Broker(to);
    match from {
        Writer::Producer(id) => (End::default(), wire(Node::Producer(id), target)),
        Writer::Job(job, _) => (End::default(), wire(Node::Job(frame.scenario.host(job)), target)),
        Writer::Topic(broker, copy_id) | Writer::DeadLetter(broker, copy_id) => {
            (inside(broker, copy_id), wire(Node::Broker(broker), target))
        }
        Writer::Redrive(broker, copy_id) => {
            (inside(broker, copy_id), wire(target, Node::Broker(broker)).into_iter().rev().collect())
        }
        Writer::Duplicate(copy_id) | Writer::Sought(copy_id) | Writer::Follower(copy_id) => {
            (inside(to, copy_id), Vec::new())
        }
    }
}

/// A message grows out of a place where it did not show, and shrinks into one where it will not.
fn fly(frame: &Frame, pen: &mut Pen, message: MessageId, start: End, wire: Vec<Point>, end: End) {
    let born = if start.visible { 1.0 } else { frame.phase(0.0, 0.25) };
    let alive = if end.visible { 1.0 } else { 1.0 - frame.phase(0.8, 1.0) };
    let at = point_along(&[start.track, wire, end.track].concat(), frame.phase(0.0, 1.0));
    let at = on_stage(frame, at);
    // A rim sets it apart from the messages that it passes over.
    let aloft = frame.phase(0.0, 0.15) - frame.phase(0.85, 1.0);
    pen.add(Shape::circle(at, (DISC + RIM * aloft) * born * alive).fill(Paint::Page));
    frame.disc(pen, message, at, born * alive, 1.0);
}

/// A disc on the trunk would otherwise hang over the edge.
fn on_stage(frame: &Frame, at: Point) -> Point {
    let reach = DISC + RIM;
    point(clamped(at.x, reach, frame.layout.width - reach), clamped(at.y, reach, frame.layout.height - reach))
}

fn turn_away(frame: &Frame, pen: &mut Pen, message: MessageId, wire: Vec<Point>, at_the_gate: bool) {
    let stop = at_the_gate.then(|| frame.layout.gate(&wire)).flatten().unwrap_or(1.0);
    let dropped = frame.phase(0.55, 1.0);
    let at = on_stage(frame, point_along(&wire, stop * frame.phase(0.0, 0.5)).shifted(0.0, 16.0 * dropped));
    frame.disc(pen, message, at, frame.phase(0.0, 0.2) * lerp(1.0, 0.7, dropped), 1.0 - dropped);
    pen.add(Shape::icon(CROSS, at, 1.7).stroke(Paint::Bad, 2.0).faded(frame.phase(0.5, 0.65) - frame.phase(0.85, 1.0)));
}

fn acknowledge(frame: &Frame, pen: &mut Pen, worker: WorkerId, partition: usize, taken: bool) {
    let Some(wire) = frame.wire_to(worker.job, partition) else { return };
    let at = point_along(&wire.polyline(), 1.0 - frame.phase(0.0, 0.6));
    let size = frame.phase(0.0, 0.12) - frame.phase(0.55, 0.75);
    let (paint, icon) = if taken { (frame.run.job_paint(worker.job), TICK) } else { (Paint::Bad, CROSS) };
    pen.add(Shape::circle(at, 8.5 * size).fill(paint).faded(size));
    pen.add(Shape::icon(icon, at, 0.8 * size).stroke(Paint::Page, 2.2).faded(size));
}

fn run_errand(frame: &Frame, pen: &mut Pen, Errand { producer, message, leg }: Errand) {
    let desk = frame.layout.desks[producer.index()];
    let Some(side) = (if leg == Leg::Write { desk.database } else { desk.caller }) else { return };
    let (near, far) = producer::errand_wire(desk.card, side);
    let (from, to) = if leg == Leg::Call { (far, near) } else { (near, far) };
    let at = from.towards(to, frame.phase(0.0, 1.0));
    let shown = frame.phase(0.0, 0.2) - frame.phase(0.8, 1.0);
    let (text, fill, ink) = match leg {
        Leg::Call => ("request".into(), Paint::Ink, Paint::Page),
        Leg::Write => (format!("row {}", frame.scenario.message_name(message)), Paint::Message, Paint::OnMessage),
        Leg::Reply => ("200 OK".into(), Paint::Good, Paint::Page),
    };
    let text = SMALL_BOLD.fit(&text, side.w - 14.0);
    let width = SMALL_BOLD.width(&text) + 14.0;
    pen.add(Shape::pill(rect(at.x - width / 2.0, at.y - 10.0, width, 20.0)).fill(fill).faded(shown));
    pen.add(Shape::text(text, at, SMALL_BOLD, Anchor::Middle, ink).faded(shown));
}
