//! An SNS policy, then a line with a message. As text or as a table, the policy decides alike.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_core::Value;
use queuescope_format::from_json;
use queuescope_fuzz::is_delivered;

const SCENARIO: &str = r#"{"producer": {"p": {"to": "t"}}, "sns": {"t": {"subscriptions": {"q": {}}}},
    "sqs": {"q": {}}, "job": {"j": {"from": "q"}}}"#;

fuzz_target!(|text: &str| {
    let (policy, message) = text.split_once('\n').unwrap_or((text, "{}"));
    let Ok(message) = from_json(message) else { return };
    for (scope, part) in [("attributes", "producer.p.attributes"), ("body", "producer.p.body")] {
        let admits = |policy: Value| {
            let filter = Value::Table(vec![("filter".into(), policy), ("filter_scope".into(), scope.into())]);
            is_delivered(SCENARIO, &[("sns.t.subscriptions.q", filter), (part, message.clone())])
        };
        let as_text = admits(policy.into());
        if let Some(as_table) = from_json(policy).ok().filter(|it| matches!(it, Value::Table(_))).and_then(admits) {
            assert_eq!(as_text, Some(as_table));
        }
    }
});
