//! Files as editors save them: UTF-8, or UTF-16 with a byte order mark.

use super::plain;
use crate::{Error, limits};

/// The text of a file. An error has a line but no file name: add that with [`Error::in_file`].
pub fn decode(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > limits::FILE_BYTES {
        let cause = "this is larger than the limit of 1 MiB for a scenario, and of 2 MiB for a file to import";
        return Err(Error::new(cause, Some("Is this the right file?".into())));
    }
    let utf16 = |low: usize| {
        let unit = |pair: &[u8]| if pair.len() == 2 { u16::from_le_bytes([pair[low], pair[1 - low]]) } else { 0 };
        char::decode_utf16(bytes.chunks(2).map(unit)).map(|character| character.unwrap_or('\0')).collect()
    };
    // What cannot be read becomes a NUL, which no text has.
    let text: String = match bytes {
        [0xFF, 0xFE, ..] => utf16(0),
        [0xFE, 0xFF, ..] => utf16(1),
        _ => bytes
            .utf8_chunks()
            .flat_map(|run| [run.valid(), if run.invalid().is_empty() { "" } else { "\0" }])
            .collect(),
    };
    let Some((readable, _)) = text.split_once('\0') else { return Ok(text.trim_start_matches('\u{FEFF}').into()) };
    let readable = plain(readable);
    let mut error = Error::new("this is not UTF-8 or UTF-16 text", Some("Save the file as UTF-8.".into()));
    error.point(&readable, readable.len());
    // The file may be one to import, whose lines can hold a password.
    error.place.line.iter_mut().for_each(|line| line.before.clear());
    Err(error)
}
