//! TOML, with tables in the order in which the text first mentions them.

use queuescope_core::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{KeyPosition, error_at, number, syntax_error, too_deep, too_wide};
use crate::error::Result;
use crate::limits;

pub(super) fn read(text: &str, positions: &mut Vec<KeyPosition>) -> Result<Value> {
    let root = DeTable::parse(text).map_err(|error| {
        let at = error.span().map_or(0, |span| span.start);
        match error.message() {
            message if message.contains("recurs") => error_at(text, at, &too_deep()),
            "duplicate key" => error_at(text, at, "this key or table comes twice").hint("Keep one, or rename it."),
            message => syntax_error(text, at, &format!("invalid TOML: {message}")),
        }
    })?;
    let mut reader = TomlReader { text, positions };
    Ok(reader.value(&DeValue::Table(root.into_inner()), 0, None, limits::NESTING)?.value)
}

struct TomlReader<'a> {
    text: &'a str,
    positions: &'a mut Vec<KeyPosition>,
}

struct Placed {
    value: Value,
    /// The offset at which the text first names it. That may be in a child's heading: `[a.b]` may come before `[a]`.
    first_mention: usize,
}

impl TomlReader<'_> {
    /// `at` is the value's offset, `own` the index of its position, and `nesting` how much deeper it may go.
    fn value(&mut self, value: &DeValue<'_>, at: usize, own: Option<usize>, nesting: usize) -> Result<Placed> {
        let text = self.text;
        let refusal = |cause: &str| error_at(text, at, cause);
        let scalar = |value| Ok(Placed { value, first_mention: at });
        let mut children = Vec::new();
        match value {
            DeValue::String(text) => return scalar(text.as_ref().into()),
            DeValue::Boolean(flag) => return scalar(Value::Bool(*flag)),
            DeValue::Float(float) => return scalar(number(float.as_str()).map_err(refusal)?),
            DeValue::Integer(whole) => {
                let whole = i128::from_str_radix(whole.as_str(), whole.radix()).unwrap_or(i128::MAX);
                return scalar(number(&whole.to_string()).map_err(refusal)?);
            }
            DeValue::Datetime(_) => {
                let hint = "Times count from the start of the run, as in \"1h30m\". If this is text, put it in quotes.";
                return Err(refusal("a scenario has no dates or times of day").hint(hint));
            }
            _ if nesting == 0 => return Err(refusal(&too_deep())),
            DeValue::Table(table) if table.len() > limits::KEYS_IN_A_TABLE => return Err(refusal(&too_wide())),
            DeValue::Table(table) => {
                for (key, item) in table {
                    children.push(self.child(own, key.to_string(), key.span().start, item, nesting)?);
                }
                children.sort_by_key(|(_, child)| child.first_mention);
            }
            DeValue::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    children.push(self.child(own, index.to_string(), item.span().start, item, nesting)?);
                }
            }
        }
        let first_mention = children.iter().map(|(_, child)| child.first_mention).fold(at, usize::min);
        let entries = children.into_iter().map(|(key, child)| (key, child.value));
        let value = if value.is_array() {
            Value::List(entries.map(|(_, item)| item).collect())
        } else {
            Value::Table(entries.collect())
        };
        Ok(Placed { value, first_mention })
    }

    fn child(
        &mut self,
        parent: Option<usize>,
        key: String,
        key_at: usize,
        item: &Spanned<DeValue<'_>>,
        nesting: usize,
    ) -> Result<(String, Placed)> {
        let (own, value_at) = (self.positions.len(), item.span().start);
        self.positions.push(KeyPosition { parent, key: key.clone(), key_at, value_at });
        let Placed { value, first_mention } = self.value(item.get_ref(), value_at, Some(own), nesting - 1)?;
        Ok((key, Placed { value, first_mention: first_mention.min(key_at) }))
    }
}
