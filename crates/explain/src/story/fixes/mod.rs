//! Tries the usual remedies for a cause, and offers those that are seen to work.

mod draft;
mod kafka;
mod pubsub;
mod remedy;
mod rewire;

use queuescope_core::{
    Cause, Fact, Fate, JobId, JobReport, Ledger, MessageId, Outcome, Recording, Scenario, Sink, Stopped, Time, Verdict,
    record_within,
};
use queuescope_format::{ControlKind, Document, Edits, Figure, Setting, apply};

use super::route::Route;
use crate::causes;
use crate::run_state::RunState;
use crate::topology::Topology;
use draft::Draft;
pub(crate) use remedy::Remedy;

const MOST_FIXES: usize = 3;
/// These keep the search quick enough for a click: the facts in one trial, and the facts and trials in one search.
const MOST_FACTS: usize = 40_000;
const MOST_FACTS_IN_ALL: usize = 150_000;
const MOST_TRIALS: usize = 24;
/// How many ever larger values a remedy may try.
const STRENGTHS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Reads well after "Try: ".
    pub label: String,
    pub settings: Vec<Setting>,
}

/// How one run ends for the message.
struct Ending {
    /// For each job.
    verdicts: Vec<Option<Verdict>>,
    reports: Vec<JobReport>,
    /// When the job in question first did its work.
    done_at: Option<Time>,
}

/// Changes that, on top of `edits`, leave the job with exactly one effect of the message, or no longer owed it.
/// `scenario` is what the document and `edits` come to.
pub fn fixes(
    document: &Document,
    edits: &Edits,
    scenario: &Scenario,
    job: JobId,
    message: MessageId,
    cause: Cause,
) -> Vec<Fix> {
    let mut found = Vec::new();
    let Ok(figure) = document.figure(&edits.flatten(&document.tree)) else { return found };
    let mut tree = document.tree.clone();
    // Every message takes at least four facts.
    let huge = scenario.message_count() as usize > MOST_FACTS / 4;
    if huge || edits.settings.iter().any(|setting| apply(&mut tree, setting).is_err()) {
        return found;
    }
    let topology = Topology::new(&figure, &RunState::new(scenario));
    let lane = &topology.lanes[topology.lane_of(scenario.source(job))].jobs;
    let mut facts_left = MOST_FACTS_IN_ALL;
    let (before, route, mut trials) = (ending(scenario, job, message, &mut facts_left), Route::to(scenario, job), 0);
    'fixes: for remedies in causes::entry(cause).remedies {
        for &at in &route.jobs {
            for strength in 0..STRENGTHS {
                let mut draft = Draft::new(scenario, &tree, at, message, strength);
                let Some(mut fix) = draft.propose(remedies) else { break };
                if found.len() == MOST_FIXES || trials == MOST_TRIALS || facts_left == 0 {
                    return found;
                }
                trials += 1;
                let mut edited = edits.clone();
                fix.settings.iter().for_each(|setting| edited.set(setting.clone()));
                let Some(fixed) = load_with_controls(document, &edited) else { break };
                // Cutting the job off would also leave it owed nothing.
                let may_be_unowed = cause == Cause::Filtered && !fixed.scenario.job(job).wants_all;
                let after = ending(&fixed.scenario, job, message, &mut facts_left)
                    .filter(|after| may_be_unowed || after.verdicts[job.index()].is_some());
                if after.is_some_and(|after| mends(before.as_ref(), &after, job, lane)) {
                    if at != job {
                        fix.label.push_str(", upstream");
                    }
                    // A fix that only adds to one already found is no news.
                    if !found.iter().any(|known: &Fix| known.settings.iter().all(|one| fix.settings.contains(one))) {
                        found.push(fix);
                    }
                    continue 'fixes;
                }
                if !draft.scales {
                    break;
                }
            }
        }
    }
    found
}

/// The figure, unless it is refused or would be at the end of one of its controls.
fn load_with_controls(document: &Document, edits: &Edits) -> Option<Figure> {
    let settings = edits.flatten(&document.tree);
    let figure = document.figure(&settings).ok()?;
    for control in &figure.controls {
        if let ControlKind::Slider { stops: choices, .. } | ControlKind::Options { options: choices, .. } =
            &control.kind
        {
            document.figure(&[&settings[..], &choices.last()?.settings].concat()).ok()?;
        }
    }
    Some(figure)
}

/// `None` for a run that is too long to try.
fn ending(scenario: &Scenario, job: JobId, message: MessageId, facts_left: &mut usize) -> Option<Ending> {
    let allowed = MOST_FACTS.min(*facts_left);
    let recording = record_within(scenario, allowed);
    *facts_left -= recording.as_ref().map_or(allowed, |recording| recording.facts.len());
    let Recording { facts, report } = recording?;
    let (mut ledger, mut done_at) = (Ledger::new(scenario), None);
    for (at, fact) in &facts {
        ledger.record(*at, fact);
        if matches!(*fact, Fact::Finished { job: by, copy, outcome: Outcome::Effect, .. } if by == job && copy.message == message)
        {
            done_at.get_or_insert(*at);
        }
    }
    let verdicts = scenario.job_ids().map(|job| ledger.verdict(job, message)).collect();
    let sent = facts.iter().any(|(_, fact)| matches!(*fact, Fact::Sent { message: same, .. } if same == message));
    let finished = sent && !matches!(report.stopped, Stopped::Budget { .. });
    finished.then_some(Ending { verdicts, reports: report.jobs, done_at })
}

/// A fix may not take the message from another job, nor change another lane. If it would have come right anyway, the
/// fix must bring that about sooner.
fn mends(before: Option<&Ending>, after: &Ending, job: JobId, lane: &[JobId]) -> bool {
    let is_right = |ending: &Ending| ending.verdicts[job.index()].is_none_or(|verdict| verdict.fate() == Fate::Once);
    let Some(before) = before else { return is_right(after) };
    let harms = |other: usize| {
        let effects = |ending: &Ending| ending.verdicts[other].map(|verdict| verdict.effects.min(1));
        let robbed = (effects(before), effects(after)) == (Some(1), Some(0));
        robbed || (!lane.contains(&JobId(other as u16)) && before.reports[other] != after.reports[other])
    };
    is_right(after) && (!is_right(before) || after.done_at < before.done_at) && !(0..after.reports.len()).any(harms)
}
