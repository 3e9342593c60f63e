//! SQS queues, SNS topics and subscriptions, and Kinesis streams.

use queuescope_core::Value;
use queuescope_format::FileUnit::{Hours, Plain, Seconds};

use super::sections::{Lookup, Section, object_in};
use super::settings::{Argument, flag, nonzero, number, word};
use super::value::{EvalResult, HclValue};
use super::{ModuleReader, json, missing};
use crate::Error;
use crate::model::{Endpoint, LinkRole, Resource, ResourceKind, SettingState, whole};

const QUEUE: [Argument; 4] = [
    Argument::new("fifo", "fifo_queue", Plain, flag),
    Argument::new("visibility_timeout", "visibility_timeout_seconds", Seconds, number),
    Argument::new("retention", "message_retention_seconds", Seconds, number),
    Argument::new("delay", "delay_seconds", Seconds, number),
];
const FILTER_SCOPE: Argument = Argument::new("filter_scope", "filter_policy_scope", Plain, |scope| {
    word(scope, &[("MessageAttributes", "attributes"), ("MessageBody", "body")])
});
const ON_DEMAND_SHARDS: i64 = 4;

impl<'a> ModuleReader<'a> {
    pub fn queue(&mut self, body: &Section<'a>, queue: &mut Resource) -> Result<(), Error> {
        self.evaluator.copy(body, &QUEUE, queue)?;
        self.redrive_policy(body, queue)
    }

    pub fn redrive_policy(&mut self, body: &Section<'a>, queue: &mut Resource) -> Result<(), Error> {
        let policy = self.evaluator.policy(body, "redrive_policy")?;
        queue.links.clear();
        self.link(queue, LinkRole::DeadLetter, &policy, "deadLetterTargetArn", Some(ResourceKind::Queue))?;
        self.evaluator.copy(&policy, &[Argument::new("max_receives", "maxReceiveCount", Plain, number)], queue)
    }

    pub fn sns_topic(&mut self, body: &Section<'a>, topic: &mut Resource) -> Result<(), Error> {
        self.evaluator.copy(body, &[Argument::new("fifo", "fifo_topic", Plain, flag)], topic)
    }

    /// Gives the reason if it is left out.
    pub fn sns_subscription(
        &mut self,
        body: &Section<'a>,
        subscription: &mut Resource,
    ) -> Result<Option<String>, Error> {
        let kind = match self.evaluator.argument(body, "protocol", |text| Ok(Some(text.text()?.to_lowercase())))? {
            Lookup::Known(protocol, _) if protocol == "sqs" => ResourceKind::Queue,
            Lookup::Known(protocol, _) if protocol == "lambda" => ResourceKind::Function,
            // The endpoint is never looked at: a URL can hold a password.
            Lookup::Known(..) => return Ok(Some("only subscriptions of queues and functions are simulated".into())),
            Lookup::Unresolved(_, why) => return Ok(Some(format!("its protocol is unresolved: {why}"))),
            Lookup::Absent => return Err(missing(body, "protocol")),
        };
        for (role, key, kind) in
            [(LinkRole::Source, "topic_arn", ResourceKind::SnsTopic), (LinkRole::Target, "endpoint", kind)]
        {
            let resolved = self.link(subscription, role, body, key, Some(kind))?.ok_or_else(|| missing(body, key))?;
            if matches!(resolved.end, Endpoint::Resource(found, _) if found != kind) {
                return Ok(Some(format!("its `{key}` is of the wrong kind")));
            }
        }
        self.evaluator.copy(
            body,
            &[Argument::new("filter", "filter_policy", Plain, filter_policy), FILTER_SCOPE],
            subscription,
        )?;
        if subscription.setting("filter").is_some_and(|filter| filter.state == SettingState::Absent) {
            subscription.settings.retain(|setting| setting.field != "filter_scope");
        }
        if kind == ResourceKind::Queue {
            self.evaluator.copy(body, &[Argument::new("raw", "raw_message_delivery", Plain, flag)], subscription)?;
        }
        let redrive = self.evaluator.policy(body, "redrive_policy")?;
        self.not_simulated(redrive.place(), "the `redrive_policy`", subscription);
        Ok(None)
    }

    pub fn stream(&mut self, body: &Section<'a>, stream: &mut Resource) -> Result<(), Error> {
        let arguments: [Argument; 2] = [
            Argument::new("shards", "shard_count", Plain, nonzero),
            Argument::new("retention", "retention_period", Hours, number),
        ];
        self.evaluator.copy(body, &arguments, stream)?;
        let details = self.evaluator.block(body, "stream_mode_details")?;
        let on_demand =
            self.evaluator.argument(&details, "stream_mode", |mode| Ok(Some(&*mode.text()? == "ON_DEMAND")))?;
        let counted = stream.setting("shards").is_some_and(|shards| shards.state != SettingState::Absent);
        let shards = match on_demand {
            Lookup::Known(true, _) => SettingState::Assumed(
                whole(ON_DEMAND_SHARDS),
                "an on-demand stream starts with 4 shards, and its scaling is not simulated".into(),
            ),
            _ if counted => return Ok(()),
            Lookup::Unresolved(place, why) => SettingState::Unresolved(place, why),
            _ => return Err(missing(body, "shard_count")),
        };
        stream.set("shards", "shard_count", Plain, shards);
        Ok(())
    }
}

fn filter_policy(text: &HclValue) -> EvalResult<Option<Value>> {
    object_in(text)?.map(|policy| json::tree(policy.known()?)).transpose()
}
