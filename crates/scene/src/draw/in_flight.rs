//! Whatever is in flight during a beat: messages going forward along wires, and acknowledgements coming back.

use queuescope_core::{
    BrokerId, CopyId, Fact, JobId, MessageCopy, MessageId, Move, NoAckReason, Node, Refusal, Removal,
    Shape as BrokerShape, WorkerId, Writer,
};
use queuescope_explain::run_state::{ProducerStage, ProducerStep, RunState};

use super::glyphs::{CROSS, MESSAGE_RADIUS, TICK};
use super::{Canvas, Frame, log, producer, queue, workers};
use crate::geometry::{Point, Wire, clamped, lerp, point, point_along, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

/// A rim in the page's colour sets a message apart from those that it passes over.
const RIM: f32 = 2.0;
/// How far a refused message falls as it fades.
const REFUSAL_DROP: f32 = 16.0;
const ACK_RADIUS: f32 = 8.5;

/// Where something rests.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Point,
    /// False if there is no room to show it, and it is only counted there.
    pub is_visible: bool,
}

/// A message's way from one place to another. An end is `None` where the message just goes in at the end of the wire.
struct Journey {
    from: Option<Spot>,
    wire: Vec<Point>,
    to: Option<Spot>,
}

#[derive(Clone, Copy)]
enum Ack {
    Counted,
    Refused,
}

pub fn draw(frame: &Frame, canvas: &mut Canvas) {
    if let Some(step) = frame.producer_step.filter(|step| frame.shows(Node::Producer(step.producer))) {
        draw_producer_step(frame, canvas, step);
    }
    for fact in frame.happening().filter(|fact| place_of(frame, *fact).is_some_and(|node| frame.shows(node))) {
        draw_fact(frame, canvas, fact);
    }
}

/// A node of the lane in which the fact moves something, if it does.
fn place_of(frame: &Frame, fact: Fact) -> Option<Node> {
    match fact {
        Fact::Accepted { broker, .. }
        | Fact::Refused { broker, .. }
        | Fact::Unanswered { broker, .. }
        | Fact::Throttled { broker, .. }
        | Fact::Removed { broker, .. } => Some(Node::Broker(broker)),
        Fact::Delivered { worker, .. } | Fact::Started { worker, .. } | Fact::AckRefused { worker, .. } => {
            Some(Node::Job(worker.job))
        }
        Fact::Cursor { group, .. } | Fact::Passed { group, .. } => {
            Some(Node::Broker(frame.scenario.groups[group.index()].log))
        }
        _ => None,
    }
}

fn draw_fact(frame: &Frame, canvas: &mut Canvas, fact: Fact) {
    let in_share_group = |worker: WorkerId| frame.scenario.share_of(worker.job).is_some();
    match fact {
        Fact::Accepted { broker, copy, from, .. } => {
            let after = &frame.after.state;
            let journey = Journey {
                from: start_of_write(frame, from, broker),
                wire: wire_into_partition(frame, from, broker, partition_of(after, broker, copy.id)),
                to: spot_in_broker(frame, after, broker, copy.id),
            };
            draw_journey(frame, canvas, copy.message, journey);
        }
        // Nothing is sent to a subscription that does not exist.
        Fact::Refused { why: Refusal::NotSubscribed | Refusal::Unsubscribed, .. } => {}
        Fact::Refused { broker, message, from, why: Refusal::Filtered } => {
            let wire = wire_of_write(frame, from, broker);
            draw_refusal(frame, canvas, message, &wire, frame.layout.filter_position(&wire).unwrap_or(1.0));
        }
        Fact::Refused { broker, message, from, .. }
        | Fact::Unanswered { broker, message, from, why: NoAckReason::WriteLost, .. } => {
            draw_refusal(frame, canvas, message, &wire_of_write(frame, from, broker), 1.0);
        }
        Fact::Throttled { broker, message, from, partition, .. } => {
            draw_refusal(frame, canvas, message, &wire_into_partition(frame, from, broker, partition as usize), 1.0);
        }
        Fact::Delivered { worker, copy, .. } => draw_delivery(frame, canvas, worker, copy),
        Fact::Started { worker, job, copy, .. } => draw_handover(frame, canvas, worker, job, copy),
        Fact::Removed { why: Removal::Deleted(worker), .. } => draw_ack(frame, canvas, worker, 0, Ack::Counted),
        Fact::AckRefused { worker, .. } => draw_ack(frame, canvas, worker, 0, Ack::Refused),
        Fact::Cursor { why: Move::Commit(worker), partition, .. } if !in_share_group(worker) => {
            draw_ack(frame, canvas, worker, partition as usize, Ack::Counted);
        }
        Fact::Passed { why: Move::Commit(worker), copy, .. } if in_share_group(worker) => {
            let partition = partition_of(&frame.before.state, frame.scenario.source(worker.job), copy.id);
            let gave_up = frame.happening().any(|fact| matches!(fact, Fact::GaveUp { copy: same, .. } if same == copy));
            draw_ack(frame, canvas, worker, partition, if gave_up { Ack::Refused } else { Ack::Counted });
        }
        _ => {}
    }
}

/// 0 in a broker that has none.
fn partition_of(state: &RunState, broker: BrokerId, copy: CopyId) -> usize {
    state.broker(broker).locate(copy).map_or(0, |(partition, _)| partition)
}

fn spot_in_broker(frame: &Frame, state: &RunState, broker: BrokerId, copy: CopyId) -> Option<Spot> {
    match frame.run.drawn_as(broker) {
        BrokerShape::Topic => None,
        BrokerShape::Queue => Some(queue::spot(frame, state, broker, copy)),
        BrokerShape::Log => Some(log::spot(frame.layout.log(broker)?, state, copy)),
    }
}

fn start_of_write(frame: &Frame, writer: Writer, to: BrokerId) -> Option<Spot> {
    let (broker, copy) = match writer {
        Writer::Producer(_) | Writer::Job(..) => return None,
        Writer::Topic(broker, copy) | Writer::DeadLetter(broker, copy) | Writer::Redrive(broker, copy) => {
            (broker, copy)
        }
        Writer::Duplicate(copy) | Writer::Sought(copy) | Writer::Follower(copy) => (to, copy),
    };
    spot_in_broker(frame, &frame.before.state, broker, copy)
}

/// Empty for a copy that a broker makes within itself.
fn wire_of_write(frame: &Frame, writer: Writer, to: BrokerId) -> Vec<Point> {
    let wire = |from, to| frame.wire(from, to).map(Wire::polyline).unwrap_or_default();
    let to = Node::Broker(to);
    match writer {
        Writer::Producer(producer) => wire(Node::Producer(producer), to),
        Writer::Job(job, _) => wire(Node::Job(frame.scenario.host(job)), to),
        Writer::Topic(broker, _) | Writer::DeadLetter(broker, _) => wire(Node::Broker(broker), to),
        // It goes back up the wire by which it was dead-lettered.
        Writer::Redrive(broker, _) => wire(to, Node::Broker(broker)).into_iter().rev().collect(),
        Writer::Duplicate(_) | Writer::Sought(_) | Writer::Follower(_) => Vec::new(),
    }
}

fn wire_into_partition(frame: &Frame, writer: Writer, to: BrokerId, partition: usize) -> Vec<Point> {
    let mut wire = wire_of_write(frame, writer, to);
    if let Some(log) = frame.layout.log(to) {
        wire.extend(log::fork(log, partition).polyline());
    }
    wire
}

fn draw_delivery(frame: &Frame, canvas: &mut Canvas, worker: WorkerId, copy: MessageCopy) {
    let source = frame.scenario.source(worker.job);
    let partition = partition_of(&frame.before.state, source, copy.id);
    let destination = workers::spot(frame, worker.job, worker);
    let is_on_top = workers::top_message(&frame.after.state, worker).is_some_and(|top| top.copy == copy);
    let journey = Journey {
        from: spot_in_broker(frame, &frame.before.state, source, copy.id),
        wire: frame.wire_to_job(worker.job, partition).map(|wire| wire.polyline()).unwrap_or_default(),
        to: Some(Spot { is_visible: destination.is_visible && is_on_top, ..destination }),
    };
    draw_journey(frame, canvas, copy.message, journey);
}

/// A message that passes to another job's card within one process.
fn draw_handover(frame: &Frame, canvas: &mut Canvas, worker: WorkerId, to: JobId, copy: MessageCopy) {
    if let Some(top) = workers::top_message(&frame.before.state, worker)
        && top.copy == copy
        && top.job != to
    {
        let [from, to] = [top.job, to].map(|job| workers::spot(frame, job, worker).at);
        frame.draw_message(canvas, copy.message, from.towards(to, frame.phase(0.0, 1.0)), 1.0, 1.0);
    }
}

/// A message grows out of a place where it did not show, and shrinks into one where it will not.
fn draw_journey(frame: &Frame, canvas: &mut Canvas, message: MessageId, Journey { from, wire, to }: Journey) {
    let shows_at = |end: Option<Spot>| end.is_some_and(|spot| spot.is_visible);
    let growth = if shows_at(from) { 1.0 } else { frame.phase(0.0, 0.25) };
    let shrinkage = if shows_at(to) { 1.0 } else { 1.0 - frame.phase(0.8, 1.0) };
    let way: Vec<Point> = from.map(|spot| spot.at).into_iter().chain(wire).chain(to.map(|spot| spot.at)).collect();
    let at = kept_on_stage(frame, point_along(&way, frame.phase(0.0, 1.0)));
    let aloft = frame.phase(0.0, 0.15) - frame.phase(0.85, 1.0);
    canvas.add(Shape::circle(at, (MESSAGE_RADIUS + RIM * aloft) * growth * shrinkage).fill(Paint::Page));
    frame.draw_message(canvas, message, at, growth * shrinkage, 1.0);
}

/// A message on a wire near the edge would otherwise hang over it.
fn kept_on_stage(frame: &Frame, at: Point) -> Point {
    let reach = MESSAGE_RADIUS + RIM;
    point(clamped(at.x, reach, frame.layout.width - reach), clamped(at.y, reach, frame.layout.height - reach))
}

/// A message goes as far as `stop`, a fraction of the wire, and there falls off under a cross.
fn draw_refusal(frame: &Frame, canvas: &mut Canvas, message: MessageId, wire: &[Point], stop: f32) {
    let fallen = frame.phase(0.55, 1.0);
    let at = kept_on_stage(frame, point_along(wire, stop * frame.phase(0.0, 0.5)).shifted(0.0, REFUSAL_DROP * fallen));
    frame.draw_message(canvas, message, at, frame.phase(0.0, 0.2) * lerp(1.0, 0.7, fallen), 1.0 - fallen);
    let cross_opacity = frame.phase(0.5, 0.65) - frame.phase(0.85, 1.0);
    canvas.add(Shape::icon(CROSS, at, 1.7).stroke(Paint::Bad, 2.0).faded(cross_opacity));
}

fn draw_ack(frame: &Frame, canvas: &mut Canvas, worker: WorkerId, partition: usize, ack: Ack) {
    let Some(wire) = frame.wire_to_job(worker.job, partition) else { return };
    let at = point_along(&wire.polyline(), 1.0 - frame.phase(0.0, 0.6));
    let scale = frame.phase(0.0, 0.12) - frame.phase(0.55, 0.75);
    let (paint, icon) = match ack {
        Ack::Counted => (frame.run.job_paint(worker.job), TICK),
        Ack::Refused => (Paint::Bad, CROSS),
    };
    canvas.add(Shape::circle(at, ACK_RADIUS * scale).fill(paint).faded(scale));
    canvas.add(Shape::icon(icon, at, 0.8 * scale).stroke(Paint::Page, 2.2).faded(scale));
}

/// A label that runs between a producer and its caller or its database.
fn draw_producer_step(frame: &Frame, canvas: &mut Canvas, step: ProducerStep) {
    const HEIGHT: f32 = 20.0;
    const PADDING: f32 = 14.0;
    let layout = frame.layout.producers[step.producer.index()];
    let (side_box, text, fill, ink) = match step.stage {
        ProducerStage::Call => (layout.caller, "request".into(), Paint::Ink, Paint::Page),
        ProducerStage::Write => {
            let row = format!("row {}", frame.scenario.message_name(step.message));
            (layout.database, row, Paint::Message, Paint::OnMessage)
        }
        ProducerStage::Reply => (layout.caller, "200 OK".into(), Paint::Good, Paint::Page),
    };
    let Some(side_box) = side_box else { return };
    let (at_card, at_side_box) = producer::side_wire(layout.card, side_box);
    let (from, to) = if step.stage == ProducerStage::Call { (at_side_box, at_card) } else { (at_card, at_side_box) };
    let at = from.towards(to, frame.phase(0.0, 1.0));
    let opacity = frame.phase(0.0, 0.2) - frame.phase(0.8, 1.0);
    let text = SMALL_BOLD.fit(&text, side_box.w - PADDING);
    let width = SMALL_BOLD.width(&text) + PADDING;
    canvas.add(Shape::pill(rect(at.x - width / 2.0, at.y - HEIGHT / 2.0, width, HEIGHT)).fill(fill).faded(opacity));
    canvas.add(Shape::text(text, at, SMALL_BOLD, Anchor::Middle, ink).faded(opacity));
}
