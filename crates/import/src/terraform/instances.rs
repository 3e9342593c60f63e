//! The instances that `count` and `for_each` make of a resource, and their attributes.

use std::rc::Rc;

use super::evaluate::{Evaluator, Scope};
use super::module::ResourceBlock;
use super::nesting::LONGEST_NAME;
use super::value::{EvalError, EvalResult, HclValue, Identifies, UnknownValue, invalid};

/// More than a scenario can hold, with room for subscriptions and mappings.
const MOST_INSTANCES: usize = 2_000;
/// The attributes by which one resource points at another.
pub const IDENTIFIERS: [&str; 7] = ["arn", "id", "url", "qualified_arn", "stream_arn", "name", "function_name"];

#[derive(Clone)]
pub struct Instance<'a> {
    pub resource: &'a ResourceBlock<'a>,
    /// Its index or key, if the resource has several instances.
    pub key: Option<Rc<str>>,
    pub scope: Scope,
    /// Why it is not known how many there are, if this one stands for them all.
    pub uncounted: Option<Rc<str>>,
}

/// The meta-argument that makes several instances.
#[derive(Clone, Copy)]
enum Repeat {
    Count,
    ForEach,
}

impl Instance<'_> {
    /// Unique within its type, as no resource's name has a dot.
    pub fn id(&self) -> String {
        match &self.key {
            Some(key) => format!("{}.{key}", self.resource.name),
            None => self.resource.name.into(),
        }
    }

    pub fn address(&self) -> String {
        let ResourceBlock { kind, name, .. } = self.resource;
        match &self.key {
            Some(key) => format!("{kind}.{name}[{key}]"),
            None => format!("{kind}.{name}"),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// What a reference to the resource gives: one instance, a list of them or a map.
    pub fn expand(&mut self, resource: &'a ResourceBlock<'a>) -> EvalResult {
        let body = &resource.block.body;
        let Some(repeat) = body.get_attribute("count").or(body.get_attribute("for_each")) else {
            return self.instance(resource, None, Scope::default(), None).map(HclValue::Instance);
        };
        let by = if repeat.key.as_str() == "count" { Repeat::Count } else { Repeat::ForEach };
        let value = self.operand(&repeat.value, &Scope::default());
        let entries = value.clone().and_then(|value| match by {
            Repeat::Count => indices(&value),
            Repeat::ForEach => self.keys(&value),
        });
        let why: Rc<str> = match entries {
            Ok(entries) => return self.repeated(resource, by, entries),
            Err(EvalError::Unknown(unknown)) => self.why(unknown),
            Err(EvalError::Invalid(why)) => why.into(),
            Err(refusal) => return Err(refusal),
        };
        let key = match by {
            Repeat::Count => HclValue::Number(0.0),
            Repeat::ForEach => self.new_unknown(why.clone()),
        };
        let item = match value {
            Ok(HclValue::Uncounted(instance)) => HclValue::Instance(instance),
            _ => self.new_unknown(why.clone()),
        };
        self.instance(resource, None, scope_of(by, key, item), Some(why)).map(HclValue::Uncounted)
    }

    fn keys(&mut self, collection: &HclValue) -> EvalResult<Vec<(HclValue, HclValue)>> {
        match self.counted(collection)? {
            HclValue::Map(_) => collection.entries(),
            HclValue::Set(_) => collection.known()?.entries(),
            other => other.not_a("a map or set"),
        }
    }

    fn repeated(
        &mut self,
        resource: &'a ResourceBlock<'a>,
        by: Repeat,
        entries: Vec<(HclValue, HclValue)>,
    ) -> EvalResult {
        let several = entries.len() > 1;
        let mut made = Vec::new();
        for (key, item) in entries {
            let name = key.text()?;
            if name.len() > LONGEST_NAME {
                return Err(EvalError::Refused(format!("a key of for_each is longer than {LONGEST_NAME} bytes")));
            }
            let instance = self.instance(resource, several.then(|| name.clone()), scope_of(by, key, item), None)?;
            made.push((name, HclValue::Instance(instance)));
        }
        Ok(match by {
            Repeat::Count => made.into_iter().map(|(_, instance)| instance).collect(),
            Repeat::ForEach => HclValue::map(made),
        })
    }

    fn instance(
        &mut self,
        resource: &'a ResourceBlock<'a>,
        key: Option<Rc<str>>,
        scope: Scope,
        uncounted: Option<Rc<str>>,
    ) -> EvalResult<usize> {
        if self.instances.len() == MOST_INSTANCES {
            return Err(too_many());
        }
        self.instances.push(Instance { resource, key, scope, uncounted });
        Ok(self.instances.len() - 1)
    }

    /// The value, unless it is a resource with an unknown number of instances.
    pub fn counted<'v>(&mut self, value: &'v HclValue) -> EvalResult<&'v HclValue> {
        let HclValue::Uncounted(instance) = value else { return Ok(value) };
        let why = self.instances[*instance].uncounted.clone().unwrap_or_default();
        self.new_unknown(why).not_a("a collection")
    }

    pub fn attribute_of(&mut self, index: usize, name: &str) -> EvalResult {
        let instance = self.instances[index].clone();
        let address = format!("{}.{name}", instance.address());
        self.memoized(address.clone(), |this| {
            let value = match instance.resource.block.body.get_attribute(name) {
                Some(attribute) => this.operand(&attribute.value, &instance.scope)?,
                None => HclValue::Null,
            };
            let identifies = IDENTIFIERS.contains(&name);
            let why = match (&value, value.first_unknown()) {
                (HclValue::Null, _) => match provider_default(instance.resource.kind, name) {
                    Some(default) => return Ok(default),
                    None => format!("{address} is known only once it is deployed").into(),
                },
                (_, Some(unknown)) if identifies => this.why(unknown),
                _ => return Ok(value),
            };
            this.unknowns.push(UnknownValue { why, names: identifies.then_some(Identifies::Instance(index)) });
            Ok(HclValue::Unknown(this.unknowns.len() - 1))
        })
    }
}

/// For `visibility_timeout_seconds = 6 * aws_lambda_function.f.timeout` and the like.
fn provider_default(kind: &str, name: &str) -> Option<HclValue> {
    Some(match (kind, name) {
        ("aws_lambda_function", "timeout") => HclValue::Number(3.0),
        ("aws_lambda_function", "memory_size") => HclValue::Number(128.0),
        ("aws_sqs_queue", "visibility_timeout_seconds") => HclValue::Number(30.0),
        ("aws_sqs_queue", "message_retention_seconds") => HclValue::Number(345_600.0),
        ("aws_sqs_queue", "delay_seconds") => HclValue::Number(0.0),
        ("aws_sqs_queue", "fifo_queue") | ("aws_sns_topic", "fifo_topic") => HclValue::Bool(false),
        _ => return None,
    })
}

fn indices(count: &HclValue) -> EvalResult<Vec<(HclValue, HclValue)>> {
    match count.whole()? {
        ..0 => invalid("it is negative"),
        count if count > MOST_INSTANCES as i64 => Err(too_many()),
        count => Ok((0..count as usize).map(|index| (index.into(), HclValue::Null)).collect()),
    }
}

fn scope_of(by: Repeat, key: HclValue, item: HclValue) -> Scope {
    match by {
        Repeat::Count => Scope::default().with("count", HclValue::map([("index".into(), key)])),
        Repeat::ForEach => Scope::default().with("each", HclValue::map([("key".into(), key), ("value".into(), item)])),
    }
}

fn too_many() -> EvalError {
    EvalError::Refused(format!("there are more than {MOST_INSTANCES} instances of resources"))
}
