//! Files as editors save them: UTF-8 or UTF-16, with or without a byte order mark.

use super::{plain, too_long};
use crate::{Error, limits};

/// The text of a file. An error has a line but no file name: add that with [`Error::in_file`].
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(too_long());
    }
    let (text, whole) = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] => (String::new(), false),
        // Without a mark, UTF-16 shows in the zero half of the first character, which is ASCII in any scenario.
        [0xFF, 0xFE, ..] | [_, 0, ..] => utf16(bytes, 0),
        [0xFE, 0xFF, ..] | [0, _, ..] => utf16(bytes, 1),
        _ => bytes
            .utf8_chunks()
            .next()
            .map_or((String::new(), true), |run| (run.valid().into(), run.invalid().is_empty())),
    };
    if whole {
        return Ok(text.trim_start_matches('\u{FEFF}').into());
    }
    let readable = plain(&text);
    let mut error = Error::new("this is not UTF-8 or UTF-16 text", Some("Save the file as UTF-8.".into()));
    error.point(&readable, readable.len());
    Err(error)
}

/// The text as far as it can be read, and whether that is all of it. `low` is the low byte's place in each pair.
fn utf16(bytes: &[u8], low: usize) -> (String, bool) {
    let units = bytes.chunks_exact(2).map(|pair| u16::from_le_bytes([pair[low], pair[1 - low]]));
    let mut text = String::new();
    for character in char::decode_utf16(units) {
        let Ok(character) = character else { return (text, false) };
        text.push(character);
    }
    (text, bytes.len().is_multiple_of(2))
}
