use std::collections::BTreeMap;

use super::*;
use crate::model::authoring::AuthorAction;
use crate::model::wiring::{self, set_aside};

const SOURCES: &str = r#"[producer.checkout]
to = ["orders", "topic", "log", "stream", "events"]
count = 3

[sqs.orders]

[sns.topic]

[kafka.log]

[kinesis.stream]

[pubsub.events]

"#;

fn with_job(fields: &str) -> Model {
    let model = Model::of(&format!("{SOURCES}[job.receipts]\n{fields}\n"));
    model.report();
    model
}

fn aside(model: &Model) -> Vec<String> {
    set_aside::read(model.text()).iter().map(|aside| format!("{}: {}", aside.table, aside.assignment())).collect()
}

#[test]
fn a_topic_invokes_a_job_that_had_workers_and_reconnecting_gives_them_back() {
    let mut model = with_job("from = \"orders\"\nworkers = 2");
    let before = figure_from_toml(model.text()).unwrap();
    assert_eq!(model.connect("sns.topic", "job.receipts").report().jobs[0].once, 3);
    assert_eq!(aside(&model), ["job.receipts: runtime = \"workers\"", "job.receipts: workers = 2"]);

    // The text alone is enough, as after a reload.
    let mut model = Model::of(model.text());
    model.must(rename("job.receipts", "mailer")).must(rename("job.mailer", "receipts"));
    model.connect("sqs.orders", "job.receipts");
    assert_eq!((figure_from_toml(model.text()).unwrap(), aside(&model)), (before, vec![]));
}

#[test]
fn any_job_can_be_moved_to_any_source_and_back() {
    let jobs = [
        ("sqs.orders", "from = 'orders'\nworkers = 3\nheartbeat = '5s'\nbatch = 5\nack = 'before'"),
        ("sqs.orders", "from = 'orders'\nruntime = 'lambda'\ntimeout = '9s'\nbatch = 50\nbatch_window = '2s'"),
        ("kafka.log", "from = 'log'\ngroup = 'g'\nbatch = 500\nack = 'auto'\nprotocol = 'cooperative'"),
        (
            "kinesis.stream",
            "from = 'stream'\nruntime = 'lambda'\nbisect = true\nmax_retries = 9\nstart_from = 'earliest'",
        ),
    ];
    for (home, fields) in jobs {
        for source in ["sqs.orders", "sns.topic", "kafka.log", "kinesis.stream", "pubsub.events"] {
            let mut model = with_job(fields);
            let before = figure_from_toml(model.text()).unwrap().scenario.jobs;
            if source != home {
                model.connect(source, "job.receipts").report();
                model.connect(home, "job.receipts");
            }
            assert_eq!(aside(&model), [""; 0], "{source}");
            assert_eq!(figure_from_toml(model.text()).unwrap().scenario.jobs, before, "{}", model.text());
        }
    }
}

#[test]
fn events_and_controls_that_need_the_old_source_are_switched_off_and_on_again() {
    let others = "[[event]]\nat = '9s'\nrewind = 'receipts'\n\n[control.poll]\nsets = 'job.receipts.max_poll_interval'\n\
        min = '1s'\nmax = '1m'";
    let mut model = with_job(&format!("from = \"log\"\n\n{others}"));
    let before = model.text().to_owned();
    model.connect("sqs.orders", "job.receipts").report();
    assert_eq!(aside(&model), ["event.0: enabled = true", "control.poll: enabled = true"]);
    assert_eq!(model.connect("kafka.log", "job.receipts").text(), before);
}

#[test]
fn a_producers_batch_is_set_aside_too_even_in_a_half_built_system_written_inline() {
    let text = "# Mine\nproducer.p = { to = 'log', batch = 100 }\nproducer.q.to = 'log'\nkafka.log = {}\nsqs.a = {}\njob.idle = {}";
    let mut model = Model::of(text);
    model.connect("producer.p", "sqs.a").connect("sqs.a", "job.idle");
    assert_eq!((model.report().jobs[0].once, aside(&model)), (1, vec!["producer.p: batch = 100".into()]));
    assert!(model.text().contains("# Mine") && model.draft.diagram.parts[0].name == "p", "{}", model.text());
    assert!(!model.must(Action::Author(AuthorAction::ForgetSetAside)).text().contains("100"));
}

#[test]
fn a_draft_that_was_left_broken_is_mended_by_connecting() {
    let broken =
        format!("{SOURCES}[sns.topic.subscriptions.receipts]\n[job.receipts]\nruntime = 'lambda'\nworkers = 2");
    assert_eq!(Model::of(&broken).connect("sqs.orders", "job.receipts").report().jobs[0].once, 3);
}

#[test]
fn a_connection_that_the_vendor_refuses_changes_nothing() {
    let mut model = with_job("from = 'orders'");
    let before = model.set("sqs.orders.fifo=true").text().to_owned();
    model.must(Action::ConnectFrom("sns.topic".into())).reduce(Action::ClickPart("sqs.orders".into()));
    assert!(model.refusal.as_ref().unwrap().cause.contains("which SNS refuses"));
    assert_eq!(model.text(), before);
}

#[test]
fn no_connection_stops_a_figure() {
    for text in figures() {
        let original = Model::of(text);
        let parts = &original.draft.diagram.parts;
        let pairs = (0..parts.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        let possible = pairs.filter(|(from, to)| wiring::plan(&original.draft.diagram, *from, *to).is_ok());
        // One for each two kinds of part is enough.
        let by_kinds: BTreeMap<_, _> =
            possible.map(|(from, to)| ((parts[from].kind.key(), parts[to].kind.key()), (from, to))).collect();
        for (from, to) in by_kinds.into_values() {
            let mut model = original.clone();
            model.must(Action::ConnectFrom(parts[from].path.clone())).reduce(Action::ClickPart(parts[to].path.clone()));
            assert_eq!(
                model.draft.state.error(),
                None,
                "{} to {} in\n{}",
                parts[from].path,
                parts[to].path,
                model.text()
            );
        }
    }
}
