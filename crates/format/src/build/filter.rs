//! SNS filter policies, as far as they match exactly.

use queuescope_core::{Condition, Filter, FilterScope, Value};

use crate::entry::{Entry, entries};
use crate::error::{Checked, Error, quoted};
use crate::fields::spaced;
use crate::limits;
use crate::text::json;

const OPERATORS: &str = "prefix suffix equals-ignore-case wildcard cidr exists numeric anything-but";
const SHAPE: &str = "A filter lists the values that each key may have: {\"item\": [\"laptop\", \"phone\"]}.";

/// The filter that `policy`, written at `path`, gives a subscription. No policy accepts everything (SNS-11).
pub(super) fn read(policy: Option<&Value>, subscription: &Entry<'_>, path: &str) -> Checked<Option<Filter>> {
    let policy = match policy {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::Text(text)) => json::read(text, limits::NESTING, None).map_err(|error| {
            let hint = format!("{} {SHAPE}", error.suggestion.as_deref().unwrap_or_default());
            Error::at(path, &format!("cannot be read: {}", error.cause)).hint(hint.trim_ascii_start())
        })?,
        Some(table) => table.clone(),
    };
    if !matches!(policy, Value::Table(_)) {
        return Err(Error::at(path, "must be a JSON object").hint(SHAPE));
    }
    let scope = if subscription.text("filter_scope") == "body" { FilterScope::Body } else { FilterScope::Attributes };
    let mut reader = Reader { path, filter: Filter { scope, conditions: Vec::new() }, complexity: 1 };
    reader.table(&policy, &[], 1)?;
    Ok(Some(reader.filter).filter(|filter| !filter.conditions.is_empty()))
}

struct Reader<'a> {
    path: &'a str,
    filter: Filter,
    complexity: usize,
}

impl Reader<'_> {
    fn table(&mut self, table: &Value, above: &[String], depth: usize) -> Checked<()> {
        let in_body = self.filter.scope == FilterScope::Body;
        for (key, value) in entries(table) {
            let mut keys = above.to_vec();
            // In a body, "a.b" is b within a (SNS-14).
            keys.extend(key.split(|character| in_body && character == '.').map(String::from));
            match value {
                Value::List(any_of) if !any_of.is_empty() => self.condition(key, keys, value, depth)?,
                Value::Table(inner) if !inner.is_empty() && in_body => self.table(value, &keys, depth + 1)?,
                // SNS-12
                Value::Table(_) if !in_body => {
                    let hint = "Only a filter with filter_scope = \"body\" may nest.";
                    return Err(self.refuse(key, "a table in place of a list").hint(hint));
                }
                // SNS-13
                _ => return Err(self.refuse(key, "no list of values")),
            }
        }
        Ok(())
    }

    fn condition(&mut self, key: &str, keys: Vec<String>, list: &Value, depth: usize) -> Checked<()> {
        for value in list.items() {
            match (value, entries(value)) {
                (Value::Table(_), _) if key == "$or" => return Err(self.unsupported(key)),
                (_, [(operator, _)]) if spaced(OPERATORS).any(|known| known == operator) => {
                    return Err(self.unsupported(operator));
                }
                (Value::Table(_) | Value::List(_), _) => {
                    return Err(self.refuse(key, "neither a value nor an operator"));
                }
                // SNS-17
                (Value::Number(number), _)
                    if number.millionths.abs() > 10i128.pow(15) || number.millionths % 10 != 0 =>
                {
                    return Err(self.refuse(key, "a number past a billion or five decimals"));
                }
                _ => {}
            }
        }
        self.complexity = self.complexity.saturating_mul(list.items().len().saturating_mul(depth));
        self.filter.conditions.push(Condition { path: keys, any_of: list.items().to_vec() });
        // SNS-17
        if self.filter.conditions.len() > 5 || self.complexity > 150 {
            let hint = "A filter may have 5 keys, and 150 as the product of each list's length and depth.";
            return Err(Error::at(self.path, "is more complex than SNS allows").hint(hint));
        }
        Ok(())
    }

    fn refuse(&self, key: &str, what: &str) -> Box<Error> {
        Error::at(self.path, &format!("has {what} under {}", quoted(key))).hint(SHAPE)
    }

    fn unsupported(&self, operator: &str) -> Box<Error> {
        Error::unsupported(self.path, &quoted(operator)).hint(SHAPE)
    }
}
