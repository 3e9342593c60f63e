//! The narrow layout: producers on top, a trunk down the left, and each lane flowing downwards.
//!
//! Siblings sit side by side while they fit. Otherwise they stack, indented, like an outline.

use queuescope_core::Node;

use super::{Branch, Flow, GAP, HUB, Plan, ProducerLayout};
use crate::geometry::{Wire, point, rect};
use queuescope_explain::topology::{Look, feed};

const TRUNK: f32 = 10.0;
const INDENT: f32 = 21.0;
const PADDING: f32 = 7.0;
const HEADER: f32 = 56.0;
const DROP: f32 = 24.0;
const LEAST_CARD: f32 = 124.0;
/// With less room than this, an outline indents as little as it can.
const TIGHT: f32 = 250.0;
const WIDEST_CARD: f32 = 440.0;
const WIDEST_STORE: f32 = 520.0;
const BAR: f32 = 50.0;
const SIDECAR: f32 = 44.0;

/// Returns the bottom of the last lane.
pub(super) fn arrange(plan: &mut Plan, trees: &[Vec<Branch>]) -> f32 {
    plan.layout.flow = Flow::Down;
    let width = plan.layout.width;
    let mut y = desks(plan);
    let mut outlined = Vec::new();
    for roots in trees {
        let mut bottom = y + HEADER;
        for root in roots {
            bottom = place(plan, root, INDENT, width - INDENT - PADDING, bottom, true, &mut outlined) + GAP;
        }
        plan.layout.lanes.push(rect(0.0, y, width, bottom - y));
        y = bottom + GAP;
    }
    plan.layout.wires = plan.topology.edges.iter().map(|(from, to)| wire(plan, *from, *to, &outlined)).collect();
    y - GAP
}

fn desks(plan: &mut Plan) -> f32 {
    let width = plan.layout.width;
    let mut y = 1.0;
    for producer in &plan.scenario.producers {
        let side = (width / 2.0 - 2.0 * GAP).min(140.0);
        let caller = producer.caller.as_ref().map(|_| rect(width * 0.25 - side / 2.0, y, side, SIDECAR));
        let database = producer.database.then(|| rect(width * 0.75 - side / 2.0, y, side, SIDECAR));
        if caller.or(database).is_some() {
            y += SIDECAR + 30.0;
        }
        plan.layout.desks.push(ProducerLayout { card: rect(1.0, y, width - 2.0, BAR), caller, database });
        y += BAR + GAP;
    }
    y
}

/// The width that a node needs with all its descendants side by side.
fn breadth(plan: &Plan, branch: &Branch) -> f32 {
    let own = match (branch.node, plan.look(branch.node)) {
        (Node::Broker(log), Some(Look::Log)) => plan.rack(log).widths().0,
        _ => LEAST_CARD,
    };
    own.max(children_breadth(plan, branch))
}

fn children_breadth(plan: &Plan, branch: &Branch) -> f32 {
    branch.children.iter().map(|child| breadth(plan, child) + GAP).sum::<f32>() - GAP
}

/// Places a node and all below it, and returns their bottom. `from_left` says that its wire comes from the side.
fn place(
    plan: &mut Plan,
    branch: &Branch,
    x: f32,
    room: f32,
    y: f32,
    from_left: bool,
    outlined: &mut Vec<(Node, f32)>,
) -> f32 {
    let needed = children_breadth(plan, branch);
    let outline = branch.children.len() > 1 && needed > room;
    let width = match plan.look(branch.node) {
        Some(Look::Hub) => HUB,
        Some(Look::Tray) if !from_left => room.min(330.0),
        _ if outline => room,
        None if !from_left => room.min(WIDEST_CARD),
        _ => room.min(WIDEST_STORE),
    };
    let left = if outline { x } else { x + (room - width) / 2.0 };
    let mut bottom = y + plan.place(branch.node, point(left.round(), y), width.floor());

    if outline {
        let spine = if room < TIGHT { x + 9.0 } else { spine(plan, branch.node) };
        outlined.push((branch.node, spine));
        let indent = spine - x + if has_filter(plan, branch.node) { 36.0 } else { 14.0 };
        // An outline that is very deep stops indenting before its cards are too narrow to read.
        let indent = if room - indent < LEAST_CARD { 0.0 } else { indent };
        for child in &branch.children {
            bottom = place(plan, child, x + indent, room - indent, bottom + GAP + 4.0, true, outlined);
        }
        return bottom;
    }
    // Wires that fan out far need more depth, and so does one with a filter on it.
    let fan = if branch.children.len() > 1 { room / 40.0 - 6.0 } else { 0.0 };
    let top = (bottom + DROP + fan.max(0.0) + if has_filter(plan, branch.node) { 22.0 } else { 0.0 }).round();
    let extra = (room - needed) / branch.children.len().max(1) as f32;
    let mut x = x;
    for child in &branch.children {
        let share = breadth(plan, child) + extra;
        bottom = bottom.max(place(plan, child, x, share, top, false, outlined));
        x += share + GAP;
    }
    bottom
}

fn has_filter(plan: &Plan, node: Node) -> bool {
    let Node::Broker(id) = node else { return false };
    plan.scenario.broker_ids().any(|to| feed(plan.scenario, id, to).is_some_and(|(_, filtered)| filtered))
}

/// The x of the wire that an outline's entries hang from.
fn spine(plan: &Plan, node: Node) -> f32 {
    match (node, plan.look(node)) {
        (Node::Broker(log), Some(Look::Log)) => plan.rack(log).cells_left + 8.0,
        _ => plan.frame(node).x + HUB / 2.0,
    }
}

fn wire(plan: &Plan, from: Node, to: Node, outlined: &[(Node, f32)]) -> Wire {
    let (source, target) = (plan.frame(from), plan.frame(to));
    let exit = match (from, plan.look(from)) {
        (Node::Producer(_), _) => {
            return Wire::starting_at(point(TRUNK, source.bottom() - 2.0)).elbow(plan.entrance(to));
        }
        (Node::Broker(log), Some(Look::Log)) => plan.rack(log).exit(),
        _ => source.bottom(),
    };
    if let Some((_, spine)) = outlined.iter().find(|(node, _)| *node == from) {
        // It starts behind a rounded corner.
        let behind = if plan.look(from) == Some(Look::Log) { 0.0 } else { HUB / 2.0 };
        return Wire::starting_at(point(*spine, exit - behind)).elbow(plan.entrance(to));
    }
    let x = source.centre().x;
    Wire::starting_at(point(x, exit)).straight(point(x, source.bottom())).down(point(target.centre().x, target.y))
}
