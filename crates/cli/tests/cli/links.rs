use std::fs;

use queuescope_format::Shared;

use crate::{answer, refusal};

#[test]
fn a_link_gives_the_same_report_and_digest_as_what_it_was_made_from() {
    let changes = ["--set", "job.search.crash_rate=0.4", "--seed", "9"];
    for file in ["shop.toml", "log.json", "more-hands"] {
        let link = answer(&[&["link", file], &changes[..]].concat());
        let report = answer(&[&["run", file, "--json"], &changes[..]].concat());
        assert_ne!(report, answer(&["run", file, "--json"]));
        let fragment = link.strip_prefix("http://127.0.0.1:8080/embed.html").unwrap();
        for form in [&link, fragment, &fragment[1..]] {
            assert_eq!(answer(&["run", form, "--json"]), report);
        }
    }
}

#[test]
fn a_link_can_be_changed_further_and_keeps_its_clicks_and_playhead() {
    let before = fs::read_to_string(crate::fixtures().join("three-ways-changed.link")).unwrap();
    let after =
        answer(&["link", "three-ways-changed.link", "--set", "producer.checkout.count=2", "--base", "../e.html"]);
    assert!(after.starts_with("../e.html#v1."));
    assert!(answer(&["run", &after]).contains("3 messages published"));
    let [before, after] = [before, after].map(|link| queuescope_format::link::unpack(&link).unwrap());
    assert_eq!((after.edits.clicks, after.playhead), (before.edits.clicks, before.playhead));
}

#[test]
fn a_link_is_held_to_its_expectations_only_while_it_is_unchanged() {
    assert!(answer(&["run", &answer(&["link", "two-consumers"])]).contains("Every expectation is met."));
    let changed = answer(&["link", "two-consumers", "--set", "producer.checkout.count=3"]);
    assert!(!answer(&["run", &changed]).contains("expectation"));
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let link = answer(&["link", "shop.toml"]);
    assert!(refusal(&["run", &link[..link.len() - 9]]).starts_with("this link is cut short or damaged\n"));
    assert!(refusal(&["run", &link.replace("#v1.", "#v2.")]).starts_with("this link is of version 2,"));
    assert!(refusal(&["run", "https://example.org/shop.toml"]).starts_with("this link holds no run"));
    assert!(refusal(&["run", "v1.toml"]).starts_with("v1.toml: there is no such file"));
    let unknown = queuescope_format::link::pack(&Shared::from_json(r#"{"figure":"next\u001b"}"#).unwrap()).unwrap();
    assert!(refusal(&["run", &unknown]).starts_with("this link is to the figure `next\\u001b`, which"));
}

#[test]
fn no_link_is_made_to_a_broken_scenario_or_a_script() {
    assert!(refusal(&["link", "shop.toml", "--set", "job.search.wrok=1s"]).contains("Did you mean `work`?"));
    assert!(refusal(&["link", "checkout", "--base", "javascript:alert(1)"]).contains("neither an http(s) URL"));
}
