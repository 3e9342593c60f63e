//! How tall a figure will be at each width of the essay.
//!
//! The stage's height is exact. What surrounds it follows `figure.css`, and errs on the tall side where text wraps.
//! A browser test holds the two together.

use std::rc::Rc;

use queuescope_format::{Control, ControlKind};
use queuescope_scene::{Font, NARROWEST, PreparedRun, Stage};

const WIDEST: u16 = 1020;
const NARROW_BELOW: f32 = 600.0;

/// Container queries that set `--room`: the element's least height, and the most for its stand-in picture.
pub fn rules(name: &str, run: &Rc<PreparedRun>) -> String {
    let (mut rules, mut last) = (String::new(), 0);
    for width in NARROWEST as u16..=WIDEST {
        let height = height(run, width.into()).ceil() as u32;
        if std::mem::replace(&mut last, height) != height {
            rules += &format!("@container (width>={width}px){{#{name}{{--room:{height}px}}}}\n");
        }
    }
    rules
}

const fn font(size: f32, bold: bool) -> Font {
    Font { size, bold }
}

/// How many rows these widths take, `gap` apart.
fn rows(widths: impl IntoIterator<Item = f32>, gap: f32, room: f32) -> f32 {
    let (mut rows, mut used) = (0.0, f32::INFINITY);
    for width in widths {
        used += gap + width;
        if used > room {
            (rows, used) = (rows + 1.0, width);
        }
    }
    rows
}

fn lines(text: &str, font: Font, room: f32) -> f32 {
    // A word that only just fits may not in the reader's font.
    rows(text.split_whitespace().map(|word| font.width(word)), font.width(" "), room * 0.985)
}

fn height(run: &Rc<PreparedRun>, width: f32) -> f32 {
    let (figure, narrow) = (&run.figure, width < NARROW_BELOW);
    let heading = 26.0 * lines(&figure.title, font(18.0, true), width)
        + 22.0 * lines(&figure.caption, font(15.0, false), width)
        + 10.0;
    let (size, leading, transport) = if narrow { (15.0, 21.0, 88.0) } else { (16.0, 24.0, 52.0) };
    let narration = 12.0 + leading * lines(&run.timeline.longest_narration(), font(size, false), width);
    let listed = figure.controls.iter().enumerate().filter(|(index, _)| !run.draws_control(*index));
    let listed: Vec<&Control> = listed.map(|(_, control)| control).collect();
    let controls = if narrow { stacked(&listed, width) } else { side_by_side(&listed, width) };
    // With a little to spare, for rounding.
    let tools = 34.0;
    heading + Stage::new(run.clone(), width).height() + narration + transport + controls + tools
}

fn segments(kind: &ControlKind) -> Vec<f32> {
    let ControlKind::Options { options, .. } = kind else { return Vec::new() };
    options.iter().map(|option| (font(13.0, true).width(&option.label) + 24.0).max(40.0)).collect()
}

fn side_by_side(controls: &[&Control], width: f32) -> f32 {
    let least = |control: &&Control| match control.kind {
        ControlKind::Slider { .. } => 170.0,
        _ => (segments(&control.kind).iter().sum::<f32>() + 4.0).max(font(14.0, true).width(&control.label) + 30.0),
    };
    let sliders_only = controls.iter().all(|control| matches!(control.kind, ControlKind::Slider { .. }));
    5.0 + rows(controls.iter().map(least), 28.0, width) * if sliders_only { 56.0 } else { 60.0 }
}

fn stacked(controls: &[&Control], width: f32) -> f32 {
    let label = font(13.0, false);
    let height = |control: &&Control| match control.kind {
        ControlKind::Slider { .. } => (16.0 * lines(&control.label, label, width * 0.35)).max(32.0),
        ControlKind::Options { .. } => {
            let options = segments(&control.kind);
            let beside = label.width(&control.label) + 14.0 + options.iter().sum::<f32>() <= width;
            6.0 + 26.0 * rows(options, 0.0, width - 6.0) + if beside { 0.0 } else { 18.0 }
        }
        ControlKind::Button { .. } => 34.0,
    };
    9.0 + controls.iter().map(|control| height(control) + 4.0).sum::<f32>()
}
