//! JSON to and from values, keeping unknowns: a redrive policy names a queue whose ARN is not known yet.

use queuescope_core::{Number, Value};
use queuescope_format::{from_json, to_json};

use super::value::{EvalError, EvalResult, HclValue, UNKNOWN_END, UNKNOWN_START, invalid};

pub fn encode(value: &HclValue) -> EvalResult<String> {
    tree(value).map(|tree| to_json(&tree, false))
}

/// The value as a scenario holds it.
pub fn tree(value: &HclValue) -> EvalResult<Value> {
    Ok(match value {
        HclValue::Null => Value::Null,
        HclValue::Bool(flag) => Value::Bool(*flag),
        HclValue::Number(number) if number.abs() > 1e30 => return invalid("it has a number past 1e30"),
        HclValue::Number(number) => {
            let millionths = number.trunc() as i128 * 1_000_000 + (number.fract() * 1e6).round() as i128;
            Value::Number(Number { millionths })
        }
        HclValue::Text(_) | HclValue::Unknown(_) => Value::from(&*value.marked_text()?),
        HclValue::List(items) | HclValue::Set(items) => Value::List(items.iter().map(tree).collect::<EvalResult<_>>()?),
        HclValue::Map(entries) => Value::Table(
            entries.iter().map(|(key, item)| Ok((key.to_string(), tree(item)?))).collect::<EvalResult<_>>()?,
        ),
        HclValue::Instance(_) | HclValue::Uncounted(_) => return value.not_a("plain data"),
    })
}

pub fn decode(text: &HclValue) -> EvalResult {
    let parsed = from_json(&quote_bare_unknowns(&text.marked_text()?));
    match (parsed, text.first_unknown()) {
        (Ok(json), _) => from_tree(&json),
        (Err(_), Some(unknown)) => Err(EvalError::Unknown(unknown)),
        (Err(_), None) => invalid("it is not valid JSON"),
    }
}

fn from_tree(json: &Value) -> EvalResult {
    Ok(match json {
        Value::Null => HclValue::Null,
        Value::Bool(flag) => HclValue::Bool(*flag),
        Value::Number(number) => HclValue::Number(number.millionths as f64 / 1e6),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(from_tree).collect::<EvalResult>()?,
        Value::Table(fields) => {
            let entries = fields.iter().map(|(key, item)| Ok((HclValue::from(key.as_str()).text()?, from_tree(item)?)));
            HclValue::map(entries.collect::<EvalResult<Vec<_>>>()?)
        }
    })
}

fn quote_bare_unknowns(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    for character in text.chars() {
        match character {
            UNKNOWN_START if !in_string => quoted.extend(['"', UNKNOWN_START]),
            UNKNOWN_END if !in_string => quoted.extend([UNKNOWN_END, '"']),
            _ => quoted.push(character),
        }
        in_string ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
    }
    quoted
}
