//! Messages that pass a topic's filters, and that fail them, so that a run shows the filters at work.

use queuescope_core::{
    AttributeTest, BrokerId, Condition, Filter, FilterScope, Number, Scenario, SubscriptionFilter, Test, Value,
};
use queuescope_format::{Setting, apply};

const OTHER: &str = "other";

#[derive(Clone, PartialEq)]
pub struct Sample {
    pub attributes: Value,
    pub body: Value,
}

/// For each filter, a message made to pass it; then for each, one made to fail it. Empty if there is no filter.
pub fn samples(scenario: &Scenario, topic: BrokerId) -> Vec<Sample> {
    let subscribers = scenario.broker(topic).subscribers().into_iter();
    let filters: Vec<_> = subscribers.filter_map(|to| scenario.subscription(topic, to)?.filter).collect();
    let mut samples = Vec::new();
    for passes in [true, false] {
        for filter in &filters {
            let sample = match filter {
                SubscriptionFilter::Policy(policy) => for_policy(policy, passes),
                SubscriptionFilter::Expression(expression) => for_expression(&expression.test, passes),
            };
            if !samples.contains(&sample) {
                samples.push(sample);
            }
        }
    }
    samples
}

fn for_policy(policy: &Filter, passes: bool) -> Sample {
    // Passing takes every condition of one alternative, and failing takes one condition of each.
    let conditions: Vec<_> = if passes {
        policy.alternatives.first().into_iter().flatten().collect()
    } else {
        policy.alternatives.iter().filter_map(|conditions| conditions.first()).collect()
    };
    let mut subject = blank();
    for condition in conditions {
        meet(condition, passes, &mut subject);
    }
    match policy.scope {
        // SNS matches nothing against a message with no attributes.
        FilterScope::Attributes if subject == blank() => {
            Sample { attributes: Value::Table(vec![("sample".into(), OTHER.into())]), body: blank() }
        }
        FilterScope::Attributes => Sample { attributes: subject, body: blank() },
        FilterScope::Body => Sample { attributes: blank(), body: subject },
    }
}

fn for_expression(test: &AttributeTest, passes: bool) -> Sample {
    let mut attributes = Vec::new();
    satisfy(test, passes, &mut attributes);
    Sample { attributes: Value::Table(attributes), body: blank() }
}

pub fn blank() -> Value {
    Value::Table(Vec::new())
}

/// Gives the subject the first of some likely values, or none, with which the condition comes out as `wanted`.
fn meet(condition: &Condition, wanted: bool, subject: &mut Value) {
    let candidates = condition.any_of.iter().flat_map(examples).chain([OTHER.into(), "another".into(), 0.into()]);
    for value in candidates.filter(|value| *value != Value::Null) {
        let mut trial = subject.clone();
        if apply(&mut trial, &Setting { path: condition.path.join("."), value: value.clone() }).is_err() {
            continue;
        }
        // An attribute's name may hold dots, which the path took for nesting.
        if let (Value::Table(entries), [name]) = (&*subject, &condition.path[..]) {
            let others = entries.iter().filter(|(key, _)| key != name).cloned();
            trial = Value::Table(others.chain([(name.clone(), value)]).collect());
        }
        if condition.holds(&trial) == wanted {
            *subject = trial;
            return;
        }
    }
}

fn examples(test: &Test) -> Vec<Value> {
    let number = |millionths| Value::Number(Number { millionths });
    match test {
        Test::Equals(value) => vec![value.clone()],
        Test::EqualsIgnoringCase(text) => vec![text.as_str().into()],
        Test::Pattern(parts) => vec![parts.join("x").into()],
        Test::Between(low, high) => {
            let (near, far) = if low.unsigned_abs() < high.unsigned_abs() { (*low, *high) } else { (*high, *low) };
            // A whole number just inside the end that is nearer to zero.
            let whole = near / 1_000_000 + far.cmp(&near) as i128;
            vec![number(whole.saturating_mul(1_000_000)), number(near)]
        }
        Test::Network(address, ..) => vec![address.to_string().into()],
        Test::Exists(_) => Vec::new(),
        Test::AnythingBut(tests) => tests.iter().flat_map(examples).collect(),
    }
}

/// Adds the attributes with which the test comes out as `wanted`.
fn satisfy(test: &AttributeTest, wanted: bool, attributes: &mut Vec<(String, Value)>) {
    let (key, value) = match test {
        AttributeTest::Not(inner) => return satisfy(inner, !wanted, attributes),
        AttributeTest::All(tests) | AttributeTest::Any(tests) => {
            let needed = if matches!(test, AttributeTest::All(_)) == wanted { tests.len() } else { 1 };
            return tests.iter().take(needed).for_each(|test| satisfy(test, wanted, attributes));
        }
        _ if !wanted => return,
        AttributeTest::Has(key) => (key, OTHER),
        AttributeTest::Equals(key, value) | AttributeTest::HasPrefix(key, value) => (key, value.as_str()),
    };
    if !(matches!(test, AttributeTest::Has(_)) && attributes.iter().any(|(known, _)| known == key)) {
        attributes.retain(|(known, _)| known != key);
        attributes.push((key.clone(), value.into()));
    }
}
