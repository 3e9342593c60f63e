//! TOML, with tables in the order in which the text first mentions them.

use queuescope_core::Value;
use toml::de::{DeTable, DeValue};

use super::{Mark, limit_error, number, syntax_error, too_deep, too_wide};
use crate::error::Checked;
use crate::limits;

pub(super) fn read(text: &str, marks: &mut Vec<Mark>) -> Checked<Value> {
    let root = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        match error.message() {
            message if message.contains("recurs") => limit_error(text, at, &too_deep()),
            "duplicate key" => limit_error(text, at, "this key or table comes twice").hint("Keep one, or rename it."),
            message => syntax_error(text, at, &format!("invalid TOML: {message}")),
        }
    })?;
    let mut reader = Reader { text, marks };
    Ok(reader.value(&DeValue::Table(root.into_inner()), 0, 0, limits::NESTING)?.0)
}

struct Reader<'a> {
    text: &'a str,
    marks: &'a mut Vec<Mark>,
}

impl Reader<'_> {
    /// The value, and the first place that mentions it: `[a.b]` may come before `[a]`.
    fn value(&mut self, value: &DeValue<'_>, at: usize, mark: usize, nesting: usize) -> Checked<(Value, usize)> {
        let text = self.text;
        let refuse = |cause: &str| limit_error(text, at, cause);
        let children: Vec<_> = match value {
            DeValue::String(text) => return Ok((text.as_ref().into(), at)),
            DeValue::Boolean(flag) => return Ok((Value::Bool(*flag), at)),
            DeValue::Float(float) => return Ok((number(float.as_str()).map_err(refuse)?, at)),
            DeValue::Integer(whole) => {
                let whole = i128::from_str_radix(whole.as_str(), whole.radix()).unwrap_or(i128::MAX);
                return Ok((number(&whole.to_string()).map_err(refuse)?, at));
            }
            DeValue::Datetime(_) => {
                let hint = "Times count from the start of the run, as in \"1h30m\". If this is text, put it in quotes.";
                return Err(refuse("a scenario has no dates or times of day").hint(hint));
            }
            _ if nesting == 0 => return Err(refuse(&too_deep())),
            DeValue::Table(table) if table.len() > limits::KEYS_IN_A_TABLE => return Err(refuse(&too_wide())),
            DeValue::Table(table) => {
                table.iter().map(|(key, item)| (key.to_string(), key.span().start, item)).collect()
            }
            DeValue::Array(items) => {
                items.iter().enumerate().map(|(index, item)| (index.to_string(), item.span().start, item)).collect()
            }
        };
        let mut items = Vec::new();
        for (key, key_at, item) in children {
            let value_at = item.span().start;
            self.marks.push(Mark { parent: mark, key: key.clone(), key_at, value_at });
            let (item, first) = self.value(item.get_ref(), value_at, self.marks.len(), nesting - 1)?;
            items.push((first.min(key_at), key, item));
        }
        let first = items.iter().map(|(first, ..)| *first).fold(at, usize::min);
        if value.is_array() {
            return Ok((Value::List(items.into_iter().map(|(.., item)| item).collect()), first));
        }
        items.sort_by_key(|(first, ..)| *first);
        Ok((Value::Table(items.into_iter().map(|(_, key, item)| (key, item)).collect()), first))
    }
}
