//! `queuescope check`

use std::fs;
use std::path::{Path, PathBuf};

use queuescope_check::{CAVEAT, CheckOptions, Checked, Decider, Finding, Harm, check};
use queuescope_format::words::{self, printable};
use queuescope_format::{Error, closest, to_value};

use crate::Outcome;
use crate::input::Input;
use crate::output::{BAD, FAINT, GOOD, STRONG, WARY, print, print_json, styled};
use crate::progress::with_bar;
use crate::why::suggestion;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// A cause that does not fail the check, for every job or as JOB:CAUSE; may be repeated
    #[arg(long, value_name = "CAUSE", value_delimiter = ',')]
    accept: Vec<String>,
    /// How long each job is taken down for
    #[arg(long, value_name = "TIME", default_value = "1h")]
    outage: String,
    /// How many seeds to try, where anything is left to chance
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().seeds, value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: u32,
    /// Write each finding's witness to FOLDER/JOB-CAUSE.toml
    #[arg(long, value_name = "FOLDER")]
    witnesses: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

/// A harm that does not fail the check, in one job or in any.
struct Acceptance<'a> {
    job: Option<&'a str>,
    harm: Harm,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    let (document, settings) = arguments.input.open()?;
    let scenario = document.figure(&settings)?.scenario;
    let jobs: Vec<_> = scenario.jobs.iter().map(|job| job.name.as_str()).collect();
    let accepted = arguments.accept.iter().map(|text| Acceptance::parse(text, &jobs)).collect::<Result<Vec<_>, _>>()?;
    let is_accepted = |finding: &Finding| accepted.iter().any(|acceptance| acceptance.covers(finding));
    let options = CheckOptions { outage: CheckOptions::read_outage(&arguments.outage)?, seeds: arguments.seeds };

    let checked = with_bar(|bar| check(&document, &settings, options, bar))?;
    if let Some(folder) = &arguments.witnesses {
        write_witnesses(folder, &checked.findings)?;
    }
    if arguments.json {
        print_json(&to_value(&checked.to_json(is_accepted))?)?;
    } else {
        print(&report(&checked, is_accepted, arguments.witnesses.as_deref()))?;
    }
    Ok(if checked.findings.iter().all(is_accepted) { Outcome::Success } else { Outcome::Finding })
}

impl<'a> Acceptance<'a> {
    /// Reads `CAUSE` or `JOB:CAUSE`. A misspelling is an error, since it would otherwise accept nothing unnoticed.
    fn parse(text: &'a str, jobs: &[&str]) -> Result<Self, Error> {
        let (job, cause) = text.split_once(':').map_or((None, text), |(job, cause)| (Some(job), cause));
        if let Some(job) = job.filter(|job| !jobs.contains(job)) {
            return Err(unknown_name("a job", job, jobs));
        }
        match Harm::all().find(|harm| harm.name() == cause) {
            Some(harm) => Ok(Self { job, harm }),
            None => Err(unknown_name("a cause", cause, &Harm::all().map(Harm::name).collect::<Vec<_>>())),
        }
    }

    fn covers(&self, finding: &Finding) -> bool {
        self.harm == finding.harm && self.job.is_none_or(|job| job == finding.job)
    }
}

fn unknown_name(what: &str, typed: &str, known: &[&str]) -> Error {
    let hint = match closest(typed, known) {
        Some(name) => format!("Did you mean `{name}`?"),
        None => format!("Choose from: {}.", known.join(", ")),
    };
    Error::new(format!("--accept names `{typed}`, which is not {what}"), Some(hint))
}

fn witness_file(folder: &Path, finding: &Finding) -> PathBuf {
    folder.join(format!("{}-{}.toml", finding.job, finding.harm.name()))
}

fn write_witnesses(folder: &Path, findings: &[Finding]) -> Result<(), Error> {
    let cannot_write =
        |error| Error::new(format!("cannot be written to: {error}"), None).in_file(&folder.to_string_lossy());
    fs::create_dir_all(folder).map_err(cannot_write)?;
    findings
        .iter()
        .try_for_each(|finding| fs::write(witness_file(folder, finding), &finding.witness).map_err(cannot_write))
}

fn report(checked: &Checked, is_accepted: impl Fn(&Finding) -> bool, witnesses: Option<&Path>) -> String {
    let mut lines = Vec::new();
    for finding in &checked.findings {
        let (name, title) = (format!("{}:{}", finding.job, finding.harm.name()), printable(&finding.title));
        if is_accepted(finding) {
            lines.push(format!("{} {title} ({name})", styled(WARY, "Accepted:")));
        } else {
            lines.push(format!("{} {}", styled(BAD, &title), styled(FAINT, &format!("({name})"))));
            lines.extend(details(finding, witnesses).iter().map(|line| format!("  {line}")));
        }
        lines.push(String::new());
    }

    let runs = checked.tried.iter().map(|tried| tried.runs as u64).sum();
    lines.push(styled(STRONG, &format!("Tried, in {} runs:", words::count(runs))));
    for tried in &checked.tried {
        lines.push(format!("{:>7}  {}", words::count(tried.runs as u64), tried.description));
    }
    lines.push(checked.limits.join(" "));
    lines.push(String::new());

    let unaccepted = checked.findings.iter().filter(|finding| !is_accepted(finding)).count();
    let verdict = match unaccepted {
        0 if checked.findings.is_empty() && checked.failed_as_written > 0 => {
            let failed = checked.failed_as_written;
            let warning = styled(BAD, &format!("Messages that fail in this run: {failed}."));
            format!("{warning} Check does not count a handler's own failures, and found nothing else.")
        }
        0 if checked.findings.is_empty() => styled(GOOD, "Nothing was found."),
        0 => styled(GOOD, "Nothing else was found."),
        1 => styled(BAD, "1 finding."),
        count => styled(BAD, &format!("{count} findings.")),
    };
    lines.push(format!("{verdict} {CAVEAT}"));
    if witnesses.is_none() && unaccepted > 0 {
        lines.push("--witnesses FOLDER writes a small scenario for each, to `run`, `render` or ask `why`.".into());
    }
    lines.join("\n") + "\n"
}

/// The lines under a finding's title.
fn details(finding: &Finding, witnesses: Option<&Path>) -> Vec<String> {
    let mut lines = vec![printable(&finding.trigger), printable(&finding.explanation)];
    if !finding.deciders.is_empty() {
        let deciders: Vec<_> = finding.deciders.iter().map(Decider::words).collect();
        lines.push(format!("In your files: {}.", printable(&deciders.join("; "))));
    }
    if let Some(folder) = witnesses {
        lines.push(format!("Witness: {}", printable(&witness_file(folder, finding).to_string_lossy())));
    }
    for fix in &finding.fixes {
        lines.extend(suggestion(&fix.label, &fix.settings).lines().map(String::from));
        lines.extend(fix.edits.iter().map(|edit| format!("  {}", printable(edit))));
    }
    if finding.fixes.is_empty() {
        lines.push("None of the usual fixes stopped it.".into());
    }
    lines
}
