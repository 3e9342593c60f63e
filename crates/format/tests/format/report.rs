//! The public report, and the other types that cross a boundary through serde.

use queuescope_core::{Cause, Time, Value};
use queuescope_format::report::Report;
use queuescope_format::{Edits, Origin, Setting, Shared, from_json, to_json, to_value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{load, shop};

fn report(settings: &str) -> Report {
    let scenario = shop("", settings).scenario;
    Report::new(&scenario, &queuescope_core::run(&scenario))
}

fn round_trip<T: Serialize + DeserializeOwned>(data: &T) -> T {
    serde_json::from_str(&serde_json::to_string(data).unwrap()).unwrap()
}

#[test]
fn the_report_has_its_released_keys_in_their_order() {
    let report = report(
        "job.search.runtime=lambda; job.mailer.ack=before; job.mailer.crash_on=o1; job.mailer.crash_point=before-effect",
    );
    assert_eq!(report.jobs["mailer"].causes[&Cause::AckedBeforeWork], 1);
    assert_eq!(round_trip(&report), report);
    insta::assert_snapshot!(to_json(&report.to_value(), true));
}

#[test]
fn dollars_are_printed_as_plain_decimals() {
    for cost in ["0", "0.000001", "0.00002", "40", "1234567.890123"] {
        let report = Report { cost_usd: cost.parse().unwrap(), ..report("") };
        assert_eq!(to_json(report.to_value().get("cost_usd").unwrap(), false), cost);
    }
}

#[test]
fn a_link_and_an_error_survive_serde_exactly() {
    let mut edits = Edits::default();
    edits.set(Setting::parse("seed=18446744073709551615").unwrap());
    edits.click(Time(5), from_json(r#"{"crash": "search", "for": 0.000001}"#).unwrap());
    let shared = Shared { origin: Origin::Figure("checkout".into()), edits, playhead: Some((Time(7), 40)) };
    assert_eq!(round_trip(&shared), shared);

    let error = load("dealy = 1", "").unwrap_err();
    assert_eq!(round_trip(&error), error);
}

#[test]
fn a_tree_can_be_serialized_as_the_json_that_it_stands_for() {
    #[derive(Serialize)]
    struct Plain(#[serde(serialize_with = "queuescope_format::as_json")] Value);

    let tree = from_json(r#"{"z": [null, true, "a", -2, 0.000001], "a": 18446744073709551615}"#).unwrap();
    assert_eq!(to_value(&Plain(tree.clone())).unwrap(), tree);
}
