//! Changes to a design that are seen to stop a harm under the fault that caused it.

use queuescope_core::{Cause, JobId, MessageId, Scenario, System, Value};
use queuescope_explain::Fix;
use queuescope_format::{Edits, Setting, broker_path};

use crate::design::{Design, set, table, unset};
use crate::judge::{Harm, Trial};
use crate::shrink::Witness;

const MOST_FIXES: usize = 3;
/// To change one of these is to wish the fault away.
const THE_FAULT: [&str; 6] = ["fail_on", "fail_rate", "crash_on", "crash_rate", "work", "work_on"];

/// A run that goes wrong, which a fix must put right.
pub(crate) struct Case<'a> {
    pub design: &'a Design,
    pub trial: &'a Trial,
    pub job: JobId,
    pub harm: Harm,
    pub most_facts: usize,
    /// The design's other findings.
    pub others: &'a [(JobId, Harm)],
}

impl Case<'_> {
    /// The harm is gone, no new one has come in its place, and no fewer messages come right.
    pub fn is_mended_by(&self, settings: &[Setting]) -> bool {
        let Some(scenario) = self.design.with(settings).scenario() else { return false };
        let after = Trial::run(&scenario, self.most_facts);
        let once = |trial: &Trial| trial.recording.report.jobs.get(self.job.index()).map(|job| job.once);
        after.evidence.iter().all(|it| self.others.contains(&(it.job, it.harm))) && once(&after) >= once(self.trial)
    }
}

/// Those that mend both the witness and the `whole` run that it was cut from. `first` is tried before the usual ones.
pub(crate) fn fixes(witness: &Witness, message: MessageId, whole: &Case, first: Option<Fix>) -> Vec<Fix> {
    let (scenario, job) = (&witness.scenario, whole.job);
    let mut candidates = match whole.harm {
        Harm::Fate(cause) => {
            queuescope_explain::fixes(&witness.design.document(), &Edits::default(), scenario, job, message, cause)
        }
        Harm::OutOfOrder => for_order(scenario, job),
    };
    if whole.harm == Harm::Fate(Cause::Blocked) {
        candidates.splice(0..0, for_a_block(scenario, job));
        candidates.extend(for_a_failure(scenario, job));
    }
    candidates.splice(0..0, first);
    let touches_the_fault = |setting: &Setting| {
        setting.path.starts_with("event") || setting.path.split('.').skip(2).any(|key| THE_FAULT.contains(&key))
    };
    candidates.retain(|fix| !fix.settings.iter().any(touches_the_fault));
    let small = Case { design: &witness.design, trial: &witness.trial, ..*whole };
    let mut found: Vec<Fix> = Vec::new();
    for fix in candidates {
        let is_set = |setting: &Setting| fix.settings.iter().any(|it| it.path == setting.path);
        let adds_to = |known: &Fix| known.settings.iter().all(is_set);
        let is_wanted = found.len() < MOST_FIXES && !found.iter().any(adds_to);
        if is_wanted && small.is_mended_by(&fix.settings) && whole.is_mended_by(&fix.settings) {
            found.push(fix);
        }
    }
    found
}

fn fix(label: &str, settings: Vec<Setting>) -> Fix {
    Fix { label: label.into(), settings }
}

/// The jobs that a message passes through on its way to this one, itself first, as hosts.
fn upstream(scenario: &Scenario, job: JobId) -> Vec<JobId> {
    let (mut jobs, mut next) = (vec![scenario.host(job)], 0);
    while let Some(source) = jobs.get(next).map(|job| scenario.source(*job)) {
        next += 1;
        let leads_here = |to| to == source || scenario.broker(to).subscribers().contains(&source);
        for host in scenario.job_ids().filter(|it| scenario.job(*it).to.iter().any(|to| leads_here(*to))) {
            jobs.extend(Some(scenario.host(host)).filter(|host| !jobs.contains(host)));
        }
    }
    jobs
}

fn for_order(scenario: &Scenario, job: JobId) -> Vec<Fix> {
    let mut fixes = Vec::new();
    for id in upstream(scenario, job) {
        let (job, source) = (scenario.job(id), scenario.source(id));
        let (path, broker) = (format!("job.{}", job.name), broker_path(scenario, source));
        let serial = job.parallel.then(|| unset(format!("{path}.in_batch")));
        fixes.extend(serial.clone().map(|serial| fix("handling a batch one message at a time", vec![serial])));
        match &scenario.broker(source).system {
            System::Sqs(queue) if !queue.fifo => {
                let topics = scenario.broker_ids().filter(|it| scenario.broker(*it).subscribers().contains(&source));
                let all = [source].into_iter().chain(topics).chain(queue.dead_letter.map(|policy| policy.queue));
                let mut settings: Vec<_> =
                    all.map(|it| set(format!("{}.fifo", broker_path(scenario, it)), true)).collect();
                settings.extend(
                    ["duplicate_rate", "reorder_rate", "stale_delete"].map(|key| unset(format!("{broker}.{key}"))),
                );
                fixes.push(fix("a FIFO queue", settings.into_iter().chain(serial).collect()));
            }
            System::PubsubSubscription(it) if !it.ordering => {
                let settings = [set(format!("{broker}.ordering"), true), unset(format!("{broker}.reorder_rate"))];
                fixes.push(fix("message ordering on the subscription", settings.into_iter().chain(serial).collect()));
            }
            System::Kafka(_) if scenario.share_of(id).is_some() => {
                let keys = ["protocol", "lock_duration", "max_attempts", "on_failure", "heartbeat"];
                fixes.push(fix(
                    "a consumer group in place of a share group",
                    keys.map(|key| unset(format!("{path}.{key}"))).into(),
                ));
            }
            System::Kafka(_) => {
                fixes.push(fix("an idempotent producer", vec![set(format!("{broker}.idempotence"), true)]))
            }
            _ => {}
        }
        if job.batch > 1 {
            fixes.push(fix("one message at a time", vec![set(format!("{path}.batch"), 1)]));
        }
    }
    let waits = scenario.producers.iter().filter(|producer| producer.retries > 0 && !producer.waits);
    let waits: Vec<_> = waits.map(|producer| set(format!("producer.{}.on_reject", producer.name), "wait")).collect();
    fixes.extend((!waits.is_empty()).then(|| fix("a producer that waits for a throttled write", waits)));
    fixes
}

/// On a log the usual remedy is to go on, though the message that failed is then lost.
fn for_a_failure(scenario: &Scenario, job: JobId) -> impl Iterator<Item = Fix> {
    let readers = upstream(scenario, job).into_iter().filter(|job| scenario.group_of(*job).is_some());
    readers.map(|job| {
        fix("skipping a message that fails", vec![set(format!("job.{}.on_error", scenario.job(job).name), "skip")])
    })
}

/// Somewhere for the message that is in the way to go.
fn for_a_block(scenario: &Scenario, job: JobId) -> Vec<Fix> {
    let mut fixes = Vec::new();
    for id in upstream(scenario, job) {
        let (job, source) = (scenario.job(id), scenario.source(id));
        let (path, broker) = (format!("job.{}", job.name), broker_path(scenario, source));
        let siding = format!("{}-dead", scenario.broker(source).name);
        let to_siding = set(format!("{broker}.dead_letter"), siding.as_str());
        let (label, mut settings) = match &scenario.broker(source).system {
            System::Sqs(queue) if queue.dead_letter.is_none() => (
                "a dead-letter queue after 3 receives",
                vec![
                    set(format!("sqs.{siding}"), table([("fifo", true.into())])),
                    to_siding,
                    set(format!("{broker}.max_receives"), 3),
                ],
            ),
            System::PubsubSubscription(it) if it.dead_letter.is_none() => (
                "a dead-letter topic, with a subscription",
                vec![
                    set(format!("pubsub.{siding}.subscriptions.{siding}-letters"), Value::Table(Vec::new())),
                    to_siding,
                ],
            ),
            System::Kinesis(_) if job.lambda.is_some() => (
                "bisecting, and giving up after 2 retries with a notice to a queue",
                vec![
                    set(format!("sqs.{siding}"), Value::Table(Vec::new())),
                    set(format!("{path}.on_failure"), siding.as_str()),
                    set(format!("{path}.max_retries"), 2),
                    set(format!("{path}.bisect"), true),
                ],
            ),
            _ => continue,
        };
        fixes.push(fix(label, settings.clone()));
        // Its batch would otherwise go with it.
        settings.push(set(format!("{path}.batch"), 1));
        fixes.push(fix(&format!("{label}, and one message at a time"), settings));
    }
    fixes
}
