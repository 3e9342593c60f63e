//! Charts under the stage. They run on the playback clock, so they share its playhead and its squeezed waits.

mod draw;
mod measure;

use queuescope_core::{Duration, Node, Time};
use queuescope_format::{Chart, Measure, Series};

use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::timeline::{Position, mul_div};
use queuescope_explain::run_state::RunState;
use queuescope_explain::topology::feed;

pub(crate) use draw::{arrange, draw};
pub(crate) use measure::backlogs;

const SAMPLES: u64 = 240;
/// More lines than this cannot be told apart.
const MOST_SERIES: usize = 8;

pub(crate) struct Plot {
    title: String,
    unit: String,
    /// The value at the top of the axis.
    top: f32,
    /// What turns a reading into the unit.
    factor: f32,
    lines: Vec<Trace>,
}

struct Trace {
    series: Series,
    label: String,
    paint: Paint,
    /// Evenly spaced along the playback clock.
    values: Vec<f32>,
}

/// A plot for each of the figure's charts, from one pass over the run.
pub(crate) fn plots(run: &PreparedRun) -> Vec<Plot> {
    let (scenario, charts) = (&run.figure.scenario, &run.figure.charts);
    if charts.is_empty() {
        return Vec::new();
    }
    let (mut state, mut applied, mut times) = (RunState::new(scenario), 0, Vec::new());
    let mut readings: Vec<_> = charts.iter().map(|chart| vec![Vec::new(); shown(chart).len()]).collect();
    for sample in 0..=SAMPLES {
        let moment = run.timeline.moment(mul_div(run.timeline.length().into(), sample, SAMPLES) as Position);
        let facts = run.facts_by(moment);
        facts[applied..].iter().for_each(|(at, fact)| state.apply_unjudged(scenario, *at, fact));
        applied = facts.len();
        let state = run.still(moment.done).map_or(&state, |still| &still.state);
        times.push(moment.time);
        for (chart, readings) in charts.iter().zip(&mut readings) {
            for (series, readings) in chart.series.iter().zip(readings) {
                readings.push(measure::read(scenario, state, moment.time, *series));
            }
        }
    }
    charts.iter().zip(&readings).map(|(chart, readings)| Plot::new(run, chart, &times, readings)).collect()
}

fn shown(chart: &Chart) -> &[Series] {
    &chart.series[..chart.series.len().min(MOST_SERIES)]
}

impl Plot {
    /// For each series, `readings` has one for each of the `times`.
    fn new(run: &PreparedRun, chart: &Chart, times: &[Time], readings: &[Vec<u64>]) -> Self {
        let series = shown(chart);
        let mut values: Vec<Vec<f32>> =
            readings.iter().map(|all| all.iter().map(|value| *value as f32).collect()).collect();
        let peak = |values: &[Vec<f32>]| values.iter().flatten().copied().fold(0.0, f32::max);
        let (factor, unit) = match series.first().map(|series| series.measure) {
            Some(Measure::OldestAge) => {
                let (length, name) = time_unit(|length| peak(&values) >= 2.0 * length);
                (1.0 / length, name.into())
            }
            Some(Measure::PublishRate | Measure::AckRate | Measure::Throttles) => {
                values = readings
                    .iter()
                    .map(|totals| measure::rates(times, totals, run.figure.scenario.message_count()))
                    .collect();
                let (length, name) = time_unit(|length| peak(&values) > 0.0 && peak(&values) * length < 100.0);
                (length, format!("messages per {}", name.trim_end_matches('s')))
            }
            Some(Measure::Cost) => match peak(&values) {
                1e6.. => (1e-6, "dollars".into()),
                1e4.. => (1e-4, "cents".into()),
                _ => (1.0, "millionths of a dollar".into()),
            },
            _ => (1.0, "messages".into()),
        };
        values.iter_mut().flatten().for_each(|value| *value *= factor);
        let top = round_up(peak(&values));

        let mixed = series.iter().any(|other| other.measure != series[0].measure);
        let lines = series.iter().zip(values).map(|(series, values)| {
            let (mut label, paint) = identify(run, series.of);
            if mixed {
                label = format!("{label} {}", measure::name(series.measure));
            }
            Trace { series: *series, label, paint, values }
        });
        Self { title: chart.label.clone(), unit, top, factor, lines: lines.collect() }
    }
}

/// The largest unit of time that `fits`, or seconds, in microseconds and by name.
fn time_unit(fits: impl Fn(f32) -> bool) -> (f32, &'static str) {
    let units = [(Duration::days(1), "days"), (Duration::hours(1), "hours"), (Duration::minutes(1), "minutes")];
    units
        .map(|(length, name)| (length.0 as f32, name))
        .into_iter()
        .find(|(length, _)| fits(*length))
        .unwrap_or((1e6, "seconds"))
}

/// The next number that halves into a round one.
fn round_up(peak: f32) -> f32 {
    let mut power = 1.0;
    loop {
        if let Some(step) = [2.0, 4.0, 6.0, 8.0, 10.0].into_iter().find(|step| step * power >= peak) {
            return step * power;
        }
        power *= 10.0;
    }
}

/// A broker with one reader wears that reader's colour. Lanes tell namesakes apart.
fn identify(run: &PreparedRun, node: Node) -> (String, Paint) {
    let (scenario, topology) = (&run.figure.scenario, &run.topology);
    let label = scenario.label(node);
    let (broker, paint) = match node {
        Node::Producer(_) => return (label.into(), Paint::Ink),
        Node::Job(job) => (scenario.source(job), Paint::Job(topology.colour(job))),
        Node::Broker(broker) => {
            let fed = |source| source == broker || feed(scenario, broker, source).is_some();
            let readers: Vec<_> = scenario.job_ids().filter(|job| fed(scenario.source(*job))).collect();
            (broker, if let [only] = readers[..] { Paint::Job(topology.colour(only)) } else { Paint::Ink })
        }
    };
    let labels = scenario.jobs.iter().map(|job| &job.label).chain(scenario.brokers.iter().map(|broker| &broker.label));
    match labels.filter(|other| *other == label).count() {
        1 => (label.into(), paint),
        _ => (format!("{label}{}", topology.aside(broker)), paint),
    }
}
