//! The line under each message in a queue that keeps order or counts receives: its group, a lock, its tries.

use queuescope_core::{BrokerId, Scenario, System};

use super::glyphs::{LOCK, SHACKLE};
use super::{Frame, Pen};
use crate::geometry::Point;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;
use crate::world::Letter;

/// How much taller tags make a tray.
pub fn height(scenario: &Scenario, queue: BrokerId) -> f32 {
    match &scenario.broker(queue).system {
        System::Sqs(queue) if queue.fifo || queue.dead_letter.is_some() => 16.0,
        _ => 0.0,
    }
}

/// FIFO-5: whether an earlier message of its group is in flight.
pub fn is_locked(frame: &Frame, id: BrokerId, letter: &Letter) -> bool {
    let scenario = frame.scenario;
    if letter.hidden.is_some() || !matches!(&scenario.broker(id).system, System::Sqs(queue) if queue.fifo) {
        return false;
    }
    let key = scenario.key(letter.parcel.message);
    let mut earlier = frame.world().store(id).inbox.iter().take_while(|other| other.parcel.copy < letter.parcel.copy);
    earlier.any(|other| other.hidden.is_some() && scenario.key(other.parcel.message) == key)
}

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId, letter: &Letter, under: Point, opacity: f32) {
    let System::Sqs(queue) = &frame.scenario.broker(id).system else { return };
    let (mut at, locked) = (under.shifted(0.0, 27.5), is_locked(frame, id, letter));
    let tries = queue.dead_letter.filter(|_| letter.receives > 0);
    let text = match tries.map(|policy| format!("{}/{}", letter.receives, policy.max_receives)) {
        Some(tries) => SMALL_BOLD.choose(&[&tries, &letter.receives.to_string()], 38.0),
        None if queue.fifo => {
            SMALL_BOLD.fit(&frame.scenario.key(letter.parcel.message), if locked { 26.0 } else { 38.0 })
        }
        None => return,
    };
    if locked {
        at.x += 6.0;
        let lock = at.shifted(-SMALL_BOLD.width(&text) / 2.0 - 7.5, 0.0);
        pen.add(Shape::icon(LOCK, lock, 1.0).fill(Paint::Ink).faded(opacity));
        pen.add(Shape::icon(SHACKLE, lock, 1.0).stroke(Paint::Ink, 1.4).faded(opacity));
    }
    let paint =
        if tries.is_some_and(|policy| letter.receives >= policy.max_receives) { Paint::Bad } else { Paint::Ink };
    pen.add(Shape::text(text, at, SMALL_BOLD, Anchor::Middle, paint).faded(opacity));
}
