//! The report for people: the same values as the JSON, in tables.

use anstyle::Style;
use queuescope_core::{Charge, Fate, JobReport, Report, Scenario, Stopped};
use queuescope_format::{Figure, words};

use crate::output::{BAD, FAINT, GOOD, PLAIN, STRONG, WARY, styled};
use crate::table::Align::{Left, Right};
use crate::table::{Cell, Table};

/// A column of counts, one for each job.
struct Column {
    heading: &'static str,
    /// Of a count above 0.
    style: Style,
    count: fn(&JobReport) -> u64,
}

const FATES: [Column; 6] = [
    Column { heading: "Owed", style: PLAIN, count: |job| job.owed },
    Column { heading: "Once", style: GOOD, count: |job| job.once },
    Column { heading: "Duplicated", style: BAD, count: |job| job.duplicated },
    Column { heading: "Missed", style: BAD, count: |job| job.missed },
    Column { heading: "Dead-lettered", style: WARY, count: |job| job.dead_lettered },
    Column { heading: "Pending", style: WARY, count: |job| job.pending },
];
const WORK: [Column; 3] = [
    Column { heading: "Deliveries", style: PLAIN, count: |job| job.deliveries },
    Column { heading: "Effects", style: PLAIN, count: |job| job.effects },
    Column { heading: "Out of order", style: WARY, count: |job| job.out_of_order },
];
const UNPRICED: &str = "That leaves out Kafka, which has no list price: set price.kafka_cluster_hour.\n";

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
    let mut table = Table::new([("Job", Left)].into_iter().chain(columns.iter().map(|column| (column.heading, Right))));
    for (job, result) in scenario.jobs.iter().zip(&report.jobs) {
        let counts = columns.iter().map(|column| count((column.count)(result), column.style));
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
    let mut caveat = "";
    for (broker, result) in scenario.brokers.iter().zip(&report.brokers) {
        let Some(charge) = result.bill else { continue };
        let mut cost = (words::dollars(charge.dollars), PLAIN);
        if !broker.is_priced(&scenario.prices) {
            cost = ("unpriced".into(), FAINT);
            caveat = UNPRICED;
        }
        table.push(bill_row(&broker.name, cost, charge));
    }
    for (job, result) in scenario.jobs.iter().zip(&report.jobs) {
        if let Some(charge) = result.bill {
            table.push(bill_row(&job.name, (words::dollars(charge.dollars), PLAIN), charge));
        }
    }
    if table.is_empty() {
        return String::new();
    }
    let (total, date) = (styled(STRONG, &words::dollars(report.cost())), scenario.prices.as_of);
    format!("\n{table}\n{total} in all, at the list prices of {date} and any in [price].\n{caveat}")
}

fn bill_row(name: &str, cost: Cell, charge: Charge) -> Vec<Cell> {
    let mut row = vec![(name.into(), STRONG), cost, count(charge.requests, PLAIN), (words::size(charge.bytes), PLAIN)];
    if charge.shard_hours > 0 {
        row.push((hours(charge.shard_hours), PLAIN));
    }
    row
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
