//! A chart's panel: title, key, axes, and its lines as far as the playhead.

use queuescope_explain::roughly;
use queuescope_format::{Measure, words};

use super::{INTERVALS, Plot, Trace, measure};
use crate::draw::{Canvas, Frame, PANEL_RADIUS};
use crate::geometry::{Point, Px, ROUNDING_SLACK, Rect, clamped, lerp, point, rect};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::{NAME, SMALL, SMALL_BESIDE_NAME};
use crate::timeline::{Position, Timeline, mul_div};

const LEAST_WIDTH_FOR_TWO: f32 = 640.0;
const GAP: f32 = 8.0;
const PADDING: f32 = 14.0;
const TITLE_MIDDLE: f32 = 20.0;
const HEADER_HEIGHT: f32 = 34.0;
const KEY_ROW_HEIGHT: f32 = 18.0;
const GAP_UNDER_KEY: f32 = 12.0;
const PLOT_HEIGHT: f32 = 72.0;
const TIME_AXIS_HEIGHT: f32 = 44.0;
/// The piece of line before an entry of the key, and the room that it takes.
const SWATCH: &str = "M1 0h15";
const SWATCH_ROOM: f32 = 22.0;
/// Lines take these in turn, which keeps one in sight where it lies on another.
const DASHES: [Option<(f32, f32)>; 3] = [None, Some((5.0, 5.0)), Some((0.5, 4.5))];
const MOST_SHADED_WAITS: usize = 40;

/// The area of each panel. They go two to a row where there is room.
pub fn arrange(plots: &[Plot], width: f32, mut top: f32) -> Vec<Rect> {
    let mut panels = Vec::new();
    for row in plots.chunks(if width >= LEAST_WIDTH_FOR_TWO { 2 } else { 1 }) {
        let panel_width = (width + GAP) / row.len() as f32 - GAP;
        let last_key_row =
            row.iter().flat_map(|plot| key(plot, panel_width)).map(|entry| entry.offset.y).fold(0.0, f32::max);
        let height = HEADER_HEIGHT + last_key_row + KEY_ROW_HEIGHT + GAP_UNDER_KEY + PLOT_HEIGHT + TIME_AXIS_HEIGHT;
        panels.extend((0..row.len()).map(|index| rect(index as f32 * (panel_width + GAP), top, panel_width, height)));
        top += height + GAP;
    }
    panels
}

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

const LEAST_WIDTH: f32 = 300.0;
const HEIGHT: f32 = 160.0;
const HEIGHT_ALONE: f32 = 260.0;

struct KeyEntry {
    label: String,
    /// From the start of the first entry.
    offset: Point,
}

/// An entry for each line, spaced for the widest reading that could follow its label.
fn key(plot: &Plot, panel_width: f32) -> Vec<KeyEntry> {
    let room = panel_width - 2.0 * PADDING;
    let top = plot.top as u64;
    let reading_width = if plot.traces.iter().any(|trace| trace.series.measure == Measure::Cost) {
        // The longest price is the smallest, unless the bill is very large.
        SMALL.width(&format!(": {top}$,,.00")).max(SMALL.width(": $0.000000"))
    } else {
        SMALL.width(&format!(": {top}.0"))
    };
    let mut entries = Vec::new();
    let mut offset = Point::default();
    for trace in &plot.traces {
        let label = SMALL.fit(&trace.label, room - SWATCH_ROOM - reading_width);
        let width = SWATCH_ROOM + SMALL.width(&label) + reading_width;
        if offset.x + width > room + ROUNDING_SLACK {
            offset = point(0.0, offset.y + KEY_ROW_HEIGHT);
        }
        entries.push(KeyEntry { label, offset });
        offset.x += width + GAP;
    }
    entries
}

pub fn draw(frame: &Frame, canvas: &mut Canvas, plot: &Plot, panel: Rect) {
    let timeline = &frame.run.timeline;
    let title_at = point(panel.x + PADDING, panel.y + TITLE_MIDDLE);
    let title = NAME.fit_heading(&plot.title, panel.w - 2.0 * PADDING - SMALL.width(&plot.unit.name));
    let unit_at = title_at.shifted(NAME.clearance(&title), SMALL_BESIDE_NAME);
    canvas.add(Shape::rounded(panel, PANEL_RADIUS).fill(Paint::Lane));
    canvas.add(Shape::text(&plot.unit.name, unit_at, SMALL, Anchor::Start, Paint::Dim));
    canvas.add(Shape::text(title, title_at, NAME, Anchor::Start, Paint::Ink));

    let left = title_at.x + SMALL.width(&(plot.top as u64).to_string()) + GAP;
    let area = rect(left, panel.bottom() - TIME_AXIS_HEIGHT - PLOT_HEIGHT, panel.right() - PADDING - left, PLOT_HEIGHT);
    let x_of = |position: Position| area.x + area.w * position as f32 / timeline.length().max(1) as f32;
    for wait in timeline.squeezed_waits().take(MOST_SHADED_WAITS) {
        let (from, to) = (x_of(wait.span.start), x_of(wait.span.end));
        canvas.add(Shape::rounded(rect(from, area.y, to - from, area.h), 0.0).fill(Paint::Tray).faded(0.6));
    }
    value_axis(canvas, plot, area);
    time_axis(canvas, timeline, area);

    let playhead_x = x_of(frame.position.min(timeline.length()));
    let playhead = format!("M{}V{}", point(playhead_x, area.y - 3.0), Px(area.bottom()));
    canvas.add(Shape::path(playhead).stroke(Paint::Dim, 1.0));
    let played = clamped(frame.position as f32 / timeline.length().max(1) as f32, 0.0, 1.0);
    let last_sample = (played * INTERVALS as f32) as usize;
    let key_start = point(title_at.x, panel.y + HEADER_HEIGHT + KEY_ROW_HEIGHT / 2.0);
    for ((trace, entry), dash) in plot.traces.iter().zip(key(plot, panel.w)).zip(DASHES.into_iter().cycle()) {
        let as_line = |shape: Shape| Shape { dash, ..shape.stroke(trace.paint, 2.2) };
        let (value, reading) = reading(frame, plot, trace, last_sample);
        let tip = point(playhead_x, y_of(plot, area, value.min(plot.top)));
        canvas.add(as_line(Shape::path(line_path(plot, area, &trace.values[..=last_sample], tip))));
        canvas.add(Shape::dot(tip, 7.0, trace.paint));

        let at = entry.offset.shifted(key_start.x, key_start.y);
        canvas.add(as_line(Shape::icon(SWATCH, at, 1.0)));
        let text = format!("{}: {reading}", entry.label);
        canvas.add(Shape::text(text, at.shifted(SWATCH_ROOM, 0.0), SMALL, Anchor::Start, Paint::Ink));
    }
}

fn y_of(plot: &Plot, area: Rect, value: f32) -> f32 {
    lerp(area.bottom(), area.y, value / plot.top)
}

/// Through these samples, with one piece for each level stretch, and on to the `tip`.
fn line_path(plot: &Plot, area: Rect, samples: &[f32], tip: Point) -> String {
    let x = |sample: usize| Px(area.x + area.w * sample as f32 / INTERVALS as f32);
    let y = |value: f32| Px(y_of(plot, area, value));
    let mut data = format!("M{} {}", x(0), y(samples[0]));
    for (sample, pair) in samples.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]) {
        data += &format!("H{}L{} {}", x(sample), x(sample + 1), y(pair[1]));
    }
    data + &format!("H{}V{}", Px(tip.x), Px(tip.y))
}

/// The value at the playhead, in the plot's unit and in words. It is exact, except that a rate is the last sample's.
fn reading(frame: &Frame, plot: &Plot, trace: &Trace, last_sample: usize) -> (f32, String) {
    if measure::is_rate(trace.series.measure) {
        return (trace.values[last_sample], rounded(trace.values[last_sample]));
    }
    let exact = measure::read(frame.scenario, frame.state(), frame.time, trace.series);
    let value = exact as f32 * plot.unit.factor;
    (value, if trace.series.measure == Measure::Cost { words::dollars(exact) } else { rounded(value) })
}

/// To a tenth up to 100, and whole above that.
fn rounded(value: f32) -> String {
    let to_a_tenth = f64::from((value * 10.0).round()) / 10.0;
    if to_a_tenth > 100.0 { to_a_tenth.round().to_string() } else { to_a_tenth.to_string() }
}

fn value_axis(canvas: &mut Canvas, plot: &Plot, area: Rect) {
    const LABEL_GAP: f32 = 7.0;
    for (fraction, opacity) in [(0.0, 1.0), (0.5, 0.5), (1.0, 0.5)] {
        let at = point(area.x, lerp(area.bottom(), area.y, fraction));
        let label = ((plot.top * fraction) as u64).to_string();
        canvas.add(Shape::path(format!("M{at}h{}", Px(area.w))).stroke(Paint::Line, 1.0).faded(opacity));
        canvas.add(Shape::text(label, at.shifted(-LABEL_GAP, 0.0), SMALL, Anchor::End, Paint::Dim));
    }
}

fn time_axis(canvas: &mut Canvas, timeline: &Timeline, area: Rect) {
    const LEAST_TICK_SPACING: f32 = 110.0;
    const MOST_INTERVALS: u64 = 6;
    const LABEL_DROP: f32 = 14.0;
    const CAPTION_DROP: f32 = 31.0;

    let intervals = ((area.w / LEAST_TICK_SPACING) as u64).clamp(1, MOST_INTERVALS);
    let mut previous_label = String::new();
    for tick in 0..=intervals {
        let time = timeline.moment(mul_div(timeline.length().into(), tick, intervals) as Position).time;
        let at = point(area.x + area.w * tick as f32 / intervals as f32, area.bottom());
        let anchor = match tick {
            0 => Anchor::Start,
            _ if tick == intervals => Anchor::End,
            _ => Anchor::Middle,
        };
        canvas.add(Shape::path(format!("M{at}v4")).stroke(Paint::Line, 1.0));
        // The clock stands still while messages hop, so neighbouring ticks can share a time.
        let label = roughly(time.since_start());
        if label != previous_label {
            canvas.add(Shape::text(&label, at.shifted(0.0, LABEL_DROP), SMALL, anchor, Paint::Dim));
        }
        previous_label = label;
    }
    let wordings: &[&str] = match timeline.squeezed_waits().next() {
        Some(_) => &["simulated time; shaded waits are squeezed", "time; shaded waits are squeezed", "simulated time"],
        None => &["simulated time"],
    };
    let at = point(area.centre().x, area.bottom() + CAPTION_DROP);
    canvas.add(Shape::text(SMALL.first_fitting(wordings, area.w), at, SMALL, Anchor::Middle, Paint::Dim));
}
