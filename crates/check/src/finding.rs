//! From the runs that showed a harm to a finding: a witness, its explanation and its fixes.

use queuescope_core::{Fate, JobId, MessageId, Recording};
use queuescope_explain::{Fix, story};
use queuescope_format::{Figure, to_toml, words};

use crate::design::{Design, set};
use crate::faults::{Fault, Kind};
use crate::fixes::{Case, fixes};
use crate::judge::{Harm, Overtaking, Trial, overtaking};
use crate::overrun::Overrun;
use crate::provenance::Decider;
use crate::shrink::Witness;

/// A witness with more messages than this is worth trying to better with another fault.
const FEW: u32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub job: String,
    pub harm: Harm,
    /// Such as "Search handles o1 twice".
    pub title: String,
    /// The kind of fault, and a sentence on what it did.
    pub fault: &'static str,
    pub trigger: String,
    /// The message in the witness that suffers, and why, with the arithmetic.
    pub message: String,
    pub explanation: String,
    /// A whole scenario, as TOML.
    pub witness: String,
    pub fixes: Vec<Fix>,
    /// If the scenario was imported: the settings in the user's files that decide it.
    pub deciders: Vec<Decider>,
    /// The field whose limit a full batch passes, if the explanation starts with that sum.
    pub(crate) overrun: Option<String>,
    /// For each fix, its changes to those files.
    pub edits: Vec<Vec<String>>,
}

/// One run: a fault and a seed.
pub(crate) struct Attempt<'a> {
    pub fault: &'a Fault,
    pub design: &'a Design,
    pub seed: u64,
    pub most_facts: usize,
}

impl Attempt<'_> {
    pub fn design(&self) -> Design {
        let design = self.design.with(&self.fault.settings);
        let is_default = self.seed == 1 && design.get("seed").is_none();
        if is_default { design } else { design.with(&[set("seed", self.seed)]) }
    }
}

/// A job and a harm, with the runs to cut a witness from, likeliest first.
pub(crate) struct Lead<'a> {
    pub job: JobId,
    pub harm: Harm,
    pub attempts: Vec<&'a Attempt<'a>>,
}

fn smallest_witness<'a>(lead: &Lead<'a>) -> Option<(Witness, &'a Attempt<'a>)> {
    let mut best: Option<(Witness, _)> = None;
    for &attempt in &lead.attempts {
        let size = best.as_ref().map_or(u32::MAX, |(witness, _)| witness.scenario.message_count());
        if size <= FEW {
            break;
        }
        let mut witness = Witness::new(attempt.design(), lead.job, lead.harm, attempt.most_facts)?;
        witness.shrink();
        if witness.scenario.message_count() < size {
            best = Some((witness, attempt));
        }
    }
    best
}

/// `all` is every lead of the search: a fix may uncover one of those, but may not bring a harm of its own.
pub(crate) fn finding(lead: &Lead, all: &[Lead]) -> Option<Finding> {
    let (job, harm, (mut witness, attempt)) = (lead.job, lead.harm, smallest_witness(lead)?);
    let (design, most_facts) = (attempt.design(), attempt.most_facts);
    let whole = Trial::run(&design.scenario()?, most_facts);
    let others: Vec<_> = all.iter().map(|it| (it.job, it.harm)).filter(|other| *other != (job, harm)).collect();
    let case = Case { design: &design, trial: &whole, job, harm, most_facts, others: &others };
    // A witness has few messages, so a limit that is fitted to it would not hold a full batch.
    let overrun = Overrun::behind(&case);
    let fixes = fixes(&witness, witness.trial.shows(job, harm)?, &case, overrun.as_ref().map(Overrun::fix));
    witness.end_early(|shorter| {
        let is_clear = |scenario| Trial::run(&scenario, most_facts).shows(job, harm).is_none();
        fixes.iter().all(|fix| shorter.with(&fix.settings).scenario().is_some_and(is_clear))
    });

    let (scenario, message) = (&witness.scenario, witness.trial.shows(job, harm)?);
    let (title, explanation) =
        explain(&witness.design.document().figure(&[]).ok()?, &witness.trial.recording, job, harm, message)?;
    let sum = overrun.as_ref().map_or(String::new(), |it| it.sum() + ". ");
    let trigger = match attempt.fault.kind {
        Kind::AsWritten => "It happens in the scenario as written.".into(),
        _ => format!("It happens when {}.", attempt.fault.words),
    };
    let titled = witness.design.with(&[set("title", title.as_str()), set("caption", trigger.as_str())]);
    Some(Finding {
        job: scenario.job(job).name.clone(),
        harm,
        title,
        fault: Kind::ALL[attempt.fault.kind as usize].1,
        trigger,
        message: scenario.message_name(message),
        explanation: sum + &explanation,
        witness: to_toml(&titled.0),
        deciders: Vec::new(),
        overrun: overrun.map(|it| it.path),
        edits: vec![Vec::new(); fixes.len()],
        fixes,
    })
}

/// A title, and the sentence that decides the matter.
fn explain(figure: &Figure, run: &Recording, job: JobId, harm: Harm, message: MessageId) -> Option<(String, String)> {
    let scenario = &figure.scenario;
    let (label, name) = (&scenario.job(job).label, scenario.message_name(message));
    let Harm::Fate(cause) = harm else {
        let Overtaking { late, early } = overtaking(scenario, &run.facts, job)?;
        let [late_sent, late_done, sent, done] =
            [late.sent, late.done, early.sent, early.done].map(|at| words::duration(at.since_start()));
        let (other, key) = (scenario.message_name(early.message), scenario.key(message));
        let explanation = format!(
            "{name} was sent first, at {late_sent}, and took effect at {late_done}. {other} has the same key, “{key}”, \
             and was sent at {sent}, but had taken effect at {done}."
        );
        return Some((format!("{label} handles {other} before {name}"), explanation));
    };
    let story = story(figure, &run.facts, run.report.ended_at, job, message)?;
    let title = match cause.fate() {
        Fate::Duplicated => format!("{label} handles {name} more than once"),
        Fate::DeadLettered => format!("{name} becomes a dead letter without failing in {label}"),
        Fate::Pending => format!("{name} stays blocked on its way to {label}"),
        _ => format!("{label} misses {name}"),
    };
    let deciding = story.steps.iter().find(|step| step.deciding)?.sentence.plain(scenario);
    Some((title, format!("{}. {}", deciding.trim_end_matches('.'), story.lesson.plain(scenario))))
}
