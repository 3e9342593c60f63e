//! The report for people: the same values as the JSON, in tables.

use anstyle::Style;
use queuescope_core::{Fate, JobReport, Report, Scenario, Stopped};
use queuescope_format::{Figure, words};

use crate::output::{BAD, FAINT, GOOD, PLAIN, STRONG, WARY, styled};
use crate::table::Align::{Left, Right};
use crate::table::{Cell, Table};

/// A heading, how a count above 0 looks, and the count.
type Column = (&'static str, Style, fn(&JobReport) -> u64);

const FATES: [Column; 6] = [
    ("Owed", PLAIN, |job| job.owed),
    ("Once", GOOD, |job| job.once),
    ("Duplicated", BAD, |job| job.duplicated),
    ("Missed", BAD, |job| job.missed),
    ("Dead-lettered", WARY, |job| job.dead_lettered),
    ("Pending", WARY, |job| job.pending),
];
const WORK: [Column; 3] = [
    ("Deliveries", PLAIN, |job| job.deliveries),
    ("Effects", PLAIN, |job| job.effects),
    ("Out of order", WARY, |job| job.out_of_order),
];

pub fn summary(Figure { title, scenario, .. }: &Figure, report: &Report) -> String {
    let mut text = if title.is_empty() { String::new() } else { styled(STRONG, &words::printable(title)) + "\n" };
    text += &headline(report);
    let tables = [
        jobs(&FATES, scenario, report),
        causes(scenario, report),
        jobs(&WORK, scenario, report),
        brokers(scenario, report),
    ];
    for table in tables.iter().filter(|table| !table.is_empty()) {
        text += &format!("\n{table}");
    }
    text
}

fn headline(report: &Report) -> String {
    let ending = match report.stopped {
        Stopped::Idle => "idle after",
        Stopped::RunFor => "stopped at",
        Stopped::Budget { .. } => "out of steps at",
    };
    let (published, plural) = (words::count(report.published), if report.published == 1 { "" } else { "s" });
    format!("{published} message{plural} published; {ending} {}.\n", words::duration(report.ended_at.since_start()))
}

fn jobs(columns: &[Column], scenario: &Scenario, report: &Report) -> Table {
    let mut table = Table::new([("Job", Left)].into_iter().chain(columns.iter().map(|column| (column.0, Right))));
    for (job, result) in scenario.jobs.iter().zip(&report.jobs) {
        let counts = columns.iter().map(|(_, style, read)| count(read(result), *style));
        table.push([(job.name.clone(), STRONG)].into_iter().chain(counts));
    }
    table
}

fn causes(scenario: &Scenario, report: &Report) -> Table {
    let mut table = Table::new([("Job", Left), ("Messages", Right), ("Fate", Left), ("Cause", Left)]);
    for (job, result) in scenario.jobs.iter().zip(&report.jobs) {
        for &(cause, messages) in &result.causes {
            let (fate, style) = match cause.fate() {
                Fate::Once => ("once", GOOD),
                Fate::Duplicated => ("duplicated", BAD),
                Fate::Missed => ("missed", BAD),
                Fate::DeadLettered => ("dead-lettered", WARY),
                Fate::Pending => ("pending", WARY),
            };
            let name = (job.name.clone(), STRONG);
            table.push([name, count(messages, style), (fate.into(), style), (cause.name().into(), PLAIN)]);
        }
    }
    table
}

fn brokers(scenario: &Scenario, report: &Report) -> Table {
    let mut table = Table::new([
        ("Broker", Left),
        ("Accepted", Right),
        ("Rejected", Right),
        ("Stored", Right),
        ("By partition", Left),
    ]);
    for (broker, result) in scenario.brokers.iter().zip(&report.brokers).filter(|(broker, _)| !broker.is_internal()) {
        let name = (broker.name.clone(), STRONG);
        let cells = [name, count(result.accepted, PLAIN), count(result.rejected, BAD), count(result.stored, PLAIN)];
        table.push(cells.into_iter().chain(result.partitions.as_deref().map(partitions)));
    }
    table
}

fn count(number: u64, style: Style) -> Cell {
    (words::count(number), if number == 0 { FAINT } else { style })
}

fn partitions(accepted: &[u64]) -> Cell {
    const SHOWN: usize = 8;
    let mut shown: Vec<_> = accepted.iter().take(SHOWN).map(|count| words::count(*count)).collect();
    shown.extend((accepted.len() > SHOWN).then(|| format!("and {} more", accepted.len() - SHOWN)));
    (shown.join("  "), PLAIN)
}
