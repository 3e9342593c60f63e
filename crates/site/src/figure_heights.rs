//! How tall a figure will be at each width of the essay, so that nothing jumps when it loads.
//!
//! The stage's height is exact. The lengths around it repeat those of the element's style sheet, and err on the tall
//! side where text wraps. A browser test checks that the two agree.

use std::rc::Rc;

use queuescope_format::{Control, ControlKind};
use queuescope_scene::{Font, NARROWEST, PreparedRun, Stage};

const WIDEST: u16 = 1020;
/// Below this width the narration is smaller, the transport takes two rows, and the controls stack.
const NARROW_BELOW: f32 = 600.0;

const TITLE: TextStyle = TextStyle { font: Font::bold(18.0), line_height: 26.0 };
const CAPTION: TextStyle = TextStyle { font: Font::regular(15.0), line_height: 22.0 };
const WIDE_NARRATION: TextStyle = TextStyle { font: Font::regular(16.0), line_height: 24.0 };
const NARROW_NARRATION: TextStyle = TextStyle { font: Font::regular(15.0), line_height: 21.0 };
const CONTROL_LABEL: TextStyle = TextStyle { font: Font::regular(13.0), line_height: 16.0 };
/// A word that only just fits by our estimate may not in the reader's font.
const USABLE_FRACTION_OF_LINE: f32 = 0.985;

const HEADING_MARGIN: f32 = 10.0;
const NARRATION_MARGIN: f32 = 12.0;
const WIDE_TRANSPORT_HEIGHT: f32 = 52.0;
const NARROW_TRANSPORT_HEIGHT: f32 = 88.0;
/// With a little to spare, for rounding.
const TOOLBAR_HEIGHT: f32 = 34.0;

/// Container queries that set `--figure-height`: the element's least height, and the greatest of its fallback picture.
pub fn rules(name: &str, run: &Rc<PreparedRun>) -> String {
    let mut rules = String::new();
    let mut previous_height = 0;
    for width in NARROWEST as u16..=WIDEST {
        let height = figure_height(run, width.into()).ceil() as u32;
        if height != previous_height {
            rules += &format!("@container (width>={width}px){{#{name}{{--figure-height:{height}px}}}}\n");
        }
        previous_height = height;
    }
    rules
}

fn figure_height(run: &Rc<PreparedRun>, width: f32) -> f32 {
    let figure = &run.figure;
    let controls = figure.controls.iter().enumerate();
    let controls: Vec<&Control> =
        controls.filter(|(index, _)| !run.draws_control(*index)).map(|(_, control)| control).collect();
    let (narration_style, transport, controls) = if width < NARROW_BELOW {
        (NARROW_NARRATION, NARROW_TRANSPORT_HEIGHT, stacked_controls_height(&controls, width))
    } else {
        (WIDE_NARRATION, WIDE_TRANSPORT_HEIGHT, side_by_side_controls_height(&controls, width))
    };
    let heading = TITLE.height(&figure.title, width) + CAPTION.height(&figure.caption, width) + HEADING_MARGIN;
    let narration = NARRATION_MARGIN + narration_style.height(run.timeline.longest_narration(), width);
    heading + Stage::new(run.clone(), width).height() + narration + transport + controls + TOOLBAR_HEIGHT
}

#[derive(Clone, Copy)]
struct TextStyle {
    font: Font,
    line_height: f32,
}

impl TextStyle {
    /// Of the text, wrapped to this width.
    fn height(self, text: &str, width: f32) -> f32 {
        let words = text.split_whitespace().map(|word| self.font.width(word));
        self.line_height * wrapped_rows(words, self.font.width(" "), width * USABLE_FRACTION_OF_LINE)
    }
}

/// How many rows it takes to set boxes of these widths `gap` apart.
fn wrapped_rows(widths: impl IntoIterator<Item = f32>, gap: f32, row_width: f32) -> f32 {
    let mut rows = 0.0;
    // So that the first box opens a row.
    let mut used = f32::INFINITY;
    for width in widths {
        used += gap + width;
        if used > row_width {
            rows += 1.0;
            used = width;
        }
    }
    rows
}

/// The width of each option's button. Other kinds of control have none.
fn option_widths(control: &Control) -> Vec<f32> {
    const PADDING: f32 = 24.0;
    const LEAST_WIDTH: f32 = 40.0;
    let ControlKind::Options { options, .. } = &control.kind else { return Vec::new() };
    options.iter().map(|option| (Font::bold(13.0).width(&option.label) + PADDING).max(LEAST_WIDTH)).collect()
}

fn side_by_side_controls_height(controls: &[&Control], width: f32) -> f32 {
    const MARGIN: f32 = 5.0;
    const GAP: f32 = 28.0;
    const SLIDER_WIDTH: f32 = 170.0;
    const OPTIONS_PADDING: f32 = 4.0;
    const BUTTON_PADDING: f32 = 30.0;
    const SLIDER_ROW_HEIGHT: f32 = 56.0;
    const MIXED_ROW_HEIGHT: f32 = 60.0;

    let is_slider = |control: &&Control| matches!(control.kind, ControlKind::Slider { .. });
    let least_width = |control: &&Control| {
        if is_slider(control) {
            return SLIDER_WIDTH;
        }
        let options = option_widths(control).iter().sum::<f32>() + OPTIONS_PADDING;
        options.max(Font::bold(14.0).width(&control.label) + BUTTON_PADDING)
    };
    let row_height = if controls.iter().all(is_slider) { SLIDER_ROW_HEIGHT } else { MIXED_ROW_HEIGHT };
    MARGIN + wrapped_rows(controls.iter().map(least_width), GAP, width) * row_height
}

fn stacked_controls_height(controls: &[&Control], width: f32) -> f32 {
    const MARGIN: f32 = 9.0;
    const GAP: f32 = 4.0;
    const SLIDER_HEIGHT: f32 = 32.0;
    const SLIDER_LABEL_FRACTION: f32 = 0.35;
    const OPTION_HEIGHT: f32 = 26.0;
    const OPTIONS_PADDING: f32 = 6.0;
    const GAP_AFTER_LABEL: f32 = 14.0;
    const LABEL_ROW_HEIGHT: f32 = 18.0;
    const BUTTON_HEIGHT: f32 = 34.0;

    let height = |control: &Control| match control.kind {
        ControlKind::Slider { .. } => {
            CONTROL_LABEL.height(&control.label, width * SLIDER_LABEL_FRACTION).max(SLIDER_HEIGHT)
        }
        ControlKind::Options { .. } => {
            let options = option_widths(control);
            let one_row = CONTROL_LABEL.font.width(&control.label) + GAP_AFTER_LABEL + options.iter().sum::<f32>();
            let label_row = if one_row <= width { 0.0 } else { LABEL_ROW_HEIGHT };
            OPTIONS_PADDING + OPTION_HEIGHT * wrapped_rows(options, 0.0, width - OPTIONS_PADDING) + label_row
        }
        ControlKind::Button { .. } => BUTTON_HEIGHT,
    };
    MARGIN + controls.iter().map(|control| height(control) + GAP).sum::<f32>()
}
