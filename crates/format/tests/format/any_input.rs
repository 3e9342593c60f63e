//! Seeded random input: whatever comes in, a figure or a message comes out.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use queuescope_core::{Duration, Number, Value};
use queuescope_format::brokers::{kafka, sns, sqs};
use queuescope_format::fields::{self, Unit};
use queuescope_format::{Document, Setting, decode, parse_duration, to_json, words};

use crate::SHOP;

fn value() -> impl Strategy<Value = Value> {
    let words = ["", "orders", "log", "search", "search/2", "o1", "1h", "end", "job.search.work", "lag", "-1"];
    let leaf = prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(|millionths| Value::Number(Number { millionths: millionths.into() })),
        select(vec![0, 1, 2, 60, u64::MAX]).prop_map(Value::from),
        select(words.to_vec()).prop_map(Value::from),
        "(?s).{0,6}".prop_map(Value::Text),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let table = prop::collection::btree_map(key(), inner.clone(), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::List),
            table.prop_map(|table| Value::Table(table.into_iter().collect())),
        ]
    })
}

fn key() -> impl Strategy<Value = String> {
    let keys: Vec<_> = fields::SECTIONS.iter().flat_map(|section| section.fields).map(|field| field.name).collect();
    select(keys).prop_map(String::from)
}

/// A path that the format knows, with any value.
fn setting() -> impl Strategy<Value = Setting> {
    let tables = [
        ("", &fields::TOP),
        ("producer.checkout.", &fields::PRODUCER),
        ("sqs.orders.", &sqs::SECTION),
        ("sns.topic.subscriptions.inbox.", &sns::SUBSCRIPTION),
        ("kafka.log.", &kafka::SECTION),
        ("job.search.", &fields::JOB),
        ("event.0.set.job.counter.", &fields::JOB),
        ("event.0.", &fields::EVENT),
        ("control.it.", &fields::CONTROL),
        ("chart.it.", &fields::CHART),
        ("expect.jobs.search.", &fields::EXPECT_JOB),
    ];
    let paths =
        tables.iter().flat_map(|(at, section)| section.fields.iter().map(move |field| format!("{at}{}", field.name)));
    (select(paths.collect::<Vec<_>>()), value()).prop_map(|(path, value)| Setting { path, value })
}

fn assert_safe_to_print(message: &str) {
    assert!(!message.chars().any(|character| character.is_control() && character != '\n'), "{message:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_setting_loads_or_is_named_in_the_error(setting in setting()) {
        let text = format!("{SHOP}[[event]]\nat = 1\nset = {{}}\n[control.it]\nsets = 'seed'\nmin = 0\nmax = 9");
        if let Err(error) = Document::parse("shop", &text).unwrap().figure(std::slice::from_ref(&setting)) {
            assert_safe_to_print(&error.to_string());
            prop_assert_eq!(error.place.setting, Some(setting.to_string()));
        }
    }

    #[test]
    fn a_damaged_file_loads_or_gets_a_message(
        as_json: bool,
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let text = if as_json { to_json(&Document::parse("", SHOP).unwrap().tree, true) } else { SHOP.into() };
        let mut bytes = text.into_bytes();
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        if let Err(error) = decode(&bytes).and_then(|text| Document::parse("shop", &text)?.figure(&[])) {
            assert_safe_to_print(&error.to_string());
        }
    }

    #[test]
    fn settings_survive_being_written_out(settings in prop::collection::vec(setting(), 0..3)) {
        let text = settings.iter().map(Setting::to_string).collect::<Vec<_>>().join("; ");
        prop_assert_eq!(Setting::parse_all(&text).unwrap(), settings);
    }

    #[test]
    fn json_survives_being_written_out(value in value(), pretty: bool) {
        let tree = Value::Table(vec![("it".into(), value)]);
        prop_assert_eq!(Document::parse("", &to_json(&tree, pretty)).unwrap().tree, tree);
    }

    #[test]
    fn a_duration_reads_back_exactly_as_written_and_closely_as_said(digits in 0..1_000_000u64, zeros in 0..9u32) {
        let micros = digits * 10u64.pow(zeros);
        let written = to_json(&Unit::Duration.write(micros), false);
        prop_assert_eq!(parse_duration(written.trim_matches('"')), Some(Duration(micros)));
        prop_assert!(parse_duration(&words::duration(Duration(micros))).unwrap().0.abs_diff(micros) <= micros / 40);
    }
}
