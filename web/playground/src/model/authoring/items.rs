//! The lists of notes, controls, lanes and charts, as one line for each item.

use queuescope_core::Value;
use queuescope_format::lookup;

use crate::model::tree::{is_enabled, plain_text, texts};

pub const NOTES: &str = "note";
pub const CONTROLS: &str = "control";
pub const LANES: &str = "lane";
pub const CHARTS: &str = "chart";
/// It counts as a list of one or none.
pub const CHALLENGE: &str = "challenge";
/// The key of a choice's list.
pub const OPTIONS: &str = "options";

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// A word or two: when a note appears, or what kind of control it is. It may be empty.
    pub tag: String,
    pub text: String,
    pub enabled: bool,
}

/// Of the items in the list at this path.
pub fn paths(tree: &Value, list: &str) -> Vec<String> {
    match lookup(tree, list) {
        Some(_) if list == CHALLENGE => vec![list.into()],
        Some(Value::List(items)) => (0..items.len()).map(|index| format!("{list}.{index}")).collect(),
        Some(Value::Table(entries)) => entries.iter().map(|(name, _)| format!("{list}.{name}")).collect(),
        _ => Vec::new(),
    }
}

pub fn summary(tree: &Value, path: &str) -> Summary {
    let item = lookup(tree, path).unwrap_or(&Value::Null);
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| item.get(key)).map(plain_text);
    let (list, name) = path.rsplit_once('.').unwrap_or((path, ""));
    let tag = match list {
        NOTES => first_of(&["on", "at"]).unwrap_or_default(),
        CONTROLS if item.get(OPTIONS).is_some() => "choice".into(),
        CONTROLS if item.get("event").is_some() => "button".into(),
        CONTROLS => "slider".into(),
        _ => String::new(),
    };
    let text = first_of(&["text", "label", "title"]).or_else(|| Some(texts(item, "series").join(", ")));
    Summary {
        tag,
        text: text.filter(|text| !text.is_empty()).unwrap_or_else(|| name.into()),
        enabled: is_enabled(item),
    }
}

/// What the figure has, such as "2 notes, 1 control". Empty if it has nothing.
pub fn counts(tree: &Value) -> String {
    let mut phrases = Vec::new();
    let mut off = 0;
    for list in [NOTES, CONTROLS, LANES, CHARTS, CHALLENGE] {
        let paths = paths(tree, list);
        let on = paths.iter().filter(|path| lookup(tree, path).is_some_and(is_enabled)).count();
        off += paths.len() - on;
        if on > 0 {
            phrases.push(format!("{on} {list}{}", if on == 1 { "" } else { "s" }));
        }
    }
    if off > 0 {
        phrases.insert(0, format!("{off} off"));
    }
    phrases.join(", ")
}
