//! A note's or a challenge's `when`, as one would say it: `jobs.search.missed >= 1, control.work < 15s`.

use queuescope_core::Value;

use super::{scalar, split};
use crate::model::tree::plain_text;

pub const EXAMPLE: &str = "jobs.*.duplicated >= 1";
const SIGNS: [char; 4] = ['<', '>', '!', '='];

/// `None` if a condition has no sign. A key that comes twice must meet both.
pub fn read(typed: &str) -> Option<Value> {
    let mut entries: Vec<(String, Value)> = Vec::new();
    for condition in split(typed, ',') {
        let (key, bound) = condition.split_at(condition.find(SIGNS)?);
        let bound = if bound.starts_with('=') { scalar(bound.trim_start_matches('=').trim()) } else { bound.into() };
        match entries.iter_mut().find(|(earlier, _)| earlier == key.trim()) {
            Some((_, Value::List(bounds))) => bounds.push(bound),
            Some((_, only)) => *only = Value::List(vec![only.clone(), bound]),
            None => entries.push((key.trim().into(), bound)),
        }
    }
    Some(Value::Table(entries))
}

/// `None` unless it reads back as the same.
pub fn write(when: &Value) -> Option<String> {
    let mut conditions = Vec::new();
    for (key, bounds) in when.entries() {
        let bounds = if let Value::List(bounds) = bounds { bounds } else { std::slice::from_ref(bounds) };
        for bound in bounds.iter().map(plain_text) {
            conditions.push(if bound.starts_with(SIGNS) {
                format!("{key} {bound}")
            } else {
                format!("{key} = {bound}")
            });
        }
    }
    Some(conditions.join(", ")).filter(|text| !text.is_empty() && read(text).as_ref() == Some(when))
}
