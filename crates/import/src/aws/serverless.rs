//! The functions and events of a `serverless.yml`, with the Framework's own defaults.

use queuescope_format::{Error, FileUnit};

use super::endpoints::outline;
use super::keys;
use super::keys::Dialect::Serverless;
use super::template::{EventSource, TemplateReader};
use super::term::{Term, TermValue};
use crate::model::{Endpoint, Link, LinkRole, Resource, ResourceKind, SettingState, whole};

const NOT_SIMULATED: [&str; 5] = ["kafka", "msk", "activemq", "rabbitmq", "eventBridge"];

impl TemplateReader<'_> {
    /// Makes the functions and their topics known by the logical ids that the Framework gives them.
    pub fn declare_functions(&mut self, functions: &[(&str, &Term)]) {
        for (name, function) in functions {
            let id = capitalised(&name.replace('-', "Dash").replace('_', "Underscore"));
            self.index.add_generated(format!("{id}LambdaFunction"), ResourceKind::Function, name);
            for topic in events(function).iter().filter_map(|event| own_topic(event.get("sns")?)) {
                let name = outline(&topic.value);
                let id = capitalised(&name.replace(|it: char| !it.is_ascii_alphanumeric(), ""));
                self.index.add_generated(format!("SNSTopic{id}"), ResourceKind::SnsTopic, &name);
            }
        }
    }

    pub fn serverless_function(&mut self, name: &str, term: &Term, provider: Option<&Term>) -> Result<(), Error> {
        if let Some(reason) = term.get("events").and_then(|events| events.value.unknown_reason()) {
            self.model.warn(term.place.clone(), format!("the events of `{name}` are not read: {reason}"));
            return Ok(());
        }
        let mut function = Resource::new(ResourceKind::Function, self.index.id(name), term.place.clone());
        Serverless.read(&mut function, keys::FUNCTION, &[Some(term), provider])?;
        Serverless.read(&mut function, keys::INVOCATION, &[Some(term)])?;
        function.default_to("timeout", whole(6));
        function.default_to("memory", whole(1024));
        self.link(&mut function, LinkRole::OnFailure, "onError", &[Some(term)], Some(ResourceKind::SnsTopic));
        self.destination(&mut function, term);
        let endpoint = Endpoint::Resource(ResourceKind::Function, function.id.clone());
        self.model.resources.push(function);
        for event in events(term) {
            if let Some(reason) = event.value.unknown_reason() {
                self.model.warn(event.place.clone(), format!("an event of `{name}` is not read: {reason}"));
            }
            for (kind, event) in event.entries() {
                match kind.as_str() {
                    "sqs" => self.add_polling_event(endpoint.clone(), event, Some(ResourceKind::Queue))?,
                    "stream" => {
                        let kind = (event.text_at("type") == Some("kinesis")).then_some(ResourceKind::Stream);
                        self.add_polling_event(endpoint.clone(), event, kind)?;
                    }
                    "sns" => self.add_sns_event(endpoint.clone(), event)?,
                    kind if NOT_SIMULATED.contains(&kind) => {
                        self.model.warn(
                            event.place.clone(),
                            format!("`{name}` has an event of type {kind}, which is not simulated"),
                        );
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn destination(&self, resource: &mut Resource, term: &Term) {
        let key = "destinations.onFailure";
        let Some(destination) = term.at(key) else { return };
        let kind = destination.text_at("type").and_then(|name| match name {
            "sqs" => Some(ResourceKind::Queue),
            "sns" => Some(ResourceKind::SnsTopic),
            _ => None,
        });
        let (arn, _) = split(destination);
        resource.links.retain(|link| link.role != LinkRole::OnFailure);
        resource.link(LinkRole::OnFailure, key, destination.place.clone(), self.index.endpoint(arn, kind));
    }

    fn add_polling_event(&mut self, function: Endpoint, event: &Term, kind: Option<ResourceKind>) -> Result<(), Error> {
        let (arn, settings) = split(event);
        let mut mapping = self.mapping(Serverless, function, EventSource { key: "arn", arn, kind }, &settings)?;
        if mapping.setting("start_from").is_some() {
            mapping.default_to("batch", whole(10));
            mapping.default_to("start_from", "earliest".into());
            mapping.set("on_failure", "destinations.onFailure", FileUnit::Plain, SettingState::Absent);
            self.destination(&mut mapping, &settings);
            if let Some(consumer) = settings.get("consumer") {
                let is_on = consumer.value.text() != Some("false");
                mapping.set(
                    "enhanced_fan_out",
                    "consumer",
                    FileUnit::Plain,
                    SettingState::Read(is_on.into(), consumer.place.clone()),
                );
            }
        } else if kind.is_none() {
            // A stream of unknown type must not be taken for a queue.
            let is_resolved_source =
                |link: &&mut Link| link.role == LinkRole::Source && matches!(link.to, Endpoint::Resource(..));
            if let Some(link) = mapping.links.iter_mut().find(is_resolved_source) {
                link.to = Endpoint::Unresolved("it is not known to be a Kinesis stream".into());
            }
        }
        self.model.resources.push(mapping);
        Ok(())
    }

    fn add_sns_event(&mut self, function: Endpoint, event: &Term) -> Result<(), Error> {
        let (arn, settings) = split(event);
        let topic = match own_topic(event) {
            Some(name) => {
                let id = self.index.id(&outline(&name.value));
                if self.model.find(ResourceKind::SnsTopic, &id).is_none() {
                    self.model.resources.push(Resource::new(ResourceKind::SnsTopic, id.clone(), name.place.clone()));
                }
                Endpoint::Resource(ResourceKind::SnsTopic, id)
            }
            None => self.index.endpoint(arn, Some(ResourceKind::SnsTopic)),
        };
        let mut subscription = self.subscribe(Serverless, topic, function, &settings)?;
        self.link(
            &mut subscription,
            LinkRole::DeadLetter,
            "redrivePolicy.deadLetterTargetArn",
            &[Some(&settings)],
            Some(ResourceKind::Queue),
        );
        if let Some(id) = settings.text_at("redrivePolicy.deadLetterTargetRef") {
            let queue = Endpoint::Resource(ResourceKind::Queue, self.index.id(id));
            subscription.link(LinkRole::DeadLetter, "redrivePolicy", settings.place.clone(), queue);
        }
        self.model.resources.push(subscription);
        Ok(())
    }
}

fn events(function: &Term) -> &[Term] {
    function.get("events").map_or(&[], Term::items)
}

/// An event's ARN and its settings. It may be just the ARN.
fn split(event: &Term) -> (&Term, Term) {
    match &event.value {
        TermValue::Map(_) => (event.get("arn").unwrap_or(event), event.clone()),
        _ => (event, Term { place: event.place.clone(), value: TermValue::Nothing }),
    }
}

/// The name of the topic that an `sns` event has the Framework create.
fn own_topic(event: &Term) -> Option<&Term> {
    match &event.value {
        TermValue::Map(_) => event.get("topicName").filter(|_| event.get("arn").is_none()),
        value => value.text().filter(|text| !text.starts_with("arn:")).map(|_| event),
    }
}

fn capitalised(name: &str) -> String {
    name.chars().enumerate().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it }).collect()
}
