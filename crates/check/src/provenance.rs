//! Points a finding at the files that its scenario was imported from, by the scenario's own comments.

use queuescope_core::{Number, Scenario, Value};
use queuescope_format::{Provenance, Setting, Standing, broker_path, parse_duration, to_json};

use crate::Finding;

/// Causes, and the fields of the job or of what it reads that decide them.
const DECIDERS: [(&str, &str); 13] = [
    ("lease-expired", "visibility_timeout ack_deadline lock_duration max_poll_interval batch timeout"),
    ("batch-retried", "batch partial_batch bisect timeout"),
    ("rebalance", "max_poll_interval session_timeout batch ack"),
    ("crash-before-ack never-acked acked-before-work", "ack auto_commit_interval visibility_timeout ack_deadline"),
    ("expired", "retention max_record_age expiry"),
    ("receives-used-up", "max_receives max_attempts batch partial_batch reserved_concurrency"),
    ("blocked", "dead_letter max_retries max_record_age bisect fifo ordering"),
    ("joined-late skipped-by-reset replayed", "start_from offset_retention"),
    ("broker-duplicate producer-resent deduplicated", "fifo exactly_once idempotence"),
    ("out-of-order", "fifo ordering parallelization"),
    ("skipped-after-error", "max_retries max_record_age on_failure on_error"),
    ("taken-by-other-job multiple-paths", "from group"),
    ("write-rejected filtered", "shards filter"),
];

/// Words of the clause in which an explanation gives a field's value.
const PHRASES: [(&str, &str); 8] = [
    ("timeout", "timed out after"),
    ("visibility_timeout", "hid it for"),
    ("max_receives", "the limit is"),
    ("max_attempts", "the limit is"),
    ("ack_deadline", "the deadline was"),
    ("max_poll_interval", "between polls"),
    ("session_timeout", "its session of"),
    ("retention", "retention is"),
];

/// Flags that the files spell as `true` and `false` too.
const FLAGS: &str = "fifo bisect ordering exactly_once retain_acked idempotence";

/// A setting in the user's files that bears on a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decider {
    pub path: String,
    pub source: Provenance,
}

impl Decider {
    /// Such as "VisibilityTimeout (template.yaml:14)".
    pub fn words(&self) -> String {
        format!("{} ({})", self.source.key, whereabouts(&self.source))
    }
}

fn whereabouts(source: &Provenance) -> String {
    match source.standing {
        Standing::Default => format!("not set at {}", source.place),
        Standing::Unresolved => format!("unresolved at {}, so a stand-in was run", source.place),
        Standing::Read | Standing::Assumed => source.place.clone(),
    }
}

fn has(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}

fn field_of(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// `overrides` are settings made since the import: what they set is no longer the files' doing.
pub(crate) fn point_home(
    finding: &mut Finding,
    scenario: &Scenario,
    sources: &[(String, Provenance)],
    overrides: &[Setting],
) {
    let Some(job) = scenario.job_ids().find(|job| scenario.job(*job).name == finding.job) else { return };
    let read = scenario.source(job);
    let mut tables = vec![format!("job.{}", finding.job), broker_path(scenario, read)];
    let subscriber = if scenario.broker(read).is_internal() { &finding.job } else { &scenario.broker(read).name };
    for topic in scenario.broker_ids().filter(|topic| scenario.broker(*topic).subscribers().contains(&read)) {
        tables.push(format!("{}.subscriptions.{subscriber}", broker_path(scenario, topic)));
    }
    tables.dedup();
    let source = |path: &str| sources.iter().find(|(known, _)| known == path).map(|(_, source)| source);
    let fields = DECIDERS.iter().find(|(causes, _)| has(causes, finding.harm.name())).map_or("", |(_, fields)| fields);
    let usual = fields.split(' ').flat_map(|field| tables.iter().map(move |table| format!("{table}.{field}")));
    let overrun = finding.overrun.clone();
    for path in overrun.iter().cloned().chain(usual.filter(|path| Some(path) != overrun.as_ref())) {
        let Some(source) = source(&path).filter(|_| overrides.iter().all(|it| it.path != path)) else { continue };
        let usual = PHRASES.iter().find(|(field, _)| *field == field_of(&path)).map(|(_, phrase)| *phrase);
        let phrase = if Some(&path) == overrun.as_ref() { Some(" × ") } else { usual };
        if let Some(end) = phrase.and_then(|phrase| end_of_clause(&finding.explanation, phrase)) {
            finding.explanation.insert_str(end, &format!(" ({})", whereabouts(source)));
        }
        finding.deciders.push(Decider { path, source: source.clone() });
    }
    let edits = |settings: &[Setting]| settings.iter().filter_map(|it| Some(edit(it, source(&it.path)?))).collect();
    finding.edits = finding.fixes.iter().map(|fix| edits(&fix.settings)).collect();
}

fn end_of_clause(text: &str, phrase: &str) -> Option<usize> {
    let start = text.find(phrase)?;
    ["; ", ". "].iter().filter_map(|stop| Some(start + text[start..].find(stop)?)).min()
}

/// One setting of a fix, in the file's own words.
fn edit(setting: &Setting, source: &Provenance) -> String {
    let (Provenance { key, place, .. }, field) = (source, field_of(&setting.path));
    match (spelling(field, &setting.value, source), field) {
        (Some(value), _) => format!("Set {key} to {value} ({place})"),
        (None, "filter" | "filter_scope" | "reserved_concurrency") if setting.value == "".into() => {
            format!("Remove {key} ({place})")
        }
        (None, "dead_letter" | "on_failure") => format!("Point {key} at a new destination ({place})"),
        (None, _) => format!("Change {key} to match ({place})"),
    }
}

fn spelling(field: &str, value: &Value, Provenance { key, unit, .. }: &Provenance) -> Option<String> {
    let micros = match value {
        Value::Number(Number { millionths }) => u64::try_from(*millionths).ok(),
        _ => parse_duration(value.as_text()).map(|length| length.0),
    };
    let counted_in = |unit: u64| micros.map(|micros| micros.div_ceil(unit));
    let key = key.to_ascii_lowercase();
    Some(match (field, value, unit.as_str()) {
        (.., "milliseconds") => counted_in(1_000)?.to_string(),
        (.., "seconds") => counted_in(1_000_000)?.to_string(),
        (.., "seconds as text") => format!("\"{}s\"", counted_in(1_000_000)?),
        (.., "hours") => counted_in(3_600_000_000)?.to_string(),
        (_, Value::Number(_), "") => to_json(value, false),
        (_, Value::Bool(flag), _) if has(FLAGS, field) => flag.to_string(),
        ("partial_batch", Value::Bool(true), _) if key.ends_with('s') => "[\"ReportBatchItemFailures\"]".into(),
        ("partial_batch", Value::Bool(true), _) => "ReportBatchItemFailures".into(),
        ("start_from", ..) if value.as_text() == "earliest" => {
            if key.contains("position") { "TRIM_HORIZON" } else { "earliest" }.into()
        }
        // Unset, a scenario takes one message at a time; the vendors do not.
        ("batch", ..) if *value == "".into() => "1".into(),
        ("ack", ..) if key.contains("auto") && *value == "".into() => "false, and commit after each record".into(),
        _ => return None,
    })
}
