//! Durations, sizes, counts, rates and prices: what is read is written in a form that reads back the same.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_core::Value;
use queuescope_format::fields::Unit;
use queuescope_format::{Document, Setting, parse_duration, to_json};
use queuescope_fuzz::or_refused;

const SCENARIO: &str = r#"{"producer": {"p": {"to": "q"}}, "sqs": {"q": {}}}"#;

fuzz_target!(|text: &str| {
    if let Some(length) = parse_duration(text) {
        let written = to_json(&Unit::Duration.write(length.0), false);
        assert_eq!(parse_duration(written.trim_matches('"')), Some(length));
        assert_eq!(parse_duration(&format!(" {}\u{A0}", text.to_ascii_uppercase())), Some(length));
    }
    let document = Document::parse("quantities", SCENARIO).unwrap();
    let load = |path: &str, value: Value| or_refused(document.figure(&[Setting { path: path.into(), value }]));
    if let Some(figure) = load("producer.p.size", text.into()) {
        let size = figure.scenario.producers[0].size;
        assert_eq!(load("producer.p.size", Unit::Size.write(size)).unwrap().scenario.producers[0].size, size);
    }
    for path in ["seed", "sqs.q.duplicate_rate", "price.pubsub_tib", "expect.published"] {
        load(path, text.into());
    }
});
