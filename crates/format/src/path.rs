//! Paths into the tree: keys and list indexes, joined by dots.

use queuescope_core::Value;

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::text::too_deep;

pub(crate) fn join(path: &str, key: &str) -> String {
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}

/// A path's first key, and the rest.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// What is left of `path` if it starts with `key`. A key may hold dots itself, as those in `set` do.
pub(crate) fn strip_key<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(key)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// The list index that a key spells.
pub(crate) fn index(key: &str) -> Option<usize> {
    key.parse().ok().filter(|_| !key.starts_with('+'))
}

/// The position of the child that `path` starts with, and the rest of the path.
pub(crate) fn step<'a>(value: &Value, path: &'a str) -> Option<(usize, &'a str)> {
    match value {
        Value::Table(entries) => {
            entries.iter().enumerate().find_map(|(at, (key, _))| Some((at, strip_key(path, key)?)))
        }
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

pub(crate) fn validate_path(path: &str) -> Result<()> {
    if path.split('.').any(str::is_empty) {
        let cause = format!("{} is not a path", quoted(path));
        return Err(Error::new(cause, None).hint("A path is keys joined by dots, such as job.search.work."));
    }
    if path.split('.').count() > limits::NESTING {
        return Err(Error::new(too_deep(), None));
    }
    Ok(())
}
