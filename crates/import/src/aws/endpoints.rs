//! What a reference, an ARN or a name points at.

use std::collections::{BTreeMap, BTreeSet};

use super::term::{Term, TermValue, TextPart};
use crate::model::{Endpoint, Model, ResourceKind};

/// The kind of each type of resource, and the property that holds its name in AWS.
const TYPES: [(&str, ResourceKind, &str); 5] = [
    ("AWS::SQS::Queue", ResourceKind::Queue, "QueueName"),
    ("AWS::SNS::Topic", ResourceKind::SnsTopic, "TopicName"),
    ("AWS::Kinesis::Stream", ResourceKind::Stream, "Name"),
    ("AWS::Lambda::Function", ResourceKind::Function, "FunctionName"),
    ("AWS::Serverless::Function", ResourceKind::Function, "FunctionName"),
];

const STREAM_CONSUMER: &str = "AWS::Kinesis::StreamConsumer";

/// Types that stand for another resource, and the property that names it.
const PROXIES: [(&str, &str); 3] =
    [(STREAM_CONSUMER, "StreamARN"), ("AWS::Lambda::Alias", "FunctionName"), ("AWS::Lambda::Version", "FunctionName")];

/// One template's resources.
pub struct ResourceIndex<'a> {
    resources: BTreeMap<&'a str, &'a Term>,
    /// Ids in the model, by name in AWS.
    names: BTreeMap<(ResourceKind, String), String>,
    /// What the Serverless Framework adds, by logical id.
    generated: BTreeMap<String, Endpoint>,
    /// The ids of the templates before this one.
    taken: BTreeSet<String>,
    ordinal: usize,
}

impl<'a> ResourceIndex<'a> {
    pub fn new(resources: &[(&'a str, &'a Term)], model: &Model, ordinal: usize) -> Self {
        let taken = model.resources.iter().map(|resource| resource.id.clone()).collect();
        let by_id = resources.iter().copied().collect();
        let mut index = Self { resources: by_id, names: BTreeMap::new(), generated: BTreeMap::new(), taken, ordinal };
        for (id, resource) in resources {
            if let Some((_, kind, key)) = TYPES.iter().find(|(name, ..)| Some(*name) == resource.text_at("Type"))
                && let Some(name) = resource.get("Properties").and_then(|properties| properties.get(key))
                && !outline(&name.value).contains(UNNAMED)
            {
                index.names.insert((*kind, outline(&name.value)), index.id(id));
            }
        }
        index
    }

    /// Two templates may use one logical id.
    pub fn id(&self, id: &str) -> String {
        if self.taken.contains(id) { format!("{id}-{}", self.ordinal) } else { id.into() }
    }

    pub fn add_generated(&mut self, logical_id: String, kind: ResourceKind, name: &str) {
        self.names.insert((kind, name.into()), self.id(name));
        self.generated.insert(logical_id, Endpoint::Resource(kind, self.id(name)));
    }

    /// Whether it is a stream's registered consumer, which is how enhanced fan-out is asked for.
    pub fn is_stream_consumer(&self, term: &Term) -> bool {
        let is_consumer = |id| self.resources.get(id).and_then(|it| it.text_at("Type")) == Some(STREAM_CONSUMER);
        mentions(term).any(is_consumer) || outline(&term.value).contains("/consumer/")
    }

    /// Whether nothing is known of it, as of a parameter or an import.
    pub fn is_unknown(&self, term: &Term) -> bool {
        matches!(&term.value, TermValue::Text(text_parts) if matches!(text_parts[..], [TextPart::Unknown { .. }]))
    }

    /// `expected` is the kind that the context calls for, if it calls for one.
    pub fn endpoint(&self, term: &Term, expected: Option<ResourceKind>) -> Endpoint {
        self.resolve(term, expected, PROXIES.len())
    }

    /// `hops` is how many more proxies may be followed.
    fn resolve(&self, term: &Term, expected: Option<ResourceKind>, hops: usize) -> Endpoint {
        let mut foreign = None;
        for id in mentions(term) {
            if let Some(endpoint) = self.generated.get(id) {
                return endpoint.clone();
            }
            let Some(resource) = self.resources.get(id) else { continue };
            let type_name = resource.text_at("Type").unwrap_or_default();
            if let Some((_, kind, _)) = TYPES.iter().find(|(name, ..)| *name == type_name) {
                return Endpoint::Resource(*kind, self.id(id));
            }
            let proxy = PROXIES.iter().find(|(name, _)| *name == type_name && hops > 0);
            if let Some(inner) = proxy.and_then(|(_, key)| resource.get("Properties")?.get(key)) {
                return self.resolve(inner, expected, hops - 1);
            }
            foreign = Some(format!("`{id}` is of type {type_name}, which is not simulated"));
        }
        let text = outline(&term.value);
        let is_whole = term.value.text().is_some();
        let (kind, name) = match (Endpoint::from_arn(&text), expected) {
            (Some(Endpoint::Resource(kind, name)), _) => (kind, name),
            (_, Some(kind)) if !text.contains([':', '/']) && (!is_whole || kind == ResourceKind::Function) => {
                (kind, text)
            }
            _ => {
                let reason = foreign.or_else(|| term.value.unknown_reason().filter(|_| !text.starts_with("arn:")));
                return Endpoint::Unresolved(
                    reason.unwrap_or_else(|| "it is not a queue, topic or Kinesis stream".into()),
                );
            }
        };
        let id = match self.names.get(&(kind, name.clone())) {
            Some(id) => id.clone(),
            None if name.is_empty() || name == UNNAMED => format!("outside-{}-{}", self.ordinal, term.place.line),
            None if self.resources.contains_key(name.as_str()) => format!("{name}-outside"),
            None => name,
        };
        Endpoint::Resource(kind, id)
    }
}

/// Stands for an unknown part with no name, which is equal to nothing.
const UNNAMED: &str = "(unknown)";

fn mentions(term: &Term) -> impl Iterator<Item = &str> {
    let text_parts = if let TermValue::Text(text_parts) = &term.value { &text_parts[..] } else { &[] };
    text_parts
        .iter()
        .filter_map(|text_part| if let TextPart::Resource(id) = text_part { Some(id.as_str()) } else { None })
}

/// A text with each unknown part replaced by its name, so that two texts built alike are seen to be equal.
pub fn outline(value: &TermValue) -> String {
    let word = |text_part| match text_part {
        TextPart::Literal(text) => text,
        TextPart::Unknown { name, .. } if name.is_empty() => UNNAMED.into(),
        TextPart::Resource(name) | TextPart::Unknown { name, .. } => name.replace([':', '/'], "-"),
    };
    value.clone().into_parts().into_iter().map(word).collect()
}
