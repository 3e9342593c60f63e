//! The one tree behind TOML, JSON and JavaScript objects, and behind messages' attributes and bodies.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Value>),
    Table(Table),
}

/// Keys stay in the order they were written, because declaration order breaks ties.
pub type Table = Vec<(String, Value)>;

/// A decimal with six places: exact for microseconds and parts per million, and the same on every platform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Number {
    pub millionths: i128,
}

impl Value {
    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Table(entries) => entries.iter().find(|(name, _)| name == key).map(|(_, value)| value),
            _ => None,
        }
    }

    /// Empty unless it is a list.
    pub fn items(&self) -> &[Value] {
        if let Value::List(items) = self { items } else { &[] }
    }

    /// Empty unless it is a table.
    pub fn entries(&self) -> &[(String, Value)] {
        if let Value::Table(entries) = self { entries } else { &[] }
    }

    /// Empty unless it is text.
    pub fn as_text(&self) -> &str {
        if let Value::Text(text) = self { text } else { "" }
    }

    pub fn as_whole(&self) -> Option<u64> {
        if let Value::Number(number) = self { Some((number.millionths / 1_000_000) as u64) } else { None }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Value::Text(text)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Bool(flag)
    }
}

impl From<u64> for Value {
    fn from(whole: u64) -> Self {
        Value::Number(Number { millionths: i128::from(whole) * 1_000_000 })
    }
}
