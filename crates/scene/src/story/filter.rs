//! Filters and attributes in words.

use queuescope_core::{Condition, Filter, FilterScope, MessageId, Scenario, Value};
use queuescope_format::to_json;

use crate::sentence::{Sentence, say};

/// "item was phone; the filter wants laptop", of the first condition that the message fails (SNS-11).
pub(super) fn mismatch(scenario: &Scenario, filter: &Filter, message: MessageId) -> Sentence {
    let subject = match filter.scope {
        FilterScope::Attributes => scenario.attributes(message),
        FilterScope::Body => scenario.body(message),
    };
    for Condition { path, any_of } in &filter.conditions {
        let mut found = Vec::new();
        if let Some(table @ Value::Table(_)) = subject {
            gather(table, path, &mut found);
        }
        let (key, wanted) = (path.join("."), joined(any_of, " or "));
        if found.is_empty() {
            let place = if filter.scope == FilterScope::Body { "its body" } else { "it" };
            return say!("{} had no {}; the filter wants {}", place, key, wanted);
        } else if !found.iter().any(|value| any_of.contains(value)) {
            return say!("{} was {}; the filter wants {}", key, joined(&found, " and "), wanted);
        }
    }
    "it did not match".into()
}

/// "item is laptop or tablet".
pub(crate) fn wants(filter: &Filter) -> Sentence {
    let conditions = filter.conditions.iter();
    Sentence::list(conditions.map(|rule| say!("{} is {}", rule.path.join("."), joined(&rule.any_of, " or "))).collect())
}

/// Text goes bare unless it could be taken for a value of another type, which would not match it.
pub(crate) fn spell(value: &Value) -> String {
    match value {
        Value::Text(text)
            if text.starts_with(|first: char| first >= 'A') && !matches!(text.as_str(), "true" | "false" | "null") =>
        {
            text.clone()
        }
        _ => to_json(value, false),
    }
}

fn joined(values: &[Value], between: &str) -> String {
    values.iter().map(spell).collect::<Vec<_>>().join(between)
}

/// SNS-14: each element of an array counts.
fn gather(value: &Value, path: &[String], found: &mut Vec<Value>) {
    match (value, path) {
        (Value::List(elements), _) => elements.iter().for_each(|element| gather(element, path, found)),
        (_, [key, rest @ ..]) => value.get(key).into_iter().for_each(|inner| gather(inner, rest, found)),
        (_, []) => found.push(value.clone()),
    }
}
