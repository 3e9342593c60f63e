//! The producers, brokers and jobs that a scenario declares, and what a name refers to.

use queuescope_core::{BrokerId, JobId, Node, ProducerId};

use super::within;
use crate::entry::{Entry, entries};
use crate::error::{Checked, Error, quoted};
use crate::fields::PUBSUB_SUBSCRIPTION;
use crate::limits;
use crate::path::split;
use crate::suggest::suggest;

const TABLES: &[&str] = &["producer", "sqs", "sns", "kafka", "kinesis", "pubsub", "subscription", "job"];

/// What a name must refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Producer,
    /// What can be written to.
    Broker,
    /// That, or a Pub/Sub subscription.
    Reported,
    Queue,
    Topic,
    Log,
    Stream,
    Pubsub,
    Subscription,
    /// What a topic can copy to.
    Subscriber,
    /// Where Lambda can report a failure.
    Destination,
    /// What a job can read.
    Provenance,
    Job,
    /// What a lane can hold.
    Member,
    Any,
}

impl Wanted {
    /// The tables that declare such a thing, and what to call it.
    fn meaning(self) -> (&'static [&'static str], &'static str) {
        match self {
            Wanted::Producer => (&["producer"], "a producer"),
            Wanted::Broker => (&["sqs", "sns", "kafka", "kinesis", "pubsub"], "a broker"),
            Wanted::Reported => (&TABLES[1..7], "a broker"),
            Wanted::Queue => (&["sqs"], "a queue"),
            Wanted::Topic => (&["sns"], "an SNS topic"),
            Wanted::Log => (&["kafka"], "a Kafka topic"),
            Wanted::Provenance => (
                &["sqs", "kafka", "kinesis", "subscription"],
                "a queue, a Kafka topic, a stream or a Pub/Sub subscription",
            ),
            Wanted::Pubsub => (&["pubsub"], "a Pub/Sub topic"),
            Wanted::Subscription => (&["subscription"], "a Pub/Sub subscription"),
            Wanted::Stream => (&["kinesis"], "a stream"),
            Wanted::Subscriber => (&["sqs", "job"], "a queue or a Lambda job"),
            Wanted::Destination => (&["sqs", "sns"], "a queue or an SNS topic"),
            Wanted::Job => (&["job"], "a job"),
            Wanted::Member => (&TABLES[1..], "a broker or a job"),
            Wanted::Any => (TABLES, "a producer, a broker or a job"),
        }
    }

    fn takes(self, entry: &Entry<'_>) -> bool {
        self.meaning().0.contains(&kind(entry))
    }
}

/// The lists hold enabled tables in the order of their ids.
#[derive(Default)]
pub(crate) struct Names<'a> {
    pub producers: Vec<Entry<'a>>,
    pub brokers: Vec<Entry<'a>>,
    pub jobs: Vec<Entry<'a>>,
    /// Every table, with its node if it is enabled.
    pub all: Vec<(Entry<'a>, Option<Node>)>,
}

impl<'a> Names<'a> {
    pub fn gather(top: &Entry<'a>) -> Checked<Self> {
        let mut names = Self::default();
        for (key, _) in entries(top.table).iter().filter(|(key, _)| TABLES.contains(&key.as_str())) {
            for entry in top.all(key) {
                names.declare(&entry, true)?;
                if key == "pubsub" {
                    entry.all("subscriptions").iter().try_for_each(|it| names.declare(it, entry.enabled()))?;
                }
            }
        }
        if names.all.is_empty() {
            let hint = "Start with a [producer.NAME], a broker such as [sqs.NAME], and a [job.NAME].";
            return Err(Error::at("", "has no producer, broker or job").hint(hint));
        }
        Ok(names)
    }

    fn declare(&mut self, entry: &Entry<'a>, has_parent: bool) -> Checked<()> {
        within(self.all.len() as u64 + 1, limits::NODES as u64, "producers, brokers and jobs", &entry.path)?;
        let node = if has_parent && entry.enabled() { Some(self.add(entry)?) } else { None };
        self.all.push((entry.clone(), node));
        Ok(())
    }

    fn add(&mut self, entry: &Entry<'a>) -> Checked<Node> {
        if let Some((first, _)) = self.all.iter().find(|(other, node)| node.is_some() && other.name == entry.name) {
            let predicate = format!("has the same name as {}", quoted(&first.path));
            return Err(Error::at(&entry.path, &predicate).hint("Rename one; they may share a `label`.").on_key());
        }
        let (node, list) = match split(&entry.path).0 {
            "producer" => (Node::Producer(ProducerId(self.producers.len() as u16)), &mut self.producers),
            "job" => (Node::Job(JobId(self.jobs.len() as u16)), &mut self.jobs),
            _ => (Node::Broker(BrokerId(self.brokers.len() as u16)), &mut self.brokers),
        };
        list.push(entry.clone());
        Ok(node)
    }

    pub fn entry(&self, node: Node) -> &Entry<'a> {
        match node {
            Node::Producer(id) => &self.producers[id.index()],
            Node::Broker(id) => &self.brokers[id.index()],
            Node::Job(id) => &self.jobs[id.index()],
        }
    }

    /// What the value at `path` names; `None` if that is disabled.
    pub fn find(&self, name: &str, path: &str, wanted: Wanted) -> Checked<Option<Node>> {
        let mut found = None;
        for (_, node) in self.all.iter().filter(|(entry, _)| entry.name == name && wanted.takes(entry)) {
            found = Some(node.or(found.flatten()));
        }
        found.ok_or_else(|| self.unknown(name, path, wanted, Vec::new()))
    }

    /// Likewise, for a reference that its table cannot do without.
    pub fn find_enabled(&self, entry: &Entry<'_>, key: &str, wanted: Wanted) -> Checked<Node> {
        let name = entry.text(key);
        self.find(name, &entry.path_of(key), wanted)?.ok_or_else(|| {
            let hint = format!("Enable it, or disable {} as well.", quoted(&entry.path));
            entry.error(key, &format!("names {}, which is disabled", quoted(name))).hint(&hint)
        })
    }

    /// The enabled jobs with this name or role, and whether there are disabled ones too.
    pub fn find_jobs(&self, name: &str, path: &str) -> Checked<(Vec<JobId>, bool)> {
        let (mut jobs, mut disabled, mut roles) = (Vec::new(), false, Vec::new());
        for (entry, node) in self.all.iter().filter(|(entry, _)| Wanted::Job.takes(entry)) {
            roles.extend(entry.has("role").then(|| entry.text("role")));
            match node {
                _ if entry.name != name && role(entry) != name => {}
                Some(Node::Job(id)) => jobs.push(*id),
                _ => disabled = true,
            }
        }
        if jobs.is_empty() && !disabled {
            return Err(self.unknown(name, path, Wanted::Job, roles));
        }
        Ok((jobs, disabled))
    }

    fn unknown(&self, name: &str, path: &str, wanted: Wanted, mut known: Vec<&'a str>) -> Box<Error> {
        known.extend(self.all.iter().filter(|(entry, _)| wanted.takes(entry)).map(|(entry, _)| entry.name));
        known.dedup();
        let other = self.all.iter().find(|(entry, _)| entry.name == name).map(|(entry, _)| entry);
        let hint = match other {
            Some(topic) if wanted == Wanted::Provenance && Wanted::Topic.takes(topic) => {
                format!("An SNS topic keeps nothing. Add [sns.{name}.subscriptions.QUEUE], and read that queue.")
            }
            Some(topic) if wanted == Wanted::Provenance && Wanted::Pubsub.takes(topic) => {
                format!("Add [pubsub.{name}.subscriptions.SUB], and read that subscription.")
            }
            _ => suggest(name, &known),
        };
        let named = quoted(other.map_or(name, |entry| &entry.path));
        Error::at(path, &format!("names {named}, which is not {}", wanted.meaning().1)).hint(&hint)
    }
}

/// Which of [`TABLES`] declares it.
pub(super) fn kind<'e>(entry: &'e Entry<'_>) -> &'e str {
    if std::ptr::eq(entry.section, &PUBSUB_SUBSCRIPTION) { "subscription" } else { split(&entry.path).0 }
}

pub(crate) fn role<'a>(job: &Entry<'a>) -> &'a str {
    job.text_or("role", job.name)
}
