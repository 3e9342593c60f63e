//! Makes a sweep's runs, within bounds of time and memory.

use std::sync::Mutex;

use queuescope_core::{JobId, Scenario};
use queuescope_format::{Error, words};

use crate::design::seeds;
use crate::outcomes::{Run, outcomes};
use crate::pool::{Progress, each};
use crate::sweep::Point;

/// Messages times jobs, over all the runs at the round values.
const MOST_WORK: u64 = 100_000_000;
/// Larger runs take turns, since one on each core might not fit in memory.
const LARGE: u64 = 1_000_000;

/// A value, and the scenario that has it.
pub(crate) type Loaded = (u64, Result<Scenario, Error>);

fn work(scenario: &Scenario) -> u64 {
    u64::from(scenario.message_count()) * scenario.jobs.len() as u64
}

pub(crate) fn refuse_excess(loaded: &[Loaded], count: u32) -> Result<(), Error> {
    let scenarios = || loaded.iter().filter_map(|(_, scenario)| scenario.as_ref().ok());
    let total: u64 = scenarios().map(|scenario| work(scenario) * seeds(scenario, count).len() as u64).sum();
    if total <= MOST_WORK {
        return Ok(());
    }
    let [total, limit] = [total, MOST_WORK].map(words::count);
    let advice = match MOST_WORK / scenarios().map(work).sum::<u64>() {
        0 => "Send fewer messages.".into(),
        most => format!("Send fewer messages, or lower the seeds to {most}."),
    };
    let cause = format!("this sweep's runs have {total} messages times jobs, past the limit of {limit}");
    Err(Error::new(cause, Some(advice)))
}

/// A value whose first run cannot end gets no other seeds, since each would use up its whole budget too.
pub(crate) fn measure(stage: &str, loaded: &[Loaded], count: u32, jobs: &[JobId], progress: Progress) -> Vec<Point> {
    let turn = Mutex::new(());
    let run = |&(nth, scenario, seed): &(usize, &Scenario, u64)| {
        let _turn = (work(scenario) > LARGE).then(|| turn.lock());
        (nth, Run::new(&Scenario { seed, ..scenario.clone() }, jobs))
    };
    let accepted = || loaded.iter().enumerate().filter_map(|(nth, (_, it))| Some((nth, it.as_ref().ok()?)));
    let all: usize = accepted().map(|(_, it)| seeds(it, count).len()).sum();
    let firsts: Vec<_> = accepted().map(|(nth, it)| (nth, it, it.seed)).collect();
    let mut runs = each(stage, &firsts, &|stage, done, _| progress(stage, done, all), run);
    let ending = accepted().zip(&runs).filter(|(_, (_, first))| !first.unfinished);
    let others =
        ending.flat_map(|((nth, it), _)| seeds(it, count).into_iter().skip(1).map(move |seed| (nth, it, seed)));
    let others: Vec<_> = others.collect();
    runs.extend(each(stage, &others, &|stage, done, left| progress(stage, all - left + done, all), run));
    let point = |(nth, (amount, scenario)): (usize, &Loaded)| {
        let own: Vec<_> = runs.iter().filter(|(of, _)| *of == nth).map(|(_, run)| run).collect();
        Point {
            amount: *amount,
            outcomes: scenario.as_ref().map(|_| outcomes(&own)).map_err(|error| error.cause.clone()),
        }
    };
    loaded.iter().enumerate().map(point).collect()
}
