//! Tables of arguments, and how each becomes a setting of the model.

use queuescope_core::Value as Setting;

use super::evaluate::Evaluator;
use super::json;
use super::sections::{Found, Section};
use super::value::{Outcome, Value, invalid};
use crate::Error;
use crate::model::{Resource, State, whole};
use queuescope_format::FileUnit;

/// Gives None for a value that means "not set".
pub type Convert = fn(&Value) -> Outcome<Option<Setting>>;

/// One argument that is read.
#[derive(Clone, Copy)]
pub struct Row {
    /// The scenario's name for it.
    pub field: &'static str,
    /// The provider's.
    key: &'static str,
    unit: FileUnit,
    convert: Convert,
}

impl Row {
    pub const fn new(field: &'static str, key: &'static str, unit: FileUnit, convert: Convert) -> Self {
        Self { field, key, unit, convert }
    }
}

impl Evaluator<'_> {
    pub fn copy(&mut self, section: &Section, rows: &[Row], resource: &mut Resource) -> Result<(), Error> {
        for &Row { field, key, unit, convert } in rows {
            let state = match self.argument(section, key, convert)? {
                Found::Absent => State::Absent,
                Found::Known(value, place) => State::Read(value, place),
                Found::Unresolved(place, why) => State::Unresolved(place, why),
            };
            resource.set(field, section.key(key), unit, state);
        }
        Ok(())
    }
}

pub fn number(value: &Value) -> Outcome<Option<Setting>> {
    Ok(Some(whole(value.whole()?)))
}

pub fn nonzero(value: &Value) -> Outcome<Option<Setting>> {
    Ok(Some(value.whole()?).filter(|number| *number != 0).map(whole))
}

pub fn flag(value: &Value) -> Outcome<Option<Setting>> {
    Ok(Some(value.flag()?.into()))
}

/// `"600s"` or `"0.5s"`, as a number.
pub fn seconds_text(value: &Value) -> Outcome<Option<Setting>> {
    match value.text()?.strip_suffix('s').map(|digits| Value::from(digits).number()) {
        Some(Ok(seconds)) => json::tree(&Value::Number(seconds)).map(Some),
        _ if *value == "".into() => Ok(None),
        _ => invalid("it is not a number of seconds such as \"600s\""),
    }
}

/// Translates the provider's words to the scenario's.
pub fn word(value: &Value, words: &[(&str, &str)]) -> Outcome<Option<Setting>> {
    let text = value.text()?;
    match words.iter().find(|(theirs, _)| *theirs == &*text) {
        Some((_, ours)) => Ok(Some((*ours).into())),
        None => {
            invalid(format!("it is not {}", words.iter().map(|(theirs, _)| *theirs).collect::<Vec<_>>().join(" or ")))
        }
    }
}
