//! Functions of lists, sets and maps.

use std::collections::BTreeSet;

use crate::terraform::budget::allow_items;
use crate::terraform::value::{EvalError, EvalResult, HclValue, invalid};

/// As in Terraform.
const LONGEST_RANGE: f64 = 1024.0;

pub fn list(name: &str, arguments: &[HclValue]) -> EvalResult<Option<HclValue>> {
    Ok(Some(match (name, arguments) {
        ("length", [HclValue::Map(entries)]) => entries.len().into(),
        ("length", [text @ HclValue::Text(_)]) => text.text()?.chars().count().into(),
        ("length", [set @ HclValue::Set(_)]) => set.known()?.items()?.len().into(),
        ("length", [list]) => list.items()?.len().into(),
        ("tolist", [list]) => HclValue::List(list.items()?.into()),
        ("toset", [list]) => HclValue::set(list.items()?),
        ("concat", _) => HclValue::from_iter(joined(arguments)?),
        ("setunion", _) => HclValue::set(&joined(arguments)?),
        ("setsubtract" | "setintersection", [left, right]) => {
            let others: BTreeSet<_> = right.known()?.items()?.iter().map(identity).collect();
            let kept = |item: &&HclValue| others.contains(&identity(item)) == (name == "setintersection");
            HclValue::set(&left.known()?.items()?.iter().filter(kept).cloned().collect::<Vec<_>>())
        }
        ("setproduct", [_, _, ..]) => product(arguments)?,
        ("element", [list, index]) => match list.items()? {
            [] => return invalid("element() is given an empty list"),
            items => items[index.whole()?.rem_euclid(items.len() as i64) as usize].clone(),
        },
        ("one", [list]) => match list.items()? {
            [] => HclValue::Null,
            [only] => only.clone(),
            _ => return invalid("one() is given several values"),
        },
        ("slice", [list, start, end]) => {
            let bound = |value: &HclValue| value.whole().map(|at| usize::try_from(at).unwrap_or(usize::MAX));
            let part = list.items()?.get(bound(start)?..bound(end)?);
            HclValue::List(part.ok_or_else(|| EvalError::Invalid("slice() reaches outside its list".into()))?.into())
        }
        ("contains", [list, item]) => HclValue::Bool(list.known()?.items()?.contains(item.known()?)),
        ("index", [list, item]) => {
            let item = item.known()?;
            let at = list.known()?.items()?.iter().position(|other| other == item);
            at.ok_or_else(|| EvalError::Invalid("index() does not find its value".into()))?.into()
        }
        ("distinct", [list]) => {
            let mut seen = BTreeSet::new();
            list.known()?.items()?.iter().filter(|item| seen.insert(identity(item))).cloned().collect()
        }
        ("compact", [list]) => list
            .known()?
            .items()?
            .iter()
            .filter(|item| **item != HclValue::Null && **item != "".into())
            .cloned()
            .collect(),
        ("reverse", [list]) => list.items()?.iter().rev().cloned().collect(),
        ("sort", [list]) => {
            let mut texts = list.items()?.iter().map(HclValue::text).collect::<EvalResult<Vec<_>>>()?;
            texts.sort();
            texts.into_iter().map(HclValue::Text).collect()
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            flatten(list.items()?, &mut flat)?;
            HclValue::from_iter(flat)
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
            let flags = list.items()?.iter().map(HclValue::flag).collect::<EvalResult<Vec<_>>>()?;
            HclValue::Bool(if name == "alltrue" { !flags.contains(&false) } else { flags.contains(&true) })
        }
        ("range", [end]) => range(0.0, end.number()?, None)?,
        ("range", [start, end]) => range(start.number()?, end.number()?, None)?,
        ("range", [start, end, step]) => range(start.number()?, end.number()?, Some(step.number()?))?,
        _ => return Ok(None),
    }))
}

pub fn map(name: &str, arguments: &[HclValue]) -> EvalResult<Option<HclValue>> {
    Ok(Some(match (name, arguments) {
        ("tomap", [map]) => map.fields().map(|_| map.clone())?,
        ("keys", [map]) => map.fields()?.keys().cloned().map(HclValue::Text).collect(),
        ("values", [map]) => map.fields()?.values().cloned().collect(),
        ("lookup", [map, key, default @ ..]) => {
            let found = map.fields()?.get(&key.text()?).or(default.first());
            found.ok_or_else(|| EvalError::Invalid("lookup() does not find its key".into()))?.clone()
        }
        ("merge", _) => {
            let maps = arguments.iter().filter(|map| **map != HclValue::Null).map(HclValue::fields);
            HclValue::map(maps.collect::<EvalResult<Vec<_>>>()?.into_iter().flat_map(|entries| entries.clone()))
        }
        ("zipmap", [keys, values]) => {
            let keys = keys.items()?.iter().map(HclValue::text).collect::<EvalResult<Vec<_>>>()?;
            if keys.len() != values.items()?.len() {
                return invalid("zipmap() is given lists of different lengths");
            }
            HclValue::map(keys.into_iter().zip(values.items()?.iter().cloned()))
        }
        _ => return Ok(None),
    }))
}

/// Equal for equal values, and unlike them it can be ordered.
fn identity(value: &HclValue) -> String {
    format!("{value:?}")
}

fn joined(lists: &[HclValue]) -> EvalResult<Vec<HclValue>> {
    Ok(lists.iter().map(HclValue::items).collect::<EvalResult<Vec<_>>>()?.concat())
}

fn flatten(items: &[HclValue], flat: &mut Vec<HclValue>) -> EvalResult<()> {
    for item in items {
        match item {
            // An unknown could be a list of any length.
            HclValue::List(_) | HclValue::Set(_) | HclValue::Unknown(_) => flatten(item.items()?, flat)?,
            _ => flat.push(item.clone()),
        }
    }
    Ok(())
}

fn product(lists: &[HclValue]) -> EvalResult {
    let lists = lists.iter().map(HclValue::items).collect::<EvalResult<Vec<_>>>()?;
    let rows = lists.iter().fold(1, |rows: usize, list| rows.saturating_mul(list.len()));
    allow_items(rows.saturating_mul(lists.len()))?;
    let row = |number: usize| {
        let mut stride = rows;
        HclValue::from_iter(lists.iter().map(|list| {
            stride /= list.len();
            list[number / stride % list.len()].clone()
        }))
    };
    Ok((0..rows).map(row).collect())
}

fn range(start: f64, end: f64, step: Option<f64>) -> EvalResult {
    let step = step.unwrap_or(if end < start { -1.0 } else { 1.0 });
    let length = ((end - start) / step).ceil();
    if !(0.0..=LONGEST_RANGE).contains(&length) {
        return invalid(format!("range() gives at most {LONGEST_RANGE} numbers"));
    }
    Ok((0..length as usize).map(|at| HclValue::Number(start + at as f64 * step)).collect())
}
