//! The small pictures that several parts share. Icons are centred on the origin.

use std::f32::consts::TAU;

use super::Pen;
use crate::geometry::Point;
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

pub const DISC: f32 = 15.0;

/// Its round caps make a dot as wide as its stroke.
pub const DOT: &str = "M0 0h.01";
pub const TICK: &str = "M-4.5 .3l3.1 3.2 5.9-6.8";
pub const CROSS: &str = "M-3.8-3.8l7.6 7.6m0-7.6l-7.6 7.6";
pub const DEAD_END: &str = "M0-5v6.5M-3-1.5l3 3 3-3M-4.5 5h9";
pub const BOLT: &str = "M2.5-11l-9 12.5h5.3l-1.3 9.5 9-12.8h-5.3z";
pub const PAUSE: &str = "M-4-6v12M4-6v12";
pub const FUNNEL: &str = "M-5.5-4.5h11l-4.2 5.2v4.6l-2.6-1.4v-3.2z";
pub const PERSON: &str = "M0-8.5a4 4 0 1 0 .01 0zM-7.5 8.5v-1.5a5.5 5.5 0 0 1 5.5-5.5h4a5.5 5.5 0 0 1 5.5 5.5v1.5z";
pub const LOCK: &str = "M-4-1h8v6h-8z";
pub const SHACKLE: &str = "M-2.3-1v-1.7a2.3 2.3 0 0 1 4.6 0v1.7";
pub const LAMBDA: &str = "M-5.5-8h3.5l6.5 16h2.5M.5-1.5L-5.5 8";
pub const DRUM: &str = "M-7-6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0v-12M-7 0c0 4 14 4 14 0";

/// An id in so much room: whole, else its number, else that number's end.
pub fn short_id(id: &str, room: f32) -> String {
    let number = &id[id.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let tail = format!("’{}", &number[number.len().saturating_sub(2)..]);
    SMALL_BOLD.first_fitting(&[id, number, &tail], room)
}

/// A message. `size` is a share of full size; the id never shrinks, but fades.
pub fn disc(pen: &mut Pen, id: &str, at: Point, size: f32, opacity: f32) {
    pen.add(Shape::circle(at, DISC * size).fill(Paint::Message).faded(opacity));
    let legible = ((size - 0.75) * 4.0).min(1.0);
    pen.add(Shape::text(short_id(id, 26.0), at, SMALL_BOLD, Anchor::Middle, Paint::OnMessage).faded(opacity * legible));
}

/// A message that is there but cannot be had.
pub fn ghost(pen: &mut Pen, id: &str, at: Point, opacity: f32) {
    let outline = Shape::circle(at, DISC - 0.5).fill(Paint::Lane).stroke(Paint::Dim, 1.0);
    pen.add(Shape { dash: Some((2.2, 3.5)), ..outline }.faded(opacity));
    pen.add(Shape::text(short_id(id, 26.0), at, SMALL_BOLD, Anchor::Middle, Paint::Dim).faded(opacity));
}

/// A lease, of which `left` has yet to run.
pub fn ring(pen: &mut Pen, at: Point, left: f32, paint: Paint, opacity: f32) {
    const RADIUS: f32 = DISC + 3.0;
    let ring = Shape::circle(at, RADIUS).stroke(paint, 3.0);
    pen.add(ring.clone().faded(opacity * 0.14));
    pen.add(Shape { dash: Some((left * TAU * RADIUS, 200.0)), ..ring }.faded(opacity));
}
