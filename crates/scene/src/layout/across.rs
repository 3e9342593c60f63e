//! The wide layout: producers on the left, and each lane flowing from left to right in columns.

use queuescope_core::{Node, Shape as BrokerShape};
use queuescope_explain::topology::hosted_jobs;

use super::tree::Tree;
use super::{
    Card, Flow, GAP, LayoutBuilder, OUTLINE_ROOM, PROCESS_PADDING, ProducerLayout, SIDE_BOX_HEIGHT, TOPIC_SIZE,
};
use crate::geometry::{Wire, clamped, lerp, point, rect};

pub(super) const LANE_PADDING: f32 = 12.0;
const LANE_HEADER: f32 = 33.0;
const LANE_FOOTER: f32 = 14.0;
const QUEUE_CAPTION_HEIGHT: f32 = 18.0;
const LEAST_BAND_HEIGHT: f32 = 62.0;

const LEAST_CARD_WIDTH: f32 = 236.0;
/// A card is wider only if that lets it have a single row.
const PREFERRED_CARD_WIDTH: f32 = 330.0;
const LEAST_QUEUE_WIDTH: f32 = 130.0;
const MOST_QUEUE_WIDTH: f32 = 330.0;
/// The wires from a topic fan out, and may carry a filter.
const FAN_OUT_ROOM: f32 = 60.0;
const LEAST_WIRE_LENGTH: f32 = 34.0;
/// A longer wire finishes its bend within this distance, and goes straight from there.
pub(crate) const LONGEST_BEND: f32 = 150.0;
/// Of a lane's spare width, cards may take this much. Brokers may take this much of what remains, and wires the rest.
const SPARE_FOR_CARDS: f32 = 0.62;
const SPARE_FOR_BROKERS: f32 = 0.8;

const PRODUCER_HEIGHT: f32 = 58.0;
const PRODUCER_HEIGHT_WITH_BUTTON: f32 = 96.0;
const SIDE_WIRE_LENGTH: f32 = 34.0;
const SIDE_BOX_INSET: f32 = 6.0;

#[derive(Clone, Copy, Default)]
struct Column {
    x: f32,
    width: f32,
    /// The width that its brokers need, and the most that they have a use for.
    least: f32,
    most: f32,
    has_cards: bool,
}

/// Returns the bottom of the last lane, or places nothing and returns `None` if some lane does not fit.
pub(super) fn arrange(builder: &mut LayoutBuilder, lanes: &[Vec<Tree>]) -> Option<f32> {
    let width = builder.layout.width;
    let (producer_width, lanes_left) = producer_column(width);
    let room = width - lanes_left - 2.0 * LANE_PADDING;
    let mut columns: Vec<Vec<Column>> = lanes.iter().map(|roots| measure_columns(builder, roots)).collect();
    let card_width = card_width(builder, &columns, room)?;

    builder.layout.flow = Flow::Across;
    let mut top = 0.0;
    for ((roots, columns), index) in lanes.iter().zip(&mut columns).zip(builder.layout.shown.lanes.clone()) {
        spread(columns, lanes_left + LANE_PADDING, room, card_width);
        let mut bottom = top + LANE_HEADER;
        if let ([_], [root], [producer]) = (lanes, &roots[..], &builder.scenario.producers[..])
            && producer.caller.is_some()
        {
            // A lone lane drops to stay level with a producer that has a caller above it.
            let producer_middle = SIDE_BOX_HEIGHT + SIDE_WIRE_LENGTH + PRODUCER_HEIGHT_WITH_BUTTON / 2.0 + OUTLINE_ROOM;
            bottom = bottom.max(producer_middle - measure_band(builder, root, columns).height / 2.0);
        }
        for root in roots {
            bottom += place_band(builder, root, columns, bottom) + GAP;
        }
        bottom += LANE_FOOTER - GAP;
        builder.layout.lanes[index] = rect(lanes_left, top, width - lanes_left, bottom - top);
        top = bottom + GAP;
    }
    let lanes_bottom = (top - GAP).max(0.0);
    let bottom = lanes_bottom.max(place_producers(builder, producer_width));
    // The last lane grows to match taller producers, so that the stage stays a rectangle.
    if let Some(last) = builder.layout.shown.lanes.last().map(|index| &mut builder.layout.lanes[*index]) {
        last.h = bottom - last.y;
    }
    builder.connect(|builder, from, to| wire(builder, from, to, lanes_left));
    Some(bottom)
}

/// The width of the producers, and the x at which the lanes begin. Both grow with the stage, between two widths of it.
fn producer_column(stage_width: f32) -> (f32, f32) {
    const CRAMPED: f32 = 640.0;
    const ROOMY: f32 = 940.0;
    let roominess = clamped((stage_width - CRAMPED) / (ROOMY - CRAMPED), 0.0, 1.0);
    let producer_width = lerp(104.0, 124.0, roominess).round();
    let wire_length = lerp(30.0, 48.0, roominess).round();
    (producer_width, producer_width + wire_length)
}

/// Jobs that end a path line up in the last column.
fn column_of(tree: &Tree, columns: usize) -> usize {
    if matches!(tree.node, Node::Job(_)) && tree.children.is_empty() { columns - 1 } else { tree.depth }
}

fn measure_columns(builder: &LayoutBuilder, roots: &[Tree]) -> Vec<Column> {
    let trees: Vec<&Tree> = roots.iter().flat_map(Tree::subtrees).collect();
    let count = trees.iter().map(|tree| tree.depth + 1).max().unwrap_or(0);
    let mut columns = vec![Column::default(); count];
    for tree in trees {
        let column = &mut columns[column_of(tree, count)];
        let Some(shape) = builder.shape(tree.node) else {
            column.has_cards = true;
            continue;
        };
        let (least, most) = match shape {
            BrokerShape::Queue => (LEAST_QUEUE_WIDTH, MOST_QUEUE_WIDTH),
            BrokerShape::Topic => (TOPIC_SIZE, TOPIC_SIZE + FAN_OUT_ROOM),
            BrokerShape::Log => builder.log(tree.node).map_or((0.0, 0.0), |log| (log.least_width(), log.most_width())),
        };
        column.least = column.least.max(least);
        column.most = column.most.max(most);
    }
    columns
}

/// What is left of `room` when brokers and wires have only what they need.
fn spare_width(columns: &[Column], room: f32, card_width: f32) -> f32 {
    let with_wire = |column: &Column| LEAST_WIRE_LENGTH + if column.has_cards { card_width } else { column.least };
    room + LEAST_WIRE_LENGTH - columns.iter().map(with_wire).sum::<f32>()
}

/// One width for every card, so that lanes can be compared down the page. `None` if some lane has no room for any.
fn card_width(builder: &LayoutBuilder, lanes: &[Vec<Column>], room: f32) -> Option<f32> {
    let mut affordable = f32::MAX;
    for columns in lanes {
        let spare = spare_width(columns, room, LEAST_CARD_WIDTH);
        if spare < 0.0 {
            return None;
        }
        let card_columns = columns.iter().filter(|column| column.has_cards).count().max(1);
        affordable = affordable.min(LEAST_CARD_WIDTH + spare * SPARE_FOR_CARDS / card_columns as f32);
    }
    let one_row_width = |host| {
        let jobs = hosted_jobs(builder.scenario, host);
        let padding = if jobs.len() > 1 { 2.0 * PROCESS_PADDING } else { 0.0 };
        jobs.iter().map(|job| Card::one_row_width(builder.run, *job) + padding).fold(0.0, f32::max)
    };
    let one_row = builder.scenario.job_ids().map(one_row_width).fold(LEAST_CARD_WIDTH, f32::max).ceil();
    let preferred = affordable.min(PREFERRED_CARD_WIDTH);
    let width = if one_row <= affordable { one_row.max(preferred) } else { preferred };
    Some(width.floor())
}

/// Divides the spare width between the brokers, up to what they have a use for, and the wires.
fn spread(columns: &mut [Column], left: f32, room: f32, card_width: f32) {
    let mut spare = spare_width(columns, room, card_width);
    let wanted = |column: &Column| if column.has_cards { 0.0 } else { column.most - column.least };
    let all_wanted = columns.iter().map(wanted).sum::<f32>().max(1.0);
    let granted = (spare * SPARE_FOR_BROKERS / all_wanted).min(1.0);
    for column in columns.iter_mut() {
        let growth = wanted(column) * granted;
        spare -= growth;
        column.width = if column.has_cards { card_width } else { column.least + growth };
    }
    // The wire into the lane gets half as much as those between columns.
    let extra_per_wire = spare / (columns.len() as f32 - 0.5);
    let mut x = left + extra_per_wire / 2.0;
    for column in columns {
        column.x = x;
        x += column.width + LEAST_WIRE_LENGTH + extra_per_wire;
    }
}

/// Returns the node's height.
fn place_node(builder: &mut LayoutBuilder, tree: &Tree, columns: &[Column], top: f32) -> f32 {
    let column = columns[column_of(tree, columns.len())];
    let width = if builder.shape(tree.node) == Some(BrokerShape::Topic) { TOPIC_SIZE } else { column.width };
    builder.place(tree.node, point(column.x.round(), top.round()), width.floor())
}

/// The horizontal strip that holds a node and, to its right, its children one above another.
struct Band {
    height: f32,
    node_height: f32,
    children_height: f32,
}

/// A node's height is found by placing it, so the tree must be placed again afterwards.
fn measure_band(builder: &mut LayoutBuilder, tree: &Tree, columns: &[Column]) -> Band {
    let node_height = place_node(builder, tree, columns, 0.0);
    let children = tree.children.iter().map(|child| measure_band(builder, child, columns).height + GAP);
    let children_height = children.sum::<f32>() - GAP;
    let caption = if builder.shape(tree.node) == Some(BrokerShape::Queue) { QUEUE_CAPTION_HEIGHT } else { 0.0 };
    let height = (node_height + caption).max(children_height).max(LEAST_BAND_HEIGHT);
    Band { height, node_height, children_height }
}

/// Centres a node and its children in their band, and returns the band's height.
fn place_band(builder: &mut LayoutBuilder, tree: &Tree, columns: &[Column], top: f32) -> f32 {
    let band = measure_band(builder, tree, columns);
    place_node(builder, tree, columns, top + (band.height - band.node_height) / 2.0);
    let mut child_top = top + (band.height - band.children_height) / 2.0;
    for child in &tree.children {
        child_top += place_band(builder, child, columns, child_top) + GAP;
    }
    band.height
}

/// Stacks the producers, each as level as it can be with the brokers that it writes to. Returns their bottom.
fn place_producers(builder: &mut LayoutBuilder, width: f32) -> f32 {
    let mut free_from = 0.0;
    for id in builder.shown_producers() {
        let producer = builder.scenario.producer(id);
        let height = if builder.layout.shown.button(builder.run, id).is_some() {
            PRODUCER_HEIGHT_WITH_BUTTON
        } else {
            PRODUCER_HEIGHT
        };
        let brokers = producer.to.iter().map(|to| Node::Broker(*to));
        let shown = brokers.filter(|to| builder.layout.shown.includes(builder.run, *to));
        let entrances: Vec<f32> = shown.map(|to| builder.entrance(to).y).collect();
        let middle = entrances.iter().sum::<f32>() / entrances.len() as f32;
        let room_above = if producer.caller.is_some() { SIDE_BOX_HEIGHT + SIDE_WIRE_LENGTH } else { 0.0 };
        let top = (middle - height / 2.0).max(free_from + room_above + OUTLINE_ROOM).round();
        let card = rect(OUTLINE_ROOM, top, width - OUTLINE_ROOM, height);
        let side_box = |y| rect(card.x + SIDE_BOX_INSET, y, card.w - 2.0 * SIDE_BOX_INSET, SIDE_BOX_HEIGHT);
        let caller = producer.caller.as_ref().map(|_| side_box(card.y - room_above));
        let database = producer.database.then(|| side_box(card.bottom() + SIDE_WIRE_LENGTH));
        free_from = database.unwrap_or(card).bottom() + GAP;
        builder.layout.producers[id.index()] = ProducerLayout { card, caller, database };
    }
    free_from - GAP + OUTLINE_ROOM
}

fn wire(builder: &LayoutBuilder, from: Node, to: Node, lanes_left: f32) -> Wire {
    let start = point(builder.area(from).right(), builder.entrance(from).y);
    let end = builder.entrance(to);
    let bend_end = match from {
        // It is straight before it reaches the lanes' titles.
        Node::Producer(_) => lanes_left + LANE_PADDING / 2.0,
        Node::Broker(_) | Node::Job(_) => start.x + LONGEST_BEND,
    };
    Wire::starting_at(start).across(point(bend_end.min(end.x), end.y)).straight(end)
}
