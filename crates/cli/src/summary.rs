//! The report for people: the same values as the JSON, in tables.

use anstyle::Style;
use queuescope_core::{Fate, JobReport, Report, Scenario, Stopped, System};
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
    text + &bill(scenario, report)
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

fn bill(scenario: &Scenario, report: &Report) -> String {
    let mut table =
        Table::new([("Bill", Left), ("Cost", Right), ("Requests", Right), ("Bytes", Right), ("Shard-hours", Right)]);
    let unpriced = |system: &System| matches!(system, System::Kafka(_)) && scenario.prices.kafka_cluster_hour == 0;
    let brokers =
        scenario.brokers.iter().zip(&report.brokers).map(|(it, result)| (&it.name, result.bill, unpriced(&it.system)));
    let jobs = scenario.jobs.iter().zip(&report.jobs).map(|(job, result)| (&job.name, result.bill, false));
    let mut caveat = "";
    for (name, charge, unpriced) in brokers.chain(jobs) {
        let Some(charge) = charge else { continue };
        let mut cost = (words::dollars(charge.dollars), PLAIN);
        if unpriced {
            (cost, caveat) = (
                ("unpriced".into(), FAINT),
                "That leaves out Kafka, which has no list price: set price.kafka_cluster_hour.\n",
            );
        }
        let cells = [(name.clone(), STRONG), cost, count(charge.requests, PLAIN), (words::size(charge.bytes), PLAIN)];
        table.push(cells.into_iter().chain((charge.shard_hours > 0).then(|| (hours(charge.shard_hours), PLAIN))));
    }
    if table.is_empty() {
        return String::new();
    }
    let (total, date) = (styled(STRONG, &words::dollars(report.cost())), scenario.prices.as_of);
    format!("\n{table}\n{total} in all, at the list prices of {date} and any in [price].\n{caveat}")
}

/// Millionths of an hour, to a thousandth.
fn hours(millionths: u64) -> String {
    let thousandths = millionths.saturating_add(500) / 1_000;
    format!("{}.{:03}", words::count(thousandths / 1_000), thousandths % 1_000)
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
