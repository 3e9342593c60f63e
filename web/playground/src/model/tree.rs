//! Small ways to read and change a scenario's tree, which need not be a valid scenario yet.

use queuescope_core::Value;
use queuescope_format::{Error, Setting, apply, to_json};

pub fn events(tree: &Value) -> &[Value] {
    tree.get("event").map_or(&[], Value::items)
}

/// The tables under `key`, such as all the queues.
pub fn named_tables<'a>(parent: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a Value)> {
    let all = parent.get(key).map_or(&[][..], Value::entries).iter();
    all.filter(|(_, table)| matches!(table, Value::Table(_))).map(|(name, table)| (name.as_str(), table))
}

/// The texts under `key`, where one bare text stands for a list of one.
pub fn texts<'a>(table: &'a Value, key: &str) -> Vec<&'a str> {
    let items = match table.get(key) {
        Some(Value::List(items)) => items.as_slice(),
        other => other.map_or(&[][..], std::slice::from_ref),
    };
    items.iter().map(Value::as_text).filter(|text| !text.is_empty()).collect()
}

/// The reverse of [`texts`]. With no texts it is the empty text, which unsets a field.
pub fn from_texts(texts: &[&str]) -> Value {
    match texts {
        [] => "".into(),
        [one] => (*one).into(),
        _ => Value::List(texts.iter().map(|text| (*text).into()).collect()),
    }
}

pub fn table<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// Text without its quotes, and anything else as JSON.
pub fn plain_text(value: &Value) -> String {
    if let Value::Text(text) = value { text.clone() } else { to_json(value, false) }
}

pub fn set(tree: &mut Value, path: impl Into<String>, value: impl Into<Value>) -> Result<(), Error> {
    apply(tree, &Setting { path: path.into(), value: value.into() })
}

pub fn unset(tree: &mut Value, path: impl Into<String>) -> Result<(), Error> {
    set(tree, path, "")
}

/// Whether `path` is `outer` or leads into it.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// `wanted`, or `wanted-2` and so on if that is taken.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}-{number}");
    }
    name
}

pub fn is_enabled(table: &Value) -> bool {
    table.get("enabled").is_none_or(|flag| plain_text(flag) != "false")
}

pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}
