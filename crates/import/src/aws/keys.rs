//! Which keys hold the settings that are modelled, and how each is read. No other key is ever copied.

use queuescope_core::Value;
use queuescope_format::{Error, FileUnit};

use super::term::{Term, TermValue, scalar};
use crate::model::{FileLine, Resource, SettingState};

#[derive(Clone, Copy)]
pub enum ValueFormat {
    Number(FileUnit),
    Flag,
    /// The file's words, and the scenario's for each.
    Words(&'static [(&'static str, &'static str)]),
    /// A list that may hold `ReportBatchItemFailures`.
    Responses,
    Policy,
    /// Only that it is there.
    Present,
}

/// One setting, as the scenario and the two dialects call it.
#[derive(Clone, Copy)]
pub struct Key {
    field: &'static str,
    cloudformation: &'static str,
    /// Empty if `serverless.yml` has no key of its own for it.
    serverless: &'static str,
    value_format: ValueFormat,
}

impl Key {
    const fn new(field: &'static str, cloudformation: &'static str, value_format: ValueFormat) -> Self {
        Self { field, cloudformation, serverless: "", value_format }
    }

    const fn or_serverless(self, serverless: &'static str) -> Self {
        Self { serverless, ..self }
    }
}

const COUNT: ValueFormat = ValueFormat::Number(FileUnit::Plain);
const SECONDS: ValueFormat = ValueFormat::Number(FileUnit::Seconds);

pub const QUEUE: &[Key] = &[
    Key::new("fifo", "FifoQueue", ValueFormat::Flag),
    Key::new("visibility_timeout", "VisibilityTimeout", SECONDS),
    Key::new("retention", "MessageRetentionPeriod", SECONDS),
    Key::new("delay", "DelaySeconds", SECONDS),
];
pub const REDRIVE: Key = Key::new("max_receives", "maxReceiveCount", COUNT);
pub const TOPIC: &[Key] = &[Key::new("fifo", "FifoTopic", ValueFormat::Flag)];
pub const STREAM: &[Key] = &[
    Key::new("shards", "ShardCount", COUNT),
    Key::new("retention", "RetentionPeriodHours", ValueFormat::Number(FileUnit::Hours)),
];
pub const SUBSCRIPTION: &[Key] = &[
    Key::new("filter", "FilterPolicy", ValueFormat::Policy).or_serverless("filterPolicy"),
    Key::new(
        "filter_scope",
        "FilterPolicyScope",
        ValueFormat::Words(&[("MessageAttributes", "attributes"), ("MessageBody", "body")]),
    )
    .or_serverless("filterPolicyScope"),
];
pub const RAW: &[Key] = &[Key::new("raw", "RawMessageDelivery", ValueFormat::Flag)];
pub const FUNCTION: &[Key] = &[
    Key::new("timeout", "Timeout", SECONDS).or_serverless("timeout"),
    Key::new("memory", "MemorySize", ValueFormat::Number(FileUnit::Mebibytes)).or_serverless("memorySize"),
    Key::new("reserved_concurrency", "ReservedConcurrentExecutions", COUNT).or_serverless("reservedConcurrency"),
];
pub const INVOCATION: &[Key] = &[
    Key::new("max_retries", "MaximumRetryAttempts", COUNT).or_serverless("maximumRetryAttempts"),
    Key::new("max_record_age", "MaximumEventAgeInSeconds", SECONDS).or_serverless("maximumEventAge"),
];
pub const MAPPING: &[Key] = &[
    Key::new("enabled", "Enabled", ValueFormat::Flag).or_serverless("enabled"),
    Key::new("batch", "BatchSize", COUNT).or_serverless("batchSize"),
    Key::new("partial_batch", "FunctionResponseTypes", ValueFormat::Responses).or_serverless("functionResponseType"),
    Key::new("filter", "FilterCriteria", ValueFormat::Present).or_serverless("filterPatterns"),
];
pub const QUEUE_MAPPING: &[Key] = &[
    Key::new("batch_window", "MaximumBatchingWindowInSeconds", SECONDS).or_serverless("maximumBatchingWindow"),
    Key::new("max_concurrency", "ScalingConfig.MaximumConcurrency", COUNT).or_serverless("maximumConcurrency"),
];
pub const STREAM_MAPPING: &[Key] = &[
    Key::new("batch_window", "MaximumBatchingWindowInSeconds", SECONDS).or_serverless("batchWindow"),
    // A run starts after any time that a file can name.
    Key::new(
        "start_from",
        "StartingPosition",
        ValueFormat::Words(&[("LATEST", "latest"), ("TRIM_HORIZON", "earliest"), ("AT_TIMESTAMP", "earliest")]),
    )
    .or_serverless("startingPosition"),
    Key::new("parallelization", "ParallelizationFactor", COUNT).or_serverless("parallelizationFactor"),
    Key::new("bisect", "BisectBatchOnFunctionError", ValueFormat::Flag).or_serverless("bisectBatchOnFunctionError"),
    Key::new("max_retries", "MaximumRetryAttempts", COUNT).or_serverless("maximumRetryAttempts"),
    Key::new("max_record_age", "MaximumRecordAgeInSeconds", SECONDS).or_serverless("maximumRecordAgeInSeconds"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    CloudFormation,
    Serverless,
}

impl Dialect {
    /// Takes each setting from the first of the `layers` that has it.
    pub fn read(self, resource: &mut Resource, keys: &[Key], layers: &[Option<&Term>]) -> Result<(), Error> {
        for &Key { field, cloudformation, serverless, value_format } in keys {
            let key = match self {
                Self::CloudFormation => cloudformation,
                Self::Serverless => serverless,
            };
            let term = layers.iter().flatten().find_map(|layer| layer.at(key));
            let state = term.map_or(Ok(SettingState::Absent), |term| state(key, term, value_format))?;
            resource.set(
                field,
                key,
                if let ValueFormat::Number(unit) = value_format { unit } else { FileUnit::Plain },
                state,
            );
        }
        Ok(())
    }
}

fn state(key: &str, term: &Term, value_format: ValueFormat) -> Result<SettingState, Error> {
    let place = term.place.clone();
    let value = match term.to_plain() {
        _ if matches!(value_format, ValueFormat::Present) => true.into(),
        Ok(value) => value,
        Err(reason) => return Ok(SettingState::Unresolved(place, reason)),
    };
    let text = term.value.text().unwrap_or_default();
    let value = match value_format {
        ValueFormat::Number(_) => {
            scalar(text).filter(|it| matches!(it, Value::Number(it) if it.millionths % 1_000_000 == 0))
        }
        // CloudFormation reads YAML 1.1.
        ValueFormat::Flag => match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true.into()),
            "false" | "no" | "off" => Some(false.into()),
            _ => None,
        },
        ValueFormat::Words(words) => words.iter().find(|(word, _)| *word == text).map(|(_, ours)| (*ours).into()),
        ValueFormat::Responses => {
            let all_known = term.items().iter().all(|it| it.value.text() == Some("ReportBatchItemFailures"));
            all_known.then(|| (!term.items().is_empty()).into())
        }
        ValueFormat::Policy if term.value == TermValue::Map(Vec::new()) => return Ok(SettingState::Absent),
        ValueFormat::Policy | ValueFormat::Present => Some(value),
    };
    value.map(|value| SettingState::Read(value, place.clone())).ok_or_else(|| malformed(key, value_format, &place))
}

/// It does not repeat the value, which may be something else altogether.
fn malformed(key: &str, value_format: ValueFormat, place: &FileLine) -> Error {
    let wanted = match value_format {
        ValueFormat::Number(FileUnit::Seconds) => "a whole number of seconds".into(),
        ValueFormat::Number(_) => "a whole number".into(),
        ValueFormat::Words(words) => words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" or "),
        ValueFormat::Responses => "ReportBatchItemFailures".into(),
        _ => "true or false".into(),
    };
    place.error(format!("`{key}` must be {wanted}"), None)
}
