//! A bar, with as much of its wording as fits between the marks and lines that cross it.

use std::ops::Range;

use queuescope_explain::timeline::{Bar, BarKind};

use super::room::{CLEARANCE, Room};
use super::row::Plot;
use crate::geometry::{Rect, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{Font, SMALL, SMALL_BOLD, isolated};

const RADIUS: f32 = 7.0;
/// On each side, so that neighbours can be told apart.
const INSET: f32 = 0.75;
/// However brief, a bar can be seen.
const LEAST_WIDTH: f32 = 2.5;
const CHIP_HEIGHT: f32 = 22.0;
const CHIP_PADDING: f32 = 4.0;
const TINT_OPACITY: f32 = 0.17;
/// On each side of the middle of a break.
const TEAR_WIDTH: f32 = 3.0;

pub(super) fn area(plot: &Plot, bar: &Bar, band: Rect) -> Rect {
    let (left, right) = (plot.axis.x(bar.from) + INSET, plot.axis.x(bar.until) - INSET);
    rect(left, band.y, (right - left).max(LEAST_WIDTH), band.h)
}

/// `room` is what the row's marks and the deciding line leave free.
pub(super) fn draw(plot: &Plot, bar: &Bar, area: Rect, room: &Room) -> Vec<Shape> {
    let (body, font, ink) = body(plot, bar.kind, area);
    let mut shapes = vec![body];
    let mut room = room.clone();
    room.take(f32::MIN..area.x);
    room.take(area.right()..f32::MAX);
    let tears = plot.axis.breaks().map(|gap| gap.pixels.start.midpoint(gap.pixels.end));
    let strips = plot.axis.break_strips(area.y - 1.0, area.bottom() + 1.0, Paint::Card);
    for (x, strip) in tears.zip(strips.chunks(2)).filter(|(x, _)| (area.x..area.right()).contains(x)) {
        room.take(x - TEAR_WIDTH..x + TEAR_WIDTH);
        shapes.extend_from_slice(strip);
    }

    let y = area.centre().y;
    let first_stretch = room.stretches().next();
    if let (BarKind::Work(_, message), Some(first)) = (bar.kind, first_stretch) {
        let id = isolated(&plot.run.scenario().message_name(message));
        let width = (SMALL_BOLD.width(&id) + 2.0 * CHIP_PADDING).max(CHIP_HEIGHT);
        // A chip has padding of its own, and needs less around it than text does.
        let chip = rect(first.start - 1.5, y - CHIP_HEIGHT / 2.0, width, CHIP_HEIGHT);
        if chip.right() <= first.end + CLEARANCE / 2.0 {
            shapes.push(Shape::pill(chip).fill(Paint::Message));
            shapes.push(Shape::text(id, chip.centre(), SMALL_BOLD, Anchor::Middle, Paint::OnMessage));
            room.take(chip.x..chip.right());
        }
    }
    let place = |words: &String| {
        let fits = |free: &Range<f32>| font.width(words) <= free.end - free.start;
        let free = room.stretches().find(fits)?;
        let indent = ((free.end - free.start - font.width(words)) / 2.0).min(CLEARANCE / 2.0);
        Some(Shape::text(isolated(words), point(free.start + indent, y), font, Anchor::Start, ink))
    };
    shapes.extend(bar.wordings.iter().find_map(place));
    shapes
}

/// The bar itself, and the font and paint of words on it.
fn body(plot: &Plot, kind: BarKind, area: Rect) -> (Shape, Font, Paint) {
    let solid = Shape::rounded(area, RADIUS);
    let outline = Shape::rounded(area.inset(0.6), RADIUS);
    let of_job = |job| plot.run.job_paint(job);
    match kind {
        BarKind::Available => (solid.fill(Paint::Message), SMALL_BOLD, Paint::OnMessage),
        BarKind::Stored => (solid.fill(Paint::Tray), SMALL, Paint::Ink),
        BarKind::Withheld => {
            (outline.fill(Paint::Lane).stroke(Paint::Dim, 1.2).with_dashes(3.0, 3.5), SMALL, Paint::Ink)
        }
        BarKind::Held(job) => (solid.fill(of_job(job)).faded(TINT_OPACITY), SMALL, Paint::Ink),
        BarKind::Work(job, _) => (solid.fill(of_job(job)), SMALL_BOLD, Paint::Card),
        BarKind::Overdue(job) => (solid.fill(of_job(job)), SMALL, Paint::Card),
        BarKind::OtherWork => (outline.fill(Paint::Tray).stroke(Paint::Line, 1.0), SMALL, Paint::Ink),
        BarKind::Outage => (solid.fill(Paint::Dim), SMALL, Paint::Card),
        BarKind::Folded => (outline.fill(Paint::Card).stroke(Paint::Dim, 1.4).with_dashes(0.1, 4.0), SMALL, Paint::Dim),
    }
}
