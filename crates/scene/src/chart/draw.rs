//! A chart's panel: title, key, axes, and its lines as far as the playhead.

use queuescope_format::{Measure, words};

use super::{Plot, SAMPLES, Trace, measure};
use crate::draw::{Frame, Pen};
use crate::geometry::{Point, Px, Rect, clamped, lerp, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{NAME, SMALL};
use crate::timeline::{Position, mul_div};
use queuescope_explain::sentence::roughly;

const PADDING: f32 = 14.0;
const HEADER: f32 = 34.0;
const KEY_LINE: f32 = 18.0;
const PLOT: f32 = 72.0;
const AXIS: f32 = 44.0;
const SAMPLE: f32 = 22.0;
const GAP: f32 = 8.0;

/// Panels go two to a row where there is room.
pub fn arrange(plots: &[Plot], width: f32, mut top: f32) -> Vec<Rect> {
    let mut panels = Vec::new();
    for row in plots.chunks(if width >= 640.0 { 2 } else { 1 }) {
        let each = (width + GAP) / row.len() as f32 - GAP;
        let keys = row.iter().map(|plot| key(plot, each).last().map_or(0.0, |(_, at)| at.y)).fold(0.0, f32::max);
        let height = HEADER + keys + KEY_LINE + 12.0 + PLOT + AXIS;
        panels.extend((0..row.len()).map(|index| rect(index as f32 * (each + GAP), top, each, height)));
        top += height + GAP;
    }
    panels
}

/// Each line's label and where its entry starts, leaving room for its reading.
fn key(plot: &Plot, width: f32) -> Vec<(String, Point)> {
    let room = width - 2.0 * PADDING;
    let priced = plot.lines.iter().any(|line| line.series.measure == Measure::Cost);
    // The longest price is the smallest, unless the bill is very large.
    let reading = SMALL.width(&format!(": {}{}", plot.top as u64, if priced { "$,,.00" } else { ".0" }));
    let reading = if priced { reading.max(SMALL.width(": $0.000000")) } else { reading };
    let mut at = Point::default();
    let entry = |line: &Trace| {
        let label = SMALL.fit(&line.label, room - SAMPLE - reading);
        let span = SAMPLE + SMALL.width(&label) + reading;
        if at.x + span > room + 0.1 {
            at = point(0.0, at.y + KEY_LINE);
        }
        let start = at;
        at.x += span + 8.0;
        (label, start)
    };
    plot.lines.iter().map(entry).collect()
}

pub fn draw(frame: &Frame, pen: &mut Pen, plot: &Plot, panel: Rect) {
    let timeline = &frame.run.timeline;
    let corner = point(panel.x + PADDING, panel.y + 20.0);
    let title = NAME.fit_heading(&plot.title, panel.w - 2.0 * PADDING - SMALL.width(&plot.unit));
    pen.add(Shape::rounded(panel, 14.0).fill(Paint::Lane));
    pen.add(Shape::text(&*plot.unit, corner.shifted(NAME.clearance(&title), 0.7), SMALL, Anchor::Start, Paint::Dim));
    pen.add(Shape::text(title, corner, NAME, Anchor::Start, Paint::Ink));

    let left = corner.x + SMALL.width(&(plot.top as u64).to_string()) + 8.0;
    let area = rect(left, panel.bottom() - AXIS - PLOT, panel.right() - PADDING - left, PLOT);
    let x_of = |position: Position| area.x + area.w * position as f32 / timeline.length().max(1) as f32;
    for (from, to, _) in timeline.squeezes().take(40) {
        pen.add(
            Shape::rounded(rect(x_of(from), area.y, x_of(to) - x_of(from), area.h), 0.0).fill(Paint::Tray).faded(0.6),
        );
    }
    axes(frame, pen, plot, area);

    let share = frame.position as f32 / timeline.length().max(1) as f32;
    let reached = (clamped(share, 0.0, 1.0) * SAMPLES as f32) as usize;
    let playhead = x_of(frame.position.min(timeline.length()));
    pen.add(Shape::path(format!("M{}V{}", point(playhead, area.y - 3.0), Px(area.bottom()))).stroke(Paint::Dim, 1.0));
    for (index, (line, (label, at))) in plot.lines.iter().zip(key(plot, panel.w)).enumerate() {
        // Dashes keep a line in sight where it lies on another.
        let styled = |shape: Shape| Shape {
            dash: [None, Some((5.0, 5.0)), Some((0.5, 4.5))][index % 3],
            ..shape.stroke(line.paint, 2.2)
        };
        let y_of = |value: f32| Px(lerp(area.bottom(), area.y, value / plot.top));
        let mut data = format!("M{} {}", Px(area.x), y_of(line.values[0]));
        for (sample, pair) in line.values[..=reached].windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
            let x = |sample: usize| Px(area.x + area.w * sample as f32 / SAMPLES as f32);
            data += &format!("H{}L{} {}", x(sample), x(sample + 1), y_of(pair[1]));
        }
        // The reading is exact, and not the nearest sample's.
        let exact = measure::read(frame.scenario, frame.state(), frame.time, line.series);
        let value = match line.series.measure {
            Measure::PublishRate | Measure::AckRate | Measure::Throttles => line.values[reached],
            _ => exact as f32 * plot.factor,
        };
        let tip = point(playhead, y_of(value.min(plot.top)).0);
        pen.add(styled(Shape::path(format!("{data}H{}V{}", Px(tip.x), Px(tip.y)))));
        pen.add(Shape::icon("M0 0h.01", tip, 1.0).stroke(line.paint, 7.0));

        let at = at.shifted(corner.x, panel.y + HEADER + KEY_LINE / 2.0);
        pen.add(styled(Shape::icon("M1 0h15", at, 1.0)));
        let tenths = (value * 10.0 + 0.5) as u64;
        let reading = if line.series.measure == Measure::Cost {
            words::dollars(exact)
        } else if tenths.is_multiple_of(10) || tenths > 1_000 {
            format!("{}", (tenths + 5) / 10)
        } else {
            format!("{}.{}", tenths / 10, tenths % 10)
        };
        pen.add(Shape::text(format!("{label}: {reading}"), at.shifted(SAMPLE, 0.0), SMALL, Anchor::Start, Paint::Ink));
    }
}

fn axes(frame: &Frame, pen: &mut Pen, plot: &Plot, area: Rect) {
    for share in [0.0, 0.5, 1.0] {
        let at = point(area.x, lerp(area.bottom(), area.y, share));
        let rule = Shape::path(format!("M{at}h{}", Px(area.w))).stroke(Paint::Line, 1.0);
        pen.add(rule.faded(if share > 0.0 { 0.5 } else { 1.0 }));
        pen.add(Shape::text(
            ((plot.top * share) as u64).to_string(),
            at.shifted(-7.0, 0.0),
            SMALL,
            Anchor::End,
            Paint::Dim,
        ));
    }
    let timeline = &frame.run.timeline;
    let ticks = ((area.w / 110.0) as u64).clamp(1, 6);
    let mut previous = String::new();
    for tick in 0..=ticks {
        let time = timeline.moment(mul_div(timeline.length().into(), tick, ticks) as Position).time;
        let at = point(area.x + area.w * tick as f32 / ticks as f32, area.bottom());
        let anchor = match tick {
            0 => Anchor::Start,
            _ if tick == ticks => Anchor::End,
            _ => Anchor::Middle,
        };
        pen.add(Shape::path(format!("M{at}v4")).stroke(Paint::Line, 1.0));
        // The clock stands still while messages hop, so neighbouring ticks can share a time.
        let label = roughly(time.since_start());
        if label != previous {
            pen.add(Shape::text(&*label, at.shifted(0.0, 14.0), SMALL, anchor, Paint::Dim));
        }
        previous = label;
    }
    let squeezed = timeline.squeezes().next().is_some();
    let wordings = ["simulated time; shaded waits are squeezed", "time; shaded waits are squeezed", "simulated time"];
    let caption = SMALL.first_fitting(&wordings[if squeezed { 0 } else { 2 }..], area.w);
    pen.add(Shape::text(caption, point(area.centre().x, area.bottom() + 31.0), SMALL, Anchor::Middle, Paint::Dim));
}
