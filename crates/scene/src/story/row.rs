//! One row: its heading, its bars, its marks and their labels.

use queuescope_explain::timeline::{Row, Timeline};

use super::room::Room;
use super::{bars, labels, marks};
use crate::axis::TimeAxis;
use crate::geometry::{Px, Rect, point, rect};
use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::shape::{Anchor, Shape};
use crate::text::{SMALL_BOLD, isolated};

pub(super) const BAR_HEIGHT: f32 = 30.0;
/// Between one row and the next.
pub(super) const GAP: f32 = 14.0;
pub(super) const LINE_HEIGHT: f32 = 15.0;
/// From the headings to the axis, which leaves room for half a mark.
const GUTTER_GAP: f32 = 18.0;
/// Of the picture's width. Headings that need more go above their rows.
const LARGEST_GUTTER_SHARE: f32 = 0.24;
/// A heading is broken in two if it is wider than this.
const WIDEST_HEADING_LINE: f32 = 110.0;

/// What every row is drawn against.
pub(super) struct Plot<'a> {
    pub run: &'a PreparedRun,
    pub timeline: &'a Timeline,
    pub axis: TimeAxis,
    pub deciding_x: f32,
    pub width: f32,
}

pub(super) enum Headings {
    /// The lines of each row's heading, and the width of the widest.
    Beside(Vec<Vec<String>>, f32),
    Above,
}

pub(super) struct DrawnRow {
    pub bars: Vec<Shape>,
    /// With their labels, and the heading.
    pub marks: Vec<Shape>,
    pub heading_above: Option<Rect>,
    pub bottom: f32,
    /// How many marks and labels had no room.
    pub omissions: usize,
}

impl Headings {
    pub fn new(timeline: &Timeline, width: f32) -> Self {
        let room = width * LARGEST_GUTTER_SHARE;
        let lines: Vec<_> =
            timeline.rows.iter().map(|row| lines_of(&row.label, room.min(WIDEST_HEADING_LINE))).collect();
        let widest = lines.iter().flatten().map(|line| SMALL_BOLD.width(line)).fold(0.0, f32::max);
        if widest <= room { Self::Beside(lines, widest) } else { Self::Above }
    }

    pub fn plot_left(&self) -> f32 {
        match self {
            Self::Beside(_, widest) => widest + GUTTER_GAP,
            Self::Above => TimeAxis::OVERHANG,
        }
    }
}

/// One line or, if that needs more than `room`, the two that are most nearly equal.
fn lines_of(label: &str, room: f32) -> Vec<String> {
    let halves = label.match_indices(' ').map(|(space, _)| [&label[..space], &label[space + 1..]]);
    let width = |[first, second]: &[&str; 2]| SMALL_BOLD.width(first).max(SMALL_BOLD.width(second));
    match halves.min_by(|one, other| width(one).total_cmp(&width(other))) {
        Some(halves) if SMALL_BOLD.width(label) > room => halves.map(isolated).into(),
        _ => vec![isolated(label)],
    }
}

/// Draws the row with this index, from `top` down.
pub(super) fn draw(plot: &Plot, row: &Row, headings: &Headings, index: usize, mut top: f32) -> DrawnRow {
    let paint = row.job.map_or(Paint::Ink, |job| plot.run.job_paint(job));
    let heading = |line: &str, y: f32| Shape::text(line, point(0.0, y), SMALL_BOLD, Anchor::Start, paint);
    let mut foreground = Vec::new();
    let mut heading_above = None;
    match headings {
        Headings::Beside(lines, _) => {
            let first = top + (BAR_HEIGHT - LINE_HEIGHT * (lines[index].len() - 1) as f32) / 2.0;
            foreground
                .extend((0..).zip(&lines[index]).map(|(nth, line)| heading(line, first + LINE_HEIGHT * nth as f32)));
        }
        Headings::Above => {
            foreground.push(heading(&SMALL_BOLD.fit(&row.label, plot.width), top + 2.0));
            heading_above = foreground[0].bounds();
            top += LINE_HEIGHT - 2.0;
        }
    }

    let pixels = plot.axis.pixels();
    let band = rect(pixels.start, top, pixels.end - pixels.start, BAR_HEIGHT);
    let placed = marks::place(plot, row);
    let mut room = Room::new(band.x..plot.width);
    room.take(plot.deciding_x..plot.deciding_x);
    for mark in &placed {
        room.take(mark.extent());
    }

    let mut background = Vec::new();
    if row.bars.is_empty() && placed.is_empty() {
        let line = format!("M{}H{}", point(band.x, band.centre().y), Px(band.right()));
        background.push(Shape::path(line).stroke(Paint::Line, 1.5).dashed());
    }
    let mut beside_bars = room.clone();
    for bar in &row.bars {
        let area = bars::area(plot, bar, band);
        background.extend(bars::draw(plot, bar, area, &room));
        beside_bars.take(area.x..area.right());
    }
    foreground.extend(placed.iter().flat_map(|mark| marks::draw(plot, mark, band.centre().y)));
    let labels = labels::draw(plot, &placed, beside_bars, band);
    foreground.extend(labels.shapes);
    let omissions = labels.omissions + row.marks.len() - placed.len();
    DrawnRow { bars: background, marks: foreground, heading_above, bottom: labels.bottom, omissions }
}
