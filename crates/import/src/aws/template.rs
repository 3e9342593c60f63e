//! The resources of a CloudFormation template, whether written by hand, for SAM, or by the CDK.

use queuescope_format::{Error, FileUnit};

use super::endpoints::ResourceIndex;
use super::keys;
use super::keys::Dialect::{self, CloudFormation};
use super::term::{Term, TermValue};
use crate::model::{Endpoint, FileLine, LinkRole, Model, Resource, ResourceKind, SettingState, whole};

/// Types that may carry or hide messaging, and what is said of them.
const NOT_READ: [(&[&str], &str); 4] = [
    (
        &["AWS::CloudFormation::Stack", "AWS::Serverless::Application"],
        "is a nested stack, whose template is not followed",
    ),
    (
        &["AWS::Pipes::Pipe", "AWS::Events::Rule", "AWS::Events::EventBus"],
        "is part of EventBridge, which is not simulated",
    ),
    (&["AWS::KinesisFirehose::DeliveryStream"], "is a Firehose stream, which is not simulated"),
    (
        &["AWS::MSK::Cluster", "AWS::MSK::ServerlessCluster", "AWS::AmazonMQ::Broker"],
        "is a cluster, whose topics no template gives",
    ),
];

pub struct TemplateReader<'a> {
    pub index: ResourceIndex<'a>,
    pub model: &'a mut Model,
    /// SAM's `Globals.Function`.
    pub globals: Option<&'a Term>,
}

/// What a mapping reads.
pub struct EventSource<'a> {
    /// The key that names it.
    pub key: &'a str,
    pub arn: &'a Term,
    /// If the context says.
    pub kind: Option<ResourceKind>,
}

impl TemplateReader<'_> {
    pub fn read(&mut self, resources: &[(&str, &Term)]) -> Result<(), Error> {
        // These change a function, which must be there first.
        let is_late = |resource: &Term| resource.text_at("Type") == Some("AWS::Lambda::EventInvokeConfig");
        let (late, early): (Vec<_>, Vec<_>) = resources.iter().partition(|(_, resource)| is_late(resource));
        early.into_iter().chain(late).try_for_each(|&(id, resource)| self.resource(id, resource))
    }

    fn resource(&mut self, id: &str, term: &Term) -> Result<(), Error> {
        let none = Term { place: term.place.clone(), value: TermValue::Nothing };
        let properties = term.get("Properties").unwrap_or(&none);
        let new =
            |kind| Resource { label: label(id, term), ..Resource::new(kind, self.index.id(id), term.place.clone()) };
        let Some(type_name) = term.text_at("Type") else {
            let reason = term.value.unknown_reason().unwrap_or_else(|| "it has no Type".into());
            self.model.warn(term.place.clone(), format!("`{id}` is not read: {reason}"));
            return Ok(());
        };
        match type_name {
            "AWS::SQS::Queue" => self.queue(new(ResourceKind::Queue), properties)?,
            "AWS::SNS::Topic" => {
                let mut topic = new(ResourceKind::SnsTopic);
                CloudFormation.read(&mut topic, keys::TOPIC, &[Some(properties)])?;
                for inline in properties.get("Subscription").map_or(&[][..], Term::items) {
                    self.subscription(id, Endpoint::Resource(ResourceKind::SnsTopic, topic.id.clone()), inline)?;
                }
                self.model.resources.push(topic);
            }
            "AWS::SNS::Subscription" => {
                let topic = self.required(id, properties, "TopicArn")?;
                self.subscription(id, self.index.endpoint(topic, Some(ResourceKind::SnsTopic)), properties)?;
            }
            "AWS::Kinesis::Stream" => {
                let mut stream = new(ResourceKind::Stream);
                CloudFormation.read(&mut stream, keys::STREAM, &[Some(properties)])?;
                if stream.setting("shards").is_some_and(|it| it.state == SettingState::Absent) {
                    let why = "an on-demand stream starts with 4 shards; its scaling is not simulated";
                    stream.set("shards", "", FileUnit::Plain, SettingState::Assumed(whole(4), why.into()));
                }
                self.model.resources.push(stream);
            }
            "AWS::Lambda::Function" | "AWS::Serverless::Function" => {
                let globals = self.globals.filter(|_| type_name == "AWS::Serverless::Function");
                self.function(new(ResourceKind::Function), properties, globals)?;
            }
            "AWS::Lambda::EventSourceMapping" => self.event_source_mapping(id, &term.place, properties)?,
            "AWS::Lambda::EventInvokeConfig" => self.event_invoke_config(id, properties)?,
            _ => {
                let known = NOT_READ.iter().find(|(types, _)| types.contains(&type_name));
                let module = type_name.ends_with("::MODULE").then_some("is a module, which is not read");
                if let Some(what) = known.map(|(_, what)| *what).or(module) {
                    self.model.warn(term.place.clone(), format!("`{id}` {what}"));
                }
            }
        }
        Ok(())
    }

    fn event_source_mapping(&mut self, id: &str, place: &FileLine, properties: &Term) -> Result<(), Error> {
        let function =
            self.index.endpoint(self.required(id, properties, "FunctionName")?, Some(ResourceKind::Function));
        let Some(arn) = properties.get("EventSourceArn") else {
            self.model.warn(place.clone(), format!("`{id}` reads Kafka, which Lambda cannot do here"));
            return Ok(());
        };
        let source = EventSource { key: "EventSourceArn", arn, kind: None };
        let mapping = self.mapping(CloudFormation, function, source, properties)?;
        self.model.resources.push(mapping);
        Ok(())
    }

    fn event_invoke_config(&mut self, id: &str, properties: &Term) -> Result<(), Error> {
        let endpoint =
            self.index.endpoint(self.required(id, properties, "FunctionName")?, Some(ResourceKind::Function));
        if let Some(at) =
            self.model.resources.iter().position(|it| Endpoint::Resource(it.kind, it.id.clone()) == endpoint)
        {
            let mut function = self.model.resources[at].clone();
            self.invocation(&mut function, &[Some(properties)])?;
            self.model.resources[at] = function;
        }
        Ok(())
    }

    pub fn required<'t>(&self, id: &str, properties: &'t Term, key: &str) -> Result<&'t Term, Error> {
        properties
            .get(key)
            .ok_or_else(|| properties.place.error(format!("`{id}` has no `{key}`, which AWS requires"), None))
    }

    /// Links the resource to what the first of the layers that has the key names.
    pub fn link(
        &self,
        resource: &mut Resource,
        role: LinkRole,
        key: &str,
        layers: &[Option<&Term>],
        kind: Option<ResourceKind>,
    ) {
        if let Some(term) = layers.iter().flatten().find_map(|layer| layer.at(key)) {
            resource.links.retain(|link| link.role != role);
            resource.link(role, key, term.place.clone(), self.index.endpoint(term, kind));
        }
    }

    fn queue(&mut self, mut queue: Resource, properties: &Term) -> Result<(), Error> {
        CloudFormation.read(&mut queue, keys::QUEUE, &[Some(properties)])?;
        let policy = redrive_policy(properties)?;
        if let Some(policy) = &policy {
            self.required("RedrivePolicy", policy, "deadLetterTargetArn")?;
        }
        queue.set("dead_letter", "RedrivePolicy.deadLetterTargetArn", FileUnit::Plain, SettingState::Absent);
        self.link(
            &mut queue,
            LinkRole::DeadLetter,
            "deadLetterTargetArn",
            &[policy.as_ref()],
            Some(ResourceKind::Queue),
        );
        if let (Some(reason), Some(link)) =
            (policy.as_ref().and_then(|it| it.value.unknown_reason()), queue.links.last_mut())
        {
            // There may be no policy at all.
            link.to = Endpoint::Unresolved(reason);
        }
        CloudFormation.read(&mut queue, &[keys::REDRIVE], &[policy.as_ref()])?;
        self.model.resources.push(queue);
        Ok(())
    }

    fn subscription(&mut self, id: &str, topic: Endpoint, properties: &Term) -> Result<(), Error> {
        let (protocol, endpoint) = (self.required(id, properties, "Protocol")?, properties.get("Endpoint"));
        let kind = match protocol.value.text().map(str::to_ascii_lowercase).as_deref() {
            Some("sqs") => ResourceKind::Queue,
            Some("lambda") => ResourceKind::Function,
            // The endpoint is an address, a telephone number or a URL with a token in it.
            _ => {
                let why =
                    protocol.value.unknown_reason().unwrap_or_else(|| "it is to neither a queue nor a function".into());
                self.model.warn(protocol.place.clone(), format!("a subscription in `{id}` is left out: {why}"));
                return Ok(());
            }
        };
        let target =
            self.index.endpoint(endpoint.map_or_else(|| self.required(id, properties, "Endpoint"), Ok)?, Some(kind));
        let mut subscription = self.subscribe(CloudFormation, topic, target, properties)?;
        if kind == ResourceKind::Queue {
            CloudFormation.read(&mut subscription, keys::RAW, &[Some(properties)])?;
        }
        self.model.resources.push(subscription);
        Ok(())
    }

    pub fn subscribe(
        &self,
        dialect: Dialect,
        topic: Endpoint,
        target: Endpoint,
        properties: &Term,
    ) -> Result<Resource, Error> {
        let mut subscription = self.unnamed(ResourceKind::SnsSubscription, &properties.place);
        subscription.link(LinkRole::Source, "", properties.place.clone(), topic);
        subscription.link(LinkRole::Target, "", properties.place.clone(), target);
        dialect.read(&mut subscription, keys::SUBSCRIPTION, &[Some(properties)])?;
        let policy = redrive_policy(properties)?;
        self.link(
            &mut subscription,
            LinkRole::DeadLetter,
            "deadLetterTargetArn",
            &[policy.as_ref()],
            Some(ResourceKind::Queue),
        );
        Ok(subscription)
    }

    fn unnamed(&self, kind: ResourceKind, place: &FileLine) -> Resource {
        Resource::new(kind, format!("#{}", self.model.resources.len()), place.clone())
    }

    pub fn mapping(
        &self,
        dialect: Dialect,
        function: Endpoint,
        EventSource { key, arn: source, kind }: EventSource<'_>,
        properties: &Term,
    ) -> Result<Resource, Error> {
        let (mut mapping, layers) = (self.unnamed(ResourceKind::Mapping, &properties.place), [Some(properties)]);
        // Every source but a queue needs a starting position.
        let is_stream = properties.get("StartingPosition").is_some();
        let endpoint = match self.index.endpoint(source, kind) {
            Endpoint::Unresolved(_) if kind.is_none() && !is_stream && self.index.is_unknown(source) => {
                self.index.endpoint(source, Some(ResourceKind::Queue))
            }
            endpoint => endpoint,
        };
        dialect.read(&mut mapping, keys::MAPPING, &layers)?;
        if matches!(endpoint, Endpoint::Resource(ResourceKind::Stream, _)) {
            dialect.read(&mut mapping, keys::STREAM_MAPPING, &layers)?;
            if dialect == CloudFormation {
                let key = "DestinationConfig.OnFailure.Destination";
                mapping.set("on_failure", key, FileUnit::Plain, SettingState::Absent);
                self.link(&mut mapping, LinkRole::OnFailure, key, &layers, None);
            }
            if self.index.is_stream_consumer(source) {
                mapping.set(
                    "enhanced_fan_out",
                    key,
                    FileUnit::Plain,
                    SettingState::Read(true.into(), source.place.clone()),
                );
            }
        } else {
            dialect.read(&mut mapping, keys::QUEUE_MAPPING, &layers)?;
        }
        mapping.link(LinkRole::Source, key, source.place.clone(), endpoint);
        mapping.link(LinkRole::Target, "", properties.place.clone(), function);
        Ok(mapping)
    }

    fn invocation(&self, function: &mut Resource, layers: &[Option<&Term>]) -> Result<(), Error> {
        self.link(function, LinkRole::OnFailure, "DestinationConfig.OnFailure.Destination", layers, None);
        CloudFormation.read(function, keys::INVOCATION, layers)
    }

    fn function(&mut self, mut function: Resource, properties: &Term, globals: Option<&Term>) -> Result<(), Error> {
        let layers = [Some(properties), globals];
        CloudFormation.read(&mut function, keys::FUNCTION, &layers)?;
        let is_topic = layers.iter().flatten().find_map(|it| it.text_at("DeadLetterQueue.Type")) == Some("SNS");
        let kind = if is_topic { ResourceKind::SnsTopic } else { ResourceKind::Queue };
        for key in ["DeadLetterQueue.TargetArn", "DeadLetterConfig.TargetArn"] {
            self.link(&mut function, LinkRole::OnFailure, key, &layers, Some(kind));
        }
        self.invocation(&mut function, &layers.map(|layer| layer?.get("EventInvokeConfig")))?;
        let id = function.id.clone();
        self.model.resources.push(function);
        let Some(events) = properties.get("Events") else { return Ok(()) };
        if let Some(reason) = events.value.unknown_reason() {
            self.model.warn(events.place.clone(), format!("the events of `{id}` are not read: {reason}"));
        }
        events.entries().iter().try_for_each(|(name, event)| self.event(&id, name, event))
    }

    /// One of a SAM function's `Events`.
    fn event(&mut self, id: &str, name: &str, event: &Term) -> Result<(), Error> {
        let function = Endpoint::Resource(ResourceKind::Function, id.into());
        let (key, kind) = match event.text_at("Type") {
            Some("SQS") => ("Queue", ResourceKind::Queue),
            Some("Kinesis") => ("Stream", ResourceKind::Stream),
            Some("SNS") => ("Topic", ResourceKind::SnsTopic),
            Some(other @ ("DynamoDB" | "MSK" | "MQ" | "SelfManagedKafka" | "DocumentDB" | "EventBridgeRule")) => {
                self.model
                    .warn(event.place.clone(), format!("`{id}` has an event of type {other}, which is not simulated"));
                return Ok(());
            }
            _ => {
                if let Some(reason) = event.value.unknown_reason() {
                    self.model.warn(event.place.clone(), format!("the event `{name}` of `{id}` is not read: {reason}"));
                }
                return Ok(());
            }
        };
        let properties = self.required(name, event, "Properties")?;
        let source = self.required(name, properties, key)?;
        if kind != ResourceKind::SnsTopic {
            let mapping =
                self.mapping(CloudFormation, function, EventSource { key, arn: source, kind: Some(kind) }, properties)?;
            self.model.resources.push(mapping);
            return Ok(());
        }
        let is_off = |it: &Term| it.value.text().is_some_and(|text| text.eq_ignore_ascii_case("false"));
        let target = match properties.get("SqsSubscription").filter(|it| !is_off(it)) {
            Some(settings) => self.sqs_subscription(function, format!("{id}{name}Queue"), settings)?,
            None => function,
        };
        let topic = self.index.endpoint(source, Some(kind));
        let subscription = self.subscribe(CloudFormation, topic, target, properties)?;
        self.model.resources.push(subscription);
        Ok(())
    }

    /// Puts a queue in front of the function, and gives it. Unless the settings name one, SAM makes it, as `queue_id`.
    fn sqs_subscription(&mut self, function: Endpoint, queue_id: String, settings: &Term) -> Result<Endpoint, Error> {
        let generated = Term { place: settings.place.clone(), value: TermValue::unknown(&queue_id, "") };
        if settings.get("QueueArn").is_none() {
            let mut queue = Resource::new(ResourceKind::Queue, queue_id, settings.place.clone());
            queue.set("visibility_timeout", "", FileUnit::Seconds, SettingState::Absent);
            self.model.resources.push(queue);
        }
        let arn = settings.get("QueueArn").unwrap_or(&generated);
        let source = EventSource { key: "SqsSubscription", arn, kind: Some(ResourceKind::Queue) };
        let mapping = self.mapping(CloudFormation, function, source, settings)?;
        self.model.resources.push(mapping);
        Ok(self.index.endpoint(arn, Some(ResourceKind::Queue)))
    }
}

fn redrive_policy(properties: &Term) -> Result<Option<Term>, Error> {
    let refuse = |policy: &Term| policy.place.error("`RedrivePolicy` must be a map, or JSON text of one", None);
    let policy = properties.get("RedrivePolicy").filter(|it| it.value != TermValue::Map(Vec::new()));
    policy.map(|policy| policy.parsed_as_json().ok_or_else(|| refuse(policy))).transpose()
}

/// The CDK's own name for it: its construct's path, or else its id without the hash.
fn label(id: &str, resource: &Term) -> Option<String> {
    if let Some(path) = resource.get("Metadata").and_then(|it| it.get("aws:cdk:path")?.value.text()) {
        let parts: Vec<_> = path.split('/').skip(1).filter(|part| !["Resource", "Default"].contains(part)).collect();
        return Some(parts.join("/")).filter(|label| !label.is_empty());
    }
    let (stem, hash) = id.split_at_checked(id.len().checked_sub(8)?)?;
    let is_hash = hash.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    (is_hash && !stem.is_empty()).then(|| stem.into())
}
