//! A subscription's filter, which sees a message's attributes and never its body (PUB-17, PUB-18).

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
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
        let text = |key: &str| attributes.get(key).and_then(spelling);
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
fn spelling(value: &Value) -> Option<String> {
    match value {
        Value::Text(text) => Some(text.clone()),
        Value::Bool(flag) => Some(if *flag { "true" } else { "false" }.into()),
        Value::Number(number) if number.millionths % 1_000_000 == 0 => {
            let whole = number.millionths / 1_000_000;
            Some(format!("{}{}", if whole < 0 { "-" } else { "" }, u64::try_from(whole.unsigned_abs()).ok()?))
        }
        _ => None,
    }
}
