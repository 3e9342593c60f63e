//! Tables of arguments, and how each becomes a setting of the model.

use queuescope_core::Value;
use queuescope_format::FileUnit;

use super::evaluate::Evaluator;
use super::json;
use super::sections::{Lookup, Section};
use super::value::{EvalResult, HclValue, invalid};
use crate::Error;
use crate::model::{Resource, SettingState, whole};

/// Gives None for a value that means "not set".
pub type Convert = fn(&HclValue) -> EvalResult<Option<Value>>;

/// One argument that is read.
#[derive(Clone, Copy)]
pub struct Argument {
    /// The scenario's name for it.
    pub field: &'static str,
    /// The provider's.
    key: &'static str,
    unit: FileUnit,
    convert: Convert,
}

impl Argument {
    pub const fn new(field: &'static str, key: &'static str, unit: FileUnit, convert: Convert) -> Self {
        Self { field, key, unit, convert }
    }
}

impl Evaluator<'_> {
    pub fn copy(&mut self, section: &Section, arguments: &[Argument], resource: &mut Resource) -> Result<(), Error> {
        for &Argument { field, key, unit, convert } in arguments {
            let state = match self.argument(section, key, convert)? {
                Lookup::Absent => SettingState::Absent,
                Lookup::Known(value, place) => SettingState::Read(value, place),
                Lookup::Unresolved(place, why) => SettingState::Unresolved(place, why),
            };
            resource.set(field, section.key(key), unit, state);
        }
        Ok(())
    }
}

pub fn number(value: &HclValue) -> EvalResult<Option<Value>> {
    Ok(Some(whole(value.whole()?)))
}

pub fn nonzero(value: &HclValue) -> EvalResult<Option<Value>> {
    Ok(Some(value.whole()?).filter(|number| *number != 0).map(whole))
}

pub fn flag(value: &HclValue) -> EvalResult<Option<Value>> {
    Ok(Some(value.flag()?.into()))
}

/// `"600s"` or `"0.5s"`, as a number.
pub fn seconds_text(value: &HclValue) -> EvalResult<Option<Value>> {
    match value.text()?.strip_suffix('s').map(|digits| HclValue::from(digits).number()) {
        Some(Ok(seconds)) => json::tree(&HclValue::Number(seconds)).map(Some),
        _ if *value == "".into() => Ok(None),
        _ => invalid("it is not a number of seconds such as \"600s\""),
    }
}

/// Translates the provider's words to the scenario's.
pub fn word(value: &HclValue, words: &[(&str, &str)]) -> EvalResult<Option<Value>> {
    let text = value.text()?;
    match words.iter().find(|(theirs, _)| *theirs == &*text) {
        Some((_, ours)) => Ok(Some((*ours).into())),
        None => {
            invalid(format!("it is not {}", words.iter().map(|(theirs, _)| *theirs).collect::<Vec<_>>().join(" or ")))
        }
    }
}
