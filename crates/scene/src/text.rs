//! How wide text will be, without a browser to ask.
//!
//! The page uses the reader's own fonts, so the widths here are the larger of Inter's and Arial's. The other usual
//! system faces are narrower. DejaVu Sans, all that some Linux systems have, is not: there its condensed face is used.
//! Other scripts get one width each, a little over the mean of their Noto face.

use crate::clusters::{self, JOINER};

/// Hundredths of an em, for the printable ASCII characters.
const REGULAR: [u8; 95] = [
    28, 28, 40, 63, 64, 89, 67, 22, 36, 36, 50, 66, 28, 46, 28, 36, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 28, 28, 66,
    66, 66, 56, 102, 68, 67, 73, 72, 67, 61, 78, 74, 28, 54, 67, 56, 89, 75, 78, 67, 78, 72, 67, 64, 74, 68, 95, 67,
    67, 62, 36, 36, 36, 47, 56, 50, 56, 62, 56, 62, 58, 36, 61, 59, 24, 24, 54, 24, 87, 59, 60, 61, 61, 37, 52, 36, 58,
    56, 81, 54, 56, 54, 36, 33, 36, 66,
];
const BOLD: [u8; 95] = [
    28, 33, 47, 64, 65, 89, 72, 24, 39, 39, 54, 67, 30, 47, 29, 38, 67, 67, 67, 67, 67, 67, 67, 67, 67, 67, 33, 33, 67,
    67, 67, 61, 100, 72, 72, 74, 72, 67, 61, 78, 74, 28, 56, 72, 61, 91, 74, 78, 67, 78, 72, 67, 66, 73, 72, 101, 69,
    70, 65, 39, 38, 39, 58, 56, 50, 57, 63, 58, 63, 59, 38, 63, 61, 28, 28, 57, 28, 90, 61, 61, 62, 62, 40, 56, 38, 61,
    58, 84, 56, 58, 56, 39, 36, 39, 67,
];

/// How much wider than these DejaVu Sans Bold is.
const WIDEST_FACE: f32 = 1.17;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
}

pub(crate) const SMALL: Font = Font { size: 12.0, bold: false };
pub(crate) const SMALL_BOLD: Font = Font { size: 12.0, bold: true };
pub(crate) const NAME: Font = Font { size: 14.0, bold: true };
pub(crate) const NUMBER: Font = Font { size: 24.0, bold: true };

/// Hundredths of an em for a character that is not ASCII, after `before`.
fn foreign_width(before: char, character: char) -> u8 {
    match character {
        '·' | '’' => 34,
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => 0,
        _ if clusters::is_virama(character) => 0,
        // Many vowel signs of India and South-East Asia stand beside their letter, and a keycap around its digit.
        '\u{900}'..'\u{b80}' | '\u{e00}'..'\u{f00}' if clusters::is_mark(character) => 24,
        '\u{b80}'..'\u{e00}' | '\u{1000}'..'\u{1100}' | '\u{1780}'..'\u{1800}' | '\u{20e3}'
            if clusters::is_mark(character) =>
        {
            66
        }
        _ if clusters::is_mark(character) => 0,
        _ if "ÆŒæœЖМФШЩЫЮжмфшщыюسشصض".contains(character) => 100,
        'ß'..='ÿ' | 'ά'..='ώ' | 'а'..='џ' | '\u{590}'..'\u{900}' | '\u{e00}'..'\u{f00}' => 64,
        '\u{b80}'..'\u{e00}' => 110,
        ..'\u{b80}' | '\u{1e00}'..'\u{2000}' => 78,
        // Two of these make one flag.
        '\u{1f1e6}'..='\u{1f1ff}' => 66,
        '\u{2300}'..'\u{2c00}' | '\u{1f000}'..'\u{20000}' if before == JOINER => 0,
        '\u{2300}'..'\u{2c00}' | '\u{10000}'..'\u{20000}' => 130,
        _ => 102,
    }
}

/// Right-to-left text is set apart, so that it cannot reorder its neighbours and its ellipsis stays at its end.
pub(crate) fn isolated(text: &str, end: &str) -> String {
    let turns = |character| matches!(character, '\u{590}'..'\u{900}' | '\u{200f}' | '\u{202b}' | '\u{202e}' | '\u{fb1d}'..'\u{fe00}' | '\u{fe70}'..'\u{feff}');
    if text.chars().any(turns) { ["\u{2068}", text, end, "\u{2069}"].concat() } else { [text, end].concat() }
}

impl Font {
    fn advance(self, before: char, character: char) -> f32 {
        let hundredths = match character {
            ' '..='~' => (if self.bold { &BOLD } else { &REGULAR })[character as usize - 32],
            _ => foreign_width(before, character),
        };
        f32::from(hundredths) * self.size / 100.0
    }

    pub fn width(self, text: &str) -> f32 {
        let mut before = ' ';
        text.chars().map(|character| self.advance(std::mem::replace(&mut before, character), character)).sum()
    }

    /// From the start of a heading to where the words beside it can start. It allows for DejaVu Sans at full width,
    /// which is used where even its condensed face is missing.
    pub(crate) fn clearance(self, heading: &str) -> f32 {
        let width = self.width(heading);
        (width + 9.0).max(width * WIDEST_FACE + 3.0)
    }

    /// A heading that leaves its [`Font::clearance`] within `room`.
    pub(crate) fn fit_heading(self, heading: &str, room: f32) -> String {
        self.fit(heading, (room - 9.0).min((room - 3.0) / WIDEST_FACE))
    }

    /// The text, cut short with an ellipsis if it needs more than `room`. Nothing is cut from what it is joined to.
    pub fn fit(self, text: &str, room: f32) -> String {
        // A bold face may be a little wider than the table, which over a long line comes to more than any padding.
        let room = if self.bold { room - (room - 150.0).max(0.0) * 0.08 } else { room };
        let (mut used, mut before, mut kept) = (0.0, ' ', None);
        let ellipsis = self.advance(' ', '…');
        for (at, character) in text.char_indices() {
            if used + ellipsis <= room && clusters::starts_at(text, at) {
                kept = Some(at);
            }
            used += self.advance(before, character);
            if used > room {
                return kept.map(|end| isolated(text[..end].trim_ascii_end(), "…")).unwrap_or_default();
            }
            before = character;
        }
        isolated(text, "")
    }

    /// The first wording that fits, or nothing.
    pub(crate) fn choose(self, wordings: &[&str], room: f32) -> String {
        wordings.iter().copied().find(|text| self.width(text) <= room).unwrap_or_default().into()
    }
}
