//! Which keys hold the settings that are modelled, and how each is read. No other key is ever copied.

use queuescope_core::Value;
use queuescope_format::Error;

use super::term::{Form, Term, scalar};
use crate::model::{Place, Resource, State};
use queuescope_format::FileUnit;

#[derive(Clone, Copy)]
pub enum Shape {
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

/// The scenario's field, CloudFormation's key, and the key in `serverless.yml`.
pub type Key = (&'static str, &'static str, &'static str, Shape);

const COUNT: Shape = Shape::Number(FileUnit::Plain);
const SECONDS: Shape = Shape::Number(FileUnit::Seconds);

pub const QUEUE: &[Key] = &[
    ("fifo", "FifoQueue", "", Shape::Flag),
    ("visibility_timeout", "VisibilityTimeout", "", SECONDS),
    ("retention", "MessageRetentionPeriod", "", SECONDS),
    ("delay", "DelaySeconds", "", SECONDS),
];
pub const REDRIVE: Key = ("max_receives", "maxReceiveCount", "", COUNT);
pub const TOPIC: &[Key] = &[("fifo", "FifoTopic", "", Shape::Flag)];
pub const STREAM: &[Key] =
    &[("shards", "ShardCount", "", COUNT), ("retention", "RetentionPeriodHours", "", Shape::Number(FileUnit::Hours))];
pub const SUBSCRIPTION: &[Key] = &[
    ("filter", "FilterPolicy", "filterPolicy", Shape::Policy),
    (
        "filter_scope",
        "FilterPolicyScope",
        "filterPolicyScope",
        Shape::Words(&[("MessageAttributes", "attributes"), ("MessageBody", "body")]),
    ),
];
pub const RAW: &[Key] = &[("raw", "RawMessageDelivery", "", Shape::Flag)];
pub const FUNCTION: &[Key] = &[
    ("timeout", "Timeout", "timeout", SECONDS),
    ("memory", "MemorySize", "memorySize", Shape::Number(FileUnit::Mebibytes)),
    ("reserved_concurrency", "ReservedConcurrentExecutions", "reservedConcurrency", COUNT),
];
pub const INVOCATION: &[Key] = &[
    ("max_retries", "MaximumRetryAttempts", "maximumRetryAttempts", COUNT),
    ("max_record_age", "MaximumEventAgeInSeconds", "maximumEventAge", SECONDS),
];
pub const MAPPING: &[Key] = &[
    ("enabled", "Enabled", "enabled", Shape::Flag),
    ("batch", "BatchSize", "batchSize", COUNT),
    ("partial_batch", "FunctionResponseTypes", "functionResponseType", Shape::Responses),
    ("filter", "FilterCriteria", "filterPatterns", Shape::Present),
];
pub const QUEUE_MAPPING: &[Key] = &[
    ("batch_window", "MaximumBatchingWindowInSeconds", "maximumBatchingWindow", SECONDS),
    ("max_concurrency", "ScalingConfig.MaximumConcurrency", "maximumConcurrency", COUNT),
];
pub const STREAM_MAPPING: &[Key] = &[
    ("batch_window", "MaximumBatchingWindowInSeconds", "batchWindow", SECONDS),
    (
        "start_from",
        "StartingPosition",
        "startingPosition",
        // A run starts after any time that a file can name.
        Shape::Words(&[("LATEST", "latest"), ("TRIM_HORIZON", "earliest"), ("AT_TIMESTAMP", "earliest")]),
    ),
    ("parallelization", "ParallelizationFactor", "parallelizationFactor", COUNT),
    ("bisect", "BisectBatchOnFunctionError", "bisectBatchOnFunctionError", Shape::Flag),
    ("max_retries", "MaximumRetryAttempts", "maximumRetryAttempts", COUNT),
    ("max_record_age", "MaximumRecordAgeInSeconds", "maximumRecordAgeInSeconds", SECONDS),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    CloudFormation,
    Framework,
}

impl Spelling {
    /// Takes each setting from the first of the `layers` that has it.
    pub fn read(self, resource: &mut Resource, keys: &[Key], layers: &[Option<&Term>]) -> Result<(), Error> {
        for &(field, formal, framework, shape) in keys {
            let key = if self == Self::Framework { framework } else { formal };
            let term = layers.iter().flatten().find_map(|layer| layer.at(key));
            let state = term.map_or(Ok(State::Absent), |term| state(key, term, shape))?;
            resource.set(field, key, if let Shape::Number(unit) = shape { unit } else { FileUnit::Plain }, state);
        }
        Ok(())
    }
}

fn state(key: &str, term: &Term, shape: Shape) -> Result<State, Error> {
    let place = term.place.clone();
    let value = match term.value() {
        _ if matches!(shape, Shape::Present) => true.into(),
        Ok(value) => value,
        Err(reason) => return Ok(State::Unresolved(place, reason)),
    };
    let text = term.form.text().unwrap_or_default();
    let value = match shape {
        Shape::Number(_) => scalar(text).filter(|it| matches!(it, Value::Number(it) if it.millionths % 1_000_000 == 0)),
        // CloudFormation reads YAML 1.1.
        Shape::Flag => match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true.into()),
            "false" | "no" | "off" => Some(false.into()),
            _ => None,
        },
        Shape::Words(words) => words.iter().find(|(word, _)| *word == text).map(|(_, ours)| (*ours).into()),
        Shape::Responses => {
            let all_known = term.items().iter().all(|it| it.form.text() == Some("ReportBatchItemFailures"));
            all_known.then(|| (!term.items().is_empty()).into())
        }
        Shape::Policy if term.form == Form::Map(Vec::new()) => return Ok(State::Absent),
        Shape::Policy | Shape::Present => Some(value),
    };
    value.map(|value| State::Read(value, place.clone())).ok_or_else(|| misshapen(key, shape, &place))
}

/// It does not repeat the value, which may be something else altogether.
fn misshapen(key: &str, shape: Shape, place: &Place) -> Error {
    let wanted = match shape {
        Shape::Number(FileUnit::Seconds) => "a whole number of seconds".into(),
        Shape::Number(_) => "a whole number".into(),
        Shape::Words(words) => words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" or "),
        Shape::Responses => "ReportBatchItemFailures".into(),
        _ => "true or false".into(),
    };
    place.error(format!("`{key}` must be {wanted}"), None)
}
