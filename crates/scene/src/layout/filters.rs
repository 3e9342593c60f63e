//! Where a filter's funnel stands: on its wire, as near its queue as there is room.

use queuescope_core::Node;

use super::Layout;
use crate::geometry::{Point, point_along, polyline_length};
use crate::run::PreparedRun;

pub(crate) const FILTER_SIZE: f32 = 21.0;
/// From the funnel's centre to the end of its wire, when nothing is in the way.
const LEAST_DISTANCE: f32 = 17.0;
const SEARCH_STEP: f32 = 4.0;

impl Layout {
    /// As a fraction of the wire's length. A wire may come in steeply or from behind something, so this is a search.
    pub fn filter_position(&self, wire: &[Point]) -> Option<f32> {
        let length = polyline_length(wire).max(LEAST_DISTANCE);
        let distances = (0..=u8::MAX).map(|step| LEAST_DISTANCE + SEARCH_STEP * f32::from(step));
        distances.map(|distance| (1.0 - distance / length).max(0.0)).find(|fraction| {
            let funnel = point_along(wire, *fraction).square(FILTER_SIZE);
            !self.brokers.iter().chain(&self.processes).any(|area| area.intersects(funnel))
        })
    }
}

pub(super) fn place(run: &PreparedRun, layout: &Layout) -> Vec<Point> {
    let mut funnels: Vec<Point> = Vec::new();
    for (&(from, to), wire) in run.topology.edges.iter().zip(&layout.wires) {
        let Some(wire) = wire.as_ref().filter(|_| is_filtered(run, from, to)) else { continue };
        let wire = wire.polyline();
        let Some(fraction) = layout.filter_position(&wire) else { continue };
        let centre = point_along(&wire, fraction);
        // The wires of two topics meet before their queue, where one funnel stands for both.
        if !funnels.iter().any(|other| other.square(FILTER_SIZE).intersects(centre.square(FILTER_SIZE))) {
            funnels.push(centre);
        }
    }
    funnels
}

pub(super) fn is_filtered(run: &PreparedRun, from: Node, to: Node) -> bool {
    let (Node::Broker(topic), Node::Broker(subscriber)) = (from, to) else { return false };
    run.scenario().subscription(topic, subscriber).is_some_and(|terms| terms.filter.is_some())
}
