//! Stand-ins for what could not be worked out. None is the vendor's default, lest it be taken for the real thing.

use queuescope_core::Value;
use queuescope_format::{Standing, parse_duration};

use super::draft::{Draft, Table};

pub fn seconds(table: &Table, field: &str) -> Option<u64> {
    parse_duration(table.text(field)).map(|length| length.0 / 1_000_000)
}

/// The longest timeout of the functions that read this queue.
pub fn longest_timeout(draft: &Draft, queue: &Table) -> u64 {
    let readers = draft.tables.iter().filter(|job| job.text("from") == queue.name() && job.text("runtime") == "lambda");
    readers.map(|job| seconds(job, "timeout").unwrap_or(3)).max().unwrap_or(1)
}

/// The longest timeout that Lambda accepts for this job.
pub fn most_timeout(draft: &Draft, job: &Table) -> u64 {
    let queue = draft.broker(job.text("from")).filter(|it| it.section() == "sqs");
    queue.map_or(900, |queue| seconds(queue, "visibility_timeout").unwrap_or(30).min(900))
}

/// Tables come in order, so a queue has its stand-ins before the job that must fit them.
pub fn stand_in(draft: &mut Draft) {
    for at in 0..draft.tables.len() {
        for nth in 0..draft.tables[at].lines.len() {
            let table = &draft.tables[at];
            if table.lines[nth].is(Standing::Unresolved) {
                let value = value(draft, table, table.lines[nth].field);
                let line = &mut draft.tables[at].lines[nth];
                let said = if value.is_some() { "; this is a stand-in" } else { "; the run does without it" };
                line.source.iter_mut().for_each(|source| source.remark += said);
                (line.in_force, line.value) = (value.is_some(), value.unwrap_or(Value::Null));
            }
        }
    }
}

fn value(draft: &Draft, table: &Table, field: &str) -> Option<Value> {
    let time = |seconds: u64| Value::from(format!("{seconds}s"));
    let has_siding = table.value("dead_letter").is_some();
    Some(match field {
        "visibility_timeout" => time(longest_timeout(draft, table).saturating_mul(6).clamp(120, 43_200)),
        "timeout" => time(most_timeout(draft, table).clamp(1, 10)),
        "ack_deadline" => time(20),
        "max_poll_interval" => time(120),
        "session_timeout" => time(50),
        "retention" => "2d".into(),
        "batch_window" if table.value("batch").and_then(Value::as_whole) > Some(10) => time(1),
        "batch" => 5.into(),
        "shards" | "partitions" | "workers" => 2.into(),
        "max_receives" if has_siding => 4.into(),
        "max_attempts" if has_siding => 6.into(),
        "fifo" if must_be_fifo(draft, table) => true.into(),
        _ => return None,
    })
}

/// By its name, or because AWS lets it be joined to a FIFO queue or topic only if it is.
fn must_be_fifo(draft: &Draft, table: &Table) -> bool {
    let is_fifo = |table: &Table| table.value("fifo") == Some(&true.into()) || table.name().ends_with("-fifo");
    let subscribes = |queue: &Table| {
        let path = format!("{}.subscriptions.{}", table.path, queue.name());
        draft.tables.iter().any(|it| it.path == path)
    };
    let is_joined = |other: &Table| {
        other.text("dead_letter") == table.name() || table.text("dead_letter") == other.name() || subscribes(other)
    };
    is_fifo(table) || draft.tables.iter().filter(|it| it.section() == "sqs" && is_fifo(it)).any(is_joined)
}
