//! `path = value`.

use queuescope_core::{Duration, Value, Work};
use queuescope_format::{Setting, apply, lookup, to_json};

use crate::{assert_refused, load, shop};

fn after(json: &str, settings: &str) -> String {
    let mut tree = Setting::parse(&format!("tree={json}")).unwrap().value;
    Setting::parse_all(settings).unwrap().iter().for_each(|setting| apply(&mut tree, setting).unwrap());
    to_json(&tree, false)
}

#[test]
fn a_value_is_json_if_it_parses_and_text_otherwise() {
    let settings = r#" a=40s; b = 2 ;c=true; d=["x"]; e="1;\"2"; f=x=y; "#;
    assert_eq!(after("{}", settings), r#"{"a":"40s","b":2,"c":true,"d":["x"],"e":"1;\"2","f":"x=y"}"#);
}

#[test]
fn a_setting_keeps_its_keys_place_and_creates_tables_on_the_way() {
    assert_eq!(after(r#"{"z":1,"a":1}"#, "z=2; m.n.o=3"), r#"{"z":2,"a":1,"m":{"n":{"o":3}}}"#);
}

#[test]
fn one_past_the_end_appends() {
    assert_eq!(after("{}", r#"event.0={"at":1}; event.1.at=2"#), r#"{"event":[{"at":1},{"at":2}]}"#);
    assert_eq!(after(r#"{"to":"a"}"#, "to.1=b"), r#"{"to":["a","b"]}"#);
    assert_refused("", &[("event.1.at=1", "0 adds one")]);
}

#[test]
fn the_empty_string_unsets_and_creates_nothing() {
    assert_eq!(after(r#"{"a":{"b":1},"list":[1,2]}"#, "a.b=; x.y=; list.0="), r#"{"a":{},"list":[2]}"#);
}

#[test]
fn a_path_reaches_through_a_key_with_dots() {
    let tree = Setting::parse(r#"tree={"set":{"job.a.workers":2}}"#).unwrap().value;
    assert_eq!((lookup(&tree, "set.job.a.workers"), lookup(&tree, "set.job")), (Some(&Value::from(2)), None));
    assert_eq!(after(&to_json(&tree, false), "set.job.a.workers=3"), r#"{"set":{"job.a.workers":3}}"#);
}

#[test]
fn settings_may_pass_through_a_state_that_would_be_refused() {
    let job = shop("", "job.search.work=1s; job.search.work.p50=2s; job.search.work.p99=9s").scenario.jobs.remove(0);
    assert_eq!(job.work, Work::LogNormal { p50: Duration::seconds(2), p99: Duration::seconds(9) });
}

#[test]
fn a_mistake_in_a_path_is_never_silent() {
    let cases = [
        ("sqs.ordres.delay=5s", "Did you mean `orders`?"),
        ("job.serch.work=5s", "Did you mean `search`?"),
        ("job.serch.work=", "Did you mean `search`?"),
        ("job.serch.enabled=false", "Did you mean `search`?"),
        ("producer.chekout.count=5", "Did you mean `checkout`?"),
        ("sqs.orders.dely=", "Did you mean `delay`?"),
        ("job..work=1", "is not a path"),
        ("seed.x=1", "has no keys of its own"),
    ];
    assert_refused("", &cases);
}

#[test]
fn an_error_names_the_setting_that_caused_it() {
    let error = load("", "seed=2; job.search.batch=11; job.search.workers=2").unwrap_err();
    let message = "shop.toml: setting `job.search.batch=11`: `job.search.batch` must be from 1 to 10 on a queue\n\
        SQS hands over at most 10 at a time.";
    assert_eq!((error.to_string().as_str(), error.place.line), (message, None));
}

#[test]
fn an_error_that_the_file_has_anyway_keeps_its_line() {
    let place = load("batch = 0", "seed=2").unwrap_err().place;
    assert_eq!((place.setting, place.line.unwrap().number), (None, 19));
}
