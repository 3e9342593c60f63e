//! Breaks styled text into rows, which SVG will not do.

use crate::clusters;
use crate::palette::Paint;
use crate::text::Font;

/// Past this the text ends in an ellipsis, so that the stage is not lost under it.
const MOST_ROWS: usize = 16;
/// On each side of a message's id.
const CHIP_PADDING: f32 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain(Paint),
    Strong(Paint),
    /// A message's id, on amber.
    Chip,
}

pub type Row = Vec<(String, Style)>;

/// Letters, each with its marks.
#[derive(Default)]
pub struct Prose(Vec<(String, Style)>);

impl Style {
    pub fn font(self, size: f32) -> Font {
        Font { size: if self == Style::Chip { size - 2.5 } else { size }, bold: !matches!(self, Style::Plain(_)) }
    }

    pub fn width(self, text: &str, size: f32) -> f32 {
        self.font(size).width(text) + if self == Style::Chip { 2.0 * CHIP_PADDING } else { 0.0 }
    }
}

pub fn leading(size: f32) -> f32 {
    size + 8.0
}

impl Prose {
    pub fn add(&mut self, mut text: &str, style: Style) {
        while !text.is_empty() {
            let (letter, rest) = text.split_at(clusters::first(text).len());
            self.0.push((if letter.trim_ascii().is_empty() { " " } else { letter }.into(), style));
            text = rest;
        }
    }

    /// Breaks at spaces, and within a word only if it is wider than a row.
    pub fn wrap(&self, size: f32, room: f32) -> Vec<Row> {
        let (mut rows, mut rest) = (Vec::new(), self.0.as_slice());
        while let Some(start) = rest.iter().position(|(letter, _)| letter != " ") {
            rest = &rest[start..];
            let is_last = rows.len() + 1 == MOST_ROWS;
            let (taken, later) = rest.split_at(fitting(rest, size, if is_last { room - size * 1.5 } else { room }));
            let mut row = Row::new();
            for (letter, style) in taken {
                match row.last_mut() {
                    Some((text, last)) if last == style => text.push_str(letter),
                    _ => row.push((letter.clone(), *style)),
                }
            }
            if is_last && !later.is_empty() {
                row.push(("…".into(), Style::Plain(Paint::Dim)));
            }
            rows.push(row);
            rest = if is_last { &[] } else { later };
        }
        rows
    }
}

/// How many letters go in the next row: at least one.
fn fitting(letters: &[(String, Style)], size: f32, room: f32) -> usize {
    let (mut used, mut space, mut before) = (0.0, None, None);
    for (at, &(ref letter, style)) in letters.iter().enumerate() {
        if letter == " " {
            space = Some(at);
        }
        // DejaVu Sans Condensed is this much wider than the table in bold.
        used += style.font(size).width(letter) * if matches!(style, Style::Strong(_)) { 1.05 } else { 1.0 };
        if before.replace(style) != Some(style) {
            used += style.width("", size);
        }
        if used > room {
            return space.unwrap_or(at).max(1);
        }
    }
    letters.len()
}
