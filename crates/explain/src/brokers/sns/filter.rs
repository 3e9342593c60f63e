//! Filters, attributes and envelopes in words.

use queuescope_core::{Condition, Filter, FilterScope, MessageId, Number, Scenario, Test, Value};
use queuescope_format::to_json;

use crate::sentence::{Sentence, say};

/// "item was phone; the filter wants laptop", of the first condition that the message fails (SNS-11).
pub(crate) fn mismatch(scenario: &Scenario, filter: &Filter, message: MessageId) -> Sentence {
    let subject = filter.subject(scenario, message).unwrap_or(&Value::Null);
    let failed = filter.alternatives.iter().flatten().find(|rule| !rule.holds(subject));
    let Some(rule) = failed else { return "it had nothing for the filter to look at".into() };
    let (key, found) = (rule.path.join("."), rule.leaves(subject));
    let wanted =
        if filter.alternatives.len() > 1 { say!("one where {}", wants(filter)) } else { any_of(&rule.any_of).into() };
    if found.is_empty() {
        let place = if filter.scope == FilterScope::Body { "its body" } else { "it" };
        return say!("{} had no {}; the filter wants {}", place, key, wanted);
    }
    say!("{} was {}; the filter wants {}", key, found.into_iter().map(spell).collect::<Vec<_>>().join(" and "), wanted)
}

/// "item is laptop or tablet".
pub fn wants(filter: &Filter) -> Sentence {
    let condition = |rule: &Condition| say!("{} is {}", rule.path.join("."), any_of(&rule.any_of));
    let mut ways = filter.alternatives.iter().map(|all| Sentence::list(all.iter().map(condition).collect()));
    let first = ways.next().unwrap_or_default();
    ways.fold(first, |so_far, way| say!("{}, or {}", so_far, way))
}

fn any_of(tests: &[Test]) -> String {
    let number = |millionths| spell(&Value::Number(Number { millionths }));
    // A policy's numbers have five decimals, so an end with a sixth is an open one.
    let end = |bound: i128, step: i128, open, closed| match bound % 10 {
        0 => format!("{closed} {}", number(bound)),
        _ => format!("{open} {}", number(bound + step)),
    };
    let words = |test: &Test| match test {
        Test::Equals(value) => spell(value),
        Test::EqualsIgnoringCase(text) => format!("{text} in any case"),
        Test::Pattern(parts) => format!("like {}", parts.join("*")),
        Test::Between(low, high) if low == high => number(*low),
        Test::Between(low, i128::MAX) => end(*low, -1, "over", "at least"),
        Test::Between(i128::MIN, high) => end(*high, 1, "under", "at most"),
        Test::Between(low, high) => {
            format!("{} and {}", end(*low, -1, "over", "at least"), end(*high, 1, "under", "at most"))
        }
        Test::Network(.., block) => format!("in {block}"),
        Test::Exists(wanted) => if *wanted { "present" } else { "absent" }.into(),
        Test::AnythingBut(tests) => format!("anything but {}", any_of(tests)),
    };
    tests.iter().map(words).collect::<Vec<_>>().join(" or ")
}

/// Text goes bare unless it could be taken for a value of another type, which would not match it.
pub fn spell(value: &Value) -> String {
    match value {
        Value::Text(text)
            if text.starts_with(|first: char| first >= 'A') && !matches!(text.as_str(), "true" | "false" | "null") =>
        {
            text.clone()
        }
        _ => to_json(value, false),
    }
}

/// SNS-4: the body that a subscriber receives. The envelope's ids, time and signature are left out.
pub fn as_delivered(scenario: &Scenario, message: MessageId, raw: bool) -> String {
    let body = scenario.body(message).map_or_else(|| scenario.message_name(message), |body| to_json(body, false));
    if raw {
        return body;
    }
    let mut envelope = vec![("Type".into(), "Notification".into()), ("Message".into(), body.into())];
    if let Some(Value::Table(attributes)) = scenario.attributes(message) {
        let typed = |(key, value): &(String, Value)| {
            let (kind, text) = match value {
                Value::Text(text) => ("String", text.clone()),
                Value::List(_) => ("String.Array", to_json(value, false)),
                Value::Number(_) => ("Number", to_json(value, false)),
                _ => ("String", to_json(value, false)),
            };
            (key.clone(), Value::Table(vec![("Type".into(), kind.into()), ("Value".into(), text.into())]))
        };
        envelope.push(("MessageAttributes".into(), Value::Table(attributes.iter().map(typed).collect())));
    }
    to_json(&Value::Table(envelope), false)
}
