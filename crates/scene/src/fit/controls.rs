//! How tall the author's controls are. The lengths repeat those of the element's `controls.css`.

use queuescope_format::{Choice, Control, ControlKind};

use super::wrap::{TextStyle, rows};
use crate::text::Font;

const LABEL: TextStyle = TextStyle::new(Font::regular(14.0), 20.0);
const PHONE_LABEL: TextStyle = TextStyle::new(Font::regular(13.0), 16.0);
const HINT: TextStyle = TextStyle::new(Font::regular(12.0), 16.0);

const SLIDER_HEIGHT: f32 = 30.0;
/// What a slider's value takes of its label's line.
const READING_WIDTH: f32 = 64.0;
const BUTTON_HEIGHT: f32 = 30.0;
const BUTTON_PADDING: f32 = 30.0;
const OPTION_HEIGHT: f32 = 26.0;
const OPTIONS_PADDING: f32 = 4.0;

/// In the rail, one under another. Buttons without a hint share rows.
pub(super) fn in_rail(controls: &[&Control], width: f32, shows_hints: bool) -> f32 {
    let row_gap = if shows_hints { 14.0 } else { 6.0 };
    Rows { least_width: width, column_gap: 8.0, row_gap, shows_hints }.height(controls, width)
}

/// Under the stage, side by side.
pub(super) fn in_column(controls: &[&Control], width: f32) -> f32 {
    const TOP: f32 = 9.0;
    let rows = Rows { least_width: 180.0, column_gap: 24.0, row_gap: 6.0, shows_hints: true };
    if controls.is_empty() { 0.0 } else { TOP + rows.height(controls, width) }
}

/// On a phone, with each label beside its control.
pub(super) fn on_phone(controls: &[&Control], width: f32) -> f32 {
    const TOP: f32 = 3.0;
    const ROW_HEIGHT: f32 = 33.0;
    const GAP: f32 = 8.0;
    const SLIDER_LABEL_FRACTION: f32 = 0.38;
    const OPTIONS_MARGIN: f32 = 3.0;

    let row_height = |row: &[&Control]| match &row[0].kind {
        ControlKind::Slider { .. } => PHONE_LABEL.height(&row[0].label, width * SLIDER_LABEL_FRACTION),
        ControlKind::Options { options, .. } => {
            let is_one_line = PHONE_LABEL.font.width(&row[0].label) + GAP + options_width(options) <= width;
            let label = if is_one_line { 0.0 } else { PHONE_LABEL.height(&row[0].label, width) };
            label + options_height(options, width) + OPTIONS_MARGIN
        }
        ControlKind::Button { .. } => BUTTON_HEIGHT,
    };
    let width_of = |control: &&Control| if is_button(control) { button_width(control) } else { width };
    let rows = rows(controls, width_of, GAP, width);
    if rows.is_empty() { 0.0 } else { TOP + rows.into_iter().map(|row| row_height(row).max(ROW_HEIGHT)).sum::<f32>() }
}

/// Wrapping rows of controls, each with its label above it.
struct Rows {
    /// Of all but a plain button, which is as wide as its label and does not stretch.
    least_width: f32,
    column_gap: f32,
    row_gap: f32,
    shows_hints: bool,
}

impl Rows {
    fn height(&self, controls: &[&Control], width: f32) -> f32 {
        let rows = rows(controls, |control| self.unstretched_width(control), self.column_gap, width);
        let heights = rows.into_iter().map(|row| self.row_height(row, width));
        heights.reduce(|above, row| above + self.row_gap + row).unwrap_or(0.0)
    }

    fn row_height(&self, row: &[&Control], width: f32) -> f32 {
        let used: f32 = row.iter().map(|control| self.unstretched_width(control) + self.column_gap).sum();
        let stretching = row.iter().filter(|control| !self.is_plain_button(control)).count();
        let stretch = (width + self.column_gap - used) / stretching.max(1) as f32;
        let height = |control: &&Control| self.control_height(control, self.unstretched_width(control) + stretch);
        row.iter().map(height).fold(0.0, f32::max)
    }

    fn control_height(&self, control: &Control, width: f32) -> f32 {
        let hint = HINT.height(self.hint(control), width);
        hint + match &control.kind {
            ControlKind::Slider { .. } => LABEL.height(&control.label, width - READING_WIDTH) + SLIDER_HEIGHT,
            ControlKind::Options { options, .. } => {
                LABEL.height(&control.label, width) + options_height(options, width)
            }
            ControlKind::Button { .. } => BUTTON_HEIGHT,
        }
    }

    fn unstretched_width(&self, control: &Control) -> f32 {
        match &control.kind {
            _ if self.is_plain_button(control) => button_width(control),
            ControlKind::Options { options, .. } => options_width(options).max(self.least_width),
            ControlKind::Slider { .. } | ControlKind::Button { .. } => self.least_width,
        }
    }

    fn hint<'a>(&self, control: &'a Control) -> &'a str {
        if self.shows_hints { &control.hint } else { "" }
    }

    fn is_plain_button(&self, control: &Control) -> bool {
        is_button(control) && self.hint(control).is_empty()
    }
}

fn is_button(control: &Control) -> bool {
    matches!(control.kind, ControlKind::Button { .. })
}

fn button_width(control: &Control) -> f32 {
    Font::bold(13.0).width(&control.label) + BUTTON_PADDING
}

fn option_width(option: &Choice) -> f32 {
    const PADDING: f32 = 20.0;
    const LEAST_WIDTH: f32 = 40.0;
    (Font::bold(13.0).width(&option.label) + PADDING).max(LEAST_WIDTH)
}

/// In one row.
fn options_width(options: &[Choice]) -> f32 {
    options.iter().map(option_width).sum::<f32>() + OPTIONS_PADDING
}

fn options_height(options: &[Choice], width: f32) -> f32 {
    // Options that were given exactly their own width must not wrap through rounding.
    let rows = rows(options, option_width, 0.0, width.ceil() - OPTIONS_PADDING);
    rows.len() as f32 * OPTION_HEIGHT + OPTIONS_PADDING
}
