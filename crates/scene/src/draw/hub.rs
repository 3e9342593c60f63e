//! A topic: it keeps nothing, so it is only a junction.

use queuescope_core::{BrokerId, Node};

use super::{Frame, Pen};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    pen.add(Shape::circle(area.centre(), area.w / 2.0).fill(Paint::Ink));
    pen.add(Shape::text("SNS", area.centre(), SMALL_BOLD, Anchor::Middle, Paint::Page));
    frame.inspectable(pen, Node::Broker(id), area, area.w / 2.0);
}
