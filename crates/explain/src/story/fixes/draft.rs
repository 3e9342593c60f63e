//! A fix in the making.

use queuescope_core::{BrokerId, JobId, MessageId, Scenario, System, Value};
use queuescope_format::{Setting, lookup};

use super::{Fix, Remedy};
use crate::sentence::Sentence;

pub(super) struct Draft<'a> {
    pub scenario: &'a Scenario,
    /// The scenario as written, with the reader's settings.
    pub tree: &'a Value,
    /// The job to mend, and the one whose workers run it.
    pub job: JobId,
    pub host: JobId,
    pub source: BrokerId,
    pub message: MessageId,
    /// How many values to pass over, and whether any remedy had a choice of them.
    strength: usize,
    pub scales: bool,
    settings: Vec<Setting>,
}

impl<'a> Draft<'a> {
    pub fn new(scenario: &'a Scenario, tree: &'a Value, job: JobId, message: MessageId, strength: usize) -> Self {
        let (host, source) = (scenario.host(job), scenario.source(job));
        Self { scenario, tree, job, host, source, message, strength, scales: false, settings: Vec::new() }
    }

    /// `None` unless every remedy fits and changes something.
    pub fn propose(&mut self, remedies: &[Remedy]) -> Option<Fix> {
        let mut labels = Vec::new();
        for remedy in remedies {
            let before = self.settings.len();
            labels.push(self.apply(*remedy).filter(|_| self.settings.len() > before)?);
        }
        Some(Fix { label: Sentence::list(labels).plain(self.scenario), settings: std::mem::take(&mut self.settings) })
    }

    /// One of the round values that are larger than `floor`.
    pub fn above(&mut self, floor: u64, rounds: &[u32]) -> Option<u64> {
        self.pick(rounds.iter().map(|round| u64::from(*round)).filter(|round| *round > floor).collect())
    }

    /// The first of the values that has not been tried.
    pub fn pick(&mut self, values: Vec<u64>) -> Option<u64> {
        self.scales = true;
        values.get(self.strength).copied()
    }

    /// Sets the value wherever it is given: in its table, and in any live `set` that would undo that.
    pub fn set(&mut self, table: &str, key: &str, value: Value) {
        let path = format!("{table}.{key}");
        for event in 0..self.events() {
            let live = format!("event.{event}.set.{path}");
            if lookup(self.tree, &live).is_some() {
                self.put(live, value.clone());
            }
        }
        self.put(path, value);
    }

    pub fn unset(&mut self, table: &str, key: &str) {
        self.set(table, key, "".into());
    }

    pub fn put(&mut self, path: String, value: Value) {
        if lookup(self.tree, &path).unwrap_or(&"".into()) != &value {
            self.settings.push(Setting { path, value });
        }
    }

    pub fn events(&self) -> usize {
        self.list("event").len()
    }

    /// The list at a path, where one bare value stands for a list of one.
    pub fn list(&self, path: &str) -> &'a [Value] {
        match lookup(self.tree, path) {
            Some(Value::List(items)) => items,
            Some(bare) => std::slice::from_ref(bare),
            None => &[],
        }
    }

    /// The paths of the tables in a section, such as `job.search`.
    pub fn tables(&self, section: &str) -> Vec<String> {
        match self.tree.get(section) {
            Some(Value::Table(entries)) => entries.iter().map(|(name, _)| format!("{section}.{name}")).collect(),
            _ => Vec::new(),
        }
    }

    pub fn job_path(&self, job: JobId) -> String {
        format!("job.{}", self.scenario.job(job).name)
    }

    pub fn broker_path(&self, id: BrokerId) -> String {
        queuescope_format::broker_path(self.scenario, id)
    }

    /// The paths of the subscriptions that feed the job's queue, or of the one that it reads.
    pub fn subscriptions(&self) -> Vec<String> {
        let source = self.scenario.broker(self.source);
        if let System::PubsubSubscription(_) = source.system {
            return vec![self.broker_path(self.source)];
        }
        let mut paths = self.tables("sns");
        let subscriber = if source.is_internal() { &self.scenario.job(self.host).name } else { &source.name };
        for path in &mut paths {
            *path = format!("{path}.subscriptions.{subscriber}");
        }
        paths.retain(|path| lookup(self.tree, path).is_some());
        paths
    }
}
