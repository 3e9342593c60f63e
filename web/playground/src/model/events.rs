//! The events that a system allows, and what each may be aimed at.

use queuescope_core::Value;
use queuescope_format::Error;

use super::diagram::{Diagram, WireKind};
use super::kind::PartKind;
use super::tree::{set, table};

/// Each verb, and what to call an event that has it.
pub const VERBS: [(&str, &str); 8] = [
    ("crash", "Crash"),
    ("stop", "Stop"),
    ("restart", "Restart"),
    ("publish", "Publish"),
    ("resend", "Resend"),
    ("rewind", "Rewind"),
    ("redrive", "Redrive"),
    ("set", "Live change"),
];

/// More single workers than this would only lengthen the list.
const MAX_WORKERS_LISTED: u64 = 8;

/// The names that a verb can take. For `resend` and `set`, which take free text, they are examples.
pub fn targets(diagram: &Diagram, verb: &str) -> Vec<String> {
    let names = |kind| diagram.of_kind(kind).map(|part| part.name.clone());
    let ends = |kind, kinds: &'static [PartKind]| {
        let wires =
            diagram.wires.iter().filter(move |it| it.kind == kind && kinds.contains(&diagram.parts[it.from].kind));
        wires.map(|wire| diagram.parts[wire.to].name.clone())
    };
    let mut targets: Vec<_> = match verb {
        "publish" => names(PartKind::Producer).collect(),
        "resend" => {
            let prefix = diagram.of_kind(PartKind::Producer).next().map(|producer| producer.text("prefix"));
            prefix.map(|prefix| format!("{}1", if prefix.is_empty() { "o" } else { prefix })).into_iter().collect()
        }
        "rewind" => ends(WireKind::From, &[PartKind::Kafka, PartKind::Kinesis, PartKind::Subscription]).collect(),
        "redrive" => ends(WireKind::DeadLetter, &[PartKind::Sqs]).collect(),
        "set" => {
            let hosts = diagram.of_kind(PartKind::Job).filter(|job| job.text("inside").is_empty());
            let key = |lambda: bool| if lambda { "timeout" } else { "workers" };
            hosts.map(|job| format!("{}.{}", job.path, key(job.text("runtime") == "lambda"))).collect()
        }
        _ => (diagram.of_kind(PartKind::Job))
            .flat_map(|job| {
                let workers = job.table.get("workers").and_then(Value::as_whole).filter(|count| *count > 1);
                let seats = 1..=workers.unwrap_or(0).min(MAX_WORKERS_LISTED);
                std::iter::once(job.name.clone()).chain(seats.map(|seat| format!("{}/{seat}", job.name)))
            })
            .collect(),
    };
    targets.dedup();
    targets
}

/// Aims the event at the `chosen` part if it can.
pub fn add(tree: &mut Value, diagram: &Diagram, verb: &str, chosen: Option<&str>) -> Result<(), Error> {
    let targets = targets(diagram, verb);
    let Some(target) = targets.iter().find(|target| Some(target.as_str()) == chosen).or(targets.first()) else {
        return Err(Error::new(format!("no part of this system can take a `{verb}`"), None));
    };
    let path = format!("event.{}", tree.get("event").map_or(0, |events| events.items().len()));
    let aim = if verb == "set" { table([(target, 2.into())]) } else { target.as_str().into() };
    set(tree, &path, table([("at", "5s".into()), (verb, aim)]))?;
    if matches!(verb, "crash" | "stop") { set(tree, format!("{path}.for"), "10s") } else { Ok(()) }
}
