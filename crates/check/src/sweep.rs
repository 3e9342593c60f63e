//! `sweep`: one value across a range, with many seeds at each.

use queuescope_core::{Duration, JobId, Scenario, Value};
use queuescope_format::fields::Unit;
use queuescope_format::{Document, Error, Scale, Setting, closest};

use crate::design::{Design, set};
use crate::outcomes::{Outcomes, Spread};
use crate::points::{Loaded, measure, refuse_excess};
use crate::pool::Progress;

/// Where chance decides, safe and unsafe values may alternate without end.
const MOST_EDGES: usize = 6;
const MOST_POINTS: usize = 120;

#[derive(Clone, Debug)]
pub struct SweepOptions {
    pub path: String,
    pub from: Value,
    pub to: Value,
    pub seeds: u32,
    /// A name or role. Without it, all jobs count.
    pub job: Option<String>,
}

impl SweepOptions {
    pub const SEEDS: u32 = 20;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub path: String,
    pub unit: Unit,
    pub log: bool,
    /// The most that any point had.
    pub seeds: usize,
    /// In rising order: the round values, and those on either side of each edge of a safe range.
    pub points: Vec<Point>,
    pub no_repeats: SafeRanges,
    pub no_misses: SafeRanges,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub amount: u64,
    /// An error is why the format refuses this value.
    pub outcomes: Result<Outcomes, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SafeRanges {
    /// Ends included.
    pub ranges: Vec<(u64, u64)>,
    /// Such as "no repeats from 41 s up".
    pub words: String,
}

type Measure = fn(&Outcomes) -> Spread;
const REPEATS: Measure = |outcomes| outcomes.duplicated;
const MISSES: Measure = |outcomes| outcomes.missed;

impl Point {
    /// `None` for a value that is refused.
    fn is_safe(&self, measure: Measure) -> Option<bool> {
        self.outcomes.as_ref().ok().map(|outcomes| measure(outcomes).most == 0)
    }
}

pub fn sweep(
    document: &Document,
    settings: &[Setting],
    options: &SweepOptions,
    progress: Progress,
) -> Result<Sweep, Error> {
    let (design, scenario) = Design::new(document, settings)?;
    let in_file = |error: Error| error.in_file(document.name());
    let Scale { unit, log, stops } =
        Scale::new(&design.0, &options.path, &options.from, &options.to).map_err(in_file)?;
    let jobs = counted_jobs(&scenario, options.job.as_deref()).map_err(in_file)?;
    let load = |amounts: &[u64]| -> Vec<Loaded> {
        let with = |amount| design.document().figure(&[set(&*options.path, unit.write(amount))]);
        amounts.iter().map(|amount| (*amount, with(*amount).map(|figure| figure.scenario))).collect()
    };
    let measure = |stage: &str, loaded: &[Loaded]| measure(stage, loaded, options.seeds, &jobs, progress);

    let loaded = load(&stops);
    refuse_excess(&loaded, options.seeds).map_err(in_file)?;
    let mut points = measure("Sweeping", &loaded);
    if let (true, Err(cause)) = (points.iter().all(|point| point.outcomes.is_err()), &points[0].outcomes) {
        return Err(in_file(Error::new(cause.as_str(), Some("Every value in the range is refused.".into()))));
    }
    loop {
        let edges = points.windows(2).filter(|pair| is_edge(&pair[0], &pair[1]));
        let between: Vec<_> =
            edges.filter_map(|pair| midway(unit, pair[0].amount, pair[1].amount)).take(MOST_EDGES).collect();
        if between.is_empty() || points.len() >= MOST_POINTS {
            break;
        }
        points.extend(measure("Finding the edges", &load(&between)));
        points.sort_by_key(|point| point.amount);
    }
    // Of the values that were tried on the way to an edge, only the last two say anything new.
    let at_edge =
        |nth: usize| points[nth.saturating_sub(1)..].windows(2).take(2).any(|pair| is_edge(&pair[0], &pair[1]));
    let kept = (0..points.len()).filter(|nth| stops.contains(&points[*nth].amount) || at_edge(*nth));
    let points: Vec<_> = kept.map(|nth| points[nth].clone()).collect();
    Ok(Sweep {
        path: options.path.clone(),
        unit,
        log,
        seeds: points.iter().filter_map(|point| Some(point.outcomes.as_ref().ok()?.runs)).max().unwrap_or(0),
        no_repeats: safe_ranges(&points, unit, REPEATS, "repeats"),
        no_misses: safe_ranges(&points, unit, MISSES, "misses"),
        points,
    })
}

fn is_edge(below: &Point, above: &Point) -> bool {
    [REPEATS, MISSES].into_iter().any(|it| (below.is_safe(it) == Some(true)) != (above.is_safe(it) == Some(true)))
}

/// A round value between the two, unless they are as close as a person would set them.
fn midway(unit: Unit, low: u64, high: u64) -> Option<u64> {
    let grain = match unit {
        Unit::Duration if low >= Duration::hours(2).0 => Duration::minutes(1).0,
        Unit::Duration if low >= Duration::seconds(1).0 => Duration::seconds(1).0,
        Unit::Size if low >= 64 << 10 => 1 << 10,
        Unit::Duration | Unit::Rate | Unit::Dollars => 1_000,
        Unit::Count | Unit::Size => 1,
    };
    Some(low.midpoint(high).next_multiple_of(grain)).filter(|middle| low < *middle && *middle < high)
}

fn safe_ranges(points: &[Point], unit: Unit, measure: Measure, what: &str) -> SafeRanges {
    let stretches = points.split(|point| point.is_safe(measure) != Some(true));
    let ranges: Vec<_> = stretches.filter_map(|all| Some((all.first()?.amount, all.last()?.amount))).collect();
    let ends = (points[0].amount, points[points.len() - 1].amount);
    let phrases = ranges.iter().map(|&(from, to)| match (from == ends.0, to == ends.1) {
        (true, true) => "at any value tried".into(),
        _ if from == to => format!("at {}", unit.words(from)),
        (false, true) => format!("from {} up", unit.words(from)),
        (true, false) => format!("up to {}", unit.words(to)),
        (false, false) => format!("from {} to {}", unit.words(from), unit.words(to)),
    });
    let words = match phrases.collect::<Vec<_>>().join(", or ") {
        none if none.is_empty() => format!("{what} at every value tried"),
        some => format!("no {what} {some}"),
    };
    SafeRanges { ranges, words }
}

fn counted_jobs(scenario: &Scenario, name: Option<&str>) -> Result<Vec<JobId>, Error> {
    let is_meant = |id: &JobId| {
        name.is_none_or(|name| [&scenario.job(*id).name, &scenario.job(*id).role].iter().any(|it| *it == name))
    };
    let jobs: Vec<_> = scenario.job_ids().filter(is_meant).collect();
    match name {
        _ if !jobs.is_empty() => Ok(jobs),
        None => Err(Error::new("there is no job to measure", Some("Add one.".into()))),
        Some(name) => {
            let known: Vec<_> = scenario.jobs.iter().map(|job| job.name.as_str()).collect();
            let hint = closest(name, &known).map(|known| format!("Did you mean `{known}`?"));
            Err(Error::new(format!("there is no job or role `{name}`"), hint))
        }
    }
}
