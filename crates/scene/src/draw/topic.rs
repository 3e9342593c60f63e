//! A topic: it keeps nothing, so it is only a junction, with its product's name on it.

use queuescope_core::{BrokerId, Node};
use queuescope_explain::vocabulary;

use super::{Canvas, Frame};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

const LINE_HEIGHT: f32 = 13.0;

pub fn draw(frame: &Frame, canvas: &mut Canvas, id: BrokerId) {
    let area = frame.layout.brokers[id.index()];
    let radius = area.w / 2.0;
    canvas.add(Shape::circle(area.centre(), radius).fill(Paint::Ink));
    let lines = vocabulary(frame.scenario, id).badge;
    let middle_line = (lines.len() as f32 - 1.0) / 2.0;
    for (index, line) in lines.iter().enumerate() {
        let at = area.centre().shifted(0.0, (index as f32 - middle_line) * LINE_HEIGHT);
        canvas.add(Shape::text(SMALL_BOLD.fit(line, area.w), at, SMALL_BOLD, Anchor::Middle, Paint::Page));
    }
    frame.add_inspect_target(canvas, Node::Broker(id), area, radius);
}
