//! The scenarios in `examples/incidents/` show what they say they show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/incidents")
}

fn run(file: &Path, settings: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_queuescope"));
    command.args(["run", "--json"]).arg(file).args(settings.iter().flat_map(|setting| ["--set", setting]));
    command.output().unwrap()
}

#[test]
fn each_incident_shows_its_symptom_and_cause() {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "toml")).collect();
    assert!(!files.is_empty());
    for file in files {
        assert!(fs::read_to_string(&file).unwrap().contains("[expect.jobs."), "{file:?} expects nothing");
        let ended = run(&file, &[]);
        assert!(ended.status.success(), "{file:?}: {}", String::from_utf8_lossy(&ended.stderr));
    }
}

#[test]
fn the_fixes_in_the_captions_work() {
    let fixes: [(&str, &[&str]); 4] = [
        ("task-outlasts-timeout", &["sqs.tasks.visibility_timeout=2m"]),
        ("reserved-concurrency", &["job.function.reserved_concurrency=", "job.function.max_concurrency=2"]),
        ("fifo-past-a-failure", &["job.listener.batch=1"]),
        ("timestamp-as-key", &["producer.app.keys=2500"]),
    ];
    for (name, settings) in fixes {
        let ended = run(&folder().join(format!("{name}.toml")), &[settings, &["expect="]].concat());
        let report: Value = serde_json::from_slice(&ended.stdout).unwrap();
        let job = report["jobs"].as_object().unwrap().values().next().unwrap();
        assert_eq!((&job["once"], &job["out_of_order"]), (&job["owed"], &0.into()), "{name}");
    }
}
