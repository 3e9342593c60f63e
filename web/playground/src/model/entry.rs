//! What is typed into a form's box, to a value and back. No box needs quotes or brackets, but each takes them.

use queuescope_core::Value;
use queuescope_format::fields::Kind;
use queuescope_format::{Document, from_json};

use super::rewrite::inline;
use super::tree::{from_texts, plain};

/// Text that cannot be read stays text, so that the scenario's own check says what is wrong with it.
pub fn read(kind: Kind, typed: &str) -> Value {
    let typed = typed.trim();
    if typed.is_empty() || matches!(kind, Kind::Text | Kind::Name) {
        return typed.into();
    }
    if typed.starts_with(['[', '{', '"']) {
        let document = Document::parse("", &format!("value = {typed}")).ok();
        return document.and_then(|document| document.tree.get("value").cloned()).unwrap_or_else(|| typed.into());
    }
    match kind {
        Kind::Keys if matches!(scalar(typed), Value::Number(_)) => scalar(typed),
        Kind::Texts | Kind::Keys => from_texts(&pieces(typed, ',').collect::<Vec<_>>()),
        Kind::Data | Kind::Listed(..) => {
            let tables: Option<_> = pieces(typed, ';').map(|table| pairs(table, scalar)).collect();
            tables.map_or_else(|| typed.into(), Value::List)
        }
        Kind::Policy => pairs(typed, |any| Value::List(pieces(any, '|').map(scalar).collect())).unwrap_or(typed.into()),
        Kind::Map(_) | Kind::Settings => pairs(typed, scalar).unwrap_or_else(|| typed.into()),
        _ => scalar(typed),
    }
}

/// The simple spelling if it reads back as the same, and otherwise TOML's.
pub fn write(kind: Kind, value: &Value) -> String {
    let simple = spell(value, if matches!(kind, Kind::Policy) { " | " } else { ", " });
    let listed = |value: &Value| if let Value::List(items) = value { items.clone() } else { vec![value.clone()] };
    let is_plain = !matches!(value, Value::List(_) | Value::Table(_));
    if is_plain || listed(&read(kind, &simple)) == listed(value) { simple } else { inline(value).to_string() }
}

/// What to type, where the help alone would not say.
pub fn example(name: &str, kind: Kind) -> &'static str {
    match (name, kind) {
        ("fail_on" | "crash_on", _) => "o2, o5",
        (_, Kind::Texts) => "a, b",
        (_, Kind::Keys) => "ann, bob",
        (_, Kind::Data) => "item = phone; item = laptop",
        (_, Kind::Listed(..)) => "for = 10s, every = 1s; for = 1m",
        (_, Kind::Policy) => "item = laptop | phone",
        (_, Kind::Map(_)) => "o2 = 40s",
        (_, Kind::Settings) => "job.search.workers = 3",
        _ => "",
    }
}

fn spell(value: &Value, between: &str) -> String {
    match value {
        Value::List(items) => {
            let between = if matches!(items.first(), Some(Value::Table(_))) { "; " } else { between };
            items.iter().map(|item| spell(item, between)).collect::<Vec<_>>().join(between)
        }
        Value::Table(entries) => {
            let pairs = entries.iter().map(|(key, value)| format!("{key} = {}", spell(value, between)));
            pairs.collect::<Vec<_>>().join(", ")
        }
        _ => plain(value),
    }
}

fn scalar(typed: &str) -> Value {
    from_json(typed).ok().filter(|value| matches!(value, Value::Number(_) | Value::Bool(_))).unwrap_or(typed.into())
}

fn pieces(typed: &str, separator: char) -> impl Iterator<Item = &str> {
    typed.split(separator).map(str::trim).filter(|piece| !piece.is_empty())
}

fn pairs(typed: &str, read: impl Fn(&str) -> Value) -> Option<Value> {
    let mut entries: Vec<(String, Value)> = Vec::new();
    for pair in pieces(typed, ',') {
        let (key, value) = pair.split_once('=').filter(|(key, _)| entries.iter().all(|(it, _)| it != key.trim()))?;
        entries.push((key.trim().into(), read(value.trim())));
    }
    Some(Value::Table(entries))
}
