//! Charts under the stage. They run on the playback clock, so they share its playhead and its squeezed waits.

mod draw;
mod measure;

use queuescope_core::{Duration, Node, Time};
use queuescope_format::{Chart, Measure, Series};

use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::timeline::{Position, mul_div};
use queuescope_explain::run_state::RunState;

pub(crate) use draw::{arrange, draw, panels};
pub(crate) use measure::backlogs;

/// A line has a value at both ends of each of this many equal stretches of the playback clock.
const INTERVALS: u64 = 240;
/// More lines than this cannot be told apart.
const MOST_SERIES: usize = 8;

/// A chart with its values for the whole run.
pub(crate) struct Plot {
    title: String,
    unit: Unit,
    /// The value at the top of the axis.
    top: f32,
    traces: Vec<Trace>,
}

struct Unit {
    name: String,
    /// Turns a reading into this unit.
    factor: f32,
}

/// One line of a chart.
struct Trace {
    series: Series,
    label: String,
    paint: Paint,
    /// In the plot's unit.
    values: Vec<f32>,
}

/// A plot for each of the figure's charts, from one pass over the run.
pub(crate) fn plots(run: &PreparedRun) -> Vec<Plot> {
    let scenario = run.scenario();
    let charts = &run.figure.charts;
    if charts.is_empty() {
        return Vec::new();
    }
    let mut replayed = RunState::new(scenario);
    let mut facts_applied = 0;
    let mut times = Vec::new();
    let mut readings: Vec<_> = charts.iter().map(|chart| vec![Vec::new(); drawn_series(chart).len()]).collect();
    for sample in 0..=INTERVALS {
        let moment = run.timeline.moment(mul_div(run.timeline.length().into(), sample, INTERVALS) as Position);
        let facts = run.facts_by(moment);
        for (at, fact) in &facts[facts_applied..] {
            replayed.apply_unjudged(scenario, *at, fact);
        }
        facts_applied = facts.len();
        let state = run.snapshot(moment.beats_done).map_or(&replayed, |snapshot| &snapshot.state);
        times.push(moment.time);
        for (chart, readings) in charts.iter().zip(&mut readings) {
            for (series, readings) in drawn_series(chart).iter().zip(readings) {
                readings.push(measure::read(scenario, state, moment.time, *series));
            }
        }
    }
    charts.iter().zip(&readings).map(|(chart, readings)| Plot::new(run, chart, &times, readings)).collect()
}

fn drawn_series(chart: &Chart) -> &[Series] {
    &chart.series[..chart.series.len().min(MOST_SERIES)]
}

impl Plot {
    /// For each series, `readings` has one for each of the `times`.
    fn new(run: &PreparedRun, chart: &Chart, times: &[Time], readings: &[Vec<u64>]) -> Self {
        let series = drawn_series(chart);
        // The first series decides what kind of chart this is.
        let measure = series.first().map_or(Measure::Backlog, |series| series.measure);
        let to_values = |readings: &Vec<u64>| {
            if measure::is_rate(measure) {
                measure::rates(times, readings, run.scenario().message_count())
            } else {
                readings.iter().map(|reading| *reading as f32).collect()
            }
        };
        let values: Vec<Vec<f32>> = readings.iter().map(to_values).collect();
        let peak = values.iter().flatten().copied().fold(0.0, f32::max);
        let unit = Unit::for_peak(measure, peak);

        let has_several_measures = series.iter().any(|other| other.measure != measure);
        let trace = |(series, values): (&Series, Vec<f32>)| {
            let mut label = label(run, series.of);
            if has_several_measures {
                label = format!("{label} {}", measure::name(series.measure));
            }
            let values = values.into_iter().map(|value| value * unit.factor).collect();
            Trace { series: *series, label, paint: paint(run, series.of), values }
        };
        let traces = series.iter().zip(values).map(trace).collect();
        Self { title: chart.label.clone(), top: axis_top(peak * unit.factor), unit, traces }
    }
}

impl Unit {
    /// The unit in which this peak is a handy number.
    fn for_peak(measure: Measure, peak: f32) -> Self {
        const MOST_PER_UNIT_OF_TIME: f32 = 100.0;
        let unit = |name: &str, factor| Self { name: name.into(), factor };
        match measure {
            Measure::Backlog | Measure::Stored | Measure::Lag => unit("messages", 1.0),
            Measure::OldestAge => {
                let (name, micros) = largest_time_unit(|micros| peak >= 2.0 * micros);
                unit(&format!("{name}s"), 1.0 / micros)
            }
            Measure::PublishRate | Measure::AckRate | Measure::Throttles => {
                let (name, micros) = largest_time_unit(|micros| peak > 0.0 && peak * micros < MOST_PER_UNIT_OF_TIME);
                unit(&format!("messages per {name}"), micros)
            }
            Measure::Cost => match peak {
                1e6.. => unit("dollars", 1e-6),
                1e4.. => unit("cents", 1e-4),
                _ => unit("millionths of a dollar", 1.0),
            },
        }
    }
}

/// The name and the microseconds of the largest unit that `suits`, or else of a second.
fn largest_time_unit(suits: impl Fn(f32) -> bool) -> (&'static str, f32) {
    let units = [("day", Duration::days(1)), ("hour", Duration::hours(1)), ("minute", Duration::minutes(1))];
    let suitable = units.into_iter().find(|(_, length)| suits(length.0 as f32));
    let (name, length) = suitable.unwrap_or(("second", Duration::seconds(1)));
    (name, length.0 as f32)
}

/// The next number that halves into a round one, since the axis is labelled at its middle too.
fn axis_top(peak: f32) -> f32 {
    let mut power = 1.0;
    loop {
        if let Some(step) = [2.0, 4.0, 6.0, 8.0, 10.0].into_iter().find(|step| step * power >= peak) {
            return step * power;
        }
        power *= 10.0;
    }
}

/// Namesakes are told apart by their lanes.
fn label(run: &PreparedRun, node: Node) -> String {
    let scenario = run.scenario();
    let label = scenario.label(node);
    let broker = match node {
        Node::Producer(_) => return label.into(),
        Node::Job(job) => scenario.source(job),
        Node::Broker(broker) => broker,
    };
    let labels = scenario.jobs.iter().map(|job| &job.label).chain(scenario.brokers.iter().map(|broker| &broker.label));
    let is_unique = labels.filter(|other| *other == label).count() == 1;
    if is_unique { label.into() } else { format!("{label}{}", run.topology.aside(broker)) }
}

/// A broker with one reader takes that reader's colour.
fn paint(run: &PreparedRun, node: Node) -> Paint {
    let scenario = run.scenario();
    match node {
        Node::Producer(_) => Paint::Ink,
        Node::Job(job) => run.job_paint(job),
        Node::Broker(broker) => {
            let is_fed = |source| source == broker || scenario.subscription(broker, source).is_some();
            let readers: Vec<_> = scenario.job_ids().filter(|job| is_fed(scenario.source(*job))).collect();
            if let [only] = readers[..] { run.job_paint(only) } else { Paint::Ink }
        }
    }
}
