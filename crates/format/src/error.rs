//! What is wrong with a scenario, where, and what to try: one message for the terminal and the browser.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr as _;

use crate::words::printable;

/// Boxed, so that the many early returns stay small in the page's download.
pub(crate) type Checked<T> = Result<T, Box<Error>>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    /// The path of the value at fault; empty if the text could not be read.
    pub path: String,
    pub cause: String,
    pub suggestion: Option<String>,
    pub place: Box<Place>,
    /// Whether to point at the key rather than at its value.
    pub(crate) at_key: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The document's name; empty if there is none.
    pub file: String,
    pub line: Option<Line>,
    /// The setting that caused the error, as `path=value`. There is then no line.
    pub setting: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The line's text before the column and from it on, each cut short if it is long.
    pub before: String,
    pub after: String,
}

impl Error {
    pub fn new(cause: impl Into<String>, suggestion: Option<String>) -> Self {
        Self { path: String::new(), cause: cause.into(), suggestion, place: Box::default(), at_key: false }
    }

    /// Names the file that the error is in.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.place.file = name.into();
        self
    }

    /// An error in the value at `path`, which is the subject of the `predicate`.
    pub(crate) fn at(path: &str, predicate: &str) -> Box<Self> {
        let subject = if path.is_empty() { "the scenario".into() } else { quoted(path) };
        Box::new(Self { path: path.into(), ..Self::new(format!("{subject} {predicate}"), None) })
    }

    pub(crate) fn hint(mut self: Box<Self>, suggestion: &str) -> Box<Self> {
        self.suggestion = Some(suggestion.into());
        self
    }

    pub(crate) fn on_key(mut self: Box<Self>) -> Box<Self> {
        self.at_key = true;
        self
    }

    pub(crate) fn point(&mut self, text: &str, offset: usize) {
        self.place.line = Some(Line::at(text, offset));
    }
}

impl Line {
    const REACH: usize = 48;

    fn at(text: &str, offset: usize) -> Self {
        let (head, tail) =
            (0..=offset.min(text.len())).rev().find_map(|at| text.split_at_checked(at)).unwrap_or_default();
        let before = head.rsplit('\n').next().unwrap_or_default();
        let after = tail.split('\n').next().unwrap_or_default();
        let length = before.chars().count();
        let hidden = length.saturating_sub(Self::REACH);
        let mut shown = String::from(if hidden > 0 { "…" } else { "" });
        shown.extend(before.chars().skip(hidden));
        Self { number: head.split('\n').count(), column: length + 1, before: shown, after: cut(after, Self::REACH) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { file, line, setting } = &*self.place;
        if !file.is_empty() {
            write!(out, "{}:", printable(file))?;
        }
        match line {
            Some(line) => write!(out, "{}:{}: ", line.number, line.column)?,
            None if !file.is_empty() => out.write_str(" ")?,
            None => {}
        }
        if let Some(setting) = setting {
            write!(out, "setting {}: ", printable(&quoted(setting)))?;
        }
        out.write_str(&printable(&self.cause))?;
        if let Some(line) = line.as_ref().filter(|line| line.before.len() + line.after.len() > 0) {
            let (number, before) = (line.number.to_string(), printable(&line.before));
            let (gutter, indent) = (" ".repeat(number.len()), " ".repeat(before.width()));
            write!(out, "\n  {number} | {before}{}\n  {gutter} | {indent}^", printable(&line.after))?;
        }
        self.suggestion.iter().try_for_each(|suggestion| write!(out, "\n{}", printable(suggestion)))
    }
}

impl std::error::Error for Error {}

fn cut(text: &str, most: usize) -> String {
    match text.char_indices().nth(most).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{start}…"),
        None => text.into(),
    }
}

/// The user's own words, as a message shows them.
pub(crate) fn quoted(text: &str) -> String {
    format!("`{}`", cut(text, 80))
}
