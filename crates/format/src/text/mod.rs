//! Bytes to text, and text to a tree that remembers where each value was written.

mod encoding;
mod infrastructure;
pub(crate) mod json;
mod serialize;
mod slips;
mod toml;
mod writer;

use queuescope_core::Value;
use serde::{Deserialize, Serialize};

pub use encoding::decode;
pub use infrastructure::{INFRASTRUCTURE_EXTENSIONS, looks_like_infrastructure};
pub use json::{from_json, to_json};
pub use serialize::{as_json, to_value};
pub(crate) use slips::curly_in;
pub use slips::slip_in;
pub use writer::to_toml;

use crate::error::{Checked, Error};
use crate::limits;
use crate::path::beyond;
use crate::quantity::{is_space, parse_number};

/// Where one key and its value start in the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    /// One more than the position of the enclosing value's mark; 0 at the top.
    pub parent: usize,
    /// A table's key, or a list's index.
    pub key: String,
    pub key_at: usize,
    pub value_at: usize,
}

/// The mark of `path`, or else of the nearest value around it, and whether it is the path's own.
pub(crate) fn find_mark<'a>(marks: &'a [Mark], mut path: &str) -> Option<(&'a Mark, bool)> {
    let (mut parent, mut found) = (0, None);
    for (at, mark) in marks.iter().enumerate() {
        if let Some(rest) = beyond(path, &mark.key).filter(|_| mark.parent == parent && !path.is_empty()) {
            (parent, path, found) = (at + 1, rest, Some((mark, rest.is_empty())));
        }
    }
    found
}

/// Whether the text is meant as JSON. No TOML document starts like this.
pub fn looks_like_json(text: &str) -> bool {
    let mut start = text.chars().filter(|character| !is_space(*character) && *character != '\u{FEFF}');
    matches!((start.next(), start.next()), (Some('{'), _) | (Some('['), Some('{')) | (Some('/'), Some('/' | '*')))
}

/// The same text whichever system saved it: no byte order mark, and `\n` between lines.
pub(crate) fn plain(text: &str) -> String {
    let (mut plain, mut after_return) = (String::new(), false);
    for character in text.trim_start_matches('\u{FEFF}').chars() {
        if !(after_return && character == '\n') {
            plain.push(if character == '\r' { '\n' } else { character });
        }
        after_return = character == '\r';
    }
    plain
}

pub(crate) fn read(text: &str, marks: &mut Vec<Mark>) -> Checked<Value> {
    if looks_like_json(text) {
        return json::read(text, limits::NESTING, Some(marks));
    }
    toml::read(text, marks)
}

pub(crate) fn too_long() -> Error {
    let limit = crate::words::size(limits::TEXT_BYTES as u64);
    Error::new(format!("the scenario is larger than the limit of {limit}"), Some("Is this the right file?".into()))
}

pub(crate) fn too_deep() -> String {
    format!("tables and lists are nested deeper than the limit of {}", limits::NESTING)
}

fn too_wide() -> String {
    format!("this table has more keys than the limit of {}", limits::KEYS_IN_A_TABLE)
}

fn number(digits: &str) -> Result<Value, &'static str> {
    parse_number(digits).map(Value::Number).ok_or("a number must be 0, or between 0.000001 and 1e30 in size")
}

/// An error in the text itself, with a hint if the line shows one of the usual slips.
fn syntax_error(text: &str, offset: usize, cause: &str) -> Box<Error> {
    let mut error = Box::new(Error::new(cause, None));
    error.point(text, offset);
    let (before, after) = error.place.line.as_ref().map_or(("", ""), |line| (&line.before, &line.after));
    let line = [before, after].concat();
    let hint = if let Some(hint) = slip_in(&line) {
        hint
    } else if after.starts_with("NaN") || after.starts_with("Infinity") {
        "A number must be finite. Leave the key out for its default."
    } else if !looks_like_json(text) {
        "Each line is a [table] or key = value, with text in quotes: work = \"30s\"."
    } else if after.starts_with(['/', '#']) {
        "JSON has no comments. Remove this one, or write the scenario as TOML."
    } else {
        "JSON has keys and text in double quotes, and commas between items but not after the last."
    };
    error.hint(hint)
}

/// An error in text that is well formed but asks too much.
fn limit_error(text: &str, offset: usize, cause: &str) -> Box<Error> {
    let mut error = Box::new(Error::new(cause, None));
    error.point(text, offset);
    error
}
