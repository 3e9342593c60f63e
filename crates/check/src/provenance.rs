//! Points a finding at the files that its scenario was imported from.

use queuescope_core::{JobId, Scenario};
use queuescope_explain::{Overrun, file_edit};
use queuescope_format::{Provenance, ProvenanceKind, ProvenanceMap, Setting, broker_path};
use serde::{Deserialize, Serialize};

use crate::judge::Symptom;

/// A setting in the user's files that bears on a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decider {
    /// Its path in the scenario.
    pub path: String,
    pub source: Provenance,
}

impl Decider {
    /// Such as "VisibilityTimeout (template.yaml:14)".
    pub fn words(&self) -> String {
        format!("{}{}", self.source.key, self.note())
    }

    /// What follows a mention of the setting: " (template.yaml:14)".
    pub(crate) fn note(&self) -> String {
        let place = &self.source.place;
        match self.source.kind {
            ProvenanceKind::Read | ProvenanceKind::Assumed => format!(" ({place})"),
            ProvenanceKind::Default => format!(" (not set at {place})"),
            ProvenanceKind::Unresolved => format!(" (unresolved at {place}, so a stand-in was run)"),
        }
    }

    pub(crate) fn field(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }
}

/// Where a scenario's values came from. It has nothing to say of one that was not imported.
pub(crate) struct SourceFiles<'a> {
    pub scenario: &'a Scenario,
    pub provenance: &'a ProvenanceMap,
    /// Settings made since the import. What they set is no longer the files' doing.
    pub overrides: &'a [Setting],
}

impl SourceFiles<'_> {
    /// The overrun's limit if there is one, then each of the harm's deciding fields that the files give.
    pub fn deciders(&self, symptom: Symptom, overrun: Option<&Overrun>) -> Vec<Decider> {
        let mut paths = Vec::from_iter(overrun.map(|overrun| overrun.path().to_string()));
        let tables = self.tables_of(symptom.job);
        for field in symptom.harm.deciding_fields() {
            for path in tables.iter().map(|table| format!("{table}.{field}")) {
                if !paths.contains(&path) {
                    paths.push(path);
                }
            }
        }
        paths.retain(|path| self.overrides.iter().all(|setting| setting.path != *path));
        paths
            .into_iter()
            .filter_map(|path| Some(Decider { source: self.provenance.get(&path)?.clone(), path }))
            .collect()
    }

    /// The paths of the job, of what it reads, and of the subscriptions that feed that.
    fn tables_of(&self, job: JobId) -> Vec<String> {
        let scenario = self.scenario;
        let (name, source) = (&scenario.job(job).name, scenario.source(job));
        // A function that a topic invokes is itself named as the subscriber.
        let subscriber = if scenario.broker(source).is_internal() { name } else { &scenario.broker(source).name };
        let mut tables = vec![format!("job.{name}"), broker_path(scenario, source)];
        for (topic, _) in scenario.subscriptions_of(source) {
            tables.push(format!("{}.subscriptions.{subscriber}", broker_path(scenario, topic)));
        }
        tables
    }

    /// What to change in the files, for each of these settings that came from them.
    pub fn edits(&self, settings: &[Setting]) -> Vec<String> {
        settings.iter().filter_map(|setting| Some(file_edit(setting, self.provenance.get(&setting.path)?))).collect()
    }
}
