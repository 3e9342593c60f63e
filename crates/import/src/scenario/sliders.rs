//! Sliders for what the user knows and the files did not say: handler time and traffic first, then the stand-ins.

use queuescope_core::Value;
use queuescope_format::{Standing, limits};

use super::draft::{Draft, Table};
use super::traffic::{MOST_SLIDERS, is_active_job};
use super::unresolved::{longest_timeout, most_timeout};

/// More would crowd the figure out.
const MOST_IN_ALL: usize = 12;

pub fn add(draft: &mut Draft) {
    let mut sliders = Vec::new();
    let mut slider = |label: String, tables: &[&Table], field: &str, min: Value, max: Value| {
        let paths = tables.iter().take(limits::CONTROLS).map(|table| format!("{}.{field}", table.path).into());
        let mut table = Table::new(format!("control.{}-{}", field.replace('_', "-"), sliders.len() + 1), None);
        table.plain("label", label);
        table.plain("sets", Value::List(paths.collect()));
        table.plain("min", min);
        table.plain("max", max);
        table.plain("scale", "log");
        sliders.extend((!tables.is_empty()).then_some(table));
    };
    let called = |table: &Table| table.value("label").map_or(table.name(), Value::as_text).to_owned();
    let jobs: Vec<_> = draft.tables.iter().filter(|table| is_active_job(table)).collect();
    for jobs in jobs.chunks(if jobs.len() > MOST_SLIDERS { limits::CONTROLS } else { 1 }).map(|some| (some, jobs.len()))
    {
        let label = match jobs {
            ([job], 2..) => format!("Handler time of {} (assumed)", called(job)),
            _ => "Handler time (assumed)".into(),
        };
        slider(label, jobs.0, "work", "1ms".into(), "5m".into());
    }
    let producers: Vec<_> = draft.tables.iter().filter(|table| table.section() == "producer").collect();
    slider("Time between messages (assumed)".into(), &producers, "every", "1ms".into(), "1m".into());
    slider("Messages (assumed)".into(), &producers, "count", 1.into(), 1_000.into());
    for table in draft.tables.iter().filter(|table| table.section() != "job" || is_active_job(table)) {
        for line in table.lines.iter().filter(|line| line.in_force && table.assumed.is_none()) {
            let standing = [Standing::Assumed, Standing::Unresolved].into_iter().find(|it| line.is(*it));
            if let (Some(standing), Some((min, max))) = (standing, range(draft, table, line.field)) {
                let label = format!("{}: {} ({})", called(table), line.field.replace('_', " "), standing.name());
                slider(label, &[table], line.field, min, max);
            }
        }
    }
    sliders.truncate(MOST_IN_ALL);
    draft.tables.extend(sliders);
}

/// Ends at which the vendor still accepts the rest of the design.
fn range(draft: &Draft, table: &Table, field: &str) -> Option<(Value, Value)> {
    let times = |min: u64, max: u64| (min < max).then(|| (format!("{min}s").into(), format!("{max}s").into()));
    let counts = |min: u64, max: u64| Some((min.into(), max.into()));
    match field {
        "visibility_timeout" => times(longest_timeout(draft, table), 43_200),
        "timeout" => times(1, most_timeout(draft, table)),
        "ack_deadline" => times(10, 600),
        "max_poll_interval" => times(1, 3_600),
        "retention" => times(86_400, 14 * 86_400),
        "batch" if draft.broker(table.text("from"))?.section() == "sqs" => counts(1, 10),
        "batch" => counts(1, 1_000),
        "shards" | "partitions" | "workers" | "max_receives" => counts(1, 50),
        "max_attempts" if table.section() == "pubsub" => counts(5, 100),
        _ => None,
    }
}
