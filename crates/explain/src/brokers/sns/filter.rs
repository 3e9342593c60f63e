//! Filter policies in words.

use queuescope_core::{Condition, Filter, FilterScope, MessageId, Number, Scenario, Test, Value};

use crate::phrases::attribute_words;
use crate::sentence::{Sentence, say};

/// "item was phone; the filter wants laptop", of the first condition that the message fails (SNS-11).
pub(super) fn mismatch(scenario: &Scenario, policy: &Filter, message: MessageId) -> Sentence {
    let subject = policy.subject(scenario, message).unwrap_or(&Value::Null);
    let Some(failed) = policy.alternatives.iter().flatten().find(|condition| !condition.holds(subject)) else {
        return "it had nothing for the filter to look at".into();
    };
    let wanted =
        if policy.alternatives.len() > 1 { say!("one where {}", wants(policy)) } else { any_of(&failed.any_of).into() };
    let key = failed.path.join(".");
    let found: Vec<_> = failed.leaves(subject).into_iter().map(attribute_words).collect();
    if found.is_empty() {
        let holder = if policy.scope == FilterScope::Body { "its body" } else { "it" };
        say!("{} had no {}; the filter wants {}", holder, key, wanted)
    } else {
        say!("{} was {}; the filter wants {}", key, found.join(" and "), wanted)
    }
}

/// "item is laptop or tablet".
pub(super) fn wants(policy: &Filter) -> Sentence {
    let condition = |condition: &Condition| say!("{} is {}", condition.path.join("."), any_of(&condition.any_of));
    let alternatives = policy.alternatives.iter().map(|conditions| Sentence::list_of(conditions.iter().map(condition)));
    alternatives.reduce(|so_far, next| say!("{}, or {}", so_far, next)).unwrap_or_default()
}

fn any_of(tests: &[Test]) -> String {
    tests.iter().map(test_words).collect::<Vec<_>>().join(" or ")
}

fn test_words(test: &Test) -> String {
    match test {
        Test::Equals(value) => attribute_words(value),
        Test::EqualsIgnoringCase(text) => format!("{text} in any case"),
        Test::Pattern(parts) => format!("like {}", parts.join("*")),
        Test::Between(low, high) if low == high => number(*low),
        Test::Between(low, i128::MAX) => lower_bound(*low),
        Test::Between(i128::MIN, high) => upper_bound(*high),
        Test::Between(low, high) => format!("{} and {}", lower_bound(*low), upper_bound(*high)),
        Test::Network(.., block) => format!("in {block}"),
        Test::Exists(true) => "present".into(),
        Test::Exists(false) => "absent".into(),
        Test::AnythingBut(tests) => format!("anything but {}", any_of(tests)),
    }
}

/// A policy's numbers have five decimals, so a bound that is a millionth off stands for a strict one.
fn is_strict(millionths: i128) -> bool {
    millionths % 10 != 0
}

fn lower_bound(low: i128) -> String {
    if is_strict(low) { format!("over {}", number(low - 1)) } else { format!("at least {}", number(low)) }
}

fn upper_bound(high: i128) -> String {
    if is_strict(high) { format!("under {}", number(high + 1)) } else { format!("at most {}", number(high)) }
}

fn number(millionths: i128) -> String {
    attribute_words(&Value::Number(Number { millionths }))
}
