//! Where a browser will break lines of words and rows of boxes.

use crate::text::Font;

/// A word that only just fits by our estimate may not in the reader's font.
const USABLE_FRACTION_OF_LINE: f32 = 0.985;

#[derive(Clone, Copy)]
pub(super) struct TextStyle {
    pub font: Font,
    pub line_height: f32,
}

impl TextStyle {
    pub const fn new(font: Font, line_height: f32) -> Self {
        Self { font, line_height }
    }

    /// Of the text, wrapped to this width.
    pub fn height(self, text: &str, width: f32) -> f32 {
        let width = width.max(1.0) * USABLE_FRACTION_OF_LINE;
        let words: Vec<f32> = text.split_ascii_whitespace().map(|word| self.font.width(word)).collect();
        let rows = rows(&words, |word| *word, self.font.width(" "), width);
        // A word that is longer than a line is broken.
        let lines: f32 = rows.iter().map(|row| (row[0] / width).ceil().max(1.0)).sum();
        lines * self.line_height
    }
}

/// Sets the items `gap` apart, and begins a row wherever the next would not fit.
pub(super) fn rows<T>(items: &[T], width_of: impl Fn(&T) -> f32, gap: f32, row_width: f32) -> Vec<&[T]> {
    let mut rows = Vec::new();
    let mut rest = items;
    while !rest.is_empty() {
        let mut used = -gap;
        let fitting = rest.iter().take_while(|item| {
            used += gap + width_of(item);
            used <= row_width
        });
        let (row, later) = rest.split_at(fitting.count().max(1));
        rows.push(row);
        rest = later;
    }
    rows
}
