//! Stories and fixes where a quota or Lambda decides a message's fate, and what the inspector shows of them.

use queuescope_core::{BrokerId, JobId, MessageId, Node, record};
use queuescope_explain::{fixes, inspect, story};
use queuescope_format::{Document, Edits};

/// The deciding step for the first job and the message with this number, and the labels of its fixes.
fn told(text: &str, number: u32) -> (String, Vec<String>) {
    let document = Document::parse("scenario", text).unwrap();
    let figure = document.figure(&[]).unwrap();
    let scenario = figure.scenario.clone();
    let (run, job, message) = (record(&scenario), JobId(0), MessageId(number - 1));
    let story = story(&figure, &run.facts, run.report.ended_at, job, message).unwrap();
    let deciding = story.steps.iter().find(|step| step.deciding).unwrap().sentence.plain(&scenario);
    let fixes = fixes(&document, &Edits::default(), &scenario, job, message, story.verdict.cause.unwrap());
    (deciding, fixes.into_iter().map(|fix| fix.label).collect())
}

#[test]
fn a_hot_shard_names_its_limit() {
    let (step, fixes) = told(
        "producer.cars = { to = 'roads', count = 3, every = 0, weight = 500, keys = ['a'] }
        kinesis.roads = {}
        job.store.from = 'roads'",
        3,
    );
    assert!(
        step.contains("shard 0 had used up its 1,000 records or 1 MiB a second. There was no retry left"),
        "{step}"
    );
    assert_eq!(fixes, ["a producer that waits and retries"], "more shards do not help one key");
}

#[test]
fn a_timeout_is_blamed_for_repeating_the_batch() {
    let (step, fixes) = told(
        "producer.shop = { to = 'inbox', count = 4, every = 0 }
        sqs = { inbox = { dead_letter = 'dlq', max_receives = 2 }, dlq = {} }
        job.f = { from = 'inbox', runtime = 'lambda' }",
        1,
    );
    assert!(step.contains("because the invocation timed out after 3 s"), "{step}");
    assert_eq!(fixes[0], "a function timeout of 10 s");
}

#[test]
fn a_good_record_in_a_dropped_batch_is_saved_by_bisecting() {
    let (step, fixes) = told(
        "producer.cars = { to = 'roads', count = 2, every = 0 }
        kinesis.roads = {}
        job.f = { from = 'roads', runtime = 'lambda', fail_on = 'o1', max_retries = 1 }",
        2,
    );
    assert!(step.contains("Lambda gave up on it: it had been tried 2 times; the limit on retries is 1"), "{step}");
    assert_eq!(fixes[0], "halving a batch that fails");
}

#[test]
fn receives_lost_to_throttling_are_counted_and_mended_at_the_pollers() {
    let (step, fixes) = told(
        "producer.shop = { to = 'inbox', count = 5, every = 0 }
        sqs = { inbox = { dead_letter = 'dlq', max_receives = 2 }, dlq = {} }
        job.f = { from = 'inbox', runtime = 'lambda', batch = 1, reserved_concurrency = 2 }",
        5,
    );
    assert!(step.contains("it had been received 2 times; the limit is 2"), "{step}");
    assert_eq!(fixes[0], "a maximum concurrency in place of a reserved one");
}

#[test]
fn a_filter_says_what_its_operators_want() {
    let (step, _) = told(
        "producer.cars = { to = 'fan', attributes.speed = 12 }
        sns.fan.subscriptions.inbox.filter.speed = [{ numeric = ['>', 20, '<=', 90] }, { exists = false }]
        sqs.inbox = {}
        job.store.from = 'inbox'",
        1,
    );
    assert!(step.contains("speed was 12; the filter wants over 20 and at most 90 or absent"), "{step}");
}

#[test]
fn sns_4_a_queue_shows_the_envelope_or_the_raw_body() {
    let text = "producer.cars = { to = 'fan', body.kmh = 87, attributes.device = 'camera' }
        sqs = { wrapped = {}, bare = {} }
        sns.fan.subscriptions = { wrapped = {}, bare.raw = true }";
    let scenario = Document::parse("scenario", text).unwrap().figure(&[]).unwrap().scenario;
    let run = record(&scenario);
    let body = |queue| {
        let page = inspect(&scenario, &run.facts, run.report.ended_at, Node::Broker(BrokerId(queue)));
        page.settings.into_iter().find(|(name, _)| name == "Body of o1").unwrap().1
    };
    let attributes = r#""MessageAttributes":{"device":{"Type":"String","Value":"camera"}}"#;
    assert_eq!(body(0), format!(r#"{{"Type":"Notification","Message":"{{\"kmh\":87}}",{attributes}}}"#));
    assert_eq!(body(1), r#"{"kmh":87}"#);
}
