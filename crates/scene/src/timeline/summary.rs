//! The sentences with which a figure opens and ends.

use queuescope_core::{JobId, Scenario};
use queuescope_explain::run_state::RunState;
use queuescope_explain::{Noun, Sentence, say};

use super::Input;
use crate::score::{LaneScore, Score};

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
    let Input { scenario, report, unfinished, .. } = input;
    let scores: Vec<Score> = report.jobs.iter().map(Score::from).collect();
    let is_owed_any = |jobs: &[JobId]| jobs.iter().any(|job| scores[job.index()].owed > 0);
    let shortfalls = |jobs: &[JobId]| shortfalls(LaneScore::of(scenario, jobs, &scores, end));
    let all_jobs: Vec<JobId> = scenario.job_ids().collect();

    let sent = all_sent(scenario, end);
    let mut sentence = if unfinished.is_cut_short() {
        say!("Stopped at {}, with {} sent", report.ended_at.since_start(), sent)
    } else {
        say!("{} sent", sent)
    };
    if !is_owed_any(&all_jobs) {
        return say!("{}, and none owed to any job.", sentence);
    }
    let overall = shortfalls(&all_jobs);
    let parts: Vec<(Sentence, &[JobId])> = match &input.topology.lanes[..] {
        [_] => all_jobs.chunks(1).map(|job| (job[0].into(), job)).collect(),
        lanes => lanes.iter().map(|lane| (lane.title.as_str().into(), &lane.jobs[..])).collect(),
    };
    let all_well = if unfinished.is_cut_short() { "each handled once so far" } else { "each handled once" };
    sentence.append(say!("."));
    match overall {
        None if unfinished.is_cut_short() => sentence.append(say!(" Nothing missed or repeated so far.")),
        None => sentence.append(say!(" Every job handled all that it was owed, once.")),
        Some(overall) if parts.len() > MOST_OUTCOMES_NAMED => sentence.append(say!(" Across all jobs: {}.", overall)),
        Some(_) => {
            for (name, jobs) in parts.into_iter().filter(|(_, jobs)| is_owed_any(jobs)) {
                sentence.append(say!(" {}: {}.", name, shortfalls(jobs).as_deref().unwrap_or(all_well)));
            }
        }
    }
    if unfinished.returning > 0 {
        let noun = Noun::of(scenario).after(unfinished.returning);
        sentence.append(say!(" {} handled {} will come back.", unfinished.returning, noun));
    }
    sentence
}

/// "6 orders", or "6 orders and 2 refunds".
fn all_sent(scenario: &Scenario, end: &RunState) -> Sentence {
    let mut counts: Vec<(Noun, u64)> = Vec::new();
    for (id, producer) in scenario.producer_ids().zip(&end.producers).filter(|(_, producer)| producer.sent > 0) {
        let noun = Noun::of_producer(scenario, id);
        match counts.iter_mut().find(|(other, _)| *other == noun) {
            Some((_, count)) => *count += producer.sent,
            None => counts.push((noun, producer.sent)),
        }
    }
    // "6 orders and 2 messages" would deny that orders are messages.
    if (2..=MOST_PRODUCERS_NAMED).contains(&counts.len()) && counts.iter().all(|(noun, _)| noun.is_authors()) {
        return Sentence::list(counts.iter().map(|(noun, count)| noun.counted(*count).into()).collect());
    }
    let noun = if let [(only, _)] = counts[..] { only } else { Noun::of(scenario) };
    noun.counted(counts.iter().map(|(_, count)| count).sum()).into()
}

/// "2 missed, 1 still waiting". `None` if every message was handled once, and in order.
fn shortfalls(score: LaneScore) -> Option<String> {
    let mut parts = score.troubles();
    if score.pending.messages > 0 {
        parts.push(format!("{} still waiting", score.pending));
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}
