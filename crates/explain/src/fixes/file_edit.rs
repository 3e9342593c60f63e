//! A fix's setting as an edit to the infrastructure file that the scenario was imported from.

use queuescope_core::{Duration, Number, Value};
use queuescope_format::{FileUnit, Provenance, Setting, parse_duration, to_json};

/// Such as "Set VisibilityTimeout to 120 (template.yaml:14)". `source` is where the setting's path came from.
pub fn file_edit(setting: &Setting, source: &Provenance) -> String {
    let Provenance { key, place, .. } = source;
    let field = setting.path.rsplit('.').next().unwrap_or_default();
    if let Some(value) = spelling(field, &setting.value, source) {
        return format!("Set {key} to {value} ({place})");
    }
    match field {
        "filter" | "filter_scope" | "reserved_concurrency" if is_unset(&setting.value) => {
            format!("Remove {key} ({place})")
        }
        "dead_letter" | "on_failure" => format!("Point {key} at a new destination ({place})"),
        _ => format!("Change {key} to match ({place})"),
    }
}

/// The value as the file would have it, if that is known.
fn spelling(field: &str, value: &Value, source: &Provenance) -> Option<String> {
    let counted_in = |unit: Duration| Some(length(value)?.0.div_ceil(unit.0));
    match source.unit {
        FileUnit::Milliseconds => Some(counted_in(Duration::millis(1))?.to_string()),
        FileUnit::Seconds => Some(counted_in(Duration::seconds(1))?.to_string()),
        FileUnit::SecondsText => Some(format!("\"{}s\"", counted_in(Duration::seconds(1))?)),
        FileUnit::Hours => Some(counted_in(Duration::hours(1))?.to_string()),
        FileUnit::Mebibytes => None,
        FileUnit::Plain => plain_spelling(field, value, &source.key.to_ascii_lowercase()),
    }
}

fn plain_spelling(field: &str, value: &Value, lowercase_key: &str) -> Option<String> {
    let words = match (field, value) {
        // A key in the plural, such as `FunctionResponseTypes`, takes a list.
        ("partial_batch", Value::Bool(true)) if lowercase_key.ends_with('s') => "[\"ReportBatchItemFailures\"]",
        ("partial_batch", Value::Bool(true)) => "ReportBatchItemFailures",
        (_, Value::Number(_) | Value::Bool(_)) => return Some(to_json(value, false)),
        ("start_from", _) if value.as_text() == "earliest" => {
            if lowercase_key.contains("position") {
                "TRIM_HORIZON"
            } else {
                "earliest"
            }
        }
        // Unset, a scenario takes one message at a time; the vendors do not.
        ("batch", _) if is_unset(value) => "1",
        ("ack", _) if is_unset(value) && lowercase_key.contains("auto") => "false, and commit after each record",
        _ => return None,
    };
    Some(words.into())
}

fn length(value: &Value) -> Option<Duration> {
    match value {
        // A bare number is in seconds, so its millionths are microseconds.
        Value::Number(Number { millionths }) => u64::try_from(*millionths).ok().map(Duration),
        _ => parse_duration(value.as_text()),
    }
}

fn is_unset(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.is_empty())
}
