//! A pinned run, exactly as it was pinned, beside the run of the system on screen.

use std::cmp::Ordering;

use queuescope_core::{Duration, JobReport, Report, Scenario, Stopped, Value};
use queuescope_format::{Document, Error, words};
use serde::{Deserialize, Serialize};

use super::tree::plain_text;

/// The two scenarios to run.
pub struct Pair {
    pub pinned: Side,
    pub draft: Side,
}

pub struct Side {
    tree: Value,
    pub scenario: Scenario,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// `None` if the two have different seeds.
    pub seed: Option<u64>,
    /// The values that differ, labelled by their paths.
    pub changes: Vec<Difference>,
    /// Each job of either run.
    pub jobs: Vec<JobComparison>,
    pub totals: Vec<Difference>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct JobComparison {
    pub name: String,
    pub measures: Vec<Difference>,
}

/// One thing in both runs, in words. The two may be equal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub label: String,
    /// `None` where that run has no such thing.
    pub pinned: Option<String>,
    pub draft: Option<String>,
    pub verdict: Option<Verdict>,
}

/// On the draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Better,
    Worse,
}

struct Measure {
    label: &'static str,
    count: fn(&JobReport) -> u64,
    less_is_better: bool,
}

const MEASURES: [Measure; 6] = [
    // More handled once may only mean that more were sent.
    Measure { label: "Once", count: |job| job.once, less_is_better: false },
    Measure { label: "Twice or more", count: |job| job.duplicated, less_is_better: true },
    Measure { label: "Missed", count: |job| job.missed, less_is_better: true },
    Measure { label: "Dead letters", count: |job| job.dead_lettered, less_is_better: true },
    Measure { label: "Pending", count: |job| job.pending, less_is_better: true },
    Measure { label: "Out of order", count: |job| job.out_of_order, less_is_better: true },
];

impl Measure {
    fn compare(&self, pinned: Option<&JobReport>, draft: Option<&JobReport>) -> Difference {
        let (pinned, draft) = (pinned.map(self.count), draft.map(self.count));
        let verdict = match pinned.zip(draft).map(|(pinned, draft)| draft.cmp(&pinned)) {
            Some(Ordering::Less) if self.less_is_better => Some(Verdict::Better),
            Some(Ordering::Greater) if self.less_is_better => Some(Verdict::Worse),
            _ => None,
        };
        Difference {
            label: self.label.into(),
            pinned: pinned.map(words::count),
            draft: draft.map(words::count),
            verdict,
        }
    }
}

impl Side {
    fn new(document: Document) -> Result<Self, Error> {
        Ok(Self { scenario: document.figure(&[])?.scenario, tree: document.tree })
    }

    fn job_names(&self) -> impl Iterator<Item = &str> {
        self.scenario.jobs.iter().map(|job| job.name.as_str())
    }

    fn job<'a>(&self, report: &'a Report, name: &str) -> Option<&'a JobReport> {
        report.jobs.get(self.job_names().position(|job| job == name)?)
    }
}

impl Pair {
    pub fn new(pinned: &str, draft: &str) -> Result<Self, Error> {
        let draft = Side::new(Document::parse("the draft", draft)?)?;
        Ok(Self { pinned: Side::new(Document::parse("the pinned run", pinned)?)?, draft })
    }

    /// Takes the reports of the two scenarios.
    pub fn compare(&self, pinned: &Report, draft: &Report) -> Comparison {
        let removed_jobs = self.pinned.job_names().filter(|name| self.draft.job(draft, name).is_none());
        let jobs = self.draft.job_names().chain(removed_jobs).map(|name| {
            let (pinned, draft) = (self.pinned.job(pinned, name), self.draft.job(draft, name));
            let measures = MEASURES.iter().map(|measure| measure.compare(pinned, draft)).collect();
            JobComparison { name: name.into(), measures }
        });
        let total = |label: &str, describe: fn(&Report) -> String| Difference {
            label: label.into(),
            pinned: Some(describe(pinned)),
            draft: Some(describe(draft)),
            verdict: None,
        };
        let totals = vec![
            total("Sent", |report| words::count(report.published)),
            total("Ends after", ending),
            total("Bill", |report| words::dollars(report.cost())),
        ];
        let mut changes = Vec::new();
        collect_changes("", Some(&self.pinned.tree), Some(&self.draft.tree), &mut changes);
        let seed = Some(self.draft.scenario.seed).filter(|seed| *seed == self.pinned.scenario.seed);
        Comparison { seed, changes, jobs: jobs.collect(), totals }
    }
}

fn ending(report: &Report) -> String {
    let after = words::duration(Duration::millis(report.ended_at.millis()));
    match report.stopped {
        Stopped::Idle | Stopped::RunFor => after,
        Stopped::Budget { .. } => format!("never; stopped at {after}"),
    }
}

/// Goes into tables that both sides have, and into lists of tables such as the events.
fn collect_changes(path: &str, pinned: Option<&Value>, draft: Option<&Value>, changes: &mut Vec<Difference>) {
    if pinned == draft {
        return;
    }
    let path_of = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let (pinned_items, draft_items) = (pinned.map_or(&[][..], Value::items), draft.map_or(&[][..], Value::items));
    let lists_tables = |items: &[Value]| matches!(items.first(), Some(Value::Table(_)));

    if let (Some(pinned @ Value::Table(_)), Some(draft @ Value::Table(_))) = (pinned, draft) {
        let added = draft.entries().iter().filter(|(key, _)| pinned.get(key).is_none());
        for (key, _) in pinned.entries().iter().chain(added) {
            collect_changes(&path_of(key), pinned.get(key), draft.get(key), changes);
        }
    } else if lists_tables(pinned_items) || lists_tables(draft_items) {
        for index in 0..pinned_items.len().max(draft_items.len()) {
            collect_changes(&path_of(&index.to_string()), pinned_items.get(index), draft_items.get(index), changes);
        }
    } else {
        let (pinned, draft) = (pinned.map(plain_text), draft.map(plain_text));
        changes.push(Difference { label: path.into(), pinned, draft, verdict: None });
    }
}
