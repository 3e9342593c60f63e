//! The sentences with which a figure opens and ends.

use queuescope_core::JobId;
use queuescope_explain::run_state::RunState;
use queuescope_explain::{Sentence, counted, say};

use super::Input;
use crate::score::Score;

const MOST_PRODUCERS_NAMED: usize = 3;
/// Of jobs, or of lanes where there are several.
const MOST_OUTCOMES_NAMED: usize = 4;

pub(super) fn opening(input: Input) -> Sentence {
    let producers = &input.scenario.producers;
    match producers.len() {
        0 => say!("Nothing publishes here."),
        1..=MOST_PRODUCERS_NAMED => {
            let names = producers.iter().map(|producer| producer.label.as_str().into());
            say!("Waiting for {} to publish.", Sentence::list(names.collect()))
        }
        _ => say!("Nothing has been published yet."),
    }
}

pub(super) fn conclusion(input: Input, end: &RunState) -> Sentence {
    let score = |job: JobId| Score::from(&input.report.jobs[job.index()]);
    let total: Score = input.scenario.job_ids().map(score).sum();
    let sent = counted(end.producers.iter().map(|producer| producer.sent).sum(), "message", "messages");
    if total.owed == 0 {
        return say!("{} sent, and none owed to any job.", sent);
    }
    if total.once == total.owed && total.out_of_order == 0 {
        return say!("{} sent. Every job handled all that it was owed, once.", sent);
    }
    let parts: Vec<(Sentence, Score)> = match &input.topology.lanes[..] {
        [_] => input.scenario.job_ids().map(|job| (job.into(), score(job))).collect(),
        lanes => {
            lanes.iter().map(|lane| (lane.title.as_str().into(), lane.jobs.iter().copied().map(score).sum())).collect()
        }
    };
    if parts.len() > MOST_OUTCOMES_NAMED {
        return say!("{} sent. Across all jobs: {}.", sent, outcome(total));
    }
    let mut sentence = say!("{} sent.", sent);
    for (name, score) in parts.into_iter().filter(|(_, score)| score.owed > 0) {
        sentence.append(say!(" {}: {}.", name, outcome(score)));
    }
    sentence
}

fn outcome(score: Score) -> String {
    let mut parts = score.troubles();
    if score.pending > 0 {
        parts.push(format!("{} still waiting", score.pending));
    }
    if parts.is_empty() { "each handled once".into() } else { parts.join(", ") }
}
