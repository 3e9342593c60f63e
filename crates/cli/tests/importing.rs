//! Infrastructure files on the command line.

use std::process::Command;

use serde_json::{Value, json};

/// The exit status, standard output and standard error.
fn type_in(line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queuescope"));
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../import/tests/aws");
    let output = command.args(line.split(' ')).current_dir(folder).env_remove("CLICOLOR_FORCE").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn a_folder_is_imported_as_one_scenario() {
    let (status, out, _) = type_in("import . --json --var Wait=90");
    let answer: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &answer["scenario"]["sqs"]["Orders"]["visibility_timeout"]), (0, &json!("90s")));
    assert_eq!(answer["scenario"]["job"]["ship-Orders-2"]["from"], "Orders-2");
    assert_eq!(answer["notes"][0]["kind"], "not-understood");
}

#[test]
fn a_finding_points_at_the_template_and_its_fix_uses_the_templates_keys() {
    let (status, out, err) = type_in("check orders.yaml --set job.Ship.work=8s --set producer.sender.every=0s");
    assert_eq!(status, 1);
    assert!(err.starts_with("Assumed: 12 messages"), "{err}");
    assert!(out.contains("BatchSize (orders.yaml:32)") && out.contains("Set BatchSize to 1 (orders.yaml:32)"), "{out}");
}

#[test]
fn an_explanation_gives_the_line_of_the_setting_that_it_names() {
    let (_, out, _) = type_in(
        "check orders.yaml --var Wait=20 --set job.Ship.enabled=false --set control= \
        --set job.own={\"from\":\"Orders\",\"workers\":2,\"work\":25} --set producer.sender.every=0s",
    );
    assert!(out.contains("hid it for 20 s (orders.yaml:14)") && out.contains("Set VisibilityTimeout to "), "{out}");
}

#[test]
fn a_batch_that_outlasts_its_timeout_comes_with_the_sum_and_a_timeout_that_holds_it() {
    let own = |rest: &str| {
        let job = format!("job.own={{\"from\":\"Orders\",\"workers\":2,\"batch\":10,\"work\":8{rest}}}");
        type_in(&format!("check orders.yaml --var Wait=30 --set job.Ship.enabled=false --set control= --set {job}")).1
    };
    let out = own("");
    assert!(out.contains("10 messages × 8 s is more than the 30 s visibility timeout (orders.yaml:14). "), "{out}");
    assert!(out.contains("Set VisibilityTimeout to 120 (orders.yaml:14)"), "{out}");
    assert!(!own(",\"in_batch\":\"parallel\"").contains('×') && !own(",\"heartbeat\":10").contains('×'));
}

#[test]
fn a_function_that_can_never_finish_is_blamed_for_what_follows() {
    let (_, out, _) = type_in("check orders.yaml --set job.Ship.work=5m --json");
    let answer: Value = serde_json::from_str(&out).unwrap();
    let indirect = answer["findings"].as_array().unwrap().iter().find(|it| it["cause"] != "batch-retried").unwrap();
    let explanation = indirect["explanation"].as_str().unwrap();
    assert!(
        explanation.contains("× 5 min is more than") && explanation.contains("function timeout (orders.yaml:"),
        "{out}"
    );
}

#[test]
fn a_variable_for_a_scenario_is_refused() {
    let (status, _, err) = type_in("run checkout --var a=1");
    assert!(status == 2 && err.contains("--var is for infrastructure files"), "{err}");
}
