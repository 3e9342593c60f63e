//! The model's resources as the scenario's tables.

use std::collections::BTreeMap;

use queuescope_core::Value;
use queuescope_format::fields::{self, Only, Section};
use queuescope_format::{Source, Standing, from_json, to_json};

use super::draft::{Draft, Line, Table, source};
use super::names::{Names, valid};
use crate::model::{End, Gap, Kind, Link, Model, Place, Resource, Role, Setting, State, Unit, whole};

/// In the order in which they get their names: each kind's word, and what must be known of one that is defined elsewhere.
const NAMED: [(Kind, &str, &[&str]); 8] = [
    (Kind::Queue, "queue", &["fifo", "visibility_timeout", "dead_letter"]),
    (Kind::SnsTopic, "topic", &["fifo"]),
    (Kind::Stream, "stream", &["shards"]),
    (Kind::KafkaTopic, "topic", &["partitions"]),
    (Kind::PubsubTopic, "topic", &[]),
    (Kind::PubsubSubscription, "subscription", &["ack_deadline"]),
    (Kind::Function, "function", &["timeout"]),
    (Kind::Consumer, "job", &[]),
];

pub struct Tables<'a> {
    model: &'a Model,
    named: BTreeMap<(Kind, &'a str), String>,
    pub names: Names,
    pub draft: Draft,
    /// The brokers that only take what failed elsewhere.
    pub sidings: Vec<String>,
}

/// Adds what the links name but the files do not define, and drops what leads to or from the unknown.
pub fn complete(model: &mut Model) {
    let mut gaps = Vec::new();
    model.resources.retain(|resource| {
        let mut is_whole = true;
        for link in &resource.links {
            let End::Unresolved(reason) = &link.to else { continue };
            let what = match (link.role, resource.kind) {
                (Role::DeadLetter | Role::OnFailure, _) => "a destination for failures".into(),
                (_, Kind::Mapping) => "an event source".into(),
                (_, Kind::SnsSubscription) => "a subscription".into(),
                _ => format!("`{}`", resource.id),
            };
            gaps.push(Gap { place: link.place.clone(), text: format!("{what} is left out: {reason}") });
            is_whole &= matches!(link.role, Role::DeadLetter | Role::OnFailure);
        }
        is_whole
    });
    model.gaps.extend(gaps);
    for link in model.resources.iter().flat_map(|resource| resource.links.clone()).collect::<Vec<_>>() {
        let End::Resource(kind, id) = link.to else { continue };
        if model.find(kind, &id).is_none() {
            let mut outside = Resource::new(kind, id, link.place.clone());
            for field in NAMED.iter().filter(|it| it.0 == kind).flat_map(|it| it.2) {
                outside.set(
                    field,
                    "",
                    Unit::Plain,
                    State::Unresolved(link.place.clone(), "it is defined elsewhere".into()),
                );
            }
            model.gap(link.place, format!("`{}` is not defined in these files, so a stand-in is run", outside.id));
            model.resources.push(outside);
        }
    }
}

impl<'a> Tables<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (mut names, mut named) = (Names::default(), BTreeMap::new());
        for (kind, word, _) in NAMED {
            let mut resources: Vec<_> = model.resources.iter().filter(|it| it.kind == kind).collect();
            resources.sort_by_key(|it| valid(&it.id) != it.id);
            named.extend(resources.into_iter().map(|it| ((kind, it.id.as_str()), names.claim(&it.id, word))));
        }
        let draft = Draft { gaps: model.gaps.clone(), ..Draft::default() };
        let mut tables = Self { model, named, names, draft, sidings: Vec::new() };
        let failures =
            model.resources.iter().flat_map(|it| [Role::DeadLetter, Role::OnFailure].map(|role| tables.end(it, role)));
        tables.sidings = failures.flatten().map(|siding| tables.name(siding)).collect();
        for kinds in [
            &[Kind::SnsTopic, Kind::PubsubTopic][..],
            &[Kind::Queue, Kind::Stream, Kind::KafkaTopic],
            &[Kind::Function, Kind::Consumer],
        ] {
            model.resources.iter().filter(|it| kinds.contains(&it.kind)).for_each(|it| tables.add(it));
        }
        tables
    }

    fn name(&self, resource: &Resource) -> String {
        self.named.get(&(resource.kind, resource.id.as_str())).cloned().unwrap_or_default()
    }

    fn end(&self, resource: &Resource, role: Role) -> Option<&'a Resource> {
        let End::Resource(kind, id) = &resource.linked(role)?.to else { return None };
        self.model.find(*kind, id)
    }

    /// The resources of a kind whose link in this role leads to `to`.
    fn leading_to(&self, to: &Resource, kind: Kind, role: Role) -> Vec<&'a Resource> {
        let leads = |link: &Link| matches!(&link.to, End::Resource(kind, id) if *kind == to.kind && *id == to.id);
        self.model.resources.iter().filter(|it| it.kind == kind && it.linked(role).is_some_and(leads)).collect()
    }

    fn gap(&mut self, place: &Place, text: String) {
        self.draft.gaps.push(Gap { place: place.clone(), text });
    }

    fn table(&self, path: String, resource: &Resource, section: &Section) -> Table {
        let mut table = Table::new(path, Some(&resource.place));
        // A name is ASCII, so it may keep little of the id.
        if let Some(label) = resource.label.as_ref().or(Some(&resource.id).filter(|id| !id.is_ascii())) {
            table.plain("label", label.as_str());
        }
        self.fill(&mut table, resource, section);
        table
    }

    fn fill(&self, table: &mut Table, resource: &Resource, section: &Section) {
        for setting in &resource.settings {
            if setting.state != State::Absent || table.line(setting.field).is_none() {
                table.lines.retain(|line| line.field != setting.field);
                table
                    .lines
                    .extend(section.field(setting.field).map(|field| line(setting, &resource.place, field.default)));
            }
        }
    }

    fn refer(&self, table: &mut Table, field: &'static str, resource: &Resource, role: Role) {
        let (Some(link), Some(end)) = (resource.linked(role), self.end(resource, role)) else {
            if let Some(Link { to: End::Unresolved(reason), key, place, .. }) = resource.linked(role) {
                let setting = Setting {
                    field,
                    key: key.clone(),
                    unit: Unit::Plain,
                    state: State::Unresolved(place.clone(), reason.clone()),
                };
                table.lines.retain(|line| line.field != field);
                table.lines.push(line(&setting, place, ""));
                // A limit on deliveries means nothing without somewhere to go.
                let limits =
                    table.lines.iter_mut().filter(|line| ["max_receives", "max_attempts"].contains(&line.field));
                limits.for_each(|line| line.in_force = false);
            }
            return;
        };
        table.put(
            field,
            self.name(end),
            Some(source(Standing::Read, &link.key, Some(&link.place), "")),
            Some(&link.place),
        );
    }

    fn add(&mut self, resource: &Resource) {
        let name = self.name(resource);
        let (word, section) = match resource.kind {
            Kind::Queue => ("sqs", &fields::SQS),
            Kind::SnsTopic => ("sns", &fields::SNS),
            Kind::Stream => ("kinesis", &fields::KINESIS),
            Kind::KafkaTopic => ("kafka", &fields::KAFKA),
            Kind::PubsubTopic => ("pubsub", &fields::PUBSUB),
            Kind::Function => return self.function(resource),
            _ => ("job", &fields::JOB),
        };
        let mut table = self.table(format!("{word}.{name}"), resource, section);
        self.refer(&mut table, "from", resource, Role::Source);
        self.refer(&mut table, "dead_letter", resource, Role::DeadLetter);
        self.refer(&mut table, "on_failure", resource, Role::OnFailure);
        self.draft.tables.push(table);
        for subscription in self.leading_to(resource, Kind::PubsubSubscription, Role::Source) {
            let path = format!("pubsub.{name}.subscriptions.{}", self.name(subscription));
            let mut table = self.table(path, subscription, &fields::PUBSUB_SUBSCRIPTION);
            self.refer(&mut table, "dead_letter", subscription, Role::DeadLetter);
            self.draft.tables.push(table);
        }
        for subscription in self.leading_to(resource, Kind::SnsSubscription, Role::Source) {
            self.subscription(&name, subscription);
        }
    }

    fn subscription(&mut self, topic: &str, subscription: &Resource) {
        let Some(target) = self.end(subscription, Role::Target) else { return };
        let path = format!("sns.{topic}.subscriptions.{}", self.name(target));
        if self.draft.tables.iter().any(|table| table.path == path) {
            return self.gap(
                &subscription.place,
                format!("a second subscription of `{}` to `{topic}` is left out", target.id),
            );
        }
        let mut table = self.table(path, subscription, &fields::SUBSCRIPTION);
        let has_filter = table.value("filter").is_some();
        table.lines.retain(|line| match line.field {
            "raw" => target.kind == Kind::Queue || line.value == true.into(),
            "filter_scope" => has_filter,
            _ => true,
        });
        if let Some(link) = subscription.linked(Role::DeadLetter) {
            self.gap(
                &link.place,
                "a subscription's own dead-letter queue is not simulated: here SNS always delivers".into(),
            );
        }
        self.draft.tables.push(table);
    }

    /// A job has one input, so a function becomes a job for each.
    fn function(&mut self, function: &Resource) {
        let name = self.name(function);
        let is_subscribed = !self.leading_to(function, Kind::SnsSubscription, Role::Target).is_empty();
        let mappings = self.leading_to(function, Kind::Mapping, Role::Target).into_iter().map(Some);
        for (nth, mapping) in is_subscribed.then_some(None).into_iter().chain(mappings).enumerate() {
            let read = mapping.and_then(|mapping| self.end(mapping, Role::Source));
            let own = match read.filter(|_| nth > 0) {
                Some(read) => self.names.claim(&format!("{name}-{}", self.name(read)), "function"),
                None => name.clone(),
            };
            let mut table = self.table(format!("job.{own}"), function, &fields::JOB);
            table.lines.insert(
                0,
                Line { field: "runtime", value: "lambda".into(), in_force: true, source: None, place: None },
            );
            if let Some(mapping) = mapping {
                // The function's own are for when it is invoked asynchronously.
                table.lines.retain(|line| !["max_retries", "max_record_age", "on_failure"].contains(&line.field));
                self.refer(&mut table, "from", mapping, Role::Source);
                self.fill(&mut table, mapping, &fields::JOB);
                let filter = mapping.setting("filter").map(|setting| &setting.state);
                if let Some(State::Read(_, place) | State::Unresolved(place, _)) = filter {
                    self.gap(
                        place,
                        format!("the event filter of `{own}` is not simulated: here it gets every message"),
                    );
                }
            }
            self.refer(&mut table, "on_failure", mapping.unwrap_or(function), Role::OnFailure);
            if nth > 0 && table.value("reserved_concurrency").is_some() {
                self.gap(
                    &function.place,
                    format!("the sources of `{name}` share its reserved concurrency; here each has it all"),
                );
            }
            tidy_defaults(&mut table, read.map(|read| read.kind));
            self.draft.tables.push(table);
        }
    }
}

/// Shows Lambda's own defaults for this kind of source, and none that does not apply to it.
fn tidy_defaults(job: &mut Table, reads: Option<Kind>) {
    job.lines.retain(|line| {
        let applies = match fields::JOB.field(line.field).map_or(Only::All, |field| field.only) {
            Only::QueueMappings => reads == Some(Kind::Queue),
            Only::Logs | Only::Streams | Only::StreamMappings => reads == Some(Kind::Stream),
            Only::Retriers | Only::HasFailureDestination => reads != Some(Kind::Queue),
            _ => line.field != "enabled" || line.in_force || line.is(Standing::Unresolved),
        };
        applies || line.is(Standing::Read)
    });
    for line in job.lines.iter_mut().filter(|line| !line.in_force && line.is(Standing::Default)) {
        match (line.field, reads) {
            ("batch", Some(Kind::Stream)) => line.value = whole(100),
            ("batch", _) => line.value = whole(10),
            ("max_retries", None) => line.value = whole(2),
            ("max_record_age", None) => line.value = "6h".into(),
            _ => {}
        }
    }
}

fn line(setting: &Setting, resource: &Place, default: &str) -> Line {
    let (standing, value, place, remark) = match &setting.state {
        State::Read(value, place) => (Standing::Read, Some(value), place, ""),
        State::Absent => (Standing::Default, None, resource, "not set"),
        State::Default(value) => (Standing::Default, Some(value), resource, "not set"),
        State::Assumed(value, why) => (Standing::Assumed, Some(value), resource, why.as_str()),
        State::Unresolved(place, reason) => (Standing::Unresolved, None, place, reason.as_str()),
    };
    let (unit, suffix) = match setting.unit {
        Unit::Plain => ("", ""),
        Unit::Milliseconds => ("milliseconds", "ms"),
        Unit::Seconds => ("seconds", "s"),
        Unit::SecondsText => ("seconds as text", "s"),
        Unit::Hours => ("hours", "h"),
        Unit::Mebibytes => ("MiB", "MiB"),
    };
    let shown = match value {
        Some(value) if *value == whole(-1) && ["max_retries", "max_record_age"].contains(&setting.field) => {
            "unlimited".into()
        }
        Some(number @ Value::Number(_)) if !suffix.is_empty() => format!("{}{suffix}", to_json(number, false)).into(),
        // TOML has no null, which a filter may test for.
        Some(policy @ Value::Table(_)) if to_json(policy, false).contains("null") => to_json(policy, false).into(),
        Some(value) => value.clone(),
        // Their defaults apply only with a dead-letter queue, and would read as a limit without one.
        None if ["max_receives", "max_attempts"].contains(&setting.field) => Value::Null,
        None if standing == Standing::Unresolved || default.is_empty() => Value::Null,
        None => from_json(default).unwrap_or_else(|_| default.into()),
    };
    let source = Source { unit: unit.into(), ..source(standing, &setting.key, Some(place), remark) };
    Line {
        field: setting.field,
        value: shown,
        in_force: value.is_some(),
        source: Some(source),
        place: Some(place.clone()),
    }
}
