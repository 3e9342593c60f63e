//! Functions of lists, sets and maps.

use std::collections::BTreeSet;

use crate::terraform::budget::allow_items;
use crate::terraform::value::{Outcome, Stop, Value, invalid};

/// As in Terraform.
const LONGEST_RANGE: f64 = 1024.0;

pub fn list(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("length", [Value::Map(entries)]) => entries.len().into(),
        ("length", [text @ Value::Text(_)]) => text.text()?.chars().count().into(),
        ("length", [set @ Value::Set(_)]) => set.known()?.items()?.len().into(),
        ("length", [list]) => list.items()?.len().into(),
        ("tolist", [list]) => Value::List(list.items()?.into()),
        ("toset", [list]) => Value::set(list.items()?),
        ("concat", _) => Value::from_iter(joined(arguments)?),
        ("setunion", _) => Value::set(&joined(arguments)?),
        ("setsubtract" | "setintersection", [left, right]) => {
            let others: BTreeSet<_> = right.known()?.items()?.iter().map(identity).collect();
            let kept = |item: &&Value| others.contains(&identity(item)) == (name == "setintersection");
            Value::set(&left.known()?.items()?.iter().filter(kept).cloned().collect::<Vec<_>>())
        }
        ("setproduct", [_, _, ..]) => product(arguments)?,
        ("element", [list, index]) => match list.items()? {
            [] => return invalid("element() is given an empty list"),
            items => items[index.whole()?.rem_euclid(items.len() as i64) as usize].clone(),
        },
        ("one", [list]) => match list.items()? {
            [] => Value::Null,
            [only] => only.clone(),
            _ => return invalid("one() is given several values"),
        },
        ("slice", [list, start, end]) => {
            let bound = |value: &Value| value.whole().map(|at| usize::try_from(at).unwrap_or(usize::MAX));
            let part = list.items()?.get(bound(start)?..bound(end)?);
            Value::List(part.ok_or_else(|| Stop::Invalid("slice() reaches outside its list".into()))?.into())
        }
        ("contains", [list, item]) => Value::Bool(list.known()?.items()?.contains(item.known()?)),
        ("index", [list, item]) => {
            let item = item.known()?;
            let at = list.known()?.items()?.iter().position(|other| other == item);
            at.ok_or_else(|| Stop::Invalid("index() does not find its value".into()))?.into()
        }
        ("distinct", [list]) => {
            let mut seen = BTreeSet::new();
            list.known()?.items()?.iter().filter(|item| seen.insert(identity(item))).cloned().collect()
        }
        ("compact", [list]) => {
            list.known()?.items()?.iter().filter(|item| **item != Value::Null && **item != "".into()).cloned().collect()
        }
        ("reverse", [list]) => list.items()?.iter().rev().cloned().collect(),
        ("sort", [list]) => {
            let mut texts = list.items()?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
            texts.sort();
            texts.into_iter().map(Value::Text).collect()
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            flatten(list.items()?, &mut flat)?;
            Value::from_iter(flat)
        }
        ("coalescelist", _) => {
            for list in arguments {
                if !list.items()?.is_empty() {
                    return Ok(Some(list.clone()));
                }
            }
            return invalid("every argument of coalescelist() is empty");
        }
        ("alltrue" | "anytrue", [list]) => {
            let flags = list.items()?.iter().map(Value::flag).collect::<Outcome<Vec<_>>>()?;
            Value::Bool(if name == "alltrue" { !flags.contains(&false) } else { flags.contains(&true) })
        }
        ("range", [end]) => range(0.0, end.number()?, None)?,
        ("range", [start, end]) => range(start.number()?, end.number()?, None)?,
        ("range", [start, end, step]) => range(start.number()?, end.number()?, Some(step.number()?))?,
        _ => return Ok(None),
    }))
}

pub fn map(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("tomap", [map]) => map.fields().map(|_| map.clone())?,
        ("keys", [map]) => map.fields()?.keys().cloned().map(Value::Text).collect(),
        ("values", [map]) => map.fields()?.values().cloned().collect(),
        ("lookup", [map, key, default @ ..]) => {
            let found = map.fields()?.get(&key.text()?).or(default.first());
            found.ok_or_else(|| Stop::Invalid("lookup() does not find its key".into()))?.clone()
        }
        ("merge", _) => {
            let maps = arguments.iter().filter(|map| **map != Value::Null).map(Value::fields);
            Value::map(maps.collect::<Outcome<Vec<_>>>()?.into_iter().flat_map(|entries| entries.clone()))
        }
        ("zipmap", [keys, values]) => {
            let keys = keys.items()?.iter().map(Value::text).collect::<Outcome<Vec<_>>>()?;
            if keys.len() != values.items()?.len() {
                return invalid("zipmap() is given lists of different lengths");
            }
            Value::map(keys.into_iter().zip(values.items()?.iter().cloned()))
        }
        _ => return Ok(None),
    }))
}

/// Equal for equal values, and unlike them it can be ordered.
fn identity(value: &Value) -> String {
    format!("{value:?}")
}

fn joined(lists: &[Value]) -> Outcome<Vec<Value>> {
    Ok(lists.iter().map(Value::items).collect::<Outcome<Vec<_>>>()?.concat())
}

fn flatten(items: &[Value], flat: &mut Vec<Value>) -> Outcome<()> {
    for item in items {
        match item {
            // An unknown could be a list of any length.
            Value::List(_) | Value::Set(_) | Value::Unknown(_) => flatten(item.items()?, flat)?,
            _ => flat.push(item.clone()),
        }
    }
    Ok(())
}

fn product(lists: &[Value]) -> Outcome {
    let lists = lists.iter().map(Value::items).collect::<Outcome<Vec<_>>>()?;
    let rows = lists.iter().fold(1, |rows: usize, list| rows.saturating_mul(list.len()));
    allow_items(rows.saturating_mul(lists.len()))?;
    let row = |number: usize| {
        let mut stride = rows;
        Value::from_iter(lists.iter().map(|list| {
            stride /= list.len();
            list[number / stride % list.len()].clone()
        }))
    };
    Ok((0..rows).map(row).collect())
}

fn range(start: f64, end: f64, step: Option<f64>) -> Outcome {
    let step = step.unwrap_or(if end < start { -1.0 } else { 1.0 });
    let length = ((end - start) / step).ceil();
    if !(0.0..=LONGEST_RANGE).contains(&length) {
        return invalid(format!("range() gives at most {LONGEST_RANGE} numbers"));
    }
    Ok((0..length as usize).map(|at| Value::Number(start + at as f64 * step)).collect())
}
