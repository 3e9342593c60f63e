//! What a path means, according to the field descriptions.

use queuescope_core::Value;

use crate::Setting;
use crate::check::check;
use crate::entry::entries;
use crate::error::{Checked, Error, quoted};
use crate::fields::{Kind, PERCENTILES, TOP};
use crate::path::{beyond, check_shape, index, is_unset, join, lookup, split};
use crate::suggest::suggest;
use crate::unknown::unknown_key;

/// The kind and the default of the value that a path leads to, whether or not a scenario has it.
pub(crate) fn describe(path: &str) -> Checked<(Kind, &'static str)> {
    check_shape(path)?;
    let (mut kind, mut default, mut walked, mut rest) = (Kind::Table(&TOP), "", String::new(), path);
    while !rest.is_empty() {
        let (key, further) = split(rest);
        let inner = join(&walked, key);
        (kind, default) = match if matches!(kind, Kind::Work) { Kind::Table(&PERCENTILES) } else { kind } {
            Kind::Table(section) => match section.field(key) {
                Some(field) if further.is_empty() || walked.is_empty() || !field.kind.is_single() => {
                    (field.kind, field.default)
                }
                _ => {
                    return Err(unknown_key(
                        section,
                        &walked,
                        if walked.is_empty() { key } else { rest },
                        &Value::Null,
                    ));
                }
            },
            Kind::Listed(..) | Kind::List(_) | Kind::Texts | Kind::Keys if index(key).is_none() => {
                return Err(Error::at(&walked, "is a list").hint(&format!("Its first item is `{walked}.0`.")));
            }
            Kind::Named(section, _) | Kind::Listed(section, _) => (Kind::Table(section), ""),
            Kind::Map(kind) | Kind::List(kind) => (*kind, ""),
            Kind::Texts | Kind::Keys => (Kind::Text, ""),
            Kind::Data | Kind::Policy | Kind::Settings | Kind::Any => (Kind::Any, ""),
            _ => return Err(Error::at(&walked, "has no keys of its own").hint(&format!("Set `{walked}` itself."))),
        };
        (walked, rest) = (inner, further);
    }
    Ok((kind, default))
}

/// What a setting would leave at its path, in the checked spelling: the default, if it unsets. `Null` is nothing.
pub(crate) fn check_setting(path: &str, value: &Value) -> Checked<Value> {
    match describe(path)? {
        (kind, _) if !is_unset(value) => check(kind, value, path),
        (_, "") => Ok(Value::Null),
        (kind, default) => check(kind, &default.into(), path),
    }
}

/// Refuses a path that leads through a named or numbered table that neither the tree nor an earlier setting has.
pub(crate) fn check_tables(path: &str, tree: &Value, earlier: &[Setting]) -> Checked<()> {
    for (end, _) in path.match_indices('.') {
        let table = path.get(..end).unwrap_or_default();
        let (parent, name) = table.rsplit_once('.').unwrap_or_default();
        let declared = matches!(describe(parent), Ok((Kind::Named(..) | Kind::Listed(..), _)));
        if declared && lookup(tree, table).is_none() && !earlier.iter().any(|made| beyond(table, &made.path).is_some())
        {
            let hint = match lookup(tree, parent) {
                Some(Value::List(items)) => format!("There are {}, numbered from 0.", items.len()),
                others => {
                    let known: Vec<_> = others.map_or(&[][..], entries).iter().map(|(name, _)| name.as_str()).collect();
                    suggest(name, &known)
                }
            };
            return Err(Error::at(path, &format!("needs {}, which the scenario lacks", quoted(table))).hint(&hint));
        }
    }
    Ok(())
}
