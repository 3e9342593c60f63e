//! `check`: tries each fault, and makes a finding of each job and harm that shows.

use queuescope_core::{Cause, Duration, Fact, Outcome, Recording, Scenario, Stopped, Time};
use queuescope_format::{Document, Error, Setting, parse_duration, slip_in, words};

use crate::design::{Design, instant, seeds, set};
use crate::faults::{Arsenal, Fault, Kind};
use crate::finding::{Attempt, Finding, Lead, finding};
use crate::judge::{Evidence, Harm, Trial};
use crate::pool::{Progress, each};
use crate::provenance::point_home;

/// Faults are tried on so many messages of each producer.
const MOST_MESSAGES: u32 = 200;
/// The facts after which a run is judged as it stands: the whole scenario, and those first messages.
const MOST_FACTS: usize = 1_000_000;
const MOST_SAMPLE_FACTS: usize = 60_000;
/// A run with a fault gets twice the facts of one without, and room for about 2,000 retries.
const RETRY_FACTS: usize = 15_000;
/// A run with a fault goes on this long after all else is over, so what is blocked then is blocked for good.
const AFTERMATH: Duration = Duration::hours(1);
const LONGEST_OUTAGE: Duration = Duration::days(365);
/// Of faults times seeds.
const MOST_RUNS: usize = 20_000;

#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    pub outage: Duration,
    pub seeds: u32,
}

impl CheckOptions {
    pub fn read_outage(text: &str) -> Result<Duration, Error> {
        parse_duration(text).filter(|length| *length <= LONGEST_OUTAGE).ok_or_else(|| {
            let cause =
                format!("the outage is `{text}`, which is not a time of up to {}", words::duration(LONGEST_OUTAGE));
            Error::new(cause, Some(slip_in(text).unwrap_or("Write one such as 15m, 1h or 3d.").into()))
        })
    }
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self { outage: Duration::hours(1), seeds: 5 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checked {
    /// By job, then by harm.
    pub findings: Vec<Finding>,
    pub tried: Vec<Tried>,
    /// Sentences on what the search did not cover.
    pub limits: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tried {
    pub fault: &'static str,
    /// What was tried or, with no runs, why nothing was.
    pub words: String,
    pub runs: usize,
}

pub fn check(
    document: &Document,
    settings: &[Setting],
    options: CheckOptions,
    progress: Progress,
) -> Result<Checked, Error> {
    let (written, scenario) = Design::new(document, settings)?;
    if scenario.jobs.is_empty() || scenario.message_count() == 0 {
        let advice = "Add a producer that sends something, and a job that reads it.";
        return Err(Error::new("there is nothing to check", Some(advice.into())).in_file(document.name()));
    }
    let cut = written.with_first(&scenario, MOST_MESSAGES);
    let (cut, sample) = cut.scenario().map_or((written.clone(), scenario.clone()), |sample| (cut, sample));
    let calm = Trial::run(&sample, MOST_SAMPLE_FACTS).recording;
    let most_facts = 2 * calm.facts.len() + RETRY_FACTS;
    let faults = Arsenal { design: &cut, scenario: &sample, facts: &calm.facts, outage: options.outage }.faults();
    let end = last_news(&sample, &calm) + AFTERMATH;
    let [plain, outage] = [end, end + options.outage].map(|end| cut.with(&[set("run_for", instant(end))]));

    let as_written = Fault { kind: Kind::AsWritten, words: String::new(), settings: Vec::new(), depth: 0 };
    let (seeds, mut attempts) = (seeds(&scenario, options.seeds), Vec::new());
    for &seed in &seeds {
        attempts.push(Attempt { fault: &as_written, design: &written, seed, most_facts: MOST_FACTS });
        attempts.push(Attempt { fault: &as_written, design: &plain, seed, most_facts });
    }
    for nth in 0..options.seeds.max(1) {
        // A broker's fault is itself left to chance.
        for fault in faults.iter().filter(|fault| (nth as usize) < seeds.len() || fault.kind == Kind::Broker) {
            let design = if fault.kind == Kind::Outage { &outage } else { &plain };
            attempts.push(Attempt { fault, design, seed: scenario.seed.wrapping_add(nth.into()), most_facts });
        }
    }
    let planned = attempts.len();
    attempts.truncate(MOST_RUNS);
    let results = each("Trying faults", &attempts, progress, |attempt| {
        let mut trial = Trial::run(&attempt.design().scenario()?, attempt.most_facts);
        // The author's own `run_for` may end a run in the middle of a block that would have cleared.
        trial.evidence.retain(|it| attempt.most_facts != MOST_FACTS || it.harm != Harm::Fate(Cause::Blocked));
        Some((trial.evidence, matches!(trial.recording.report.stopped, Stopped::Budget { .. })))
    });

    let ran = || attempts.iter().zip(&results).filter_map(|(attempt, result)| Some((attempt, result.as_ref()?)));
    let leads =
        leads(ran().flat_map(|(attempt, (evidence, _))| evidence.iter().map(move |it| (*it, attempt))).collect());
    let findings = each("Shrinking and mending", &leads, progress, |lead| finding(lead, &leads));
    let (mut findings, sources) = (findings.into_iter().flatten().collect::<Vec<_>>(), document.sources());
    findings.iter_mut().for_each(|finding| point_home(finding, &scenario, &sources, settings));

    let tried = Kind::ALL.map(|(kind, fault, what, why_not)| {
        let runs = ran().filter(|(attempt, _)| attempt.fault.kind == kind).count();
        let length =
            if kind == Kind::Outage { format!(" for {}", words::duration(options.outage)) } else { String::new() };
        Tried { fault, words: if runs == 0 { format!("{what}: {why_not}") } else { format!("{what}{length}") }, runs }
    });
    let count = |number: usize| words::count(number as u64);
    let (cut_short, refused) = (ran().filter(|(_, (_, cut))| *cut).count(), attempts.len() - ran().count());
    let limits = [
        (true, "Faults were tried one at a time, on top of the scenario's own.".into()),
        (seeds.len() > 1, format!("Each was tried with {} seeds.", seeds.len())),
        (
            sample.message_count() < scenario.message_count(),
            format!("Faults met only each producer's first {MOST_MESSAGES} messages."),
        ),
        (
            scenario.message_count() == 1,
            "With one message, nothing can be overtaken, batched or held up: send more.".into(),
        ),
        (cut_short > 0, format!("Runs that grew too long, and were judged where they stopped: {}.", count(cut_short))),
        (refused > 0, format!("Runs that were left out, being past a limit of the format: {}.", count(refused))),
        (planned > MOST_RUNS, format!("Only the first {} of {} runs were made.", count(MOST_RUNS), count(planned))),
    ];
    let limits = limits.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect();
    Ok(Checked { findings, tried: tried.into(), limits })
}

/// One for each job and harm, with the earliest strike of each kind of fault that showed it.
fn leads<'a>(mut sightings: Vec<(Evidence, &'a Attempt<'a>)>) -> Vec<Lead<'a>> {
    sightings.sort_by_key(|(it, attempt)| (it.job, it.harm, attempt.fault.depth));
    let lead = |same: &[(Evidence, &'a Attempt<'a>)]| {
        let mut attempts: Vec<&Attempt> = Vec::new();
        for (_, attempt) in same {
            attempts.extend(Some(attempt).filter(|_| attempts.iter().all(|it| it.fault.kind != attempt.fault.kind)));
        }
        attempts.truncate(3);
        Lead { job: same[0].0.job, harm: same[0].0.harm, attempts }
    };
    sightings.chunk_by(|(a, _), (b, _)| (a.job, a.harm) == (b.job, b.harm)).map(lead).collect()
}

/// When the script and the traffic are over and, if the run came to rest, the work too. In whole seconds.
fn last_news(scenario: &Scenario, calm: &Recording) -> Time {
    let mut done = vec![false; scenario.message_count() as usize * scenario.jobs.len()];
    let news = calm.facts.iter().filter(|(_, fact)| match *fact {
        Fact::Sent { .. } => true,
        Fact::Finished { job, copy, outcome: Outcome::Effect, .. } => {
            !std::mem::replace(&mut done[copy.message.index() * scenario.jobs.len() + job.index()], true)
        }
        _ => false,
    });
    let planned = scenario.events.iter().map(|event| event.at).chain(scenario.jobs.iter().map(|job| job.start_at));
    let last = news.map(|(at, _)| *at).chain(planned).max().unwrap_or_default();
    Time(last.0.next_multiple_of(Duration::seconds(1).0))
}
