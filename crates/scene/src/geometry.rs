//! Points, boxes and wires, in CSS pixels.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
}

pub(crate) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

pub const fn rect(x: f32, y: f32, w: f32, h: f32) -> Rect {
    Rect { x, y, w, h }
}

pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Unlike `f32::clamp`, this cannot panic; `low` wins when there is no room.
pub(crate) fn within(value: f32, low: f32, high: f32) -> f32 {
    value.min(high).max(low)
}

/// How far `progress` is through the part of a move from `from` to `to`, eased at both ends.
pub(crate) fn phase(progress: f32, from: f32, to: f32) -> f32 {
    let share = within((progress - from) / (to - from), 0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Point {
    pub(crate) fn towards(self, other: Point, share: f32) -> Point {
        point(mix(self.x, other.x, share), mix(self.y, other.y, share))
    }

    pub(crate) fn shifted(self, x: f32, y: f32) -> Point {
        point(self.x + x, self.y + y)
    }

    pub fn distance(self, other: Point) -> f32 {
        let (x, y) = (self.x - other.x, self.y - other.y);
        (x * x + y * y).sqrt()
    }

    pub(crate) fn square(self, side: f32) -> Rect {
        rect(self.x - side / 2.0, self.y - side / 2.0, side, side)
    }
}

impl Rect {
    pub fn right(self) -> f32 {
        self.x + self.w
    }

    pub fn bottom(self) -> f32 {
        self.y + self.h
    }

    pub fn centre(self) -> Point {
        point(self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    pub fn contains(self, inner: Rect) -> bool {
        self.x <= inner.x && self.y <= inner.y && self.right() >= inner.right() && self.bottom() >= inner.bottom()
    }

    pub(crate) fn meets(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    pub fn inset(self, by: f32) -> Rect {
        rect(self.x + by, self.y + by, self.w - 2.0 * by, self.h - 2.0 * by)
    }
}

/// A length to two decimals. Rust's own float formatting would add 10 kB to the page.
#[derive(Clone, Copy)]
pub struct Px(pub f32);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0.abs() * 100.0 + 0.5) as u32;
        let sign = if self.0 < 0.0 && hundredths > 0 { "-" } else { "" };
        match hundredths % 100 {
            0 => write!(out, "{sign}{}", hundredths / 100),
            rest => write!(out, "{sign}{}.{}{}", hundredths / 100, rest / 10, rest % 10),
        }
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", Px(self.x), Px(self.y))
    }
}

/// A chain of cubic curves: a start, then two handles and an end for each.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wire {
    points: Vec<Point>,
    /// As path data, which every frame needs.
    data: String,
}

impl Wire {
    pub fn from(start: Point) -> Self {
        Self { points: vec![start], data: format!("M{start}C") }
    }

    pub fn start(&self) -> Point {
        self.points[0]
    }

    pub fn end(&self) -> Point {
        self.points[self.points.len() - 1]
    }

    pub fn straight(self, to: Point) -> Self {
        let from = self.end();
        self.curve(from, to, to)
    }

    /// An S-bend that leaves and arrives horizontally.
    pub fn across(self, to: Point) -> Self {
        let from = self.end();
        self.curve(point(mix(from.x, to.x, 0.55), from.y), point(mix(from.x, to.x, 0.45), to.y), to)
    }

    /// An S-bend that leaves and arrives vertically.
    pub fn down(self, to: Point) -> Self {
        let from = self.end();
        self.curve(point(from.x, mix(from.y, to.y, 0.7)), point(to.x, mix(from.y, to.y, 0.3)), to)
    }

    /// Vertically, round a corner, then to the right.
    pub fn elbow(self, to: Point) -> Self {
        let from = self.end();
        let radius = within(to.x - from.x, 0.0, 12.0).min((to.y - from.y).abs());
        let corner = point(from.x, to.y);
        let before = corner.shifted(0.0, if to.y < from.y { radius } else { -radius });
        let after = corner.shifted(radius, 0.0);
        self.straight(before).curve(before.towards(corner, 0.55), after.towards(corner, 0.55), after).straight(to)
    }

    fn curve(mut self, first: Point, second: Point, to: Point) -> Self {
        self.points.extend([first, second, to]);
        self.data += &format!(" {first} {second} {to}");
        self
    }

    pub fn path(&self) -> String {
        self.data.clone()
    }

    /// The same line as short straight pieces.
    pub fn track(&self) -> Vec<Point> {
        const PIECES: u8 = 12;
        let mut track = vec![self.start()];
        for curve in self.points.windows(4).step_by(3) {
            for piece in 1..=PIECES {
                let share = f32::from(piece) / f32::from(PIECES);
                let [a, b, c] = [0, 1, 2].map(|index| curve[index].towards(curve[index + 1], share));
                track.push(a.towards(b, share).towards(b.towards(c, share), share));
            }
        }
        track
    }
}

pub(crate) fn length(track: &[Point]) -> f32 {
    track.windows(2).map(|piece| piece[0].distance(piece[1])).sum()
}

/// The point that is `share` of the way along a track, by distance.
pub(crate) fn along(track: &[Point], share: f32) -> Point {
    let mut left = share * length(track);
    for piece in track.windows(2) {
        let length = piece[0].distance(piece[1]);
        if left < length {
            return piece[0].towards(piece[1], left / length);
        }
        left -= length;
    }
    track.last().copied().unwrap_or_default()
}
