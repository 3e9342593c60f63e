//! What to say of a key that its table does not have: it may be mistyped, misplaced, or a vendor's name for one of ours.

use queuescope_core::Value;

use crate::error::{Error, quoted};
use crate::fields::{SECTIONS, Section, TOP};
use crate::path::{join, split};
use crate::suggest::{closest, fold, suggest};

/// The shortest field name that is recognised inside an unknown key of its own section.
const SHORTEST_MATCH: usize = 3;
/// Likewise for another section. A shorter word may be there by chance, and would send the user to the wrong table.
const SHORTEST_MATCH_ELSEWHERE: usize = 7;
/// How vendors' keys end when a bare number is not in seconds.
const UNIT_SUFFIXES: [&str; 5] = [".ms", "_ms", "hours", "Hours", "minutes"];

/// A field that the user may have meant.
#[derive(Clone, Copy)]
struct Candidate {
    name: &'static str,
    section: &'static Section,
}

/// `path` is that of the table. `key` may have dots in it, as a setting's path has them.
pub(crate) fn unknown_key(section: &'static Section, path: &str, key: &str, value: &Value) -> Error {
    let typed = if path.is_empty() { key.into() } else { dotted_key(key, value) };
    let mut hint = hint(section, key, &typed);
    if UNIT_SUFFIXES.iter().any(|unit| typed.ends_with(unit)) {
        hint += " A bare number is seconds, so put the unit in the value, as in \"500ms\".";
    }
    let mut error = Error::at(&join(path, &typed), "is an unknown key").hint(&hint).on_key();
    error.path = join(path, key);
    error
}

/// TOML reads a vendor's `auto.offset.reset = …` as tables within tables. This puts the key together again.
fn dotted_key(key: &str, value: &Value) -> String {
    match value.entries().first() {
        Some((inner, value)) => dotted_key(&join(key, inner), value),
        None => key.into(),
    }
}

fn hint(section: &'static Section, key: &str, typed: &str) -> String {
    let known: Vec<_> = section.all_fields().map(|field| field.name).collect();
    let belongs = |field: Candidate| format!("{} belongs to {}.", quoted(field.name), field.section.heading);
    let misplaced = named_exactly(typed);
    if let Some(word) = closest(typed, &known).filter(|word| word.len().abs_diff(typed.len()) <= 3) {
        let suggestion = suggest(word, &known);
        return match misplaced {
            Some(field) => format!("{suggestion} {}", belongs(field)),
            None => suggestion,
        };
    }
    match misplaced.or_else(|| named_within(typed, section)) {
        Some(field) if field.section == section => suggest(field.name, &known),
        Some(field) if field.section.can_be_disabled() => belongs(field),
        Some(field) if *field.section == TOP && key == typed && TOP.field(key).is_some() => {
            "It belongs at the top, before any table.".into()
        }
        _ => suggest(split(key).0, &known),
    }
}

fn candidates(section: &'static Section) -> impl Iterator<Item = Candidate> {
    section.fields.iter().map(move |field| Candidate { name: field.name, section })
}

fn named_exactly(key: &str) -> Option<Candidate> {
    SECTIONS.iter().copied().flat_map(candidates).find(|field| field.name == key)
}

/// The field whose name, or a vendor's name for it, makes up most of `key`. Of two alike, the one in `section`.
fn named_within(key: &str, section: &'static Section) -> Option<Candidate> {
    let key = fold(key);
    let (mut best, mut best_length) = (None, 0);
    for field in std::iter::once(section).chain(SECTIONS.iter().copied()).flat_map(candidates) {
        let shortest = if field.section == section { SHORTEST_MATCH } else { SHORTEST_MATCH_ELSEWHERE };
        for name in names_for(field.name).map(fold) {
            if name.len() >= shortest && name.len() > best_length && key.contains(&name) {
                (best, best_length) = (Some(field), name.len());
            }
        }
    }
    best
}

/// Our name, and the vendors' names from every row that has it: SQS's `RedrivePolicy` also points to Pub/Sub's
/// `dead_letter`.
fn names_for(name: &'static str) -> impl Iterator<Item = &'static str> {
    let rows = SECTIONS.iter().flat_map(|section| section.fields).filter(move |field| field.name == name);
    std::iter::once(name).chain(rows.flat_map(|field| field.vendor_names).copied())
}
