//! The line under each message in a queue that keeps order or counts receives: its key, a padlock, its receives.

use queuescope_core::{BrokerId, MessageId, Ordering, Scenario};
use queuescope_explain::run_state::QueuedMessage;

use super::{Canvas, Frame, glyphs};
use crate::geometry::Point;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

/// From the centre of the message.
const DROP: f32 = 27.5;
const WIDTH: f32 = 38.0;
const PADLOCK_ROOM: f32 = 12.0;
/// From the start of the text back to the padlock's centre.
const PADLOCK_OFFSET: f32 = 7.5;

fn is_ordered_by_key(scenario: &Scenario, queue: BrokerId, message: MessageId) -> bool {
    match scenario.capabilities(queue).ordering {
        Ordering::ByKey { key_is_optional } => {
            let (producer, _) = scenario.origin(message);
            !(key_is_optional && scenario.producer(producer).keyless)
        }
        Ordering::None | Ordering::ByPartition { .. } => false,
    }
}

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

pub fn draw(frame: &Frame, canvas: &mut Canvas, queue: BrokerId, queued: &QueuedMessage, centre: Point, opacity: f32) {
    let is_blocked = is_blocked(frame, queue, queued);
    let receives = queued.receives;
    let (text, paint) = match frame.scenario.broker(queue).dead_letter() {
        Some(policy) if receives > 0 => (
            SMALL_BOLD.first_fitting(&[&format!("{receives}/{}", policy.max_receives), &receives.to_string()], WIDTH),
            if receives >= policy.max_receives { Paint::Bad } else { Paint::Ink },
        ),
        _ if is_ordered_by_key(frame.scenario, queue, queued.copy.message) => {
            let room = if is_blocked { WIDTH - PADLOCK_ROOM } else { WIDTH };
            (SMALL_BOLD.fit(&frame.scenario.key(queued.copy.message), room), Paint::Ink)
        }
        _ => return,
    };
    let mut at = centre.shifted(0.0, DROP);
    if is_blocked {
        at.x += PADLOCK_ROOM / 2.0;
        glyphs::padlock(canvas, at.shifted(-SMALL_BOLD.width(&text) / 2.0 - PADLOCK_OFFSET, 0.0), Paint::Ink, opacity);
    }
    canvas.add(Shape::text(text, at, SMALL_BOLD, Anchor::Middle, paint).faded(opacity));
}
