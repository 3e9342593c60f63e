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

/// One setting, as the scenario and the two dialects call it.
#[derive(Clone, Copy)]
pub struct Key {
    field: &'static str,
    cloudformation: &'static str,
    /// Empty if `serverless.yml` has no key of its own for it.
    serverless: &'static str,
    shape: Shape,
}

impl Key {
    const fn new(field: &'static str, cloudformation: &'static str, shape: Shape) -> Self {
        Self { field, cloudformation, serverless: "", shape }
    }

    const fn or_serverless(self, serverless: &'static str) -> Self {
        Self { serverless, ..self }
    }
}

const COUNT: Shape = Shape::Number(FileUnit::Plain);
const SECONDS: Shape = Shape::Number(FileUnit::Seconds);

pub const QUEUE: &[Key] = &[
    Key::new("fifo", "FifoQueue", Shape::Flag),
    Key::new("visibility_timeout", "VisibilityTimeout", SECONDS),
    Key::new("retention", "MessageRetentionPeriod", SECONDS),
    Key::new("delay", "DelaySeconds", SECONDS),
];
pub const REDRIVE: Key = Key::new("max_receives", "maxReceiveCount", COUNT);
pub const TOPIC: &[Key] = &[Key::new("fifo", "FifoTopic", Shape::Flag)];
pub const STREAM: &[Key] = &[
    Key::new("shards", "ShardCount", COUNT),
    Key::new("retention", "RetentionPeriodHours", Shape::Number(FileUnit::Hours)),
];
pub const SUBSCRIPTION: &[Key] = &[
    Key::new("filter", "FilterPolicy", Shape::Policy).or_serverless("filterPolicy"),
    Key::new(
        "filter_scope",
        "FilterPolicyScope",
        Shape::Words(&[("MessageAttributes", "attributes"), ("MessageBody", "body")]),
    )
    .or_serverless("filterPolicyScope"),
];
pub const RAW: &[Key] = &[Key::new("raw", "RawMessageDelivery", Shape::Flag)];
pub const FUNCTION: &[Key] = &[
    Key::new("timeout", "Timeout", SECONDS).or_serverless("timeout"),
    Key::new("memory", "MemorySize", Shape::Number(FileUnit::Mebibytes)).or_serverless("memorySize"),
    Key::new("reserved_concurrency", "ReservedConcurrentExecutions", COUNT).or_serverless("reservedConcurrency"),
];
pub const INVOCATION: &[Key] = &[
    Key::new("max_retries", "MaximumRetryAttempts", COUNT).or_serverless("maximumRetryAttempts"),
    Key::new("max_record_age", "MaximumEventAgeInSeconds", SECONDS).or_serverless("maximumEventAge"),
];
pub const MAPPING: &[Key] = &[
    Key::new("enabled", "Enabled", Shape::Flag).or_serverless("enabled"),
    Key::new("batch", "BatchSize", COUNT).or_serverless("batchSize"),
    Key::new("partial_batch", "FunctionResponseTypes", Shape::Responses).or_serverless("functionResponseType"),
    Key::new("filter", "FilterCriteria", Shape::Present).or_serverless("filterPatterns"),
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
        Shape::Words(&[("LATEST", "latest"), ("TRIM_HORIZON", "earliest"), ("AT_TIMESTAMP", "earliest")]),
    )
    .or_serverless("startingPosition"),
    Key::new("parallelization", "ParallelizationFactor", COUNT).or_serverless("parallelizationFactor"),
    Key::new("bisect", "BisectBatchOnFunctionError", Shape::Flag).or_serverless("bisectBatchOnFunctionError"),
    Key::new("max_retries", "MaximumRetryAttempts", COUNT).or_serverless("maximumRetryAttempts"),
    Key::new("max_record_age", "MaximumRecordAgeInSeconds", SECONDS).or_serverless("maximumRecordAgeInSeconds"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    CloudFormation,
    Framework,
}

impl Spelling {
    /// Takes each setting from the first of the `layers` that has it.
    pub fn read(self, resource: &mut Resource, keys: &[Key], layers: &[Option<&Term>]) -> Result<(), Error> {
        for &Key { field, cloudformation, serverless, shape } in keys {
            let key = match self {
                Self::CloudFormation => cloudformation,
                Self::Framework => serverless,
            };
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
