//! Breaks styled text into rows, which SVG will not do.

use queuescope_format::words;
use unicode_segmentation::UnicodeSegmentation;

use crate::palette::Paint;
use crate::text::Font;

/// Past this the text ends in an ellipsis, so that the stage is not lost under it.
const MOST_ROWS: usize = 16;
const ELLIPSIS_EMS: f32 = 1.5;
const GAP_BETWEEN_ROWS: f32 = 8.0;
/// On each side of a message's id.
const CHIP_PADDING: f32 = 6.0;
const CODE_PADDING: f32 = 4.0;
const CODE_SIZE_REDUCTION: f32 = 1.5;
/// A chip's text is this much smaller than the text around it.
const CHIP_SIZE_REDUCTION: f32 = 2.5;
/// DejaVu Sans Condensed is this much wider in bold than the estimate.
const BOLD_ALLOWANCE: f32 = 1.05;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain(Paint),
    Strong(Paint),
    /// A message's id, on a pill of the colour of messages.
    Chip,
    /// In a grey box.
    Code,
}

#[derive(Clone)]
pub struct StyledText {
    pub text: String,
    pub style: Style,
}

/// One line.
pub struct Row {
    /// Each differs in style from its neighbours.
    pub pieces: Vec<StyledText>,
    /// Where it starts, if it runs right to left.
    pub right_edge: Option<f32>,
}

pub struct Prose {
    /// One grapheme cluster each, with all white space as a plain space.
    clusters: Vec<StyledText>,
    is_right_to_left: bool,
}

impl Style {
    /// In a row whose text is of this size.
    pub fn font(self, size: f32) -> Font {
        match self {
            Style::Plain(_) => Font::regular(size),
            Style::Strong(_) => Font::bold(size),
            Style::Chip => Font::bold(size - CHIP_SIZE_REDUCTION),
            Style::Code => Font::regular(size - CODE_SIZE_REDUCTION),
        }
    }

    /// On both sides together.
    pub fn padding(self) -> f32 {
        match self {
            Style::Plain(_) | Style::Strong(_) => 0.0,
            Style::Chip => 2.0 * CHIP_PADDING,
            Style::Code => 2.0 * CODE_PADDING,
        }
    }
}

pub fn line_height(size: f32) -> f32 {
    size + GAP_BETWEEN_ROWS
}

impl Prose {
    pub fn of(text: &str, style: Style) -> Self {
        let mut prose = Self::empty(false);
        prose.push(text, style);
        prose
    }

    /// An author's text, which runs in the direction of its own words.
    pub fn of_author(text: &str, style: Style) -> Self {
        Self { is_right_to_left: words::is_right_to_left(text), ..Self::of(text, style) }
    }

    pub fn empty(is_right_to_left: bool) -> Self {
        Self { clusters: Vec::new(), is_right_to_left }
    }

    pub fn push(&mut self, text: &str, style: Style) {
        for cluster in text.graphemes(true) {
            let text = if cluster.trim_ascii().is_empty() { " " } else { cluster };
            self.clusters.push(StyledText { text: text.into(), style });
        }
    }

    /// Breaks at spaces, but not before a unit, and within a word only if it is wider than a row.
    pub fn wrap(&self, size: f32, width: f32) -> Vec<Row> {
        let mut rows = Vec::new();
        let mut rest = self.clusters.as_slice();
        while rows.len() < MOST_ROWS
            && let Some(start) = rest.iter().position(|cluster| cluster.text != " ")
        {
            rest = &rest[start..];
            let is_last_row = rows.len() + 1 == MOST_ROWS;
            let room = if is_last_row { width - size * ELLIPSIS_EMS } else { width };
            let (taken, later) = rest.split_at(clusters_in_row(rest, size, room));
            let mut pieces = merge_by_style(taken);
            if is_last_row && !later.is_empty() {
                pieces.push(StyledText { text: "…".into(), style: Style::Plain(Paint::Dim) });
            }
            rows.push(Row { pieces, right_edge: self.is_right_to_left.then_some(width) });
            rest = later;
        }
        rows
    }
}

fn merge_by_style(clusters: &[StyledText]) -> Vec<StyledText> {
    let merge = |alike: &[StyledText]| StyledText {
        text: alike.iter().map(|cluster| cluster.text.as_str()).collect(),
        style: alike[0].style,
    };
    clusters.chunk_by(|one, next| one.style == next.style).map(merge).collect()
}

/// Whether this space is between a number and its unit.
fn is_within_amount(clusters: &[StyledText], space: usize) -> bool {
    let (before, after) = (&clusters[space.saturating_sub(1)..=space], &clusters[space + 1..]);
    let around = before.iter().chain(after.iter().take_while(|cluster| cluster.text != " "));
    words::amounts_in(&around.map(|cluster| cluster.text.as_str()).collect::<String>()).next().is_some()
}

/// How many clusters go in the next row: at least one.
fn clusters_in_row(clusters: &[StyledText], size: f32, room: f32) -> usize {
    let mut used = 0.0;
    let mut last_space = None;
    for (index, StyledText { text, style }) in clusters.iter().enumerate() {
        if text == " " && !is_within_amount(clusters, index) {
            last_space = Some(index);
        }
        let allowance = if matches!(style, Style::Strong(_)) { BOLD_ALLOWANCE } else { 1.0 };
        used += style.font(size).width(text) * allowance;
        if index == 0 || clusters[index - 1].style != *style {
            used += style.padding();
        }
        if used > room {
            return last_space.unwrap_or(index).max(1);
        }
    }
    clusters.len()
}
