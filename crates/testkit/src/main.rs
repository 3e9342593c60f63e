//! Prints random scenarios with their native reports, as JSON, for `tests/browser/digests.spec.js`.

use queuescope_core::{Value, record_within};
use queuescope_format::report::Report;
use queuescope_format::{figure_from_toml, to_json};
use queuescope_testkit::{Faults, scenario, seeds};

const MOST_FACTS: usize = 30_000;

fn main() {
    let cases = seeds(150).filter_map(|seed| {
        let text = scenario(seed, Faults::Injected);
        let scenario = figure_from_toml(&text).unwrap_or_else(|error| panic!("{error}\n{text}")).scenario;
        let report = Report::new(&scenario, &record_within(&scenario, MOST_FACTS)?.report).to_value();
        let parts = [("seed", seed.into()), ("scenario", text.into()), ("report", report)];
        Some(Value::Table(parts.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    });
    println!("{}", to_json(&Value::List(cases.collect()), false));
}
