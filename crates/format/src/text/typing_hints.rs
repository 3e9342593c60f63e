//! Hints for characters that a word processor, a web page or another locale has put in a text.

/// The advice for a line or a value that was refused, if it shows one of the usual mistakes.
pub fn slip_in(text: &str) -> Option<&'static str> {
    let is_decimal_comma = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    if let Some(hint) = curly_quotes_hint(text) {
        Some(hint)
    } else if text.contains(['\u{A0}', '\u{2009}', '\u{200B}', '\u{202F}', '\u{3000}']) {
        Some("Replace the non-breaking or invisible space with a plain one.")
    } else if text.contains(['−', '–']) {
        Some("Replace the dash with a plain minus sign (-).")
    } else if text.starts_with("```") {
        Some("Remove the ``` lines around the text: they are Markdown.")
    } else if text.as_bytes().windows(3).any(is_decimal_comma) && !text.contains('[') {
        Some("Write a number without a comma: 1.5 for a decimal, 1500 for thousands.")
    } else if text.contains(|character| matches!(character, '！'..='～')) {
        Some("Replace the full-width characters with ASCII ones.")
    } else {
        None
    }
}

pub(crate) fn curly_quotes_hint(text: &str) -> Option<&'static str> {
    text.contains(['“', '”', '„', '‘', '«', '»']).then_some("Replace the curly quotes with straight ones (\").")
}
