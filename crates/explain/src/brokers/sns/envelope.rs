//! What SNS wraps a message in (SNS-4).

use queuescope_core::{MessageId, Scenario, Subscription, Value};
use queuescope_format::to_json;

/// The body that a subscriber receives. The envelope's ids, time and signature are left out.
pub(super) fn delivered_body(scenario: &Scenario, message: MessageId, subscription: &Subscription) -> String {
    let body = scenario.body(message).map_or_else(|| scenario.message_name(message), |body| to_json(body, false));
    if subscription.raw {
        return body;
    }
    let mut envelope = vec![("Type".into(), "Notification".into()), ("Message".into(), body.into())];
    if let Some(Value::Table(attributes)) = scenario.attributes(message) {
        let attributes = attributes.iter().map(|(key, value)| (key.clone(), typed_attribute(value)));
        envelope.push(("MessageAttributes".into(), Value::Table(attributes.collect())));
    }
    to_json(&Value::Table(envelope), false)
}

fn typed_attribute(value: &Value) -> Value {
    let (data_type, text) = match value {
        Value::Text(text) => ("String", text.clone()),
        Value::List(_) => ("String.Array", to_json(value, false)),
        Value::Number(_) => ("Number", to_json(value, false)),
        Value::Null | Value::Bool(_) | Value::Table(_) => ("String", to_json(value, false)),
    };
    Value::Table(vec![("Type".into(), data_type.into()), ("Value".into(), text.into())])
}
