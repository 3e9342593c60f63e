//! Looks up a resource's arguments, wherever they are written: in its body, a nested or `dynamic` block, or JSON.

use hcl_edit::structure::{Block, Body};

use super::evaluate::{Evaluator, Scope};
use super::instances::Instance;
use super::json;
use super::syntax::HclFile;
use super::value::{EvalError, EvalResult, HclValue, invalid};
use crate::Error;
use crate::model::FileLine;

/// What a lookup gives. Null counts as absent, as in Terraform.
#[derive(Clone)]
pub enum Lookup<T> {
    Absent,
    Known(T, FileLine),
    Unresolved(FileLine, String),
}

impl<T> Lookup<T> {
    pub fn place(&self) -> Option<&FileLine> {
        match self {
            Self::Absent => None,
            Self::Known(_, place) | Self::Unresolved(place, _) => Some(place),
        }
    }
}

#[derive(Clone)]
enum Contents<'a> {
    Block(&'a Body, Scope),
    Map(HclValue),
}

#[derive(Clone)]
pub struct Section<'a> {
    source: &'a HclFile,
    /// Starts the keys within it: `retry_policy.`.
    prefix: String,
    contents: Lookup<Contents<'a>>,
}

impl<'a> Section<'a> {
    pub fn of(instance: &Instance<'a>) -> Self {
        let (source, block) = (instance.resource.source, instance.resource.block);
        let contents = Lookup::Known(Contents::Block(&block.body, instance.scope.clone()), source.place(&block.ident));
        Self { source, prefix: String::new(), contents }
    }

    /// None if it is absent.
    pub fn place(&self) -> Option<&FileLine> {
        self.contents.place()
    }

    pub fn key(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn inner(&self, key: &str, contents: Lookup<Contents<'a>>) -> Self {
        Self { source: self.source, prefix: format!("{}{key}.", self.prefix), contents }
    }
}

impl<'a> Evaluator<'a> {
    /// The argument as `convert` makes it, or absent if that gives None.
    pub fn argument<T>(
        &mut self,
        section: &Section,
        key: &str,
        convert: impl FnOnce(&HclValue) -> EvalResult<Option<T>>,
    ) -> Result<Lookup<T>, Error> {
        let (value, place) = match &section.contents {
            Lookup::Absent => return Ok(Lookup::Absent),
            Lookup::Unresolved(place, why) => return Ok(Lookup::Unresolved(place.clone(), why.clone())),
            Lookup::Known(Contents::Map(map), place) => {
                (map.fields().map(|fields| fields.get(key).cloned().unwrap_or(HclValue::Null)), place.clone())
            }
            Lookup::Known(Contents::Block(body, scope), _) => match body.get_attribute(key) {
                Some(attribute) => (self.operand(&attribute.value, scope), section.source.place(&attribute.key)),
                None => return Ok(Lookup::Absent),
            },
        };
        self.lookup_from(
            value.and_then(|value| if value == HclValue::Null { Ok(None) } else { convert(&value) }),
            place,
        )
    }

    pub fn lookup_from<T>(&self, result: EvalResult<Option<T>>, place: FileLine) -> Result<Lookup<T>, Error> {
        Ok(match result {
            Ok(None) => Lookup::Absent,
            Ok(Some(value)) => Lookup::Known(value, place),
            Err(EvalError::Unknown(unknown)) => Lookup::Unresolved(place, self.why(unknown).to_string()),
            Err(EvalError::Invalid(why)) => Lookup::Unresolved(place, why),
            Err(EvalError::Refused(cause)) => return Err(place.error(cause, None)),
        })
    }

    /// An argument that holds a JSON object as text.
    pub fn policy(&mut self, section: &Section<'a>, key: &str) -> Result<Section<'a>, Error> {
        let contents = self.argument(section, key, |text| Ok(object_in(text)?.map(Contents::Map)))?;
        Ok(section.inner(key, contents))
    }

    /// A block of which there is at most one.
    pub fn block(&mut self, section: &Section<'a>, name: &str) -> Result<Section<'a>, Error> {
        if let Lookup::Known(Contents::Block(body, scope), place) = &section.contents {
            let charged = self.budget.spend(body.len());
            self.lookup_from(charged.map(Some), place.clone())?;
            for block in body.blocks() {
                let contents = if block.has_ident(name) {
                    Ok(Some(Contents::Block(&block.body, scope.clone())))
                } else if block.has_ident("dynamic") && block.labels.first().is_some_and(|label| label.as_str() == name)
                {
                    self.dynamic(block, name, scope)
                } else {
                    continue;
                };
                match self.lookup_from(contents, section.source.place(&block.ident))? {
                    Lookup::Absent => {}
                    found => return Ok(section.inner(name, found)),
                }
            }
        }
        // Terraform 0.11 also wrote a block as an argument.
        let contents = self.argument(section, name, |value| {
            Ok(value.items().map_or(Some(value), <[HclValue]>::first).cloned().map(Contents::Map))
        })?;
        Ok(section.inner(name, contents))
    }

    fn dynamic(&mut self, block: &'a Block, name: &str, scope: &Scope) -> EvalResult<Option<Contents<'a>>> {
        let (Some(each), Some(content)) =
            (block.body.get_attribute("for_each"), block.body.get_blocks("content").next())
        else {
            return invalid("a dynamic block needs for_each and content");
        };
        let iterator = block.body.get_attribute("iterator").and_then(|iterator| iterator.value.as_variable());
        Ok(self.entries(&each.value, scope)?.into_iter().next().map(|(key, value)| {
            let entry = HclValue::map([("key".into(), key), ("value".into(), value)]);
            Contents::Block(&content.body, scope.with(iterator.map_or(name, |name| name.as_str()), entry))
        }))
    }
}

/// None for an empty text or object, which is how a policy is switched off.
pub fn object_in(text: &HclValue) -> EvalResult<Option<HclValue>> {
    if *text == "".into() {
        return Ok(None);
    }
    let object = json::decode(text)?;
    Ok((object != HclValue::Null && !object.fields()?.is_empty()).then_some(object))
}
