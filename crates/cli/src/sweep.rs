//! `queuescope sweep`

use queuescope_check::{Outcomes, Spread, Sweep, SweepOptions, sweep};
use queuescope_format::Error;
use queuescope_format::words::{self, printable};

use crate::Outcome;
use crate::input::Input;
use crate::output::{BAD, FAINT, PLAIN, STRONG, WARY, print, print_json, styled};
use crate::progress::with_bar;
use crate::table::{Align, Cell, Table};

const BAR: u64 = 12;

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
    if arguments.json { print_json(&swept.to_value()) } else { print(&tell(&swept)) }.map(|()| Outcome::Success)
}

fn tell(swept: &Sweep) -> String {
    let numbers = ["Value", "Repeats", "Misses", "Pending", "Delay", "at p99"].map(|name| (name, Align::Right));
    let mut table = Table::new(numbers.into_iter().chain([("", Align::Left)]));
    let wrong = |it: &Outcomes| it.duplicated.mean_millionths + it.missed.mean_millionths;
    let worst = swept.points.iter().filter_map(|point| point.outcomes.as_ref().ok()).map(wrong).max().unwrap_or(0);
    for point in &swept.points {
        let mut row = vec![(swept.unit.words(point.amount), PLAIN)];
        match &point.outcomes {
            Ok(it) => {
                row.extend([it.duplicated, it.missed, it.pending].map(|spread| cell(spread, it.runs)));
                let delays =
                    it.delay.map_or(["–".into(), "–".into()], |(p50, p99)| [p50, p99].map(words::duration));
                row.extend(delays.map(|delay| (delay, PLAIN)));
                let bar = "█".repeat((wrong(it) * BAR).div_ceil(worst.max(1)) as usize);
                row.push((if it.unfinished > 0 { format!("{bar} does not end") } else { bar }, BAD));
            }
            Err(cause) => {
                row.resize(numbers.len(), ("–".into(), FAINT));
                row.push((format!("refused: {}", printable(cause)), WARY));
            }
        }
        table.push(row);
    }
    let seeds = match swept.seeds {
        1 => "One run at each value.".into(),
        count => format!("Means of {count} seeds, with the worst in brackets."),
    };
    let verdict = format!("{}: {}; {}.", printable(&swept.path), swept.no_repeats.words, swept.no_misses.words);
    format!(
        "{table}\n{}\n{}\n",
        styled(STRONG, &verdict),
        styled(FAINT, &format!("{seeds} Dead letters count as misses."))
    )
}

fn cell(spread: Spread, runs: usize) -> Cell {
    let hundredths = spread.mean_millionths.div_ceil(10_000);
    let text = match spread.most {
        most if runs == 1 || most == 0 => words::count(most),
        most => format!("{}.{:02} ({})", words::count(hundredths / 100), hundredths % 100, words::count(most)),
    };
    (text, if spread.most == 0 { FAINT } else { PLAIN })
}
