//! Settings: reading and writing `path=value`, and applying one to a tree.

use std::fmt;

use queuescope_core::Value;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::path::{index, split, step, validate_path};
use crate::quantity::is_space;
use crate::text::{json, to_json};

/// `path = value`: the one way in which anything changes a scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub path: String,
    pub value: Value,
}

impl Setting {
    /// Reads `path=value`. The value is JSON if it parses as JSON, and text otherwise.
    pub fn parse(text: &str) -> Result<Self> {
        let Some((path, value)) = text.split_once('=') else {
            let suggestion = "Write a setting as path=value, such as job.search.work=40s.";
            return Err(Error::new(format!("the setting {} has no `=`", quoted(text)), Some(suggestion.into())));
        };
        let value = value.trim_matches(is_space);
        let value = json::read(value, limits::NESTING, None).unwrap_or_else(|_| value.into());
        Ok(Self { path: path.trim_matches(is_space).into(), value })
    }

    /// Reads `a=1; b=2`. A semicolon within double quotes belongs to its value.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let (mut in_quotes, mut escaped) = (false, false);
        let separator = |character: char| {
            in_quotes ^= character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
            character == ';' && !in_quotes
        };
        text.split(separator).filter(|part| !part.chars().all(is_space)).map(Self::parse).collect()
    }
}

/// `path=value`, in a form that [`Setting::parse`] and [`Setting::parse_all`] read back unchanged.
impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Value::Text(text) = &self.value
            && !text.contains([';', '"', '\\'])
        {
            let unquoted = format!("{}={text}", self.path);
            if Self::parse(&unquoted).is_ok_and(|read| read == *self) {
                return out.write_str(&unquoted);
            }
        }
        write!(out, "{}={}", self.path, to_json(&self.value, false))
    }
}

/// Null and the empty text both mean "leave the key out".
pub(crate) fn is_unset(value: &Value) -> bool {
    matches!(value, Value::Null) || matches!(value, Value::Text(text) if text.is_empty())
}

/// Changes the tree, creating tables on the way. An index one past a list's end appends, and "" unsets.
pub fn apply(tree: &mut Value, setting: &Setting) -> Result<()> {
    validate_path(&setting.path).and_then(|()| put(tree, &setting.path, setting)).map_err(|mut error| {
        error.place.setting = Some(setting.to_string());
        error
    })
}

/// `path` is what is left of the setting's path below `parent`.
fn put(parent: &mut Value, path: &str, setting: &Setting) -> Result<()> {
    let unsets = is_unset(&setting.value);
    let (at, rest) = match step(parent, path) {
        Some(found) => found,
        None if unsets => return Ok(()),
        None => {
            let (key, rest) = split(path);
            (add_child(parent, key, setting)?, rest)
        }
    };
    if unsets && rest.is_empty() {
        remove_child(parent, at);
        return Ok(());
    }
    let child = match parent {
        Value::Table(entries) => &mut entries[at].1,
        Value::List(items) => &mut items[at],
        _ => return Ok(()),
    };
    if rest.is_empty() {
        child.clone_from(&setting.value);
        return Ok(());
    }
    put(child, rest, setting)
}

fn remove_child(parent: &mut Value, at: usize) {
    match parent {
        Value::Table(entries) => drop(entries.remove(at)),
        Value::List(items) => drop(items.remove(at)),
        _ => {}
    }
}

/// Makes room for `key`, and gives its position.
fn add_child(parent: &mut Value, key: &str, setting: &Setting) -> Result<usize> {
    match (&mut *parent, index(key)) {
        (Value::Table(entries), _) => {
            entries.push((key.into(), Value::Null));
            return Ok(entries.len() - 1);
        }
        (Value::List(items), Some(at)) if at <= items.len() => {
            items.resize(items.len().max(at + 1), Value::Null);
            return Ok(at);
        }
        (Value::List(items), _) => {
            let hint = format!("Its items are numbered from 0, and {} adds one.", items.len());
            return Err(Error::at(&setting.path, &format!("is in a list that has no item {}", quoted(key))).hint(&hint));
        }
        // One bare value stands for a list of one.
        (bare, Some(_)) => *bare = Value::List(if is_unset(bare) { Vec::new() } else { vec![bare.clone()] }),
        (bare, None) => *bare = Value::Table(Vec::new()),
    }
    add_child(parent, key, setting)
}
