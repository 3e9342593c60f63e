//! A chart's panel: its heading, axes, lines and labels, and the playhead with the values there.

use queuescope_core::Time;
use queuescope_format::Measure;

use super::curve::Curve;
use super::labels::LabelPlacer;
use super::scale::Unit;
use super::{Plot, Trace, measure};
use crate::axis::TimeAxis;
use crate::draw::{Canvas, Frame, PANEL_RADIUS};
use crate::geometry::{Point, Px, Rect, lerp, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{Font, NAME, SMALL, SMALL_BESIDE_NAME, SMALL_BOLD};

const LEAST_WIDTH: f32 = 300.0;
const HEIGHT: f32 = 160.0;
const HEIGHT_ALONE: f32 = 260.0;
const GAP: f32 = 8.0;
const PADDING: f32 = 14.0;
const TITLE_MIDDLE: f32 = 18.0;
const ROW_HEIGHT: f32 = 17.0;
/// Above the top of the value axis, where a label may stand.
const HEADROOM: f32 = 14.0;
const LEAST_VALUE_TICK_SPACING: f32 = 20.0;
/// The piece of line before a label or a reading, and the room that it takes.
const SWATCH: &str = "M1 0h15";
const SWATCH_ROOM: f32 = 22.0;
const NOW: &str = "now";

/// Lines take these widths and dashes in turn. Each leaves gaps through which those under it show.
const PENS: [(f32, Option<(f32, f32)>); 4] =
    [(2.2, None), (2.4, Some((5.0, 6.0))), (3.0, Some((0.1, 5.0))), (1.6, Some((10.0, 5.0)))];
const GHOST_OPACITY: f32 = 0.45;
const FILL_OPACITY: f32 = 0.13;

/// The areas of this many charts, from `top` down. Charts that are `alone` on the stage have more height.
pub fn panels(count: usize, width: f32, top: f32, alone: bool) -> Vec<Rect> {
    let columns = ((width + GAP) / (LEAST_WIDTH + GAP)).max(1.0) as usize;
    let rows = count.div_ceil(columns).max(1);
    let per_row = count.div_ceil(rows);
    let height = if alone && rows == 1 { HEIGHT_ALONE } else { HEIGHT };
    let panel = |index: usize| {
        let (row, column) = (index / per_row, index % per_row);
        let pitch = (width + GAP) / per_row.min(count - row * per_row) as f32;
        rect(column as f32 * pitch, top + row as f32 * (height + GAP), pitch - GAP, height)
    };
    (0..count).map(panel).collect()
}

/// All of a chart that is the same at every moment.
pub(super) struct Drawing {
    panel: Rect,
    unit: Unit,
    axes: Axes,
    shapes: Vec<Shape>,
    /// Where each line's value at the playhead is written. Empty if there is no room.
    readings: Vec<Point>,
}

struct Axes {
    area: Rect,
    time: TimeAxis,
    /// The value at the top of the area.
    top: f64,
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, plot: &Plot, panel: Rect) {
    const DOT_DIAMETER: f32 = 7.0;
    /// Each dot is this much wider than the next, so that none hides another.
    const DOT_RIM: f32 = 2.5;

    let mut kept = plot.drawing.borrow_mut();
    kept.take_if(|drawing| drawing.panel != panel);
    let Drawing { unit, axes, shapes, readings, .. } = kept.get_or_insert_with(|| Drawing::new(plot, panel));
    shapes.iter().for_each(|shape| canvas.add(shape.clone()));

    let playhead = format!("M{}V{}", point(axes.time.x(frame.time), axes.area.y), Px(axes.area.bottom()));
    canvas.add(Shape::path(playhead).stroke(Paint::Ink, 1.0).faded(0.6));
    let values: Vec<f64> = plot.traces.iter().map(|trace| value_at_playhead(frame, trace)).collect();
    for (index, (trace, value)) in plot.traces.iter().zip(&values).enumerate() {
        let above = values[index + 1..].iter().filter(|other| *other == value).count().min(2);
        canvas.add(Shape::dot(axes.point(frame.time, *value), DOT_DIAMETER + DOT_RIM * above as f32, trace.paint));
    }
    for (value, at) in values.iter().zip(readings) {
        canvas.add(Shape::text(unit.reading(*value), *at, SMALL_BOLD, Anchor::Start, Paint::Ink));
    }
}

/// Read from the state that the lanes show, so that the two agree even in the middle of an instant.
fn value_at_playhead(frame: &Frame, trace: &Trace) -> f64 {
    if measure::is_rate(trace.series.measure) {
        return trace.curve.after(frame.time);
    }
    measure::read(frame.scenario, frame.state(), &frame.before.scores, frame.time, trace.series) as f64
}

impl Drawing {
    fn new(plot: &Plot, panel: Rect) -> Self {
        let unit = plot.unit();
        let mut shapes = vec![Shape::rounded(panel, PANEL_RADIUS).fill(Paint::Lane)];
        let (readings, header_bottom) = draw_header(&mut shapes, plot, &unit, panel);

        let (top, bottom) = (header_bottom + HEADROOM, panel.bottom() - TimeAxis::HEIGHT - 4.0);
        let ticks = unit.ticks(plot.peak, (((bottom - top) / LEAST_VALUE_TICK_SPACING) as u8).clamp(2, 5));
        let left = panel.x + PADDING + GAP + ticks.iter().map(|(_, label)| SMALL.width(label)).fold(0.0, f32::max);
        let area = rect(left, top, panel.right() - PADDING - 4.0 - left, bottom - top);
        let axes = Axes { area, time: time_axis(plot, area), top: ticks.last().map_or(1.0, |(value, _)| *value) };
        for (value, label) in ticks {
            let at = point(area.x, axes.y(value));
            shapes.push(Shape::path(format!("M{at}h{}", Px(area.w))).stroke(Paint::Line, 1.0).faded(0.45));
            shapes.push(Shape::text(label, at.shifted(-GAP, 0.0), SMALL, Anchor::End, Paint::Dim));
        }
        shapes.extend(axes.time.shapes(bottom, None));
        draw_lines(&mut shapes, plot, &axes);
        Self { panel, unit, axes, shapes, readings }
    }
}

fn time_axis(plot: &Plot, area: Rect) -> TimeAxis {
    // A bill grows all the time, so none of its waits is empty.
    let traces = plot.traces.iter().chain(plot.ghosts()).filter(|_| plot.measure != Measure::Cost);
    TimeAxis::new(Time::START..plot.end, traces.flat_map(|trace| trace.curve.times()), area.x..area.right())
}

impl Axes {
    fn y(&self, value: f64) -> f32 {
        lerp(self.area.bottom(), self.area.y, (value / self.top).min(1.0) as f32)
    }

    fn point(&self, time: Time, value: f64) -> Point {
        point(self.time.x(time), self.y(value))
    }

    /// It bends at both ends of a break, where the scale changes.
    fn line(&self, curve: &Curve) -> Vec<Point> {
        let mut samples: Vec<_> = curve.samples().iter().map(|sample| (sample.at, sample.value)).collect();
        let edges = self.time.breaks().flat_map(|gap| [gap.times.start, gap.times.end]);
        samples.extend(edges.filter(|edge| *edge < curve.last().at).map(|edge| (edge, curve.after(edge))));
        samples.sort_by_key(|(at, _)| *at);
        let mut line: Vec<_> = samples.into_iter().map(|(at, value)| self.point(at, value)).collect();
        line.dedup_by(|next, kept| next.distance(*kept) < 0.3);
        line
    }
}

/// Returns the places of the readings, and where the header ends.
fn draw_header(shapes: &mut Vec<Shape>, plot: &Plot, unit: &Unit, panel: Rect) -> (Vec<Point>, f32) {
    let room = panel.w - 2.0 * PADDING;
    let title_at = point(panel.x + PADDING, panel.y + TITLE_MIDDLE);
    let brief_unit = unit.name.strip_prefix("messages ").unwrap_or(&unit.name);
    let title = NAME.fit_heading(&plot.title, room - SMALL.width(brief_unit));
    let unit_at = title_at.shifted(NAME.clearance(&title), SMALL_BESIDE_NAME);
    let unit_name = SMALL.first_fitting(&[&unit.name, brief_unit], title_at.x + room - unit_at.x);
    let heading_end = unit_at.x + SMALL.width(&unit_name);
    shapes.push(Shape::text(title, title_at, NAME, Anchor::Start, Paint::Ink));
    shapes.push(Shape::text(unit_name, unit_at, SMALL, Anchor::Start, Paint::Dim));

    let pitch = GAP + SWATCH_ROOM + SMALL_BOLD.width(&unit.widest_reading(plot.peak));
    let first = title_at.x + room - pitch * plot.traces.len() as f32;
    let start = first - SMALL.width(NOW);
    let has_room = start >= title_at.x;
    let middle = if has_room && start < heading_end + PADDING { unit_at.y + ROW_HEIGHT } else { unit_at.y };
    let mut readings = Vec::new();
    if has_room {
        shapes.push(Shape::text(NOW, point(first, middle), SMALL, Anchor::End, Paint::Dim));
        for (index, trace) in plot.traces.iter().enumerate() {
            let at = point(first + GAP + pitch * index as f32, middle);
            shapes.push(with_pen(Shape::icon(SWATCH, at, 1.0), trace, index));
            readings.push(at.shifted(SWATCH_ROOM, 0.0));
        }
    }
    (readings, middle + ROW_HEIGHT / 2.0)
}

fn with_pen(shape: Shape, trace: &Trace, index: usize) -> Shape {
    let (width, dash) = PENS[index % PENS.len()];
    Shape { dash, ..shape.stroke(trace.paint, width) }
}

fn draw_lines(shapes: &mut Vec<Shape>, plot: &Plot, axes: &Axes) {
    let area = axes.area;
    let ghosts: Vec<_> = plot.ghosts().collect();
    let lines: Vec<_> = plot.traces.iter().chain(ghosts.iter().copied()).map(|trace| axes.line(&trace.curve)).collect();
    let (current, earlier) = lines.split_at(plot.traces.len());
    let path = |line: &[Point]| format!("M{}", line.iter().map(Point::to_string).collect::<Vec<_>>().join(" "));
    let as_ghost = |shape: Shape, ghost: &Trace| {
        shape.stroke(if plot.traces.len() > 1 { ghost.paint } else { Paint::Dim }, 1.3).faded(GHOST_OPACITY)
    };

    if let Some((trace, line)) = plot.traces.first().zip(current.first()) {
        let under = format!("{}V{}H{}z", path(line), Px(area.bottom()), Px(area.x));
        shapes.push(Shape::path(under).fill(trace.paint).faded(FILL_OPACITY / plot.traces.len().min(2) as f32));
    }
    shapes.extend(ghosts.iter().zip(earlier).map(|(ghost, line)| as_ghost(Shape::path(path(line)), ghost)));
    for (index, (trace, line)) in plot.traces.iter().zip(current).enumerate() {
        shapes.push(with_pen(Shape::path(path(line)), trace, index));
    }
    shapes.extend(axes.time.break_strips(area.y, area.bottom() - 6.0, Paint::Lane));

    let mut placer = LabelPlacer::new(rect(area.x + 2.0, area.y - HEADROOM, area.w, area.h + HEADROOM - 2.0), &lines);
    let mut label = |line: usize, text: &str, font: Font, paint: Paint, pen: &dyn Fn(Shape) -> Shape| {
        let text = font.fit(text, area.w - SWATCH_ROOM);
        let Some(placement) = placer.place(line, SWATCH_ROOM + font.width(&text)) else { return };
        let at = point(placement.area.x, placement.area.centre().y);
        if placement.covers_a_line {
            shapes.push(Shape::rounded(placement.area, 4.0).fill(Paint::Lane).faded(0.85));
        }
        shapes.extend(placement.leader.map(|(from, to)| Shape::path(path(&[from, to])).stroke(paint, 0.8).faded(0.6)));
        shapes.push(pen(Shape::icon(SWATCH, at, 1.0)));
        shapes.push(Shape::text(text, at.shifted(SWATCH_ROOM, 0.0), font, Anchor::Start, paint));
    };
    for (index, trace) in plot.traces.iter().enumerate() {
        label(index, &trace.label, SMALL_BOLD, trace.paint, &|swatch| with_pen(swatch, trace, index));
    }
    if let Some((earlier, ghost)) = plot.earlier.as_ref().zip(ghosts.first()) {
        label(current.len(), &earlier.name, SMALL, Paint::Dim, &|swatch| as_ghost(swatch, ghost));
    }
}
