//! Between serde's data and the value tree.

use queuescope_core::{Number, Value};
use serde::{Serialize, Serializer};

use super::from_json;
use crate::Error;
use crate::error::Result;
use crate::quantity::MILLION;

/// Any data as a tree, with its fields in their order. Numbers are rounded to six places.
pub fn to_value(data: &impl Serialize) -> Result<Value> {
    let json = serde_json::to_string(data).map_err(|error| Error::new(error.to_string(), None))?;
    from_json(&json)
}

/// For `#[serde(serialize_with)]`: writes a tree as the JSON that it stands for.
///
/// [`Value`]'s own `Serialize` names its variants, which loses nothing but is not for users to see.
pub fn as_json<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    match value {
        Value::Null => serializer.serialize_unit(),
        Value::Bool(flag) => serializer.serialize_bool(*flag),
        Value::Number(number) => serialize_number(*number, serializer),
        Value::Text(text) => serializer.serialize_str(text),
        Value::List(items) => serializer.collect_seq(items.iter().map(AsJson)),
        Value::Table(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, AsJson(value)))),
    }
}

fn serialize_number<S: Serializer>(Number { millionths }: Number, serializer: S) -> Result<S::Ok, S::Error> {
    let one = i128::from(MILLION);
    if millionths % one != 0 {
        return serializer.serialize_f64(millionths as f64 / MILLION as f64);
    }
    let whole = millionths / one;
    match i64::try_from(whole) {
        Ok(small) => serializer.serialize_i64(small),
        Err(_) => serializer.serialize_i128(whole),
    }
}

struct AsJson<'a>(&'a Value);

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        as_json(self.0, serializer)
    }
}
