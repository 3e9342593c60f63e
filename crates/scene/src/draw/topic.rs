//! A topic: it keeps nothing, so it is only a junction.

use queuescope_core::{BrokerId, Node};

use super::{Canvas, Frame};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

pub fn draw(frame: &Frame, canvas: &mut Canvas, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    let radius = area.w / 2.0;
    canvas.add(Shape::circle(area.centre(), radius).fill(Paint::Dim));
    canvas.add(Shape::text("Topic", area.centre(), SMALL_BOLD, Anchor::Middle, Paint::Page));
    frame.add_inspect_target(canvas, Node::Broker(id), area, radius);
}
