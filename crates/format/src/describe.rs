//! What a path means, according to the rows of the fields.

use queuescope_core::Value;

use crate::Setting;
use crate::error::{Error, Result, quoted};
use crate::fields::{Field, Kind, PERCENTILES, TOP};
use crate::path::{index, join, lookup, split, strip_key, validate_path};
use crate::setting::is_unset;
use crate::suggest::suggest;
use crate::unknown::unknown_key;
use crate::validate::validate;

/// What is at the end of a path.
#[derive(Clone, Copy)]
pub(crate) struct Described {
    pub kind: Kind,
    /// `None` for a named or numbered table, and for a part of a field's value.
    pub field: Option<&'static Field>,
}

/// The row of the field that a path such as `sqs.orders.fifo` ends in.
pub fn field_at(path: &str) -> Option<&'static Field> {
    describe(path).ok()?.field
}

/// What a path leads to, whether or not a scenario has it.
pub(crate) fn describe(path: &str) -> Result<Described> {
    validate_path(path)?;
    let mut described = Described { kind: Kind::Table(&TOP), field: None };
    let mut walked = String::new();
    let mut rest = path;
    while !rest.is_empty() {
        described = describe_child(described.kind, &walked, rest)?;
        let (key, further) = split(rest);
        walked = join(&walked, key);
        rest = further;
    }
    Ok(described)
}

/// What the first key of `rest` leads to, inside the value of this kind at `walked`.
fn describe_child(parent: Kind, walked: &str, rest: &str) -> Result<Described> {
    let (key, further) = split(rest);
    let kind = match parent {
        Kind::Work => return describe_child(Kind::Table(&PERCENTILES), walked, rest),
        Kind::Table(section) => {
            let is_top = walked.is_empty();
            // More keys after a scalar are probably a vendor's dotted name, such as `retention.bytes`.
            let field = section.field(key).filter(|field| is_top || further.is_empty() || !field.kind.is_scalar());
            return match field {
                Some(field) => Ok(Described { kind: field.kind, field: Some(field) }),
                None => Err(unknown_key(section, walked, if is_top { key } else { rest }, &Value::Null)),
            };
        }
        Kind::Listed(..) | Kind::List(_) | Kind::Texts | Kind::Keys if index(key).is_none() => {
            return Err(Error::at(walked, "is a list").hint(&format!("Its first item is `{walked}.0`.")));
        }
        Kind::Named(section, _) | Kind::Listed(section, _) => Kind::Table(section),
        Kind::Map(kind) | Kind::List(kind) => *kind,
        Kind::Texts | Kind::Keys => Kind::Text,
        Kind::Data | Kind::Policy | Kind::Settings | Kind::Any => Kind::Any,
        _ => return Err(Error::at(walked, "has no keys of its own").hint(&format!("Set `{walked}` itself."))),
    };
    Ok(Described { kind, field: None })
}

/// What a setting would leave at its path, in the validated spelling: the default, if it unsets. `Null` is nothing.
pub(crate) fn validate_setting(path: &str, value: &Value) -> Result<Value> {
    let Described { kind, field } = describe(path)?;
    if !is_unset(value) {
        return validate(kind, value, path);
    }
    match field.map_or("", |field| field.default) {
        "" => Ok(Value::Null),
        default => validate(kind, &default.into(), path),
    }
}

/// Refuses a path that leads through a named or numbered table that neither the tree nor an earlier setting has.
pub(crate) fn require_tables(path: &str, tree: &Value, earlier: &[Setting]) -> Result<()> {
    for (end, _) in path.match_indices('.') {
        let table = path.get(..end).unwrap_or_default();
        let (parent, name) = table.rsplit_once('.').unwrap_or_default();
        let is_users_own = describe(parent).is_ok_and(|it| matches!(it.kind, Kind::Named(..) | Kind::Listed(..)));
        let exists = || lookup(tree, table).is_some() || earlier.iter().any(|it| strip_key(table, &it.path).is_some());
        if is_users_own && !exists() {
            let hint = match lookup(tree, parent) {
                Some(Value::List(items)) => format!("There are {}, numbered from 0.", items.len()),
                others => {
                    let known: Vec<_> =
                        others.map_or(&[][..], Value::entries).iter().map(|(name, _)| name.as_str()).collect();
                    suggest(name, &known)
                }
            };
            return Err(Error::at(path, &format!("needs {}, which the scenario lacks", quoted(table))).hint(&hint));
        }
    }
    Ok(())
}
