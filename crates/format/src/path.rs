//! Paths into the tree, and the settings that change it.

use std::fmt;

use queuescope_core::{BrokerId, Scenario, System, Value};

use crate::error::{Checked, Error, quoted};
use crate::quantity::is_space;
use crate::text::{json, to_json, too_deep};
use crate::{Setting, limits};

impl Setting {
    /// Reads `path=value`. The value is JSON if it parses as JSON, and text otherwise.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let Some((path, value)) = text.split_once('=') else {
            let suggestion = "Write a setting as path=value, such as job.search.work=40s.";
            return Err(Error::new(format!("the setting {} has no `=`", quoted(text)), Some(suggestion.into())));
        };
        let value = value.trim_matches(is_space);
        let value = json::read(value, limits::NESTING, None).unwrap_or_else(|_| value.into());
        Ok(Self { path: path.trim_matches(is_space).into(), value })
    }

    /// Reads `a=1; b=2`. A semicolon within double quotes belongs to its value.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Error> {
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
        let bare = match &self.value {
            Value::Text(text) if !text.contains([';', '"', '\\']) => format!("{}={text}", self.path),
            _ => String::new(),
        };
        match Self::parse(&bare) {
            Ok(read) if read == *self => out.write_str(&bare),
            _ => write!(out, "{}={}", self.path, to_json(&self.value, false)),
        }
    }
}

/// The path of the table that declares a broker.
pub fn broker_path(scenario: &Scenario, id: BrokerId) -> String {
    let broker = scenario.broker(id);
    let section = match &broker.system {
        System::Sqs(_) => "sqs".into(),
        System::Sns(_) => "sns".into(),
        System::Kafka(_) => "kafka".into(),
        System::Kinesis(_) => "kinesis".into(),
        System::Pubsub(_) => "pubsub".into(),
        System::PubsubSubscription(it) => join(&broker_path(scenario, it.topic), "subscriptions"),
    };
    join(&section, &broker.name)
}

pub(crate) fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

/// A path's first key, and the rest.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// What is left of `path` if it starts with `key`. A key may hold dots itself, as those in `set` do.
pub(crate) fn beyond<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(key)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

pub(crate) fn index(key: &str) -> Option<usize> {
    key.parse().ok().filter(|_| !key.starts_with('+'))
}

pub(crate) fn is_unset(value: &Value) -> bool {
    matches!(value, Value::Null) || matches!(value, Value::Text(text) if text.is_empty())
}

/// The position of the child that `path` starts with, and the rest of the path.
fn step<'a>(value: &Value, path: &'a str) -> Option<(usize, &'a str)> {
    match value {
        Value::Table(entries) => entries.iter().enumerate().find_map(|(at, (key, _))| Some((at, beyond(path, key)?))),
        Value::List(items) => index(split(path).0).filter(|at| *at < items.len()).map(|at| (at, split(path).1)),
        _ => None,
    }
}

/// The value at a path such as `sqs.orders.visibility_timeout` or `event.0.at`, as written.
pub fn lookup<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    if path.is_empty() {
        return Some(tree);
    }
    match (tree, step(tree, path)?) {
        (Value::Table(entries), (at, rest)) => lookup(&entries[at].1, rest),
        (Value::List(items), (at, rest)) => lookup(&items[at], rest),
        _ => None,
    }
}

/// Changes the tree, creating tables on the way. An index one past a list's end appends, and "" unsets.
pub fn apply(tree: &mut Value, setting: &Setting) -> Result<(), Error> {
    check_shape(&setting.path).and_then(|()| put(tree, &setting.path, setting)).map_err(|mut error| {
        error.place.setting = Some(setting.to_string());
        *error
    })
}

pub(crate) fn check_shape(path: &str) -> Checked<()> {
    if path.split('.').any(str::is_empty) {
        let cause = format!("{} is not a path", quoted(path));
        return Err(Box::new(Error::new(cause, None)).hint("A path is keys joined by dots, such as job.search.work."));
    }
    if path.split('.').count() > limits::NESTING {
        return Err(Box::new(Error::new(too_deep(), None)));
    }
    Ok(())
}

fn put(parent: &mut Value, path: &str, setting: &Setting) -> Checked<()> {
    let unset = is_unset(&setting.value);
    let (at, rest) = match step(parent, path) {
        Some(found) => found,
        None if unset => return Ok(()),
        None => (add_child(parent, split(path).0, setting)?, split(path).1),
    };
    let child = match parent {
        Value::Table(entries) if unset && rest.is_empty() => &mut entries.remove(at).1,
        Value::List(items) if unset && rest.is_empty() => &mut items.remove(at),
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

/// Makes room for `key`, and gives its position.
fn add_child(parent: &mut Value, key: &str, setting: &Setting) -> Checked<usize> {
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
