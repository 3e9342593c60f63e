//! An author's text, with places for a run's values: `{jobs.search.missed|# order|# orders}`.

use queuescope_core::{JobId, MessageId, Scenario, Time};

use super::emphasis::{Filled, Phrase, phrases};
use super::key::{Key, KeyKind, KeyReader, Quantity, Reading};
use super::{Actor, Happening, Results};
use crate::entry::Entry;
use crate::error::{Error, Result, quoted};
use crate::fields::Unit;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    written: String,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Text(String),
    Value(Key),
    /// The words for none, for one and for more. In each, `#` stands for the number.
    Count(Key, [String; 3]),
    Message,
    Job,
    Time,
}

/// When a note's happening happened, and to what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Occurrence {
    pub at: Time,
    pub job: Option<JobId>,
    pub message: Option<MessageId>,
}

impl Template {
    /// As it was written, with its braces.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// `None` if a value that it needs is missing from this run.
    pub fn fill(&self, scenario: &Scenario, results: &Results<'_>, occurrence: Occurrence) -> Option<Vec<Phrase>> {
        let filled = self.pieces.iter().map(|piece| piece.fill(scenario, results, occurrence));
        Some(phrases(&filled.collect::<Option<Vec<_>>>()?))
    }

    /// For a text that must be shown whatever the run: a missing value becomes a dash.
    pub fn fill_with_gaps(&self, scenario: &Scenario, results: &Results<'_>) -> Vec<Phrase> {
        let gap = || Filled::Value("–".into());
        let fill = |piece: &Piece| piece.fill(scenario, results, Occurrence::default()).unwrap_or_else(gap);
        phrases(&self.pieces.iter().map(fill).collect::<Vec<_>>())
    }

    /// Whether it has `{message}`.
    pub fn names_the_message(&self) -> bool {
        self.pieces.contains(&Piece::Message)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Value(key) | Piece::Count(key, _) => Some(key),
            _ => None,
        })
    }

    /// Text in which braces mean nothing.
    pub(super) fn verbatim(text: &str) -> Self {
        Self { written: text.into(), pieces: vec![Piece::Text(text.into())] }
    }

    /// Reads the table's `field`. `happening` is what its note waits for.
    pub(super) fn read(
        entry: &Entry<'_>,
        field: &str,
        happening: Option<Happening>,
        keys: &KeyReader<'_>,
    ) -> Result<Self> {
        let place = entry.path_of(field);
        let mut pieces = Vec::new();
        let mut rest = entry.text(field);
        let text = |text: &str| Piece::Text(text.replace("}}", "}"));
        while let Some((before, after)) = rest.split_once('{') {
            pieces.push(text(before));
            let (piece, after) = match after.strip_prefix('{') {
                Some(after) => (text("{"), after),
                None => {
                    let (inside, after) = after.split_once('}').ok_or_else(|| {
                        Error::at(&place, "has a `{` that is never closed").hint("For a brace itself, write `{{`.")
                    })?;
                    (Piece::read(inside, happening, &place, keys)?, after)
                }
            };
            pieces.push(piece);
            rest = after;
        }
        pieces.push(text(rest));
        Ok(Self { written: entry.text(field).into(), pieces })
    }
}

impl Piece {
    fn fill(&self, scenario: &Scenario, results: &Results<'_>, occurrence: Occurrence) -> Option<Filled> {
        Some(match self {
            Self::Text(text) => Filled::Typed(text.clone()),
            Self::Value(key) => Filled::Value(key.words(&results.reading(key)?)),
            Self::Count(key, [none, one, more]) => {
                let reading = results.reading(key)?;
                let form = match reading {
                    Reading::Amount(0) => none,
                    Reading::Amount(1) => one,
                    _ => more,
                };
                Filled::Typed(form.replace('#', &key.words(&reading)))
            }
            Self::Message => Filled::Value(scenario.message_name(occurrence.message?)),
            Self::Job => Filled::Value(scenario.job(occurrence.job?).label.clone()),
            Self::Time => Filled::Value(words::duration(occurrence.at.since_start())),
        })
    }

    /// `inside` is what stands between the braces.
    fn read(inside: &str, happening: Option<Happening>, place: &str, keys: &KeyReader<'_>) -> Result<Self> {
        let refusal = |why: &str, hint: &str| {
            Error::at(place, &format!("has {}, {why}", quoted(&format!("{{{inside}}}")))).hint(hint)
        };
        let needing = |piece: Self, is_known: bool, hint: &str| {
            if is_known { Ok(piece) } else { Err(refusal("which is not known here", hint)) }
        };
        let mut parts = inside.split('|');
        let name = parts.next().unwrap_or_default().trim();
        let forms: Vec<&str> = parts.collect();
        match (name, &forms[..]) {
            ("", _) => Err(refusal("which names no key", "For a brace itself, write `{{`.")),
            ("time", []) => needing(Self::Time, happening.is_some(), "It is for a note whose `on` is a happening."),
            ("message", []) => needing(
                Self::Message,
                happening.is_some_and(Happening::concerns_a_message),
                "It is for a note whose `on` happens to a message, such as \"missed\".",
            ),
            ("job", []) => needing(
                Self::Job,
                happening.is_some_and(|happening| happening.actor() == Actor::Job),
                "It is for a note whose `on` happens to a job, such as \"crashed\".",
            ),
            (_, []) => keys.read(name, place).map(Self::Value),
            (_, [one, none @ more] | [none, one, more]) => {
                let key = keys.read(name, place)?;
                if !matches!(key.kind, KeyKind::Amount(Quantity::Of(Unit::Count), _)) {
                    return Err(refusal("which is not a count", "Write the key alone: it brings its own unit."));
                }
                Ok(Self::Count(key, [none, one, more].map(|form| form.to_string())))
            }
            _ => Err(refusal(
                "which needs two or three forms",
                "Write {KEY|# order|# orders}, or {KEY|no order|one order|# orders}.",
            )),
        }
    }
}
