//! Which term of a Pub/Sub filter a message failed (PUB-17, PUB-18).

use queuescope_core::{AttributeFilter, AttributeTest, MessageId, Scenario};

use crate::phrases::attribute_words;
use crate::sentence::{Sentence, say};

/// `item was phone; the filter wants attributes.item = "laptop"`.
pub(super) fn mismatch(scenario: &Scenario, filter: &AttributeFilter, message: MessageId) -> Sentence {
    let fails = |test: &&AttributeTest| {
        !AttributeFilter { text: String::new(), test: (*test).clone() }.admits(scenario, message)
    };
    // Of terms that must all hold, only the first that fails is worth naming.
    let mut term = &filter.test;
    while let AttributeTest::All(terms) = term
        && let Some(failed) = terms.iter().find(fails)
    {
        term = failed;
    }
    let mut keys = Vec::new();
    collect_keys(term, &mut keys);
    let found = |key: &str| match scenario.attributes(message).and_then(|attributes| attributes.get(key)) {
        Some(value) => say!("{} was {}", key, attribute_words(value)),
        None => say!("it had no {}", key),
    };
    say!("{}; the filter wants {}", Sentence::list_of(keys.into_iter().map(found)), written(term))
}

fn collect_keys<'a>(test: &'a AttributeTest, keys: &mut Vec<&'a str>) {
    match test {
        AttributeTest::Has(key) | AttributeTest::Equals(key, _) | AttributeTest::HasPrefix(key, _) => {
            if !keys.contains(&key.as_str()) {
                keys.push(key);
            }
        }
        AttributeTest::Not(test) => collect_keys(test, keys),
        AttributeTest::All(tests) | AttributeTest::Any(tests) => tests.iter().for_each(|test| collect_keys(test, keys)),
    }
}

/// In the filter's own language.
fn written(test: &AttributeTest) -> String {
    let join = |tests: &[AttributeTest], word| tests.iter().map(operand).collect::<Vec<_>>().join(word);
    match test {
        AttributeTest::Has(key) => format!("attributes:{}", name(key)),
        AttributeTest::Equals(key, value) => format!("attributes.{} = {}", name(key), quoted(value)),
        AttributeTest::HasPrefix(key, prefix) => format!("hasPrefix(attributes.{}, {})", name(key), quoted(prefix)),
        AttributeTest::Not(test) => match &**test {
            AttributeTest::Equals(key, value) => format!("attributes.{} != {}", name(key), quoted(value)),
            test => format!("NOT {}", operand(test)),
        },
        AttributeTest::All(tests) => join(tests, " AND "),
        AttributeTest::Any(tests) => join(tests, " OR "),
    }
}

fn operand(test: &AttributeTest) -> String {
    match test {
        AttributeTest::All(_) | AttributeTest::Any(_) => format!("({})", written(test)),
        _ => written(test),
    }
}

fn name(key: &str) -> String {
    if key.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, '-' | '_')) {
        key.into()
    } else {
        quoted(key)
    }
}

fn quoted(text: &str) -> String {
    queuescope_format::to_json(&text.into(), false)
}
