//! Makes a sweep's runs, within bounds of time and memory.

use std::sync::Mutex;

use queuescope_core::{JobId, Scenario};
use queuescope_format::{Error, words};

use super::outcomes::{MeasuredRun, Outcomes};
use crate::design::seeds;
use crate::parallel;

/// Messages times jobs, over all the runs at the round values.
const MOST_WORK: u64 = 100_000_000;
/// Runs with more work than this take turns, since one on each core might not fit in memory.
const LARGE_RUN: u64 = 1_000_000;

/// The scenario at one of the swept values, or why the format refuses it.
pub(super) type Variant = Result<Scenario, Error>;

/// One run to make.
struct Task<'a> {
    variant: usize,
    scenario: &'a Scenario,
    seed: u64,
}

fn work(scenario: &Scenario) -> u64 {
    u64::from(scenario.message_count()) * scenario.jobs.len() as u64
}

pub(super) fn refuse_excess(variants: &[Variant], seed_count: u32) -> Result<(), Error> {
    let scenarios = || variants.iter().flatten();
    let total: u64 = scenarios().map(|scenario| work(scenario) * seeds(scenario, seed_count).len() as u64).sum();
    if total <= MOST_WORK {
        return Ok(());
    }
    let advice = match MOST_WORK / scenarios().map(work).sum::<u64>() {
        0 => "Send fewer messages.".into(),
        most => format!("Send fewer messages, or lower the seeds to {most}."),
    };
    let [total, limit] = [total, MOST_WORK].map(words::count);
    Err(Error::new(
        format!("this sweep's runs have {total} messages times jobs, past the limit of {limit}"),
        Some(advice),
    ))
}

/// The outcomes of each variant, or why it is refused. `progress` is told the runs that are done, and all there are.
pub(super) fn measure(
    variants: &[Variant],
    seed_count: u32,
    jobs: &[JobId],
    progress: impl Fn(usize, usize) + Sync,
) -> Vec<Result<Outcomes, String>> {
    let mut first_seeds = Vec::new();
    let mut other_seeds = Vec::new();
    for (variant, scenario) in variants.iter().enumerate() {
        let Ok(scenario) = scenario else { continue };
        let mut tasks = seeds(scenario, seed_count).into_iter().map(|seed| Task { variant, scenario, seed });
        first_seeds.extend(tasks.next());
        other_seeds.extend(tasks);
    }
    let total = first_seeds.len() + other_seeds.len();

    let large_run_lock = Mutex::new(());
    let run_all = |tasks: &[Task], done_before: usize, runs: &mut Vec<Vec<MeasuredRun>>| {
        let run = |task: &Task| {
            let _guard = (work(task.scenario) > LARGE_RUN).then(|| large_run_lock.lock());
            MeasuredRun::new(&Scenario { seed: task.seed, ..task.scenario.clone() }, jobs)
        };
        for (task, run) in tasks.iter().zip(parallel::map(tasks, |done| progress(done_before + done, total), run)) {
            runs[task.variant].push(run);
        }
    };
    let mut runs: Vec<Vec<MeasuredRun>> = variants.iter().map(|_| Vec::new()).collect();
    run_all(&first_seeds, 0, &mut runs);
    // A value whose first run cannot end gets no other seeds, since each would use up its whole budget too.
    other_seeds.retain(|task| !runs[task.variant][0].is_unfinished);
    run_all(&other_seeds, total - other_seeds.len(), &mut runs);

    let outcomes = |(variant, runs): (&Variant, Vec<MeasuredRun>)| match variant {
        Ok(_) => Ok(Outcomes::of(&runs)),
        Err(error) => Err(error.cause.clone()),
    };
    variants.iter().zip(runs).map(outcomes).collect()
}
