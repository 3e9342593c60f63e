//! The narrow layout: producers on top, a trunk wire down the left, and each lane flowing downwards.
//!
//! Siblings sit side by side while they fit. Otherwise they stack, indented like an outline, and hang from a spine.

use std::collections::HashMap;

use queuescope_core::{Node, Shape as BrokerShape};

use super::filters::is_filtered;
use super::tree::Tree;
use super::{Flow, GAP, LayoutBuilder, OUTLINE_ROOM, ProducerLayout, SIDE_BOX_HEIGHT, TOPIC_SIZE};
use crate::geometry::{Point, Wire, point, rect};

const TRUNK_X: f32 = 10.0;
/// The trunk starts this far behind its producer, whose corner is rounded.
const TRUNK_OVERLAP: f32 = 2.0;
const LANE_LEFT_PADDING: f32 = 21.0;
const LANE_RIGHT_PADDING: f32 = 7.0;
const LANE_HEADER: f32 = 56.0;

const LEAST_NODE_WIDTH: f32 = 124.0;
const MOST_NODE_WIDTH: f32 = 520.0;
const MOST_QUEUE_WIDTH_UNDER_PARENT: f32 = 330.0;
const MOST_CARD_WIDTH_UNDER_PARENT: f32 = 440.0;

/// From a node down to children that sit side by side.
const LEAST_DROP: f32 = 24.0;
const DROP_FOR_FILTER: f32 = 22.0;
/// Wires that fan out over more than this width drop a pixel further for each `FAN_WIDTH_PER_PIXEL`.
const FLAT_FAN_WIDTH: f32 = 240.0;
const FAN_WIDTH_PER_PIXEL: f32 = 40.0;

/// With less room than this, a spine runs close to its node's left edge.
const TIGHT_WIDTH: f32 = 250.0;
const TIGHT_SPINE_INSET: f32 = 9.0;
const LOG_SPINE_INSET: f32 = 8.0;
/// From a spine to the children that hang from it.
const BRANCH_LENGTH: f32 = 14.0;
const BRANCH_LENGTH_WITH_FILTER: f32 = 36.0;
const STACK_GAP: f32 = 12.0;

const PRODUCER_HEIGHT: f32 = 50.0;
const MOST_SIDE_BOX_WIDTH: f32 = 140.0;
const SIDE_WIRE_LENGTH: f32 = 30.0;

/// Where a node's wire comes from.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Left,
    Above,
}

/// The x of the spine under each node whose children are stacked.
type Spines = HashMap<Node, f32>;

/// Returns the bottom of the last lane.
pub(super) fn arrange(builder: &mut LayoutBuilder, lanes: &[Vec<Tree>]) -> f32 {
    builder.layout.flow = Flow::Down;
    let width = builder.layout.width;
    let room = width - LANE_LEFT_PADDING - LANE_RIGHT_PADDING;
    let mut spines = Spines::new();
    let mut top = place_producers(builder);
    for (roots, index) in lanes.iter().zip(builder.layout.shown.lanes.clone()) {
        let mut bottom = top + LANE_HEADER;
        for root in roots {
            bottom = place_tree(builder, root, point(LANE_LEFT_PADDING, bottom), room, Entry::Left, &mut spines) + GAP;
        }
        builder.layout.lanes[index] = rect(0.0, top, width, bottom - top);
        top = bottom + GAP;
    }
    builder.connect(|builder, from, to| wire(builder, from, to, &spines));
    top - GAP
}

/// Returns where the lanes can begin.
fn place_producers(builder: &mut LayoutBuilder) -> f32 {
    let width = builder.layout.width;
    let side_width = (width / 2.0 - 2.0 * GAP).min(MOST_SIDE_BOX_WIDTH);
    let mut top = OUTLINE_ROOM;
    for id in builder.shown_producers() {
        let producer = builder.scenario.producer(id);
        let side_box = |centre: f32| rect(centre - side_width / 2.0, top, side_width, SIDE_BOX_HEIGHT);
        let caller = producer.caller.as_ref().map(|_| side_box(width * 0.25));
        let database = producer.database.then(|| side_box(width * 0.75));
        if caller.is_some() || database.is_some() {
            top += SIDE_BOX_HEIGHT + SIDE_WIRE_LENGTH;
        }
        let card = rect(OUTLINE_ROOM, top, width - 2.0 * OUTLINE_ROOM, PRODUCER_HEIGHT);
        builder.layout.producers[id.index()] = ProducerLayout { card, caller, database };
        top += PRODUCER_HEIGHT + GAP;
    }
    top
}

/// The width that a tree needs with all siblings side by side.
fn breadth(builder: &LayoutBuilder, tree: &Tree) -> f32 {
    let own = builder.log(tree.node).map_or(LEAST_NODE_WIDTH, |log| log.least_width());
    own.max(children_breadth(builder, tree))
}

fn children_breadth(builder: &LayoutBuilder, tree: &Tree) -> f32 {
    tree.children.iter().map(|child| breadth(builder, child) + GAP).sum::<f32>() - GAP
}

/// Places a node and all below it, within `room` to the right of `corner`, and returns their bottom.
fn place_tree(
    builder: &mut LayoutBuilder,
    tree: &Tree,
    corner: Point,
    room: f32,
    entry: Entry,
    spines: &mut Spines,
) -> f32 {
    let is_stacked = tree.children.len() > 1 && children_breadth(builder, tree) > room;
    let width = match builder.shape(tree.node) {
        Some(BrokerShape::Topic) => TOPIC_SIZE,
        Some(BrokerShape::Queue) if entry == Entry::Above => room.min(MOST_QUEUE_WIDTH_UNDER_PARENT),
        _ if is_stacked => room,
        None if entry == Entry::Above => room.min(MOST_CARD_WIDTH_UNDER_PARENT),
        _ => room.min(MOST_NODE_WIDTH),
    };
    let left = if is_stacked { corner.x } else { corner.x + (room - width) / 2.0 };
    let height = builder.place(tree.node, point(left.round(), corner.y), width.floor());
    let below = corner.shifted(0.0, height);
    if is_stacked {
        stack_children(builder, tree, below, room, spines)
    } else {
        spread_children(builder, tree, below, room, spines)
    }
}

/// One above another. Returns their bottom.
fn stack_children(builder: &mut LayoutBuilder, tree: &Tree, corner: Point, room: f32, spines: &mut Spines) -> f32 {
    let spine = match builder.log(tree.node) {
        _ if room < TIGHT_WIDTH => corner.x + TIGHT_SPINE_INSET,
        Some(log) => log.cells_left + LOG_SPINE_INSET,
        None => builder.area(tree.node).x + TOPIC_SIZE / 2.0,
    };
    spines.insert(tree.node, spine);
    let branch = if has_filter(builder, tree.node) { BRANCH_LENGTH_WITH_FILTER } else { BRANCH_LENGTH };
    let indent = spine - corner.x + branch;
    // A deep outline stops indenting before its cards are too narrow to read.
    let indent = if room - indent < LEAST_NODE_WIDTH { 0.0 } else { indent };
    let mut bottom = corner.y;
    for child in &tree.children {
        bottom = place_tree(
            builder,
            child,
            point(corner.x + indent, bottom + STACK_GAP),
            room - indent,
            Entry::Left,
            spines,
        );
    }
    bottom
}

/// Side by side. Returns their bottom.
fn spread_children(builder: &mut LayoutBuilder, tree: &Tree, corner: Point, room: f32, spines: &mut Spines) -> f32 {
    let for_fan = if tree.children.len() > 1 { (room - FLAT_FAN_WIDTH).max(0.0) / FAN_WIDTH_PER_PIXEL } else { 0.0 };
    let for_filter = if has_filter(builder, tree.node) { DROP_FOR_FILTER } else { 0.0 };
    let mut child_corner = point(corner.x, (corner.y + LEAST_DROP + for_fan + for_filter).round());
    let spare_per_child = (room - children_breadth(builder, tree)) / tree.children.len().max(1) as f32;
    let mut bottom = corner.y;
    for child in &tree.children {
        let child_room = breadth(builder, child) + spare_per_child;
        bottom = bottom.max(place_tree(builder, child, child_corner, child_room, Entry::Above, spines));
        child_corner.x += child_room + GAP;
    }
    bottom
}

/// On any wire that leaves the node.
fn has_filter(builder: &LayoutBuilder, node: Node) -> bool {
    builder.scenario.broker_ids().any(|to| is_filtered(builder.run, node, Node::Broker(to)))
}

fn wire(builder: &LayoutBuilder, from: Node, to: Node, spines: &Spines) -> Wire {
    let source = builder.area(from);
    if let Node::Producer(_) = from {
        return Wire::starting_at(point(TRUNK_X, source.bottom() - TRUNK_OVERLAP)).elbow(builder.entrance(to));
    }
    let log_exit = builder.log(from).map(|log| log.exit());
    if let Some(&spine) = spines.get(&from) {
        // Other shapes than a log have a rounded corner there, so the spine starts behind them.
        let top = log_exit.unwrap_or(source.bottom() - TOPIC_SIZE / 2.0);
        return Wire::starting_at(point(spine, top)).elbow(builder.entrance(to));
    }
    let x = source.centre().x;
    let target = builder.area(to);
    Wire::starting_at(point(x, log_exit.unwrap_or(source.bottom())))
        .straight(point(x, source.bottom()))
        .down(point(target.centre().x, target.y))
}
