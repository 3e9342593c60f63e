//! The line under each message in a tray that keeps order or counts receives: its key, a lock, its tries.

use queuescope_core::{BrokerId, Scenario};

use super::glyphs::{LOCK, SHACKLE};
use super::{Frame, Pen};
use crate::geometry::Point;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;
use queuescope_explain::run_state::Letter;
use queuescope_explain::topology::is_subscription;

/// How much taller tags make a tray.
pub fn height(scenario: &Scenario, queue: BrokerId) -> f32 {
    let broker = scenario.broker(queue);
    if broker.keeps_key_order() || broker.dead_letter().is_some() { 16.0 } else { 0.0 }
}

fn is_keyless(scenario: &Scenario, id: BrokerId, letter: &Letter) -> bool {
    is_subscription(scenario, id) && scenario.producer(scenario.origin(letter.copy.message).0).keyless
}

/// FIFO-5, PUB-12: whether an earlier message with its key is in flight.
pub fn is_locked(frame: &Frame, id: BrokerId, letter: &Letter) -> bool {
    let scenario = frame.scenario;
    if letter.hidden.is_some() || !scenario.broker(id).keeps_key_order() || is_keyless(scenario, id, letter) {
        return false;
    }
    let key = scenario.key(letter.copy.message);
    let mut earlier = frame.state().store(id).inbox.iter().take_while(|other| other.copy.id < letter.copy.id);
    earlier.any(|other| other.hidden.is_some() && scenario.key(other.copy.message) == key)
}

pub fn draw(frame: &Frame, pen: &mut Pen, id: BrokerId, letter: &Letter, under: Point, opacity: f32) {
    let broker = frame.scenario.broker(id);
    let (mut at, locked) = (under.shifted(0.0, 27.5), is_locked(frame, id, letter));
    let tries = broker.dead_letter().filter(|_| letter.receives > 0);
    let text = match tries.map(|policy| format!("{}/{}", letter.receives, policy.max_receives)) {
        Some(tries) => SMALL_BOLD.first_fitting(&[&tries, &letter.receives.to_string()], 38.0),
        None if broker.keeps_key_order() && !is_keyless(frame.scenario, id, letter) => {
            SMALL_BOLD.fit(&frame.scenario.key(letter.copy.message), if locked { 26.0 } else { 38.0 })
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
