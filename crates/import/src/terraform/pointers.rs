//! Works out which resource an argument points at: by reference, or by an ARN, URL or name that is written out.

use std::rc::Rc;

use super::Reader;
use super::sections::{Found, Section};
use super::value::{HOLE_START, Named, Value, first_hole};
use crate::Error;
use crate::model::{End, Kind, Place, Resource, Role};

const CONSUMER: &str = "aws_kinesis_stream_consumer";
/// Resources that stand for another: their type, the argument that says which, and its kind.
const PROXIES: [(&str, &str, Kind); 2] =
    [(CONSUMER, "stream_arn", Kind::Stream), ("aws_lambda_alias", "function_name", Kind::Function)];

#[derive(Clone)]
pub struct Pointer {
    pub end: End,
    /// It reaches a stream through a registered consumer.
    pub fan_out: bool,
}

/// Whether a link may go through one of [`PROXIES`]. It goes through at most one, so that it cannot loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proxies {
    Follow,
    Stop,
}

pub fn kind_of(resource_type: &str) -> Option<Kind> {
    Some(match resource_type {
        "aws_sqs_queue" => Kind::Queue,
        "aws_sns_topic" => Kind::SnsTopic,
        "aws_sns_topic_subscription" => Kind::SnsSubscription,
        "aws_kinesis_stream" => Kind::Stream,
        "aws_lambda_function" => Kind::Function,
        "aws_lambda_event_source_mapping" => Kind::Mapping,
        "google_pubsub_topic" => Kind::PubsubTopic,
        "google_pubsub_subscription" => Kind::PubsubSubscription,
        _ => return None,
    })
}

fn unresolved(why: impl Into<String>) -> Pointer {
    Pointer { end: End::Unresolved(why.into()), fan_out: false }
}

fn to(kind: Kind, id: String) -> Pointer {
    Pointer { end: End::Resource(kind, id), fan_out: false }
}

impl Reader<'_> {
    /// Adds the link, if the argument is there. A bare name or URL is taken to be of the `usual` kind.
    pub fn link(
        &mut self,
        resource: &mut Resource,
        role: Role,
        section: &Section,
        key: &str,
        usual: Option<Kind>,
    ) -> Result<Option<Pointer>, Error> {
        let found = self.pointer(section, key, usual)?;
        Ok(found.map(|(pointer, place)| {
            resource.link(role, section.key(key), place, pointer.end.clone());
            pointer
        }))
    }

    pub fn pointer(
        &mut self,
        section: &Section,
        key: &str,
        usual: Option<Kind>,
    ) -> Result<Option<(Pointer, Place)>, Error> {
        self.follow(section, key, usual, Proxies::Follow)
    }

    fn follow(
        &mut self,
        section: &Section,
        key: &str,
        usual: Option<Kind>,
        proxies: Proxies,
    ) -> Result<Option<(Pointer, Place)>, Error> {
        let text = |value: &Value| Ok(Some(value.marked_text()?).filter(|text| !text.is_empty()));
        Ok(match self.evaluator.argument(section, key, text)? {
            Found::Absent => None,
            Found::Unresolved(place, why) => Some((unresolved(why), place)),
            Found::Known(text, place) => Some((self.resolve(&text, usual, proxies)?, place)),
        })
    }

    fn resolve(&mut self, text: &str, usual: Option<Kind>, proxies: Proxies) -> Result<Pointer, Error> {
        let (kind, name) = match (End::from_arn(text), usual) {
            (Some(End::Resource(kind, name)), _) => (Some(kind), name),
            _ if text.starts_with("arn:") => return Ok(unresolved("it is the ARN of something that is not simulated")),
            // A function's name or ARN may end in a version or alias.
            (_, Some(Kind::Function)) => (usual, text.split(':').next().unwrap_or_default().into()),
            _ => (usual, text.rsplit('/').next().unwrap_or_default().into()),
        };
        let named = match Value::from(name.as_str()) {
            Value::Unknown(hole) => self.evaluator.holes.get(hole).and_then(|hole| hole.names.clone()),
            _ => None,
        };
        let mut pointer = match (named, kind) {
            (Some(Named::Instance(instance)), _) => self.instance_pointer(instance, proxies)?,
            (Some(Named::Elsewhere { kind, name }), _) => self.outside(kind_of(&kind), &name),
            (None, _) => self.by_name(kind, &name)?,
        };
        pointer.fan_out |= kind == Some(Kind::Stream) && text.contains("/consumer/");
        Ok(pointer)
    }

    fn instance_pointer(&mut self, index: usize, proxies: Proxies) -> Result<Pointer, Error> {
        let instance = self.evaluator.instances[index].clone();
        let resource_type = instance.resource.kind;
        if let Some(kind) = kind_of(resource_type) {
            return Ok(to(kind, instance.id()));
        }
        if let Some((_, key, kind)) =
            PROXIES.iter().find(|(proxy, ..)| proxies == Proxies::Follow && *proxy == resource_type)
            && let Some((pointer, _)) = self.follow(&Section::of(&instance), key, Some(*kind), Proxies::Stop)?
        {
            return Ok(Pointer { fan_out: resource_type == CONSUMER, ..pointer });
        }
        Ok(unresolved(format!("{} is not simulated", instance.address())))
    }

    fn by_name(&mut self, kind: Option<Kind>, name: &str) -> Result<Pointer, Error> {
        let mut matches = Vec::new();
        for index in self.modelled.clone() {
            if kind.is_some()
                && kind_of(self.evaluator.instances[index].resource.kind) == kind
                && self.deployed_name(index)?.as_deref() == Some(name)
            {
                matches.push(index);
            }
        }
        Ok(match (matches.as_slice(), first_hole(name)) {
            ([only], _) => self.instance_pointer(*only, Proxies::Stop)?,
            ([], Some(hole)) => unresolved(&*self.evaluator.why(hole)),
            ([], None) => self.outside(kind, name),
            _ => unresolved("several resources have that name"),
        })
    }

    /// With its holes marked, so that `"${var.env}-jobs"` matches itself.
    fn deployed_name(&mut self, index: usize) -> Result<Option<Rc<str>>, Error> {
        if let Some(name) = self.names.get(&index) {
            return Ok(name.clone());
        }
        let instance = &self.evaluator.instances[index];
        let key = if instance.resource.kind == "aws_lambda_function" { "function_name" } else { "name" };
        let section = Section::of(instance);
        let name = match self.evaluator.argument(&section, key, |name| name.marked_text().map(Some))? {
            Found::Known(name, _) => Some(name),
            _ => None,
        };
        self.names.insert(index, name.clone());
        Ok(name)
    }

    /// Something defined elsewhere, under an id that no resource here has.
    fn outside(&self, kind: Option<Kind>, name: &str) -> Pointer {
        let is_name = !name.is_empty() && !name.contains([HOLE_START, ':', '@', '?', '=', ' ']);
        let Some(kind) = kind.filter(|_| is_name) else { return unresolved("it is not an ARN or a name") };
        let mut instances = self.modelled.iter().map(|index| &self.evaluator.instances[*index]);
        let taken = instances.any(|it| kind_of(it.resource.kind) == Some(kind) && it.id() == name);
        to(kind, if taken { format!("{name} elsewhere") } else { name.into() })
    }
}
