//! How wide text will be, without a browser to ask.
//!
//! The page uses the reader's own fonts, so the widths here are the larger of Inter's and Arial's. The other usual
//! system faces are narrower. DejaVu Sans, all that some Linux systems have, is not: there its condensed face is used.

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
}

pub(crate) const SMALL: Font = Font { size: 12.0, bold: false };
pub(crate) const SMALL_BOLD: Font = Font { size: 12.0, bold: true };
pub(crate) const NAME: Font = Font { size: 14.0, bold: true };
pub(crate) const NUMBER: Font = Font { size: 24.0, bold: true };

impl Font {
    fn advance(self, character: char) -> f32 {
        let hundredths = match character {
            ' '..='~' => (if self.bold { &BOLD } else { &REGULAR })[character as usize - 32],
            '·' | '’' => 34,
            '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' => 0,
            ..'\u{900}' => 76,
            '\u{2600}'..='\u{27bf}' | '\u{1f000}'.. => 130,
            _ => 102,
        };
        f32::from(hundredths) * self.size / 100.0
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// The text, cut short with an ellipsis if it needs more than `room`.
    pub fn fit(self, text: &str, room: f32) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let mut left = room - self.advance('…');
        if left < 0.0 {
            return String::new();
        }
        let kept = text.chars().take_while(|character| {
            left -= self.advance(*character);
            left >= 0.0
        });
        kept.chain(['…']).collect()
    }

    /// The first wording that fits, or nothing.
    pub(crate) fn choose(self, wordings: &[&str], room: f32) -> String {
        wordings.iter().copied().find(|text| self.width(text) <= room).unwrap_or_default().into()
    }
}
