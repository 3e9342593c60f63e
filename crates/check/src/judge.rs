//! What went wrong in one run, apart from what a failing message did to itself.

use std::collections::BTreeMap;

use queuescope_core::{
    BrokerId, Cause, Fact, Fate, JobId, JobReport, Ledger, MessageId, Outcome, Recording, Scenario, Sink, Time,
    record_up_to,
};

/// One way in which a job can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    /// A miss, a duplicate, a dead letter or a block.
    Fate(Cause),
    OutOfOrder,
}

impl Harm {
    pub fn all() -> impl Iterator<Item = Harm> {
        Cause::ALL.iter().copied().filter(|cause| is_harm(*cause)).map(Harm::Fate).chain([Harm::OutOfOrder])
    }

    pub fn name(self) -> &'static str {
        match self {
            Harm::Fate(cause) => cause.name(),
            Harm::OutOfOrder => "out-of-order",
        }
    }
}

/// A message that merely waits, or whose own handler gave out, has not been wronged.
fn is_harm(cause: Cause) -> bool {
    cause == Cause::Blocked || (cause.fate() != Fate::Pending && cause != Cause::HandlerFailed)
}

/// The first message that suffered a harm with a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Evidence {
    pub job: JobId,
    pub harm: Harm,
    pub message: MessageId,
}

pub(crate) struct Trial {
    pub recording: Recording,
    pub evidence: Vec<Evidence>,
}

impl Trial {
    /// A run that outgrows `most_facts` is judged where it stops.
    pub fn run(scenario: &Scenario, most_facts: usize) -> Self {
        let recording = record_up_to(scenario, most_facts);
        let suspect = |job: &JobReport| job.causes.iter().any(|(cause, _)| is_harm(*cause));
        let mut evidence = Vec::new();
        if recording.report.jobs.iter().any(suspect) {
            evidence = wrong_fates(scenario, &recording.facts);
        }
        for job in scenario.job_ids().filter(|job| recording.report.jobs[job.index()].out_of_order > 0) {
            let late = overtaking(scenario, &recording.facts, job).map(|it| it.late.message);
            evidence.extend(late.map(|message| Evidence { job, harm: Harm::OutOfOrder, message }));
        }
        Self { recording, evidence }
    }

    pub fn shows(&self, job: JobId, harm: Harm) -> Option<MessageId> {
        self.evidence.iter().find(|it| (it.job, it.harm) == (job, harm)).map(|it| it.message)
    }
}

fn wrong_fates(scenario: &Scenario, facts: &[(Time, Fact)]) -> Vec<Evidence> {
    let (mut ledger, mut evidence) = (Ledger::new(scenario), Vec::<Evidence>::new());
    let mut threw = vec![Vec::new(); scenario.jobs.len()];
    for (at, fact) in facts {
        ledger.record(*at, fact);
        if let Fact::Finished { job, copy, outcome: Outcome::Threw, .. } = *fact {
            threw[job.index()].push(copy.message);
        }
    }
    let mut excused = vec![Vec::new(); scenario.jobs.len()];
    for (failing, messages) in scenario.job_ids().zip(&mut threw).filter(|(_, messages)| !messages.is_empty()) {
        messages.sort_unstable();
        messages.dedup();
        sharers_of_fate(scenario, failing).iter().for_each(|job| excused[job.index()].push(&*messages));
    }
    for job in scenario.job_ids() {
        let first = evidence.len();
        for message in (0..scenario.message_count()).map(MessageId) {
            let cause = ledger.verdict(job, message).and_then(|verdict| verdict.cause).filter(|it| is_harm(*it));
            if let Some(harm) = cause.map(Harm::Fate)
                && !evidence[first..].iter().any(|known| known.harm == harm)
                && !excused[job.index()].iter().any(|failed| failed.binary_search(&message).is_ok())
            {
                evidence.push(Evidence { job, harm, message });
            }
        }
    }
    evidence
}

/// The jobs for which a message's fate follows from its failing in this one: those that read as one with it, and all
/// that they, or their dead letters, lead to.
fn sharers_of_fate(scenario: &Scenario, failing: JobId) -> Vec<JobId> {
    let reading = |job| (scenario.source(job), scenario.group_of(job));
    let mut jobs: Vec<_> = scenario.job_ids().filter(|job| reading(*job) == reading(failing)).collect();
    let (mut brokers, mut next) = (Vec::<BrokerId>::new(), 0);
    while let Some(&job) = jobs.get(next) {
        next += 1;
        let dead_letters = scenario.broker(scenario.source(job)).dead_letter().map(|policy| policy.queue);
        for to in scenario.job(job).to.iter().copied().chain(scenario.on_failure(job)).chain(dead_letters) {
            brokers.extend(scenario.broker(to).subscribers().into_iter().chain([to]));
        }
        let reached = scenario.job_ids().filter(|job| brokers.contains(&scenario.source(*job)) && !jobs.contains(job));
        jobs.extend(reached.collect::<Vec<_>>());
    }
    jobs
}

#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub message: MessageId,
    pub sent: Time,
    pub done: Time,
}

/// Two messages with one key, of which the `late` one was sent first.
pub(crate) struct Overtaking {
    pub late: Passage,
    pub early: Passage,
}

pub(crate) fn overtaking(scenario: &Scenario, facts: &[(Time, Fact)], job: JobId) -> Option<Overtaking> {
    let count = scenario.message_count() as usize;
    let (mut sends, mut done) = (vec![None; count], vec![false; count]);
    let mut latest = BTreeMap::<String, (usize, Passage)>::new();
    for (place, (at, fact)) in facts.iter().enumerate() {
        match *fact {
            Fact::Sent { message, resend: false, .. } => sends[message.index()] = Some((place, *at)),
            Fact::Finished { job: by, copy, outcome: Outcome::Effect, .. }
                if by == job && !std::mem::replace(&mut done[copy.message.index()], true) =>
            {
                let (place, sent) = sends[copy.message.index()]?;
                let this = Passage { message: copy.message, sent, done: *at };
                match latest.insert(scenario.key(copy.message), (place, this)) {
                    Some((other, early)) if other > place => return Some(Overtaking { late: this, early }),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    None
}
