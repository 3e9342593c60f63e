//! Works out which resource an argument points at: by reference, or by an ARN, URL or name that is written out.

use std::rc::Rc;

use super::ModuleReader;
use super::sections::{Lookup, Section};
use super::value::{HclValue, Identifies, UNKNOWN_START, first_unknown};
use crate::Error;
use crate::model::{Endpoint, FileLine, LinkRole, Resource, ResourceKind};

const CONSUMER: &str = "aws_kinesis_stream_consumer";
/// Resources that stand for another: their type, the argument that says which, and its kind.
const PROXIES: [(&str, &str, ResourceKind); 2] =
    [(CONSUMER, "stream_arn", ResourceKind::Stream), ("aws_lambda_alias", "function_name", ResourceKind::Function)];

#[derive(Clone)]
pub struct ResolvedLink {
    pub end: Endpoint,
    /// It reaches a stream through a registered consumer.
    pub fan_out: bool,
}

/// Whether a link may go through one of [`PROXIES`]. It goes through at most one, so that it cannot loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proxies {
    Follow,
    Stop,
}

pub fn kind_of(resource_type: &str) -> Option<ResourceKind> {
    Some(match resource_type {
        "aws_sqs_queue" => ResourceKind::Queue,
        "aws_sns_topic" => ResourceKind::SnsTopic,
        "aws_sns_topic_subscription" => ResourceKind::SnsSubscription,
        "aws_kinesis_stream" => ResourceKind::Stream,
        "aws_lambda_function" => ResourceKind::Function,
        "aws_lambda_event_source_mapping" => ResourceKind::Mapping,
        "google_pubsub_topic" => ResourceKind::PubsubTopic,
        "google_pubsub_subscription" => ResourceKind::PubsubSubscription,
        _ => return None,
    })
}

fn unresolved(why: impl Into<String>) -> ResolvedLink {
    ResolvedLink { end: Endpoint::Unresolved(why.into()), fan_out: false }
}

fn to(kind: ResourceKind, id: String) -> ResolvedLink {
    ResolvedLink { end: Endpoint::Resource(kind, id), fan_out: false }
}

impl ModuleReader<'_> {
    /// Adds the link, if the argument is there. A bare name or URL is taken to be of the `usual` kind.
    pub fn link(
        &mut self,
        resource: &mut Resource,
        role: LinkRole,
        section: &Section,
        key: &str,
        usual: Option<ResourceKind>,
    ) -> Result<Option<ResolvedLink>, Error> {
        let found = self.resolve_argument(section, key, usual)?;
        Ok(found.map(|(resolved, place)| {
            resource.link(role, section.key(key), place, resolved.end.clone());
            resolved
        }))
    }

    pub fn resolve_argument(
        &mut self,
        section: &Section,
        key: &str,
        usual: Option<ResourceKind>,
    ) -> Result<Option<(ResolvedLink, FileLine)>, Error> {
        self.follow(section, key, usual, Proxies::Follow)
    }

    fn follow(
        &mut self,
        section: &Section,
        key: &str,
        usual: Option<ResourceKind>,
        proxies: Proxies,
    ) -> Result<Option<(ResolvedLink, FileLine)>, Error> {
        let text = |value: &HclValue| Ok(Some(value.marked_text()?).filter(|text| !text.is_empty()));
        Ok(match self.evaluator.argument(section, key, text)? {
            Lookup::Absent => None,
            Lookup::Unresolved(place, why) => Some((unresolved(why), place)),
            Lookup::Known(text, place) => Some((self.resolve(&text, usual, proxies)?, place)),
        })
    }

    fn resolve(&mut self, text: &str, usual: Option<ResourceKind>, proxies: Proxies) -> Result<ResolvedLink, Error> {
        let (kind, name) = match (Endpoint::from_arn(text), usual) {
            (Some(Endpoint::Resource(kind, name)), _) => (Some(kind), name),
            _ if text.starts_with("arn:") => return Ok(unresolved("it is the ARN of something that is not simulated")),
            // A function's name or ARN may end in a version or alias.
            (_, Some(ResourceKind::Function)) => (usual, text.split(':').next().unwrap_or_default().into()),
            _ => (usual, text.rsplit('/').next().unwrap_or_default().into()),
        };
        let named = match HclValue::from(name.as_str()) {
            HclValue::Unknown(unknown) => {
                self.evaluator.unknowns.get(unknown).and_then(|unknown| unknown.names.clone())
            }
            _ => None,
        };
        let mut resolved = match (named, kind) {
            (Some(Identifies::Instance(instance)), _) => self.link_to_instance(instance, proxies)?,
            (Some(Identifies::Elsewhere { kind, name }), _) => self.outside(kind_of(&kind), &name),
            (None, _) => self.by_name(kind, &name)?,
        };
        resolved.fan_out |= kind == Some(ResourceKind::Stream) && text.contains("/consumer/");
        Ok(resolved)
    }

    fn link_to_instance(&mut self, index: usize, proxies: Proxies) -> Result<ResolvedLink, Error> {
        let instance = self.evaluator.instances[index].clone();
        let resource_type = instance.resource.kind;
        if let Some(kind) = kind_of(resource_type) {
            return Ok(to(kind, instance.id()));
        }
        if let Some((_, key, kind)) =
            PROXIES.iter().find(|(proxy, ..)| proxies == Proxies::Follow && *proxy == resource_type)
            && let Some((resolved, _)) = self.follow(&Section::of(&instance), key, Some(*kind), Proxies::Stop)?
        {
            return Ok(ResolvedLink { fan_out: resource_type == CONSUMER, ..resolved });
        }
        Ok(unresolved(format!("{} is not simulated", instance.address())))
    }

    fn by_name(&mut self, kind: Option<ResourceKind>, name: &str) -> Result<ResolvedLink, Error> {
        let mut matches = Vec::new();
        for index in self.modelled.clone() {
            if kind.is_some()
                && kind_of(self.evaluator.instances[index].resource.kind) == kind
                && self.deployed_name(index)?.as_deref() == Some(name)
            {
                matches.push(index);
            }
        }
        Ok(match (matches.as_slice(), first_unknown(name)) {
            ([only], _) => self.link_to_instance(*only, Proxies::Stop)?,
            ([], Some(unknown)) => unresolved(&*self.evaluator.why(unknown)),
            ([], None) => self.outside(kind, name),
            _ => unresolved("several resources have that name"),
        })
    }

    /// With its unknowns marked, so that `"${var.env}-jobs"` matches itself.
    fn deployed_name(&mut self, index: usize) -> Result<Option<Rc<str>>, Error> {
        if let Some(name) = self.names.get(&index) {
            return Ok(name.clone());
        }
        let instance = &self.evaluator.instances[index];
        let key = if instance.resource.kind == "aws_lambda_function" { "function_name" } else { "name" };
        let section = Section::of(instance);
        let name = match self.evaluator.argument(&section, key, |name| name.marked_text().map(Some))? {
            Lookup::Known(name, _) => Some(name),
            _ => None,
        };
        self.names.insert(index, name.clone());
        Ok(name)
    }

    /// Something defined elsewhere, under an id that no resource here has.
    fn outside(&self, kind: Option<ResourceKind>, name: &str) -> ResolvedLink {
        let is_name = !name.is_empty() && !name.contains([UNKNOWN_START, ':', '@', '?', '=', ' ']);
        let Some(kind) = kind.filter(|_| is_name) else { return unresolved("it is not an ARN or a name") };
        let mut instances = self.modelled.iter().map(|index| &self.evaluator.instances[*index]);
        let taken = instances.any(|it| kind_of(it.resource.kind) == Some(kind) && it.id() == name);
        to(kind, if taken { format!("{name} elsewhere") } else { name.into() })
    }
}
