//! Chapter 4, on fanning out a stream.

use queuescope_core::Node;

use crate::reader::Reader;

#[test]
fn slow_storage_does_not_delay_alerts() {
    let told = Reader::told("stream-fan-out", "Drag Storage's time past 5 s");
    for reader in told.all_past("storage", "5s") {
        assert!(reader.effect_times("storage") > told.effect_times("storage"), "{}", reader.moves);
        assert_eq!(reader.effect_times("alerts"), told.effect_times("alerts"), "{}", reader.moves);
    }
}

#[test]
fn only_the_analytics_queue_shows_an_envelope() {
    let reader = Reader::told("stream-fan-out", "Click the analytics queue, then the alerts queue");
    let (run, scenario) = (reader.run(), &reader.figure().scenario);
    let history = run.history_at(run.timeline.moment(run.timeline.length()));
    let [analytics, alerts] = ["analytics-queue", "alerts-queue"].map(|name| {
        let queue = scenario.broker_ids().find(|id| scenario.broker(*id).name == name).unwrap();
        let inspection = queuescope_explain::inspect(scenario, history.facts, history.now, Node::Broker(queue));
        format!("{inspection:?}")
    });
    assert!(analytics.contains("Notification"), "{analytics}");
    assert!(alerts.contains("celsius") && !alerts.contains("Notification"), "{alerts}");
}

#[test]
fn with_no_window_each_reading_has_its_own_invocation() {
    let reader = Reader::told("lambda-batching", "Drag the window to zero").choose("window", "0 s");
    assert_eq!(reader.job("relay").invocations, Some(9));
    assert_eq!(reader.report().ended_at_ms, 8_500, "the last is sent at 8 s, and takes 500 ms");
}

#[test]
fn polling_keeps_up_with_smaller_readings() {
    let reader = Reader::told("enhanced-fan-out", "Drag the size down to 640 KiB");
    assert!(reader.job("shared-model").pending > 0);
    assert!(reader.choose("size", "640 KiB").report().jobs.values().all(|job| job.once == 6));
}

#[test]
fn bisecting_saves_the_record_after_the_bad_one() {
    let reader = Reader::told("stream-poison", "Choose “bisect”");
    assert_eq!(reader.job("relay").dead_lettered, 2);
    assert_eq!(reader.choose("failure", "bisect").job("relay").dead_lettered, 1);
}

#[test]
fn reporting_the_failure_spares_the_records_before_it() {
    let relay = Reader::told("stream-poison", "Choose “report it”").choose("failure", "report it").job("relay");
    assert_eq!((relay.once, relay.duplicated, relay.dead_lettered), (2, 1, 1));
}

#[test]
fn the_challenge_needs_a_window_a_retry_and_idempotency() {
    let solutions = Reader::of("eleven-readings").solutions();
    assert!(!solutions.is_empty());
    for Reader { moves, .. } in solutions {
        assert!(moves.contains("idempotent = yes"), "{moves}");
        assert!(["window = 0 s", "retry all"].iter().all(|choice| !moves.contains(choice)), "{moves}");
    }
}
