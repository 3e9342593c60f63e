//! Terraform for AWS and Google Cloud. All the files are one module.
//!
//! `module` indexes the parsed files, `evaluate` works out expressions on demand, `sections` and `settings` read
//! arguments, and `aws`, `lambda` and `google` say which arguments matter.

mod aws;
mod budget;
mod evaluate;
mod functions;
mod google;
mod instances;
mod json;
mod lambda;
mod links;
mod module;
mod nesting;
mod references;
mod sections;
mod settings;
mod syntax;
mod template;
mod value;
mod variables;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::evaluate::Evaluator;
use self::links::kind_of;
use self::module::Module;
use self::sections::{Lookup, Section};
use self::syntax::HclFile;
use self::value::HclValue;
use crate::model::{Endpoint, FileLine, Model, Resource, ResourceKind};
use crate::{Error, File, Vars};

const REDRIVE_POLICY: &str = "aws_sqs_queue_redrive_policy";
const INVOKE_CONFIG: &str = "aws_lambda_function_event_invoke_config";
/// Types that carry or handle messages, and so are worth a mention when they are left out.
const NOT_SIMULATED: [&str; 16] = [
    "aws_cloudwatch_event_target",
    "aws_kinesis_firehose_delivery_stream",
    "aws_mq_broker",
    "aws_msk_cluster",
    "aws_msk_serverless_cluster",
    "aws_pipes_pipe",
    "aws_s3_bucket_notification",
    "azurerm_eventhub",
    "azurerm_servicebus_queue",
    "azurerm_servicebus_topic",
    "confluent_kafka_topic",
    "google_cloudfunctions2_function",
    "google_cloudfunctions_function",
    "google_eventarc_trigger",
    "google_pubsub_lite_topic",
    "kafka_topic",
];

pub fn recognises(file: &File) -> bool {
    let opens_block = |line: &str| {
        let (word, rest) = line.trim().split_once([' ', '\t']).unwrap_or_default();
        match word {
            "resource" | "data" | "variable" | "module" | "provider" | "output" => {
                rest.split_once('{').is_some_and(|(labels, _)| !labels.contains([':', '=', '$']))
            }
            "locals" | "terraform" => rest.trim_start().starts_with('{'),
            _ => false,
        }
    };
    file.name.ends_with(".tf") || file.name.ends_with(".tfvars") || file.text.lines().any(opens_block)
}

pub fn read(files: &[&File], vars: &Vars, model: &mut Model) -> Result<(), Error> {
    let sources = files.iter().map(|file| HclFile::parse(file)).collect::<Result<Vec<_>, _>>()?;
    let module = Module::gather(&sources, vars, model)?;
    let mut reader =
        ModuleReader { evaluator: Evaluator::new(&module), model, modelled: Vec::new(), names: BTreeMap::new() };
    reader.find_instances()?;
    reader.read_instances()?;
    let used = reader.evaluator.memo.keys().filter_map(|address| address.strip_prefix("var."));
    reader.model.variables.extend(module.variables.keys().copied().chain(used).map(String::from));
    Ok(())
}

struct ModuleReader<'a> {
    evaluator: Evaluator<'a>,
    model: &'a mut Model,
    /// The instances of the types that are read, in the order of declaration.
    modelled: Vec<usize>,
    /// What instances are called once deployed, as far as that has been asked.
    names: BTreeMap<usize, Option<Rc<str>>>,
}

impl<'a> ModuleReader<'a> {
    fn find_instances(&mut self) -> Result<(), Error> {
        for resource in &self.evaluator.module.resources {
            let (kind, name, place) = (resource.kind, resource.name, resource.source.place(&resource.block.ident));
            if NOT_SIMULATED.contains(&kind) {
                self.model.warn(place, format!("`{kind}.{name}` is not simulated"));
            } else if kind_of(kind).is_some() || matches!(kind, REDRIVE_POLICY | INVOKE_CONFIG) {
                let expanded = self.evaluator.named(kind, name).map(Some);
                if let Lookup::Known(instances, place) = self.evaluator.lookup_from(expanded, place)? {
                    self.keep(&instances, &format!("`{kind}.{name}`"), place);
                }
            }
        }
        Ok(())
    }

    fn keep(&mut self, instances: &HclValue, address: &str, place: FileLine) {
        match instances {
            HclValue::Instance(index) => self.modelled.push(*index),
            HclValue::Uncounted(index) => {
                let why = self.evaluator.instances[*index].uncounted.clone().unwrap_or_default();
                self.model.warn(place, format!("one {address} is assumed, as their number is unresolved: {why}"));
                self.modelled.push(*index);
            }
            several => match several.entries().unwrap_or_default().as_slice() {
                [] => self.model.warn(place, format!("{address} is left out, as these variables make none of it")),
                entries => entries.iter().for_each(|(_, instance)| self.keep(instance, address, place.clone())),
            },
        }
    }

    fn read_instances(&mut self) -> Result<(), Error> {
        let mut instances: Vec<_> =
            self.modelled.iter().map(|index| self.evaluator.instances[*index].clone()).collect();
        // What amends another resource comes after it.
        instances.sort_by_key(|instance| kind_of(instance.resource.kind).is_none());
        for instance in instances {
            let (body, place) =
                (Section::of(&instance), instance.resource.source.place(&instance.resource.block.ident));
            match kind_of(instance.resource.kind) {
                Some(kind) => self.read_resource(&body, Resource::new(kind, instance.id(), place))?,
                None if instance.resource.kind == REDRIVE_POLICY => {
                    self.amend(&body, "queue_url", ResourceKind::Queue, Self::redrive_policy)?;
                }
                None => self.amend(&body, "function_name", ResourceKind::Function, Self::invoke_config)?,
            }
        }
        Ok(())
    }

    fn read_resource(&mut self, body: &Section<'a>, mut resource: Resource) -> Result<(), Error> {
        let left_out = match resource.kind {
            ResourceKind::Queue => self.queue(body, &mut resource).map(|()| None),
            ResourceKind::SnsTopic => self.sns_topic(body, &mut resource).map(|()| None),
            ResourceKind::SnsSubscription => self.sns_subscription(body, &mut resource),
            ResourceKind::Stream => self.stream(body, &mut resource).map(|()| None),
            ResourceKind::Function => self.function(body, &mut resource).map(|()| None),
            ResourceKind::Mapping => self.mapping(body, &mut resource),
            ResourceKind::PubsubTopic => self.pubsub_topic(body, &mut resource).map(|()| None),
            ResourceKind::PubsubSubscription => self.pubsub_subscription(body, &mut resource).map(|()| None),
            ResourceKind::KafkaTopic | ResourceKind::Consumer => return Ok(()),
        }?;
        match left_out {
            Some(why) => self.model.warn(resource.place, format!("`{}` is left out: {why}", resource.id)),
            None => self.model.resources.push(resource),
        }
        Ok(())
    }

    /// Applies a resource that only holds settings for the one under `key`.
    fn amend(
        &mut self,
        body: &Section<'a>,
        key: &str,
        kind: ResourceKind,
        apply: fn(&mut Self, &Section<'a>, &mut Resource) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some((resolved, place)) = self.resolve_argument(body, key, Some(kind))? else {
            return Err(missing(body, key));
        };
        let is_target = |it: &Resource| it.kind == kind && resolved.end == Endpoint::Resource(kind, it.id.clone());
        match (self.model.resources.iter().position(is_target), &resolved.end) {
            (Some(at), _) => {
                let mut resource = self.model.resources[at].clone();
                apply(self, body, &mut resource)?;
                self.model.resources[at] = resource;
            }
            (None, Endpoint::Resource(_, id)) => {
                self.model.warn(place, format!("settings for `{id}` are not applied, as it is not in these files"))
            }
            (None, Endpoint::Unresolved(why)) => {
                self.model.warn(place, format!("these settings are not applied, as `{key}` is unresolved: {why}"))
            }
        }
        Ok(())
    }

    /// Says so if the section is there.
    fn not_simulated(&mut self, place: Option<&FileLine>, what: &str, resource: &Resource) {
        if let Some(place) = place {
            self.model.warn(place.clone(), format!("{what} of `{}` is not simulated", resource.id));
        }
    }
}

fn missing(body: &Section, key: &str) -> Error {
    let cause = format!("this resource needs `{key}`");
    match body.place() {
        Some(place) => place.error(cause, None),
        None => Error::new(cause, None),
    }
}
