//! `queuescope check`

use std::fs;
use std::path::{Path, PathBuf};

use queuescope_check::{CAVEAT, CheckOptions, Checked, Decider, Finding, Harm, check};
use queuescope_format::words::{self, printable};
use queuescope_format::{Error, closest};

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

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    let (document, settings) = arguments.input.open()?;
    let scenario = document.figure(&settings)?.scenario;
    let jobs: Vec<_> = scenario.jobs.iter().map(|job| job.name.as_str()).collect();
    let accepted = arguments.accept.iter().map(|text| acceptance(text, &jobs)).collect::<Result<Vec<_>, _>>()?;
    let is_accepted =
        |it: &Finding| accepted.iter().any(|(job, harm)| *harm == it.harm && job.is_none_or(|job| job == it.job));
    let outage = CheckOptions::read_outage(&arguments.outage)?;

    let checked = with_bar(|bar| check(&document, &settings, CheckOptions { outage, seeds: arguments.seeds }, bar))?;
    if let Some(folder) = &arguments.witnesses {
        write_witnesses(folder, &checked.findings)?;
    }
    if arguments.json {
        print_json(&checked.to_value(&is_accepted))?;
    } else {
        print(&tell(&checked, &is_accepted, arguments.witnesses.as_deref()))?;
    }
    Ok(if checked.findings.iter().all(is_accepted) { Outcome::Success } else { Outcome::Finding })
}

/// A slip here would either fail a build or, worse, hide that nothing was accepted.
fn acceptance<'a>(text: &'a str, jobs: &[&str]) -> Result<(Option<&'a str>, Harm), Error> {
    let (job, cause) = text.split_once(':').map_or((None, text), |(job, cause)| (Some(job), cause));
    let unknown = |what: &str, typed: &str, known: &[&str]| {
        let hint = closest(typed, known)
            .map_or(format!("Choose from: {}.", known.join(", ")), |it| format!("Did you mean `{it}`?"));
        Error::new(format!("--accept names `{typed}`, which is not {what}"), Some(hint))
    };
    if let Some(job) = job.filter(|job| !jobs.contains(job)) {
        return Err(unknown("a job", job, jobs));
    }
    let harm = Harm::all().find(|harm| harm.name() == cause);
    Ok((job, harm.ok_or_else(|| unknown("a cause", cause, &Harm::all().map(Harm::name).collect::<Vec<_>>()))?))
}

fn witness_file(folder: &Path, finding: &Finding) -> PathBuf {
    folder.join(format!("{}-{}.toml", finding.job, finding.harm.name()))
}

fn write_witnesses(folder: &Path, findings: &[Finding]) -> Result<(), Error> {
    let write = |finding: &Finding| fs::write(witness_file(folder, finding), &finding.witness);
    let written = fs::create_dir_all(folder).and_then(|()| findings.iter().try_for_each(write));
    written
        .map_err(|error| Error::new(format!("cannot be written to: {error}"), None).in_file(&folder.to_string_lossy()))
}

fn tell(checked: &Checked, is_accepted: &dyn Fn(&Finding) -> bool, folder: Option<&Path>) -> String {
    let mut lines = Vec::new();
    for finding in &checked.findings {
        let (name, title) = (format!("{}:{}", finding.job, finding.harm.name()), printable(&finding.title));
        if is_accepted(finding) {
            lines.push(format!("{} {title} ({name})\n", styled(WARY, "Accepted:")));
            continue;
        }
        lines.push(format!("{} {}", styled(BAD, &title), styled(FAINT, &format!("({name})"))));
        lines.extend([&finding.trigger, &finding.explanation].map(|text| format!("  {}", printable(text))));
        if !finding.deciders.is_empty() {
            let deciders: Vec<_> = finding.deciders.iter().map(Decider::words).collect();
            lines.push(format!("  In your files: {}.", printable(&deciders.join("; "))));
        }
        if let Some(folder) = folder {
            lines.push(format!("  Witness: {}", printable(&witness_file(folder, finding).to_string_lossy())));
        }
        for (fix, edits) in finding.fixes.iter().zip(&finding.edits) {
            lines.push(format!("  {}", suggestion(fix).replace('\n', "\n  ")));
            lines.extend(edits.iter().map(|edit| format!("    {}", printable(edit))));
        }
        if finding.fixes.is_empty() {
            lines.push("  None of the usual fixes stopped it.".into());
        }
        lines.push(String::new());
    }
    let runs = checked.tried.iter().map(|tried| tried.runs as u64).sum();
    lines.push(styled(STRONG, &format!("Tried, in {} runs:", words::count(runs))));
    lines.extend(checked.tried.iter().map(|it| format!("{:>7}  {}", words::count(it.runs as u64), it.words)));
    lines.push(checked.limits.join(" "));
    lines.push(String::new());
    let verdict = match checked.findings.iter().filter(|finding| !is_accepted(finding)).count() {
        0 if checked.findings.is_empty() => styled(GOOD, "Nothing was found."),
        0 => styled(GOOD, "Nothing else was found."),
        1 => styled(BAD, "1 finding."),
        count => styled(BAD, &format!("{count} findings.")),
    };
    lines.push(format!("{verdict} {CAVEAT}"));
    if folder.is_none() && !checked.findings.iter().all(is_accepted) {
        lines.push("--witnesses FOLDER writes a small scenario for each, to `run`, `render` or ask `why`.".into());
    }
    lines.join("\n") + "\n"
}
