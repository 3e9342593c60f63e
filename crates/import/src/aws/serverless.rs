//! The functions and events of a `serverless.yml`, with the Framework's own defaults.

use queuescope_format::Error;

use super::ends::outline;
use super::keys;
use super::keys::Spelling::Framework;
use super::template::{EventSource, Reader};
use super::term::{Form, Term};
use crate::model::{End, Kind, Link, Resource, Role, State, whole};
use queuescope_format::FileUnit;

const NOT_SIMULATED: [&str; 5] = ["kafka", "msk", "activemq", "rabbitmq", "eventBridge"];

impl Reader<'_> {
    /// Makes the functions and their topics known by the logical ids that the Framework gives them.
    pub fn declare_functions(&mut self, functions: &[(&str, &Term)]) {
        for (name, function) in functions {
            let id = capitalised(&name.replace('-', "Dash").replace('_', "Underscore"));
            self.directory.add_generated(format!("{id}LambdaFunction"), Kind::Function, name);
            for topic in events(function).iter().filter_map(|event| own_topic(event.get("sns")?)) {
                let name = outline(&topic.form);
                let id = capitalised(&name.replace(|it: char| !it.is_ascii_alphanumeric(), ""));
                self.directory.add_generated(format!("SNSTopic{id}"), Kind::SnsTopic, &name);
            }
        }
    }

    pub fn framework_function(&mut self, name: &str, term: &Term, provider: Option<&Term>) -> Result<(), Error> {
        if let Some(reason) = term.get("events").and_then(|events| events.form.doubt()) {
            self.model.gap(term.place.clone(), format!("the events of `{name}` are not read: {reason}"));
            return Ok(());
        }
        let mut function = Resource::new(Kind::Function, self.directory.id(name), term.place.clone());
        Framework.read(&mut function, keys::FUNCTION, &[Some(term), provider])?;
        Framework.read(&mut function, keys::INVOCATION, &[Some(term)])?;
        function.default_to("timeout", whole(6));
        function.default_to("memory", whole(1024));
        self.link(&mut function, Role::OnFailure, "onError", &[Some(term)], Some(Kind::SnsTopic));
        self.destination(&mut function, term);
        let end = End::Resource(Kind::Function, function.id.clone());
        self.model.resources.push(function);
        for event in events(term) {
            if let Some(reason) = event.form.doubt() {
                self.model.gap(event.place.clone(), format!("an event of `{name}` is not read: {reason}"));
            }
            for (kind, event) in event.entries() {
                match kind.as_str() {
                    "sqs" => self.polled(end.clone(), event, Some(Kind::Queue))?,
                    "stream" => {
                        let kind = (event.text_at("type") == Some("kinesis")).then_some(Kind::Stream);
                        self.polled(end.clone(), event, kind)?;
                    }
                    "sns" => self.notified(end.clone(), event)?,
                    kind if NOT_SIMULATED.contains(&kind) => {
                        self.model.gap(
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
            "sqs" => Some(Kind::Queue),
            "sns" => Some(Kind::SnsTopic),
            _ => None,
        });
        let (arn, _) = split(destination);
        resource.links.retain(|link| link.role != Role::OnFailure);
        resource.link(Role::OnFailure, key, destination.place.clone(), self.directory.end(arn, kind));
    }

    fn polled(&mut self, function: End, event: &Term, kind: Option<Kind>) -> Result<(), Error> {
        let (arn, settings) = split(event);
        let mut mapping = self.mapping(Framework, function, EventSource { key: "arn", arn, kind }, &settings)?;
        if mapping.setting("start_from").is_some() {
            mapping.default_to("batch", whole(10));
            mapping.default_to("start_from", "earliest".into());
            mapping.set("on_failure", "destinations.onFailure", FileUnit::Plain, State::Absent);
            self.destination(&mut mapping, &settings);
            if let Some(consumer) = settings.get("consumer") {
                let is_on = consumer.form.text() != Some("false");
                mapping.set(
                    "enhanced_fan_out",
                    "consumer",
                    FileUnit::Plain,
                    State::Read(is_on.into(), consumer.place.clone()),
                );
            }
        } else if kind.is_none() {
            // A stream of unknown type must not be taken for a queue.
            let is_resolved_source =
                |link: &&mut Link| link.role == Role::Source && matches!(link.to, End::Resource(..));
            if let Some(link) = mapping.links.iter_mut().find(is_resolved_source) {
                link.to = End::Unresolved("it is not known to be a Kinesis stream".into());
            }
        }
        self.model.resources.push(mapping);
        Ok(())
    }

    fn notified(&mut self, function: End, event: &Term) -> Result<(), Error> {
        let (arn, settings) = split(event);
        let topic = match own_topic(event) {
            Some(name) => {
                let id = self.directory.id(&outline(&name.form));
                if self.model.find(Kind::SnsTopic, &id).is_none() {
                    self.model.resources.push(Resource::new(Kind::SnsTopic, id.clone(), name.place.clone()));
                }
                End::Resource(Kind::SnsTopic, id)
            }
            None => self.directory.end(arn, Some(Kind::SnsTopic)),
        };
        let mut subscription = self.subscribe(Framework, topic, function, &settings)?;
        self.link(
            &mut subscription,
            Role::DeadLetter,
            "redrivePolicy.deadLetterTargetArn",
            &[Some(&settings)],
            Some(Kind::Queue),
        );
        if let Some(id) = settings.text_at("redrivePolicy.deadLetterTargetRef") {
            let queue = End::Resource(Kind::Queue, self.directory.id(id));
            subscription.link(Role::DeadLetter, "redrivePolicy", settings.place.clone(), queue);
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
    match &event.form {
        Form::Map(_) => (event.get("arn").unwrap_or(event), event.clone()),
        _ => (event, Term { place: event.place.clone(), form: Form::Nothing }),
    }
}

/// The name of the topic that an `sns` event has the Framework create.
fn own_topic(event: &Term) -> Option<&Term> {
    match &event.form {
        Form::Map(_) => event.get("topicName").filter(|_| event.get("arn").is_none()),
        form => form.text().filter(|text| !text.starts_with("arn:")).map(|_| event),
    }
}

fn capitalised(name: &str) -> String {
    name.chars().enumerate().map(|(at, it)| if at == 0 { it.to_ascii_uppercase() } else { it }).collect()
}
