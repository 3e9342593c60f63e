//! Controls, lanes, notes, charts and expectations.

use queuescope_core::*;
use queuescope_format::{ControlKind, Document, Measure, Series, Setting, unmet};

use crate::{assert_refused, shop};

/// The stops, the nearest of them, and the reading.
fn slider(path: &str, range: &str, settings: &str) -> (String, String, String) {
    let more = format!("[[event]]\nat = 0\nstop = 'counter'\n[control]\nit = {{ sets = '{path}', {range} }}");
    let ControlKind::Slider { stops, nearest, reading } = shop(&more, settings).controls.remove(0).kind else {
        panic!()
    };
    for (at, stop) in stops.iter().enumerate() {
        let moved = shop(&more, &stop.settings[0].to_string()).controls.remove(0).kind;
        assert_eq!(moved, ControlKind::Slider { stops: stops.clone(), nearest: at, reading: stop.label.clone() });
    }
    let labels: Vec<_> = stops.iter().map(|stop| stop.label.as_str()).collect();
    (labels.join(", "), labels[nearest].into(), reading)
}

#[test]
fn a_log_slider_steps_through_round_times_and_starts_at_the_default() {
    let (stops, nearest, reading) = slider("sqs.orders.visibility_timeout", "min = 1, max = '5m', scale = 'log'", "");
    assert_eq!(stops, "1 s, 2 s, 3 s, 5 s, 10 s, 15 s, 20 s, 30 s, 45 s, 1 min, 2 min, 3 min, 5 min");
    assert_eq!([nearest, reading], ["30 s", "30 s"]);
}

#[test]
fn a_value_between_stops_reads_as_itself() {
    let (stops, nearest, reading) = slider("job.search.work", "min = 1, max = '1m'", "job.search.work=41s");
    assert!(stops.starts_with("1 s, 5 s, 10 s, ") && stops.ends_with("55 s, 1 min"), "{stops}");
    assert_eq!([nearest, reading], ["40 s", "41 s"]);
}

#[test]
fn a_slider_takes_its_unit_from_its_field() {
    assert_eq!(slider("job.search.workers", "min = 1, max = 4", "").0, "1, 2, 3, 4");
    let rates = slider("job.search.crash_rate", "min = 0, max = 0.5", "").0;
    assert!(rates.starts_with("never, 1 in 100, 1 in 50, ") && rates.ends_with("1 in 4, 1 in 3, 1 in 2"), "{rates}");
    let (sizes, nearest, reading) =
        slider("kafka.log.retention_bytes", "min = '1MiB', max = '1GiB', scale = 'log'", "");
    assert!(sizes.starts_with("1 MiB, 2 MiB, 3 MiB, 4 MiB, 6 MiB"), "{sizes}");
    assert_eq!([nearest, reading], ["1 GiB", "unlimited"]);
}

#[test]
fn any_wide_range_has_a_handy_number_of_stops() {
    let ends = ["0", "'1ms'", "'1s'", "'90s'", "'1h'", "'7d'", "'3650d'"];
    for (at, min) in ends.iter().enumerate() {
        for (max, scale) in ends[at + 1..].iter().flat_map(|max| [(max, "log"), (max, "linear")]) {
            let stops = slider("event.0.for", &format!("min = {min}, max = {max}, scale = '{scale}'"), "").0;
            assert!((8..=30).contains(&stops.split(", ").count()), "{scale}: {stops}");
        }
    }
}

#[test]
fn the_chosen_option_is_the_first_whose_settings_hold() {
    let more = r#"
        [control.group]
        options = [
            { label = "Shared", set = { "job.counter.group" = "search", "job.counter.work" = 1 } },
            { label = "Its own", set = { "job.counter.group" = "counter", "job.counter.work" = "1000ms" } },
        ]
    "#;
    let chosen = |settings| match shop(more, settings).controls.remove(0).kind {
        ControlKind::Options { chosen, .. } => chosen,
        _ => panic!(),
    };
    assert_eq!(
        [chosen(""), chosen("job.counter.group=search"), chosen("job.counter.work=2")],
        [Some(1), Some(0), None]
    );
}

#[test]
fn a_button_keeps_its_event_as_written() {
    let control = shop("[control.crash-it]\nevent = { crash = 'search', for = '5s' }", "").controls.remove(0);
    let event = Setting::parse(r#"event={"crash":"search","for":"5s"}"#).unwrap().value;
    assert_eq!((control.label.as_str(), control.kind), ("Crash it", ControlKind::Button { event }));
}

#[test]
fn controls_are_checked_on_loading() {
    let sliders = [
        ("control.it.sets=job.serch.work", "Did you mean `search`?"),
        ("control.it.sets=job.search.wrok", "Did you mean `work`?"),
        ("control.it.sets=job.search.ack", "A control can set it with `options`"),
        ("control.it.sets=event.0.for", "needs `event.0`"),
        ("control.it.sets=sqs.orders.retention", "`control.it.min` must be from 1 min"),
        ("control.it.sets.1=job.search.workers", "another unit"),
        ("control.it.max=1", "more than `min`"),
        (r#"control.it={"event":{"crash":"nobody"}}"#, "not a job"),
        (r#"control.it={"event":{"at":1,"crash":"search"}}"#, "at the playhead"),
        (r#"control.it={"options":[{"label":"A","set":{"job.search.ack":"aftr"}}]}"#, "Did you mean `after`?"),
    ];
    assert_refused("[control.it]\nsets = 'job.search.work'\nmin = 1\nmax = 9", &sliders);
}

#[test]
fn a_lane_holds_brokers_and_jobs_of_its_own() {
    let more = "[lane.one-queue]\nmembers = ['orders', 'search']\nimagined = true";
    let lane = shop(more, "").lanes.remove(0);
    assert_eq!((lane.title.as_str(), lane.imagined), ("One queue", true));
    assert_eq!(lane.members, [Node::Broker(BrokerId(0)), Node::Job(JobId(0))]);
    assert_refused(
        more,
        &[("lane.b.members=search", "in a lane already"), ("lane.b.members=checkout", "not a broker")],
    );
}

#[test]
fn a_bare_measure_means_every_node_that_has_it() {
    let chart = "[chart.waiting]\nseries = ['search.lag', 'backlog']";
    let backlog = |id| Series { of: Node::Broker(BrokerId(id)), measure: Measure::Backlog };
    let lag = Series { of: Node::Job(JobId(0)), measure: Measure::Lag };
    assert_eq!(shop(chart, "").charts[0].series, [lag, backlog(0), backlog(1), backlog(3)]);
    let cases = [
        ("chart.waiting.series.2=oldest-age", "a chart of its own"),
        ("chart.waiting.series=orders.lag", "not a measure of `orders`"),
        ("chart.waiting.series=ack_rate", "Did you mean `ack-rate`?"),
    ];
    assert_refused(chart, &cases);
    assert_refused(&format!("[chart.all]\nseries = [{}]", "'lag',".repeat(51)), &[("", "the limit of 50")]);
}

#[test]
fn expectations_are_numbers_or_bounds_and_an_absent_cause_is_zero() {
    let more = r#"
        [expect]
        stopped = "idle"
        jobs.search = { once = ">= 2", missed = "< 1", causes = { expired = 0, filtered = 2 } }
        brokers.log.partitions = ["> 2"]
    "#;
    let report = r#"{"stopped": "run_for", "jobs": {"search": {"once": 2, "missed": 1, "causes": {}}},
        "brokers": {"log": {"partitions": [3]}}}"#;
    let sentences = [
        "stopped is run_for, expected idle",
        "jobs.search.missed is 1, expected < 1",
        "jobs.search.causes.filtered is 0, expected 2",
    ];
    assert_eq!(unmet(&shop(more, "").expect.unwrap(), &Document::parse("", report).unwrap().tree), sentences);
}

#[test]
fn a_mistake_in_an_expectation_is_refused() {
    let cases = [
        ("expect.jobs.serch.once=1", "Did you mean `search`?"),
        ("expect.jobs.search.mised=1", "Did you mean `missed`?"),
        ("expect.jobs.search.causes.lease_expired=0", "Did you mean `lease-expired`?"),
        ("expect.jobs.search.once=about 3", "a number or a bound"),
        ("expect.brokers.orders.partitions=[1]", "does not apply"),
    ];
    assert_refused("", &cases);
}
