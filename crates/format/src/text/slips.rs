//! What a word processor, a web page or another country's habits put in a text, and how to take it out.

/// The advice for a line or a value that was refused, if it shows one of the usual slips.
pub fn slip_in(text: &str) -> Option<&'static str> {
    let is_decimal = |three: &[u8]| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit();
    curly_in(text).or(if text.contains(['\u{A0}', '\u{2009}', '\u{200B}', '\u{202F}', '\u{3000}']) {
        Some("Replace the non-breaking or invisible space with a plain one.")
    } else if text.contains(['−', '–']) {
        Some("Replace the dash with a plain minus sign (-).")
    } else if text.starts_with("```") {
        Some("Remove the ``` lines around the text: they are Markdown.")
    } else if text.as_bytes().windows(3).any(is_decimal) && !text.contains('[') {
        Some("Write a number without a comma: 1.5 for a decimal, 1500 for thousands.")
    } else if text.contains(|character| matches!(character, '！'..='～')) {
        Some("Replace the full-width characters with ASCII ones.")
    } else {
        None
    })
}

pub(crate) fn curly_in(text: &str) -> Option<&'static str> {
    text.contains(['“', '”', '„', '‘', '«', '»']).then_some("Replace the curly quotes with straight ones (\").")
}
