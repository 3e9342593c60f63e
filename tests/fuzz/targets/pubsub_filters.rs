//! A Pub/Sub filter, then a line with a message's attributes. `NOT` turns the answer round.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_format::from_json;
use queuescope_fuzz::is_delivered;

const SCENARIO: &str = r#"{"producer": {"p": {"to": "t"}}, "pubsub": {"t": {"subscriptions": {"s": {}}}},
    "job": {"j": {"from": "s"}}}"#;
const LONGEST: usize = 256;

fuzz_target!(|text: &str| {
    let (filter, attributes) = text.split_once('\n').unwrap_or((text, "{}"));
    let Ok(attributes) = from_json(attributes) else { return };
    let admits = |filter: &str| {
        let settings =
            [("pubsub.t.subscriptions.s.filter", filter.into()), ("producer.p.attributes", attributes.clone())];
        is_delivered(SCENARIO, &settings)
    };
    let Some(admitted) = admits(filter) else { return };
    let opposite = format!("NOT ({filter})");
    if !filter.trim().is_empty() && opposite.len() <= LONGEST {
        assert_eq!(admits(&opposite), Some(!admitted));
    }
});
