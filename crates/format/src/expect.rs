//! `[expect]`: what the report should say.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use queuescope_core::{Cause, Node, Number, Shape, Table, Value};

use crate::build::{Builder, Wanted};
use crate::entry::Entry;
use crate::error::{Error, Result};
use crate::path::join;
use crate::quantity::{is_space, parse_number};
use crate::suggest::suggest;
use crate::text::to_json;

/// A number, and how another may compare with it.
pub(crate) struct Bound {
    number: Number,
    allowed: &'static [Ordering],
}

impl Bound {
    pub(crate) fn read(value: &Value) -> Option<Self> {
        const SIGNS: [(&str, &[Ordering]); 5] =
            [(">=", &[Greater, Equal]), ("<=", &[Less, Equal]), (">", &[Greater]), ("<", &[Less]), ("", &[Equal])];
        match value {
            Value::Number(number) => Some(Self { number: *number, allowed: &[Equal] }),
            Value::Text(text) => SIGNS.iter().find_map(|(sign, allowed)| {
                let digits = text.trim_matches(is_space).strip_prefix(sign)?;
                Some(Self { number: parse_number(digits.trim_matches(is_space))?, allowed })
            }),
            _ => None,
        }
    }
}

/// One sentence for each expectation that the report does not meet. `report` is from [`crate::report::Report::to_value`].
pub fn unmet(expect: &Value, report: &Value) -> Vec<String> {
    let mut sentences = Vec::new();
    compare(expect, report, "", &mut sentences);
    sentences
}

fn compare(wanted: &Value, got: &Value, path: &str, sentences: &mut Vec<String>) {
    if let Value::Table(table) = wanted {
        // A report lists only the causes that occurred.
        let absent = if path.ends_with(".causes") { Value::from(0) } else { Value::Null };
        for (key, wanted) in table {
            compare(wanted, got.get(key).unwrap_or(&absent), &join(path, key), sentences);
        }
    } else if !meets(wanted, got) {
        let shown = |value: &Value| if let Value::Text(text) = value { text.clone() } else { to_json(value, false) };
        sentences.push(format!("{path} is {}, expected {}", shown(got), shown(wanted)));
    }
}

fn meets(wanted: &Value, got: &Value) -> bool {
    match (wanted, got) {
        (Value::List(wanted), Value::List(got)) => {
            wanted.len() == got.len() && wanted.iter().zip(got).all(|(wanted, got)| meets(wanted, got))
        }
        (_, Value::Number(got)) => {
            Bound::read(wanted).is_some_and(|bound| bound.allowed.contains(&got.cmp(&bound.number)))
        }
        _ => wanted == got,
    }
}

/// The expectations, without those about disabled tables.
pub(crate) fn read(expect: &Entry<'_>, builder: &Builder<'_>) -> Result<Value> {
    let mut kept = without_enabled(expect);
    for (key, value) in &mut kept {
        let (key, wanted) = match key.as_str() {
            "jobs" => ("jobs", Wanted::Job),
            "brokers" => ("brokers", Wanted::Broker),
            _ => continue,
        };
        let mut tables = Table::new();
        for entry in expect.tables(key) {
            match builder.names.find(entry.name, &entry.path, wanted).map_err(Error::on_key)? {
                Some(Node::Broker(id)) if builder.scenario.broker(id).shape() != Shape::Log => {
                    entry.refuse("partitions", "to SQS, SNS or Pub/Sub")?;
                }
                Some(Node::Job(_)) => check_causes(&entry)?,
                Some(_) => {}
                None => continue,
            }
            tables.push((entry.name.into(), Value::Table(without_enabled(&entry))));
        }
        *value = Value::Table(tables);
    }
    Ok(Value::Table(kept))
}

fn without_enabled(entry: &Entry<'_>) -> Table {
    entry.table.entries().iter().filter(|(key, _)| key != "enabled").cloned().collect()
}

fn check_causes(job: &Entry<'_>) -> Result<()> {
    let known: Vec<_> = Cause::ALL.iter().map(|cause| cause.name()).collect();
    match job.get("causes").map_or(&[][..], Value::entries).iter().find(|(cause, _)| !known.contains(&cause.as_str())) {
        Some((cause, _)) => {
            Err(job.error(&join("causes", cause), "is an unknown cause").hint(&suggest(cause, &known)).on_key())
        }
        None => Ok(()),
    }
}
