//! A pinned run beside the draft's, both on the draft's seed, so that only the changes differ and not the luck.

use std::cmp::Ordering;

use queuescope_core::{Duration, JobReport, Report, Scenario, Value, record_within};
use queuescope_format::{Document, Error, to_toml, words};

use super::tree::{entries, plain, set};

/// As many as the stage can draw. A longer run would hold the page up.
const MOST_FACTS: usize = 1_000_000;

/// A job's measures. For all but the first, less is better.
pub const MEASURES: [&str; 6] = ["Once", "Twice or more", "Missed", "Dead letters", "Pending", "Out of order"];

#[derive(Debug, PartialEq)]
pub struct Comparison {
    pub seed: u64,
    /// The pinned scenario on that seed.
    pub pinned: String,
    /// Each path that differs, with its pinned and its present value.
    pub changes: Vec<(String, Shift)>,
    /// Each job of either run, with its [`MEASURES`].
    pub jobs: Vec<(String, Vec<Shift>)>,
    pub totals: Vec<(&'static str, Shift)>,
}

#[derive(Debug, PartialEq)]
pub struct Shift {
    /// `None` where that run has no such thing.
    pub was: Option<String>,
    pub now: Option<String>,
    /// `Greater` is better.
    pub merit: Ordering,
}

pub fn compare(pinned: &str, present: &str) -> Result<Comparison, Error> {
    let (mut old, new) = (Document::parse("the pinned run", pinned)?, Document::parse("the draft", present)?);
    let now = play(&new)?;
    set(&mut old.tree, "seed", new.tree.get("seed").cloned().unwrap_or(Value::Null))?;
    let was = play(&old)?;

    let mut names: Vec<_> = now.0.jobs.iter().map(|job| &job.name).collect();
    names.extend(was.0.jobs.iter().map(|job| &job.name).filter(|name| measures(&now, name).is_none()));
    let jobs = names.into_iter().map(|name| {
        let (was, now) = (measures(&was, name), measures(&now, name));
        let shift = |at: usize| {
            let (was, now) = (was.map(|counts| counts[at]), now.map(|counts| counts[at]));
            // More handled once may only mean that more were sent, so the other measures give the verdict.
            let merit = was.zip(now).filter(|_| at > 0).map_or(Ordering::Equal, |(was, now)| was.cmp(&now));
            Shift { was: was.map(words::count), now: now.map(words::count), merit }
        };
        (name.clone(), (0..MEASURES.len()).map(shift).collect())
    });
    let total =
        |say: fn(&Report) -> String| Shift { was: Some(say(&was.1)), now: Some(say(&now.1)), merit: Ordering::Equal };
    let totals = vec![
        ("Sent", total(|report| words::count(report.published))),
        ("Ends after", total(|report| words::duration(Duration(report.ended_at.0)))),
        ("Bill", total(|report| words::dollars(report.cost()))),
    ];
    let mut changes = Vec::new();
    differences("", Some(&old.tree), Some(&new.tree), &mut changes);
    Ok(Comparison { seed: now.0.seed, pinned: to_toml(&old.tree), changes, jobs: jobs.collect(), totals })
}

fn play(document: &Document) -> Result<(Scenario, Report), Error> {
    let scenario = document.figure(&[])?.scenario;
    let recording = record_within(&scenario, MOST_FACTS).ok_or_else(|| {
        let advice = "Send fewer messages or set `run_for`. `queuescope run` reports on runs of any size.";
        Error::new(format!("{} is too long to compare here", document.name()), Some(advice.into()))
    })?;
    Ok((scenario, recording.report))
}

fn measures((scenario, report): &(Scenario, Report), name: &str) -> Option<[u64; 6]> {
    let JobReport { once, duplicated, missed, dead_lettered, pending, out_of_order, .. } =
        report.jobs[scenario.jobs.iter().position(|job| job.name == name)?];
    Some([once, duplicated, missed, dead_lettered, pending, out_of_order])
}

fn differences(path: &str, was: Option<&Value>, now: Option<&Value>, found: &mut Vec<(String, Shift)>) {
    let mut inner = |key: &str, was, now| differences(format!("{path}.{key}").trim_start_matches('.'), was, now, found);
    let is_events = |side: Option<&Value>| side.is_some_and(|it| matches!(it.items().first(), Some(Value::Table(_))));
    match (was, now) {
        _ if was == now => {}
        (Some(was @ Value::Table(_)), Some(now @ Value::Table(_))) => {
            entries(was).iter().for_each(|(key, value)| inner(key, Some(value), now.get(key)));
            entries(now)
                .iter()
                .filter(|(key, _)| was.get(key).is_none())
                .for_each(|(key, it)| inner(key, None, Some(it)));
        }
        _ if is_events(was) || is_events(now) => {
            let [was, now] = [was, now].map(|side| side.map_or(&[][..], Value::items));
            (0..was.len().max(now.len())).for_each(|at| inner(&at.to_string(), was.get(at), now.get(at)));
        }
        _ => found.push((path.into(), Shift { was: was.map(plain), now: now.map(plain), merit: Ordering::Equal })),
    }
}
