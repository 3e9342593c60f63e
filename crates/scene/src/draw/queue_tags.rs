//! The line under each message in a queue that keeps order or counts receives: its key or its receives.

use queuescope_core::BrokerId;
use queuescope_explain::run_state::QueuedMessage;

use super::{Canvas, Frame, glyphs};
use crate::geometry::Point;
use crate::layout::{QueueLayout, is_ordered_by_key};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

/// From the bottom of the queue.
const TAG_RISE: f32 = 9.0;
/// From a message's centre to its padlock's, in radii, along each axis.
const PADLOCK_OFFSET: f32 = 0.72;
const PADLOCK_DISC: f32 = 14.0;

/// Whether it must wait, because an earlier message with its key is in flight (FIFO-5, PUB-12).
pub fn is_blocked(frame: &Frame, queue: BrokerId, queued: &QueuedMessage) -> bool {
    let scenario = frame.scenario;
    if queued.hidden.is_some() || !is_ordered_by_key(scenario, queue, queued.copy.message) {
        return false;
    }
    let key = scenario.key(queued.copy.message);
    let mut earlier = frame.state().broker(queue).queue.iter().take_while(|other| other.copy.id < queued.copy.id);
    earlier.any(|other| other.hidden.is_some() && scenario.key(other.copy.message) == key)
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, queue: &QueueLayout, queued: &QueuedMessage, at: Point, opacity: f32) {
    let (scenario, receives) = (frame.scenario, queued.receives);
    if is_blocked(frame, queue.broker, queued) {
        let offset = PADLOCK_OFFSET * frame.layout.metrics.message_radius;
        let corner = at.shifted(offset, -offset);
        canvas.add(Shape::dot(corner, PADLOCK_DISC, Paint::Ink).faded(opacity));
        glyphs::padlock(canvas, corner.shifted(0.0, -0.5), Paint::Page, opacity);
    }
    let (text, paint) = match scenario.broker(queue.broker).dead_letter() {
        Some(policy) if receives > 0 => {
            let wordings = [format!("{receives}/{}", policy.max_receives), receives.to_string()];
            let paint = if receives >= policy.max_receives { Paint::Bad } else { Paint::Ink };
            (SMALL_BOLD.first_fitting(&[&wordings[0], &wordings[1]], queue.tag_width), paint)
        }
        _ if is_ordered_by_key(scenario, queue.broker, queued.copy.message) => {
            (SMALL_BOLD.fit(&scenario.key(queued.copy.message), queue.tag_width), Paint::Ink)
        }
        _ => return,
    };
    let under = Point { y: queue.area.bottom() - TAG_RISE, ..at };
    canvas.add(Shape::text(text, under, SMALL_BOLD, Anchor::Middle, paint).faded(opacity));
}
