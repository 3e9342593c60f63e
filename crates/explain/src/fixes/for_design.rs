//! Looks for changes to a design that stop a harm, with the fault that showed it left in place.

use queuescope_core::{JobId, MessageId, Scenario};
use queuescope_format::{Document, Edits, Setting, fields};

use super::{Fix, MOST_FIXES, Overrun, Proposal, Remedy, fixes};
use crate::harm::Harm;
use crate::route::upstream_hosts;

/// A small scenario in which one message suffers a harm.
#[derive(Clone, Copy)]
pub struct HarmCase<'a> {
    pub document: &'a Document,
    /// What the document comes to.
    pub scenario: &'a Scenario,
    pub job: JobId,
    pub message: MessageId,
    pub harm: Harm,
    /// If one is behind the harm, its fix is tried first.
    pub overrun: Option<&'a Overrun>,
}

/// Up to three changes to the design that `is_cure` accepts. The best comes first.
///
/// `is_cure` should run the design with the settings, and say whether the harm is gone. It is not asked about a change
/// that would only wish the fault away, nor about one that adds to a fix already found.
pub fn design_fixes(case: HarmCase, is_cure: impl Fn(&[Setting]) -> bool) -> Vec<Fix> {
    let entry = case.harm.entry();
    let mut candidates = Vec::from_iter(case.overrun.map(Overrun::fix));
    candidates.extend(for_each_host(case, entry.tried_first));
    if let Harm::Cause(cause) = case.harm {
        candidates.extend(fixes(case.document, &Edits::default(), case.scenario, case.job, case.message, cause));
    }
    candidates.extend(for_each_host(case, entry.tried_last));

    let mut found: Vec<Fix> = Vec::new();
    for fix in candidates.into_iter().filter(|fix| !fix.settings.iter().any(changes_the_fault)) {
        let sets = |path: &String| fix.settings.iter().any(|setting| setting.path == *path);
        let only_adds_to = |known: &Fix| known.settings.iter().all(|setting| sets(&setting.path));
        if !found.iter().any(only_adds_to) && is_cure(&fix.settings) {
            found.push(fix);
        }
        if found.len() == MOST_FIXES {
            break;
        }
    }
    found
}

/// The remedies that fit the job's host, then those that fit each host upstream.
fn for_each_host(case: HarmCase, remedies: &[Remedy]) -> Vec<Fix> {
    let mut fixes = Vec::new();
    for host in upstream_hosts(case.scenario, case.job) {
        for &remedy in remedies {
            let proposal = Proposal::new(case.scenario, &case.document.tree, host, case.message, 0);
            if let Some(candidate) = proposal.propose(&[remedy])
                && !fixes.contains(&candidate.fix)
            {
                fixes.push(candidate.fix);
            }
        }
    }
    fixes
}

/// Events, a job's failures and the length of its work are what the design has to cope with.
fn changes_the_fault(setting: &Setting) -> bool {
    let is_given = |key: &str| key == "work" || fields::JOB.faults().iter().any(|field| field.name == key);
    // The first two keys are a section and a name.
    setting.path.starts_with("event") || setting.path.split('.').skip(2).any(is_given)
}
