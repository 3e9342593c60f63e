//! How a list tells drafts, and versions of one, apart.

use queuescope_core::Value;
use queuescope_format::Document;
use queuescope_format::words::printable;

use crate::model::diagram::Diagram;
use crate::model::draft::{History, Splice, VersionId};
use crate::model::open;
use crate::model::tree::plain_text;

const MAX_PARTS: usize = 8;
const MAX_CHANGES: usize = 3;
const MAX_QUOTED_CHARACTERS: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub title: String,
    /// The names of its first parts.
    pub parts: String,
    pub file_name: String,
}

impl Summary {
    /// A draft that is emptied or unreadable goes by what it last said.
    pub fn of(history: &History) -> Self {
        let mut trees = history.recent_texts().filter_map(|text| parse(&text));
        let tree = trees.find(|tree| !tree.entries().is_empty()).unwrap_or(Value::Null);
        let parts = Diagram::new(&tree).parts.into_iter().take(MAX_PARTS);
        Self {
            title: tree.get("title").map_or("Untitled", Value::as_text).into(),
            parts: parts.map(|part| part.name).collect::<Vec<_>>().join(", "),
            file_name: open::file_name(&tree),
        }
    }
}

/// What the edit that made this version did, unless it is the first.
pub fn edit(history: &History, version: VersionId) -> Option<String> {
    Some(difference(&history.text(history.parent(version)?)?, &history.text(version)?))
}

/// In a few words: the values that differ, or else the text that does.
pub fn difference(old: &str, new: &str) -> String {
    if new.trim().is_empty() && !old.trim().is_empty() {
        return "removed everything".into();
    }
    let mut changes = Vec::new();
    if let Some((old, new)) = parse(old).zip(parse(new)) {
        collect_changes("", Some(&old), Some(&new), &mut changes);
    }
    match changes.len() {
        0 => text_difference(old, new),
        1..=MAX_CHANGES => changes.join("; "),
        count => format!("{}; and {} more", changes[..MAX_CHANGES - 1].join("; "), count - (MAX_CHANGES - 1)),
    }
}

fn parse(text: &str) -> Option<Value> {
    Document::parse("", text).ok().map(|document| document.tree)
}

fn collect_changes(path: &str, old: Option<&Value>, new: Option<&Value>, changes: &mut Vec<String>) {
    let within = |key: &str| printable(&if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") });
    let is_table = |value: &Value| matches!(value, Value::Table(_));
    let lists_tables = |value: &Value| value.items().first().is_some_and(is_table);
    // A table at the top, such as `job`, only groups the parts that are worth naming.
    let is_group = |value: &Value| is_table(value) && !path.contains('.') && !value.entries().is_empty();
    let [before, after] = [old, new].map(|value| value.unwrap_or(&Value::Null));
    match (old, new) {
        _ if old == new => {}
        _ if (is_table(before) && is_table(after)) || old.xor(new).is_some_and(is_group) => {
            let added = after.entries().iter().filter(|(key, _)| before.get(key).is_none());
            for (key, _) in before.entries().iter().chain(added) {
                collect_changes(&within(key), before.get(key), after.get(key), changes);
            }
        }
        _ if lists_tables(before) || lists_tables(after) => {
            let (before, after) = (before.items(), after.items());
            // With the common end left out, an entry that went does not seem to change all that follow it.
            let same = before.iter().rev().zip(after.iter().rev()).take_while(|(old, new)| old == new).count();
            let (before, after) = (&before[..before.len() - same], &after[..after.len() - same]);
            for index in 0..before.len().max(after.len()) {
                collect_changes(&within(&index.to_string()), before.get(index), after.get(index), changes);
            }
        }
        (Some(_), None) => changes.push(format!("removed {path}")),
        (None, _) if is_table(after) => changes.push(format!("added {path}")),
        (None, _) => changes.push(format!("{path} = {}", shortened(&plain_text(after)))),
        _ => changes.push(format!("{path}: {} → {}", shortened(&plain_text(before)), shortened(&plain_text(after)))),
    }
}

fn text_difference(old: &str, new: &str) -> String {
    let splice = Splice::between(old, new);
    let removed = splice.removed_from(old).unwrap_or_default();
    let changed = if splice.insert.is_empty() { removed } else { &splice.insert };
    let leading_space = &changed[..changed.len() - changed.trim_start().len()];
    let line = 1 + old[..splice.at].matches('\n').count() + leading_space.matches('\n').count();
    match (shortened(removed), shortened(&splice.insert)) {
        _ if old == new => "no change".into(),
        (removed, added) if removed.is_empty() && added.is_empty() => "spacing only".into(),
        (removed, added) if removed.is_empty() => format!("line {line}: typed “{added}”"),
        (removed, added) if added.is_empty() => format!("line {line}: deleted “{removed}”"),
        (removed, added) => format!("line {line}: “{removed}” → “{added}”"),
    }
}

/// On one line.
fn shortened(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => printable(&words[..end]) + "…",
        None => printable(&words),
    }
}
