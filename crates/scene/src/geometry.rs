//! Points, boxes and wires, in CSS pixels.

use std::fmt::{self, Display};

/// Added to a room that something may fill exactly, so that a rounding error does not push it out.
pub(crate) const ROUNDING_SLACK: f32 = 0.1;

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

/// The value that is `fraction` of the way from `from` to `to`.
pub(crate) fn lerp(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}

/// Like `f32::clamp`, but `low` wins where that would panic because there is no room between the bounds.
pub(crate) fn clamped(value: f32, low: f32, high: f32) -> f32 {
    value.min(high).max(low)
}

/// 0 until `progress` reaches `from`, 1 once it reaches `to`, and eased at both ends in between.
pub(crate) fn smoothstep(progress: f32, from: f32, to: f32) -> f32 {
    let fraction = clamped((progress - from) / (to - from), 0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

impl Point {
    pub(crate) fn towards(self, other: Point, fraction: f32) -> Point {
        point(lerp(self.x, other.x, fraction), lerp(self.y, other.y, fraction))
    }

    pub(crate) fn shifted(self, x: f32, y: f32) -> Point {
        point(self.x + x, self.y + y)
    }

    pub fn distance(self, other: Point) -> f32 {
        let (x, y) = (self.x - other.x, self.y - other.y);
        (x * x + y * y).sqrt()
    }

    /// The square with this point at its centre.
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

    pub(crate) fn intersects(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// Half the side of the largest square around the point that stays clear of this box. It is negative inside it.
    pub(crate) fn clearance(self, at: Point) -> f32 {
        (self.x - at.x).max(at.x - self.right()).max(self.y - at.y).max(at.y - self.bottom())
    }

    /// Smaller by `by` on every side, or larger if it is negative.
    pub fn inset(self, by: f32) -> Rect {
        rect(self.x + by, self.y + by, self.w - 2.0 * by, self.h - 2.0 * by)
    }
}

/// Displays a length to a hundredth of a pixel, as SVG attributes and path data want it: `3`, `3.50`, never `-0`.
#[derive(Clone, Copy)]
pub struct Px(pub f32);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0.abs() * 100.0).round() as u32;
        let sign = if self.0 < 0.0 && hundredths > 0 { "-" } else { "" };
        match (hundredths / 100, hundredths % 100) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, decimals) => write!(out, "{sign}{whole}.{decimals:02}"),
        }
    }
}

impl Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", Px(self.x), Px(self.y))
    }
}

/// A chain of cubic Bézier curves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wire {
    /// The start, then two control points and an end for each curve.
    points: Vec<Point>,
    /// The same as SVG path data. It is written once, since every frame needs it.
    path_data: String,
}

impl Wire {
    pub fn starting_at(start: Point) -> Self {
        Self { points: vec![start], path_data: format!("M{start}C") }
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
        self.curve(point(lerp(from.x, to.x, 0.55), from.y), point(lerp(from.x, to.x, 0.45), to.y), to)
    }

    /// In straight lines from its end through each of these points, with the corners rounded.
    pub fn through(mut self, points: &[Point]) -> Self {
        const RADIUS: f32 = 12.0;
        /// Control points this far towards the corner make a curve that is nearly a quarter circle.
        const KAPPA: f32 = 0.55;
        let mut points: Vec<Point> = std::iter::once(self.end()).chain(points.iter().copied()).collect();
        points.dedup_by(|one, other| one.distance(*other) < ROUNDING_SLACK);
        for turn in points.windows(3) {
            let corner = turn[1];
            let radius = RADIUS.min(corner.distance(turn[0]) / 2.0).min(corner.distance(turn[2]) / 2.0);
            let [before, after] = [turn[0], turn[2]].map(|end| corner.towards(end, radius / corner.distance(end)));
            self = self.straight(before).curve(before.towards(corner, KAPPA), after.towards(corner, KAPPA), after);
        }
        self.straight(points[points.len() - 1])
    }

    fn curve(mut self, first_control: Point, second_control: Point, to: Point) -> Self {
        self.points.extend([first_control, second_control, to]);
        self.path_data += &format!(" {first_control} {second_control} {to}");
        self
    }

    pub fn path_data(&self) -> String {
        self.path_data.clone()
    }

    /// The same line in short straight pieces, along which something can move at a steady speed.
    pub fn polyline(&self) -> Vec<Point> {
        const PIECES_PER_CURVE: u8 = 12;
        let mut polyline = vec![self.start()];
        for curve in self.points.windows(4).step_by(3) {
            for piece in 1..=PIECES_PER_CURVE {
                // De Casteljau's construction.
                let t = f32::from(piece) / f32::from(PIECES_PER_CURVE);
                let [a, b, c] = [0, 1, 2].map(|index| curve[index].towards(curve[index + 1], t));
                polyline.push(a.towards(b, t).towards(b.towards(c, t), t));
            }
        }
        polyline
    }
}

pub(crate) fn polyline_length(polyline: &[Point]) -> f32 {
    polyline.windows(2).map(|piece| piece[0].distance(piece[1])).sum()
}

/// The point that is `fraction` of the way along a polyline, by distance.
pub(crate) fn point_along(polyline: &[Point], fraction: f32) -> Point {
    let mut remaining = fraction * polyline_length(polyline);
    for piece in polyline.windows(2) {
        let length = piece[0].distance(piece[1]);
        if remaining < length {
            return piece[0].towards(piece[1], remaining / length);
        }
        remaining -= length;
    }
    polyline.last().copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::Px;

    #[test]
    fn a_length_has_two_decimals_or_none() {
        let written = [3.0, 3.5, 3.05, -2.999, -0.001].map(|length| Px(length).to_string());
        assert_eq!(written, ["3", "3.50", "3.05", "-3", "0"]);
    }
}
