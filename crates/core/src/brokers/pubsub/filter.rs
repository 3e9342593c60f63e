//! A subscription's filter, which sees a message's attributes and never its body (PUB-17, PUB-18).

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::{MessageId, Scenario, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct AttributeFilter {
    /// As it was written.
    pub text: String,
    pub test: AttributeTest,
}

/// Each names its attribute first. `!=` is `Not(Equals)`, so it passes a message that lacks the attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum AttributeTest {
    Has(String),
    Equals(String, String),
    HasPrefix(String, String),
    Not(Box<AttributeTest>),
    All(Vec<AttributeTest>),
    Any(Vec<AttributeTest>),
}

impl AttributeFilter {
    pub fn admits(&self, scenario: &Scenario, message: MessageId) -> bool {
        self.test.passes(scenario.attributes(message).unwrap_or(&Value::Null))
    }
}

impl AttributeTest {
    fn passes(&self, attributes: &Value) -> bool {
        let text = |key: &str| attributes.get(key).and_then(attribute_text);
        match self {
            Self::Has(key) => attributes.get(key).is_some(),
            Self::Equals(key, wanted) => text(key).is_some_and(|text| text == *wanted),
            Self::HasPrefix(key, prefix) => text(key).is_some_and(|text| text.starts_with(prefix.as_str())),
            Self::Not(test) => !test.passes(attributes),
            Self::All(tests) => tests.iter().all(|test| test.passes(attributes)),
            Self::Any(tests) => tests.iter().any(|test| test.passes(attributes)),
        }
    }
}

/// Pub/Sub's attributes are text, so a publisher would have spelt a flag or a whole number out.
fn attribute_text(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Number(number) if number.millionths % 1_000_000 == 0 => {
            Some((number.millionths / 1_000_000).to_string())
        }
        _ => None,
    }
}
