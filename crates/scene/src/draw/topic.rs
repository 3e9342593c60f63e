//! A topic: it keeps nothing, so it is only a junction.

use queuescope_core::{BrokerId, Node, System};

use super::{Frame, Pen};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    pen.add(Shape::circle(area.centre(), area.w / 2.0).fill(Paint::Ink));
    let mut word = |text, y| {
        pen.add(Shape::text(text, area.centre().shifted(0.0, y), SMALL_BOLD, Anchor::Middle, Paint::Page));
    };
    if let System::Sns(_) = frame.scenario.broker(id).system {
        word("SNS", 0.0);
    } else {
        word("Pub", -6.5);
        word("Sub", 6.5);
    }
    frame.inspectable(pen, Node::Broker(id), area, area.w / 2.0);
}
