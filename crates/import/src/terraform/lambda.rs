//! Lambda functions, their event source mappings, and their settings for asynchronous calls.

use queuescope_core::Value;
use queuescope_format::FileUnit::{Mebibytes, Plain, Seconds};

use super::sections::{Lookup, Section};
use super::settings::{Argument, flag, nonzero, number, word};
use super::value::{EvalResult, HclValue};
use super::{ModuleReader, missing};
use crate::Error;
use crate::model::{Endpoint, LinkRole, Resource, ResourceKind, SettingState, whole};

const FUNCTION: [Argument; 3] = [
    Argument::new("timeout", "timeout", Seconds, number),
    Argument::new("memory", "memory_size", Mebibytes, number),
    Argument::new("reserved_concurrency", "reserved_concurrent_executions", Plain, limit),
];
const INVOKE_CONFIG: [Argument; 2] = [
    Argument::new("max_retries", "maximum_retry_attempts", Plain, number),
    Argument::new("max_record_age", "maximum_event_age_in_seconds", Seconds, number),
];
const MAPPING: [Argument; 3] = [
    Argument::new("batch", "batch_size", Plain, number),
    Argument::new("batch_window", "maximum_batching_window_in_seconds", Seconds, number),
    Argument::new("partial_batch", "function_response_types", Plain, |types| {
        Ok(Some(types.known()?.items()?.contains(&"ReportBatchItemFailures".into()).into()))
    }),
];
const STREAM_MAPPING: [Argument; 5] = [
    Argument::new("start_from", "starting_position", Plain, starting_position),
    Argument::new("parallelization", "parallelization_factor", Plain, nonzero),
    Argument::new("bisect", "bisect_batch_on_function_error", Plain, flag),
    Argument::new("max_retries", "maximum_retry_attempts", Plain, limit_or_unlimited),
    Argument::new("max_record_age", "maximum_record_age_in_seconds", Seconds, limit_or_unlimited),
];

impl<'a> ModuleReader<'a> {
    pub fn function(&mut self, body: &Section<'a>, function: &mut Resource) -> Result<(), Error> {
        self.evaluator.copy(body, &FUNCTION, function)?;
        let dead_letter = self.evaluator.block(body, "dead_letter_config")?;
        self.link(function, LinkRole::OnFailure, &dead_letter, "target_arn", None).map(drop)
    }

    pub fn invoke_config(&mut self, body: &Section<'a>, function: &mut Resource) -> Result<(), Error> {
        self.evaluator.copy(body, &INVOKE_CONFIG, function)?;
        self.on_failure(body, "destination", function)?;
        if function.links.len() > 1 {
            let dead_letter = function.links.remove(0);
            self.not_simulated(
                Some(&dead_letter.place),
                "beside a failure destination, the `dead_letter_config`",
                function,
            );
        }
        Ok(())
    }

    /// Gives the reason if it is left out.
    pub fn mapping(&mut self, body: &Section<'a>, mapping: &mut Resource) -> Result<Option<String>, Error> {
        match self.evaluator.argument(body, "enabled", |enabled| enabled.flag().map(Some))? {
            Lookup::Known(false, _) => return Ok(Some("the mapping is disabled".into())),
            Lookup::Unresolved(place, why) => {
                self.model.warn(place, format!("`{}` is assumed to be enabled: {why}", mapping.id))
            }
            _ => {}
        }
        let Some(source) = self.link(mapping, LinkRole::Source, body, "event_source_arn", None)? else {
            return Ok(Some("only mappings from SQS and Kinesis are simulated".into()));
        };
        let target = self.link(mapping, LinkRole::Target, body, "function_name", Some(ResourceKind::Function))?;
        target.ok_or_else(|| missing(body, "function_name"))?;
        self.evaluator.copy(body, &MAPPING, mapping)?;
        let scaling = self.evaluator.block(body, "scaling_config")?;
        self.evaluator.copy(
            &scaling,
            &[Argument::new("max_concurrency", "maximum_concurrency", Plain, nonzero)],
            mapping,
        )?;
        self.evaluator.copy(body, &STREAM_MAPPING, mapping)?;
        self.on_failure(body, "destination_arn", mapping)?;
        let is_stream = matches!(source.end, Endpoint::Resource(ResourceKind::Stream, _));
        // What belongs to the other kind of source stays only if it is really set, so that it is refused at its line.
        mapping.settings.retain(|setting| {
            let for_stream = STREAM_MAPPING.iter().any(|row| row.field == setting.field);
            let applies = if is_stream { setting.field != "max_concurrency" } else { !for_stream };
            applies || !matches!(setting.state, SettingState::Absent | SettingState::Read(Value::Bool(false), _))
        });
        if let Some(link) = mapping.linked(LinkRole::Source).filter(|_| source.fan_out) {
            let state = SettingState::Read(true.into(), link.place.clone());
            mapping.set("enhanced_fan_out", "", Plain, state);
        }
        let criteria = self.evaluator.block(body, "filter_criteria")?;
        if let Some(place) = self.evaluator.block(&criteria, "filter")?.place() {
            mapping.set("filter", "filter_criteria", Plain, SettingState::Read(true.into(), place.clone()));
        }
        let window = self.evaluator.argument(body, "tumbling_window_in_seconds", nonzero)?;
        self.not_simulated(window.place(), "the tumbling window", mapping);
        Ok(None)
    }

    fn on_failure(&mut self, body: &Section<'a>, key: &str, resource: &mut Resource) -> Result<(), Error> {
        let destinations = self.evaluator.block(body, "destination_config")?;
        let on_success = self.evaluator.block(&destinations, "on_success")?;
        self.not_simulated(on_success.place(), "the `on_success` destination", resource);
        let on_failure = self.evaluator.block(&destinations, "on_failure")?;
        self.link(resource, LinkRole::OnFailure, &on_failure, key, None).map(drop)
    }
}

/// -1 means that there is none.
fn limit(value: &HclValue) -> EvalResult<Option<Value>> {
    Ok(Some(value.whole()?).filter(|limit| *limit != -1).map(whole))
}

fn limit_or_unlimited(value: &HclValue) -> EvalResult<Option<Value>> {
    Ok(limit(value)?.or(Some("unlimited".into())))
}

fn starting_position(value: &HclValue) -> EvalResult<Option<Value>> {
    // A run starts after any time that a file can name.
    word(value, &[("LATEST", "latest"), ("TRIM_HORIZON", "earliest"), ("AT_TIMESTAMP", "earliest")])
}
