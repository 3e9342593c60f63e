//! A chart's lines, their ghosts and their labels.

use queuescope_core::Time;

use super::curve::Curve;
use super::labels::LabelPlacer;
use super::{Plot, Trace, measure};
use crate::axis::TimeAxis;
use crate::geometry::{Point, Px, Rect, lerp, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{Font, SMALL, SMALL_BOLD};

/// Above the top of the value axis, where a label may stand.
pub const HEADROOM: f32 = 14.0;
/// The piece of line before a label or a reading, and the room that it takes.
const SWATCH: &str = "M1 0h15";
pub const SWATCH_ROOM: f32 = 22.0;

struct Pen {
    width: f32,
    dash: Option<(f32, f32)>,
    opacity: f32,
}

const ONLY_PEN: Pen = Pen { width: 2.2, dash: None, opacity: 1.0 };
/// Several lines take these in turn. The first is broad and the others have gaps, so all show where they coincide.
const PENS: [Pen; 4] = [
    Pen { width: 4.5, dash: None, opacity: 0.55 },
    Pen { width: 2.4, dash: Some((6.0, 5.0)), opacity: 1.0 },
    Pen { width: 2.6, dash: Some((0.1, 5.4)), opacity: 1.0 },
    Pen { width: 1.3, dash: None, opacity: 1.0 },
];

pub struct Axes {
    pub area: Rect,
    pub time: TimeAxis,
    /// The value at the top of the area.
    pub top: f64,
}

impl Axes {
    pub fn y(&self, value: f64) -> f32 {
        lerp(self.area.bottom(), self.area.y, (value / self.top).min(1.0) as f32)
    }

    pub fn point(&self, time: Time, value: f64) -> Point {
        point(self.time.x(time), self.y(value))
    }

    /// It bends at both ends of a break, where the scale changes.
    fn line(&self, curve: &Curve) -> Vec<Point> {
        // It starts at its first value, and does not climb the axis to get there.
        let first = curve.samples().partition_point(|sample| sample.at == Time::START).saturating_sub(1);
        let mut samples: Vec<_> = curve.samples()[first..].iter().map(|sample| (sample.at, sample.value)).collect();
        let edges = self.time.breaks().flat_map(|gap| [gap.times.start, gap.times.end]);
        samples.extend(edges.filter(|edge| *edge < curve.last().at).map(|edge| (edge, curve.after(edge))));
        samples.sort_by_key(|(at, _)| *at);
        let mut line: Vec<_> = samples.into_iter().map(|(at, value)| self.point(at, value)).collect();
        line.dedup_by(|next, kept| next.distance(*kept) < 0.3);
        line
    }
}

/// The lines, and apart from them their labels.
pub fn with_labels(plot: &Plot, axes: &Axes) -> (Vec<Shape>, Vec<Shape>) {
    let area = axes.area;
    let ghosts: Vec<_> = plot.ghosts().collect();
    let lines: Vec<_> = plot.traces.iter().chain(ghosts.iter().copied()).map(|trace| axes.line(&trace.curve)).collect();
    let (current, earlier) = lines.split_at(plot.traces.len());

    let mut shapes = Vec::new();
    if let ([trace], [line]) = (&plot.traces[..], current) {
        let under = Shape::path(format!("{}V{}H{}z", path(line), Px(area.bottom()), Px(area.x)));
        let (paint, opacity) =
            if measure::is_count(plot.measure) { (Paint::Message, 0.4) } else { (trace.paint, 0.14) };
        shapes.push(under.fill(paint).faded(opacity));
    }
    shapes.extend(ghosts.iter().zip(earlier).map(|(ghost, line)| as_ghost(plot, ghost, Shape::path(path(line)))));
    shapes.extend(current.iter().enumerate().map(|(index, line)| with_pen(plot, index, Shape::path(path(line)))));
    shapes.extend(axes.time.break_strips(area.y, area.bottom() - 6.0, Paint::Lane));

    let room = rect(area.x + 2.0, area.y - HEADROOM, area.w, area.h + HEADROOM - 2.0);
    let mut labels = Labels { placer: LabelPlacer::new(room, &lines), width: room.w, shapes: Vec::new() };
    for (index, trace) in plot.traces.iter().enumerate() {
        labels.add(index, &trace.label, SMALL_BOLD, trace.paint, |at| swatch(plot, index, at));
    }
    if let Some((run, ghost)) = plot.earlier.as_ref().zip(ghosts.first()) {
        labels
            .add(current.len(), &run.name, SMALL, Paint::Dim, |at| as_ghost(plot, ghost, Shape::icon(SWATCH, at, 1.0)));
    }
    (shapes, labels.shapes)
}

/// A piece of the line with this index.
pub fn swatch(plot: &Plot, index: usize, at: Point) -> Shape {
    with_pen(plot, index, Shape::icon(SWATCH, at, 1.0))
}

fn with_pen(plot: &Plot, index: usize, shape: Shape) -> Shape {
    let pen = if plot.traces.len() == 1 { &ONLY_PEN } else { &PENS[index % PENS.len()] };
    Shape { dash: pen.dash, ..shape.stroke(plot.traces[index].paint, pen.width).faded(pen.opacity) }
}

/// Among several, a ghost keeps its colour to show whose it is.
fn as_ghost(plot: &Plot, ghost: &Trace, shape: Shape) -> Shape {
    shape.stroke(if plot.traces.len() > 1 { ghost.paint } else { Paint::Dim }, 1.3).faded(0.5)
}

fn path(line: &[Point]) -> String {
    format!("M{}", line.iter().map(Point::to_string).collect::<Vec<_>>().join(" "))
}

struct Labels {
    placer: LabelPlacer,
    width: f32,
    shapes: Vec<Shape>,
}

impl Labels {
    fn add(&mut self, line: usize, text: &str, font: Font, paint: Paint, swatch: impl FnOnce(Point) -> Shape) {
        let text = font.fit(text, self.width - SWATCH_ROOM);
        let Some(placement) = self.placer.place(line, SWATCH_ROOM + font.width(&text)) else { return };
        let at = point(placement.area.x, placement.area.centre().y);
        let leader = placement.leader.map(|(from, to)| Shape::path(path(&[from, to])).stroke(paint, 0.8).faded(0.6));
        self.shapes.extend(leader);
        // Keeps the grid and the playhead from striking the words through.
        self.shapes.push(Shape::rounded(placement.area, 4.0).fill(Paint::Lane).faded(0.85));
        self.shapes.push(swatch(at));
        self.shapes.push(Shape::text(text, at.shifted(SWATCH_ROOM, 0.0), font, Anchor::Start, paint));
    }
}
