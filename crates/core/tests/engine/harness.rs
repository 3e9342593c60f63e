//! Most tests here are a short scenario with its expected outcome, which [`verify`] runs.

use queuescope_core::{Fact, Recording, Scenario, record};
use queuescope_format::report::Report;
use queuescope_format::{Figure, figure_from_toml, unmet};
use queuescope_testkit::audit;

fn figure(text: &str) -> Figure {
    figure_from_toml(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

pub fn scenario(text: &str) -> Scenario {
    figure(text).scenario
}

/// Runs the scenario, and holds it to its `expect` table and to the rules that every history obeys.
#[track_caller]
pub fn verify(text: &str) -> Recording {
    let figure = figure(text);
    let recording = record(&figure.scenario);
    let report = Report::new(&figure.scenario, &recording.report);
    let unmet = unmet(figure.expect.as_ref().expect("the scenario has an `expect` table"), &report.to_value());
    assert!(unmet.is_empty(), "{unmet:#?}\n{:?}", recording.report);
    audit(&figure.scenario, &recording);
    recording
}

/// When such facts happened, in milliseconds.
pub fn times(recording: &Recording, wanted: fn(&Fact) -> bool) -> Vec<u64> {
    recording.facts.iter().filter(|(_, fact)| wanted(fact)).map(|(at, _)| at.millis()).collect()
}

/// Each delivery as `number@seconds`, in order.
pub fn deliveries(recording: &Recording) -> String {
    let delivered = recording.facts.iter().filter_map(|(at, fact)| match fact {
        Fact::Delivered { copy, .. } => Some(format!("{}@{}", copy.message.0 + 1, at.0 as f64 / 1e6)),
        _ => None,
    });
    delivered.collect::<Vec<_>>().join(" ")
}
