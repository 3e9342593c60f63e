//! `queuescope sweep`

use queuescope_check::{Outcomes, Point, Spread, Sweep, SweepOptions, sweep};
use queuescope_format::words::{self, printable};
use queuescope_format::{Error, to_value};

use crate::Outcome;
use crate::input::Input;
use crate::output::{BAD, FAINT, PLAIN, STRONG, WARY, print, print_json, styled};
use crate::progress::with_bar;
use crate::table::{Align, Cell, Table};

const NUMBER_COLUMNS: [&str; 6] = ["Value", "Repeats", "Misses", "Pending", "Delay", "at p99"];
/// In characters, at the worst value.
const LONGEST_BAR: u64 = 12;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The value to vary, such as sqs.orders.visibility_timeout
    path: String,
    /// Its lowest value
    from: String,
    /// Its highest value
    to: String,
    /// How many seeds to try at each value, where anything is left to chance
    #[arg(long, value_name = "N", default_value_t = SweepOptions::SEEDS, value_parser = clap::value_parser!(u32).range(1..=1000))]
    seeds: u32,
    /// Count only this job or role [default: all jobs]
    #[arg(long)]
    job: Option<String>,
    /// Print the outcomes as JSON
    #[arg(long)]
    json: bool,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    let (document, settings) = arguments.input.open()?;
    let options = SweepOptions {
        path: arguments.path.clone(),
        from: arguments.from.as_str().into(),
        to: arguments.to.as_str().into(),
        seeds: arguments.seeds,
        job: arguments.job.clone(),
    };
    let swept = with_bar(|bar| sweep(&document, &settings, &options, bar))?;
    if arguments.json {
        print_json(&to_value(&swept.to_json())?)?;
    } else {
        print(&report(&swept))?;
    }
    Ok(Outcome::Success)
}

fn report(swept: &Sweep) -> String {
    let columns = NUMBER_COLUMNS.map(|name| (name, Align::Right));
    let mut table = Table::new(columns.into_iter().chain([("", Align::Left)]));
    let worst = swept.points.iter().flat_map(|point| &point.outcomes).map(mean_wrong).max().unwrap_or(0);
    for point in &swept.points {
        table.push(row(point, worst));
    }
    let seeds = match swept.seeds {
        1 => "One run at each value.".into(),
        count => format!("Means of {count} seeds, with the worst in brackets."),
    };
    let verdict = format!("{}: {}; {}.", printable(&swept.path), swept.no_repeats.summary, swept.no_misses.summary);
    format!(
        "{table}\n{}\n{}\n",
        styled(STRONG, &verdict),
        styled(FAINT, &format!("{seeds} Dead letters count as misses."))
    )
}

/// Repeats and misses together, in millionths.
fn mean_wrong(outcomes: &Outcomes) -> u64 {
    outcomes.duplicated.mean_millionths + outcomes.missed.mean_millionths
}

fn row(point: &Point, worst: u64) -> Vec<Cell> {
    let mut row = vec![(point.label.clone(), PLAIN)];
    match &point.outcomes {
        Ok(outcomes) => {
            row.extend(
                [outcomes.duplicated, outcomes.missed, outcomes.pending].map(|spread| cell(spread, outcomes.runs)),
            );
            match outcomes.delay {
                Some(delay) => row.extend([delay.p50, delay.p99].map(|length| (words::duration(length), PLAIN))),
                None => row.resize(NUMBER_COLUMNS.len(), ("–".into(), PLAIN)),
            }
            let bar = "█".repeat((mean_wrong(outcomes) * LONGEST_BAR).div_ceil(worst.max(1)) as usize);
            row.push((if outcomes.unfinished > 0 { format!("{bar} does not end") } else { bar }, BAD));
        }
        Err(cause) => {
            row.resize(NUMBER_COLUMNS.len(), ("–".into(), FAINT));
            row.push((format!("refused: {}", printable(cause)), WARY));
        }
    }
    row
}

fn cell(spread: Spread, runs: usize) -> Cell {
    let hundredths = spread.mean_millionths.div_ceil(10_000);
    let text = match spread.max {
        max if runs == 1 || max == 0 => words::count(max),
        max => format!("{}.{:02} ({})", words::count(hundredths / 100), hundredths % 100, words::count(max)),
    };
    (text, if spread.max == 0 { FAINT } else { PLAIN })
}
