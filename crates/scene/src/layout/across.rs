//! The wide layout: producers on the left, and each lane flowing from left to right.

use queuescope_core::Node;

use super::{Branch, Card, Flow, GAP, HUB, Plan, ProducerLayout};
use crate::geometry::{Wire, clamped, lerp, point, rect};
use queuescope_explain::topology::{Look, hosted_jobs};

const HEADER: f32 = 33.0;
const PADDING: f32 = 12.0;
const CAPTION: f32 = 18.0;
const LEAST_BAND: f32 = 62.0;
const LEAST_CARD: f32 = 236.0;
const LEAST_WIRE: f32 = 34.0;
const DESK: f32 = 96.0;
const ERRAND: f32 = 34.0;
const SIDECAR: f32 = 44.0;

#[derive(Clone, Copy, Default)]
struct Column {
    x: f32,
    width: f32,
    /// The widths that its brokers need, and that they could use.
    least: f32,
    most: f32,
    cards: bool,
}

/// The bottom of the last lane, or `None` if some lane does not fit.
pub(super) fn arrange(plan: &mut Plan, trees: &[Vec<Branch>]) -> Option<f32> {
    let width = plan.layout.width;
    let roominess = clamped((width - 640.0) / 300.0, 0.0, 1.0);
    let desk = lerp(104.0, 124.0, roominess).round();
    let left = desk + lerp(30.0, 48.0, roominess).round();
    let room = width - left - 2.0 * PADDING;

    let mut columns: Vec<Vec<Column>> = trees.iter().map(|roots| measure(plan, roots)).collect();
    let card = card_width(plan, &columns, room)?;
    let mut y = 0.0;
    for (roots, columns) in trees.iter().zip(&mut columns) {
        spread(columns, left + PADDING, room, card);
        let mut bottom = y + HEADER;
        if let ([root], [_], [producer]) = (&roots[..], trees, &plan.scenario.producers[..]) {
            // A lone lane drops to stay level with a producer that has a caller above it.
            let level = if producer.caller.is_some() { SIDECAR + ERRAND + DESK / 2.0 + 1.0 } else { 0.0 };
            bottom = bottom.max(level - heights(plan, root, columns).2 / 2.0);
        }
        for root in roots {
            bottom += place(plan, root, columns, bottom) + GAP;
        }
        bottom += PADDING + 2.0 - GAP;
        plan.layout.lanes.push(rect(left, y, width - left, bottom - y));
        y = bottom + GAP;
    }
    let bottom = desks(plan, desk, (y - GAP).max(0.0));
    plan.layout.flow = Flow::Across;
    plan.layout.wires = plan.topology.edges.iter().map(|(from, to)| wire(plan, *from, *to, left)).collect();
    Some(bottom)
}

/// Jobs that end a path line up in the last column.
fn column_of(branch: &Branch, columns: usize) -> usize {
    if matches!(branch.node, Node::Job(_)) && branch.children.is_empty() { columns - 1 } else { branch.depth }
}

fn measure(plan: &Plan, roots: &[Branch]) -> Vec<Column> {
    let mut all: Vec<&Branch> = roots.iter().collect();
    let mut next = 0;
    while let Some(branch) = all.get(next) {
        all.extend(&branch.children);
        next += 1;
    }
    let count = all.iter().map(|branch| branch.depth + 1).max().unwrap_or(0);
    let mut columns = vec![Column::default(); count];
    for branch in all {
        let column = &mut columns[column_of(branch, count)];
        let (least, most) = match (branch.node, plan.look(branch.node)) {
            (Node::Broker(log), Some(Look::Log)) => plan.rack(log).widths(),
            (_, Some(Look::Tray)) => (130.0, 330.0),
            // The wires from a topic fan out, and may carry a filter.
            (_, Some(_)) => (HUB, HUB + 60.0),
            _ => (0.0, 0.0),
        };
        column.least = column.least.max(least);
        column.most = column.most.max(most);
        column.cards |= matches!(branch.node, Node::Job(_));
    }
    columns
}

fn spare(columns: &[Column], room: f32, card: f32) -> f32 {
    let used: f32 = columns.iter().map(|column| LEAST_WIRE + if column.cards { card } else { column.least }).sum();
    room + LEAST_WIRE - used
}

/// One width for every card, so that lanes can be compared down the page.
fn card_width(plan: &Plan, lanes: &[Vec<Column>], room: f32) -> Option<f32> {
    let wish = |host| {
        let jobs = hosted_jobs(plan.scenario, host);
        let walls = if jobs.len() > 1 { 2.0 * super::WALL } else { 0.0 };
        jobs.iter().map(|job| Card::one_row_width(plan.scenario, plan.topology, *job) + walls).fold(0.0, f32::max)
    };
    let wanted = plan.scenario.job_ids().map(wish).fold(LEAST_CARD, f32::max).ceil();
    let mut affordable = f32::MAX;
    for columns in lanes {
        let spare = spare(columns, room, LEAST_CARD);
        if spare < 0.0 {
            return None;
        }
        let sharing = columns.iter().filter(|column| column.cards).count().max(1);
        affordable = affordable.min(LEAST_CARD + spare * 0.62 / sharing as f32);
    }
    // Cards that cannot have their single row leave the room to the brokers.
    Some(if wanted <= affordable { wanted.max(affordable.min(330.0)) } else { affordable.min(330.0) }.floor())
}

/// Shares what is spare between the brokers, up to what they can use, and the wires.
fn spread(columns: &mut [Column], left: f32, room: f32, card: f32) {
    let mut spare = spare(columns, room, card);
    let wish = |column: &Column| if column.cards { 0.0 } else { column.most - column.least };
    let granted = (spare * 0.8 / columns.iter().map(wish).sum::<f32>().max(1.0)).min(1.0);
    for column in columns.iter_mut() {
        spare -= wish(column) * granted;
        column.width = if column.cards { card } else { column.least + wish(column) * granted };
    }
    let extra = spare / (columns.len() as f32 - 0.5);
    let mut x = left + extra / 2.0;
    for column in columns {
        column.x = x;
        x += column.width + LEAST_WIRE + extra;
    }
}

fn place_node(plan: &mut Plan, branch: &Branch, columns: &[Column], y: f32) -> f32 {
    let column = columns[column_of(branch, columns.len())];
    let width = if plan.look(branch.node) == Some(Look::Hub) { HUB } else { column.width };
    plan.place(branch.node, point(column.x.round(), y.round()), width.floor())
}

/// The heights of a node, of its children together, and of the band that holds both.
fn heights(plan: &mut Plan, branch: &Branch, columns: &[Column]) -> (f32, f32, f32) {
    let own = place_node(plan, branch, columns, 0.0);
    let children = branch.children.iter().map(|child| heights(plan, child, columns).2 + GAP).sum::<f32>() - GAP;
    // A tray has a caption under it.
    let caption = if plan.look(branch.node) == Some(Look::Tray) { CAPTION } else { 0.0 };
    (own, children, (own + caption).max(children).max(LEAST_BAND))
}

/// Centres a node and its children in one band, and returns the band's height.
fn place(plan: &mut Plan, branch: &Branch, columns: &[Column], top: f32) -> f32 {
    let (own, children, band) = heights(plan, branch, columns);
    place_node(plan, branch, columns, top + (band - own) / 2.0);
    let mut y = top + (band - children) / 2.0;
    for child in &branch.children {
        y += place(plan, child, columns, y) + GAP;
    }
    band
}

/// Stacks the producers, level with the brokers they feed, and returns the bottom of the stage.
fn desks(plan: &mut Plan, width: f32, lanes_bottom: f32) -> f32 {
    let mut free = 0.0;
    for id in plan.scenario.producer_ids() {
        let producer = plan.scenario.producer(id);
        let height = if plan.has_button(id) { DESK } else { 58.0 };
        let levels = producer.to.iter().map(|to| plan.entrance(Node::Broker(*to)).y);
        let level = levels.sum::<f32>() / producer.to.len().max(1) as f32;
        let above = if producer.caller.is_some() { SIDECAR + ERRAND } else { 0.0 };
        let card = rect(1.0, (level - height / 2.0).max(free + above + 1.0).round(), width - 1.0, height);
        let beside = |y| rect(card.x + 6.0, y, card.w - 12.0, SIDECAR);
        let caller = producer.caller.as_ref().map(|_| beside(card.y - above));
        let database = producer.database.then(|| beside(card.bottom() + ERRAND));
        free = database.unwrap_or(card).bottom() + GAP;
        plan.layout.desks.push(ProducerLayout { card, caller, database });
    }
    // A lone lane grows to match a taller producer, so that the stage stays a rectangle.
    let bottom = lanes_bottom.max(free - GAP + 1.0);
    if let Some(last) = plan.layout.lanes.last_mut() {
        last.h = bottom - last.y;
    }
    bottom
}

fn wire(plan: &Plan, from: Node, to: Node, lanes_left: f32) -> Wire {
    let (frame, end) = (plan.frame(from), plan.entrance(to));
    let start = point(frame.right(), plan.entrance(from).y);
    // A producer's wire finishes its bend outside the lanes, clear of their titles.
    let bend = if matches!(from, Node::Producer(_)) { lanes_left + 6.0 } else { start.x + 150.0 };
    Wire::starting_at(start).across(point(bend.min(end.x), end.y)).straight(end)
}
