//! JSON to and from values, keeping holes: a redrive policy names a queue whose ARN is not known yet.

use queuescope_core::{Number, Value as Json};
use queuescope_format::{from_json, to_json};

use super::value::{HOLE_END, HOLE_START, Outcome, Stop, Value, invalid};

pub fn encode(value: &Value) -> Outcome<String> {
    tree(value).map(|tree| to_json(&tree, false))
}

/// The value as a scenario holds it.
pub fn tree(value: &Value) -> Outcome<Json> {
    Ok(match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(number) if number.abs() > 1e30 => return invalid("it has a number past 1e30"),
        Value::Number(number) => {
            let millionths = number.trunc() as i128 * 1_000_000 + (number.fract() * 1e6).round() as i128;
            Json::Number(Number { millionths })
        }
        Value::Text(_) | Value::Unknown(_) => Json::from(&*value.marked_text()?),
        Value::List(items) | Value::Set(items) => Json::List(items.iter().map(tree).collect::<Outcome<_>>()?),
        Value::Map(entries) => {
            Json::Table(entries.iter().map(|(key, item)| Ok((key.to_string(), tree(item)?))).collect::<Outcome<_>>()?)
        }
        Value::Instance(_) | Value::Uncounted(_) => return value.not_a("plain data"),
    })
}

pub fn decode(text: &Value) -> Outcome {
    let parsed = from_json(&quote_bare_holes(&text.marked_text()?));
    match (parsed, text.hole()) {
        (Ok(json), _) => from_tree(&json),
        (Err(_), Some(hole)) => Err(Stop::Unknown(hole)),
        (Err(_), None) => invalid("it is not valid JSON"),
    }
}

fn from_tree(json: &Json) -> Outcome {
    Ok(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(number.millionths as f64 / 1e6),
        Json::Text(text) => text.as_str().into(),
        Json::List(items) => items.iter().map(from_tree).collect::<Outcome>()?,
        Json::Table(fields) => {
            let entries = fields.iter().map(|(key, item)| Ok((Value::from(key.as_str()).text()?, from_tree(item)?)));
            Value::map(entries.collect::<Outcome<Vec<_>>>()?)
        }
    })
}

fn quote_bare_holes(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    for character in text.chars() {
        match character {
            HOLE_START if !in_string => quoted.extend(['"', HOLE_START]),
            HOLE_END if !in_string => quoted.extend([HOLE_END, '"']),
            _ => quoted.push(character),
        }
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
    }
    quoted
}
