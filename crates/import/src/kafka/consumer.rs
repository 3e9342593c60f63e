//! A client's settings become a job, and a topic that no file describes. Only the keys listed here are ever read.

use std::collections::BTreeMap;

use queuescope_core::{Number, Value};
use queuescope_format::{FileUnit, limits};

use super::placeholders::{Placeholders, Resolved};
use super::spring::{self, ACK_MODE, CONCURRENCY};
use super::{Property, relaxed};
use crate::Error;
use crate::model::{Endpoint, FileLine, LinkRole, Model, Resource, ResourceKind, SettingState, whole};

pub const CLIENT_KEYS: [&str; 13] = [
    "group.id",
    "group.instance.id",
    "group.protocol",
    "group.remote.assignor",
    "partition.assignment.strategy",
    "auto.offset.reset",
    "enable.auto.commit",
    "enable.auto.offset.store",
    "auto.commit.interval.ms",
    "max.poll.records",
    "max.poll.interval.ms",
    "session.timeout.ms",
    "metadata.max.age.ms",
];
/// Keys that the Java client does not have.
const LIBRDKAFKA_KEYS: [&str; 8] = [
    "enable.auto.offset.store",
    "enable.partition.eof",
    "fetch.wait.max.ms",
    "metadata.broker.list",
    "queued.max.messages.kbytes",
    "queued.min.messages",
    "sasl.mechanisms",
    "sasl.username",
];
const LEAST_ASSUMED_PARTITIONS: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    Java,
    Librdkafka,
    Spring,
}

/// A setting as the file gives it.
pub struct ClientSetting {
    pub key: String,
    pub text: Resolved,
    pub place: FileLine,
    /// It is in Spring's notation, and not a bare number of milliseconds.
    pub is_duration: bool,
}

pub struct Client {
    pub library: Library,
    given: BTreeMap<&'static str, ClientSetting>,
}

/// Whether a file with this key is a consumer's.
pub fn is_own_key(key: &str) -> bool {
    matches!(key, "key.deserializer" | "value.deserializer")
        || (CLIENT_KEYS.contains(&key) && key != "metadata.max.age.ms")
}

impl ClientSetting {
    pub fn new(entry: &Property, placeholders: &mut Placeholders) -> Result<Self, Error> {
        Ok(Self {
            key: entry.key.clone(),
            text: placeholders.fill(entry)?,
            place: entry.place.clone(),
            is_duration: false,
        })
    }

    /// The value is not quoted: a secret may have been pasted under any key.
    pub fn refusal(&self, wanted: &str) -> Error {
        self.place.error(format!("`{}` must be {wanted}", self.key), None)
    }
}

impl Client {
    pub fn new(library: Library) -> Self {
        Self { library, given: BTreeMap::new() }
    }

    pub fn from_properties(entries: &[Property], placeholders: &mut Placeholders) -> Result<Self, Error> {
        let has = |keys: &[&str]| entries.iter().any(|entry| keys.contains(&entry.key.as_str()));
        let is_java = has(&["key.deserializer", "value.deserializer", "max.poll.records", "sasl.jaas.config"]);
        let mut client = Self::new(if has(&LIBRDKAFKA_KEYS) && !is_java { Library::Librdkafka } else { Library::Java });
        for name in CLIENT_KEYS {
            if let Some(entry) = entries.iter().rfind(|entry| entry.key == name) {
                client.give(name, ClientSetting::new(entry, placeholders)?);
            }
        }
        Ok(client)
    }

    /// An empty value leaves it unset.
    pub fn give(&mut self, name: &'static str, given: ClientSetting) {
        if given.text.as_deref() != Ok("") {
            self.given.insert(name, given);
        }
    }

    pub fn get(&self, name: &str) -> Option<&ClientSetting> {
        self.given.get(name)
    }

    pub fn key(&self, name: &str) -> String {
        match self.get(name) {
            Some(given) => given.key.clone(),
            None if self.library == Library::Spring => spring::usual_key(name),
            None => name.into(),
        }
    }

    /// `convert` gives None for a value that is not `wanted`.
    pub fn state(
        &self,
        name: &str,
        wanted: &str,
        convert: impl Fn(&str) -> Option<Value>,
    ) -> Result<SettingState, Error> {
        let Some(given) = self.get(name) else { return Ok(SettingState::Absent) };
        Ok(match &given.text {
            Ok(text) => SettingState::Read(convert(text).ok_or_else(|| given.refusal(wanted))?, given.place.clone()),
            Err(why) => SettingState::Unresolved(given.place.clone(), why.clone()),
        })
    }

    fn count(&self, name: &str) -> Result<SettingState, Error> {
        self.state(name, "a whole number", |text| text.parse().ok().map(whole))
    }

    fn flag(&self, name: &str) -> Result<SettingState, Error> {
        self.state(name, "true or false", |text| match text.to_lowercase().as_str() {
            "true" => Some(true.into()),
            "false" => Some(false.into()),
            "on" | "yes" | "1" if self.library != Library::Java => Some(true.into()),
            "off" | "no" | "0" if self.library != Library::Java => Some(false.into()),
            _ => None,
        })
    }

    fn copy_time(&self, name: &str, field: &'static str, resource: &mut Resource) -> Result<(), Error> {
        let state = if self.get(name).is_some_and(|given| given.is_duration) {
            let in_milliseconds = |micros: i128| Value::Number(Number { millionths: micros * 1_000 });
            self.state(name, "a duration such as 5s", |text| spring::duration(text).map(in_milliseconds))?
        } else {
            self.count(name)?
        };
        resource.set(field, self.key(name), FileUnit::Milliseconds, state);
        Ok(())
    }

    pub fn add_to(&self, model: &mut Model, id: &str, place: FileLine) -> Result<(), Error> {
        let unused = |id: &String| model.find(ResourceKind::Consumer, id).is_none();
        let id = [id.to_owned()].into_iter().chain((2..).map(|n| format!("{id}-{n}"))).find(unused).unwrap_or_default();
        let mut job = Resource::new(ResourceKind::Consumer, &id, place.clone());
        let group = self.state("group.id", "a name", |name| Some(name.into()))?;
        job.set("group", self.key("group.id"), FileUnit::Plain, group);
        job.set("start_from", self.key("auto.offset.reset"), FileUnit::Plain, self.start()?);
        self.throughput(&mut job)?;
        self.commits(&mut job)?;
        self.copy_time("max.poll.interval.ms", "max_poll_interval", &mut job)?;
        self.copy_time("session.timeout.ms", "session_timeout", &mut job)?;
        self.assignment(&mut job)?;

        let topic = self.assumed_topic(&job)?;
        job.link(LinkRole::Source, "", place, Endpoint::Resource(ResourceKind::KafkaTopic, topic.id.clone()));
        model.resources.extend([topic, job]);
        Ok(())
    }

    /// It has a partition for each of the job's workers.
    fn assumed_topic(&self, job: &Resource) -> Result<Resource, Error> {
        let id = if job.id == "consumer" { "topic".into() } else { format!("{}-topic", job.id) };
        let mut topic = Resource::new(ResourceKind::KafkaTopic, id, job.place.clone());
        let workers = match job.setting("workers").map(|workers| &workers.state) {
            Some(SettingState::Read(workers, _)) => workers.as_whole().filter(|workers| *workers <= limits::PARTITIONS),
            _ => None,
        };
        let partitions = workers.unwrap_or(1).max(LEAST_ASSUMED_PARTITIONS).into();
        let why = "a consumer's settings name no topic or partition count";
        topic.set("partitions", "", FileUnit::Plain, SettingState::Assumed(partitions, why.into()));
        if self.get("metadata.max.age.ms").is_some() {
            self.copy_time("metadata.max.age.ms", "metadata_refresh", &mut topic)?;
        }
        Ok(topic)
    }

    fn start(&self) -> Result<SettingState, Error> {
        let state = self.state("auto.offset.reset", "earliest, latest, none or by_duration", |text| {
            Some(match text.to_lowercase().split(':').next()? {
                "earliest" | "smallest" | "beginning" => "earliest".into(),
                "latest" | "largest" | "end" => "latest".into(),
                "none" | "error" | "by_duration" => Value::Null,
                _ => return None,
            })
        })?;
        Ok(match state {
            SettingState::Read(Value::Null, place) => {
                SettingState::Unresolved(place, "only earliest and latest are simulated".into())
            }
            other => other,
        })
    }

    fn throughput(&self, job: &mut Resource) -> Result<(), Error> {
        if self.library == Library::Spring {
            job.set("workers", self.key(CONCURRENCY), FileUnit::Plain, self.count(CONCURRENCY)?);
        } else {
            let why = "the file does not say how many consumers run";
            job.set("workers", "", FileUnit::Plain, SettingState::Assumed(whole(1), why.into()));
        }
        // librdkafka hands over one record at a time.
        if self.library != Library::Librdkafka {
            let batch = or_default(self.count("max.poll.records")?, whole(500));
            job.set("batch", self.key("max.poll.records"), FileUnit::Plain, batch);
        }
        Ok(())
    }

    fn commits(&self, job: &mut Resource) -> Result<(), Error> {
        const AUTO_COMMIT: &str = "enable.auto.commit";
        let by_hand =
            |ack: &str, how: &str| SettingState::Assumed(ack.into(), format!("the code decides when to {how}"));
        let automatic = if self.library == Library::Librdkafka { "background" } else { "auto" };
        let stores_by_hand =
            matches!(self.flag("enable.auto.offset.store")?, SettingState::Read(Value::Bool(false), _));
        let (key, ack) = match (self.flag(AUTO_COMMIT)?, self.library) {
            (SettingState::Absent | SettingState::Read(Value::Bool(false), _), Library::Spring) => {
                (ACK_MODE, self.ack_mode()?)
            }
            (SettingState::Read(Value::Bool(false), _), _) => {
                (AUTO_COMMIT, by_hand("after-batch", "commit, as auto-commit is off"))
            }
            (_, Library::Librdkafka) if stores_by_hand => {
                ("enable.auto.offset.store", by_hand("after", "store offsets"))
            }
            (SettingState::Read(_, place), _) => (AUTO_COMMIT, SettingState::Read(automatic.into(), place)),
            (other, _) => (AUTO_COMMIT, or_default(other, automatic.into())),
        };
        if matches!(&ack, SettingState::Read(ack, _) | SettingState::Default(ack) if ack.as_text() == automatic) {
            self.copy_time("auto.commit.interval.ms", "auto_commit_interval", job)?;
        }
        job.set("ack", self.key(key), FileUnit::Plain, ack);
        if self.library == Library::Spring {
            let why = "Spring's default error handler skips a record after ten tries; here it gets one";
            job.set("on_error", "", FileUnit::Plain, SettingState::Assumed("skip".into(), why.into()));
        }
        Ok(())
    }

    fn ack_mode(&self) -> Result<SettingState, Error> {
        let modes = ["record", "batch", "manual", "manualimmediate", "time", "count", "counttime"];
        let wanted = "record, batch, time, count, count_time, manual or manual_immediate";
        let state = self.state(ACK_MODE, wanted, |text| {
            Some(relaxed(text)).filter(|mode| modes.contains(&&**mode)).map(Value::from)
        })?;
        let SettingState::Read(mode, place) = state else { return Ok(or_default(state, "after-batch".into())) };
        let manual =
            || format!("the ack mode is manual ({place}), and the listener is taken to acknowledge after its work");
        Ok(match mode.as_text() {
            "record" => SettingState::Read("after".into(), place),
            "batch" => SettingState::Read("after-batch".into(), place),
            "manualimmediate" => SettingState::Assumed("after".into(), manual()),
            "manual" => SettingState::Assumed("after-batch".into(), manual()),
            _ => SettingState::Assumed(
                "after-batch".into(),
                format!("commits by time or count ({place}) are simulated as one for each batch"),
            ),
        })
    }
}

fn or_default(state: SettingState, default: Value) -> SettingState {
    if state == SettingState::Absent { SettingState::Default(default) } else { state }
}
