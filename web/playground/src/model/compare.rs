//! A pinned run beside the draft's, both on the draft's seed, so that only the changes differ and not the luck.

use std::cmp::Ordering;

use queuescope_core::{Duration, Value};
use queuescope_format::{Document, Error, to_toml, words};

use super::tree::{entries, plain, set};

/// A job's measures. For all but the first, less is better.
pub const MEASURES: [&str; 6] = ["Once", "Twice or more", "Missed", "Dead letters", "Pending", "Out of order"];

/// Their keys in a report.
const KEYS: [&str; 6] = ["once", "duplicated", "missed", "dead_lettered", "pending", "out_of_order"];

/// The two scenarios to run.
pub struct Pair {
    /// The pinned one, and the draft.
    pub trees: [Value; 2],
    seed: u64,
}

#[derive(Debug, PartialEq)]
pub struct Comparison {
    pub seed: u64,
    /// The pinned scenario on that seed.
    pub pinned: String,
    /// Each path that differs, with its pinned and its present value.
    pub changes: Vec<(String, Difference)>,
    /// Each job of either run, with its [`MEASURES`].
    pub jobs: Vec<(String, Vec<Difference>)>,
    pub totals: Vec<(&'static str, Difference)>,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    /// `None` where that run has no such thing.
    pub was: Option<String>,
    pub now: Option<String>,
    /// `Greater` is better.
    pub merit: Ordering,
}

impl Pair {
    pub fn new(pinned: &str, present: &str) -> Result<Self, Error> {
        let (mut old, new) = (Document::parse("the pinned run", pinned)?, Document::parse("the draft", present)?);
        let seed = new.figure(&[])?.scenario.seed;
        set(&mut old.tree, "seed", new.tree.get("seed").cloned().unwrap_or(Value::Null))?;
        Ok(Self { trees: [old.tree, new.tree], seed })
    }

    /// Takes the two reports.
    pub fn compare(&self, was: &Value, now: &Value) -> Comparison {
        let names = |report| entries(jobs(report)).iter().map(|(name, _)| name);
        let names = names(now).chain(names(was).filter(|name| jobs(now).get(name).is_none()));
        let outcomes = names.map(|name| {
            let shift = |(at, key): (usize, &str)| {
                let [was, now] = [was, now].map(|report| jobs(report).get(name).map(|job| count(job, key)));
                // More handled once may only mean that more were sent, so the other measures give the verdict.
                let merit = was.zip(now).filter(|_| at > 0).map_or(Ordering::Equal, |(was, now)| was.cmp(&now));
                Difference { was: was.map(words::count), now: now.map(words::count), merit }
            };
            (name.clone(), KEYS.into_iter().enumerate().map(shift).collect())
        });
        let total =
            |say: fn(&Value) -> String| Difference { was: Some(say(was)), now: Some(say(now)), merit: Ordering::Equal };
        let totals = vec![
            ("Sent", total(|report| words::count(count(report, "published")))),
            ("Ends after", total(ending)),
            ("Bill", total(|report| words::dollars(millionths(report, "cost_usd")))),
        ];
        let ([old, new], mut changes) = (&self.trees, Vec::new());
        differences("", Some(old), Some(new), &mut changes);
        Comparison { seed: self.seed, pinned: to_toml(old), changes, jobs: outcomes.collect(), totals }
    }
}

fn ending(report: &Value) -> String {
    let after = words::duration(Duration::millis(count(report, "ended_at_ms")));
    if report.get("stopped") == Some(&"budget".into()) { format!("never; stopped at {after}") } else { after }
}

fn jobs(report: &Value) -> &Value {
    report.get("jobs").unwrap_or(&Value::Null)
}

fn count(table: &Value, key: &str) -> u64 {
    table.get(key).and_then(Value::as_whole).unwrap_or(0)
}

fn millionths(table: &Value, key: &str) -> u64 {
    if let Some(Value::Number(number)) = table.get(key) { number.millionths as u64 } else { 0 }
}

fn differences(path: &str, was: Option<&Value>, now: Option<&Value>, found: &mut Vec<(String, Difference)>) {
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
        _ => found.push((path.into(), Difference { was: was.map(plain), now: now.map(plain), merit: Ordering::Equal })),
    }
}
