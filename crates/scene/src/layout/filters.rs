//! Where a filter stands: on its wire, as near its queue as there is room.

use queuescope_core::Node;

use super::Layout;
use crate::geometry::{Point, point_along, polyline_length};
use crate::run::PreparedRun;
use queuescope_explain::topology::feed;

pub(crate) const GATE: f32 = 21.0;

impl Layout {
    /// As a share of the wire's length. A wire may come in steeply, or from behind something.
    pub fn gate(&self, track: &[Point]) -> Option<f32> {
        let length = polyline_length(track).max(17.0);
        let share = |step: u8| (1.0 - (17.0 + 4.0 * f32::from(step)) / length).max(0.0);
        let is_clear = |step: &u8| {
            let gate = point_along(track, share(*step)).square(GATE);
            !self.brokers.iter().chain(&self.homes).any(|frame| frame.intersects(gate))
        };
        (0..=u8::MAX).find(is_clear).map(share)
    }

    pub(super) fn place_gates(&mut self, run: &PreparedRun) {
        for (edge, wire) in run.topology.edges.iter().zip(&self.wires) {
            if let (Node::Broker(from), Node::Broker(to)) = *edge
                && let Some((_, true)) = feed(&run.figure.scenario, from, to)
                && let track = wire.polyline()
                && let Some(share) = self.gate(&track)
            {
                let at = point_along(&track, share);
                // The wires of two topics meet before their queue, where one funnel stands for both.
                if !self.gates.iter().any(|other| other.square(GATE).intersects(at.square(GATE))) {
                    self.gates.push(at);
                }
            }
        }
    }
}
