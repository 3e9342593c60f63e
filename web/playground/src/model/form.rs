//! Forms, made from the one description of the fields.

use queuescope_core::Value;
use queuescope_format::fields::{self, Field, Kind, Section, Unit, spaced};
use queuescope_format::{Reads, Setting, limits, lookup, misfit};

use super::diagram::{Diagram, WireKind};
use super::entry;
use super::events::{VERBS, targets};
use super::kind::PartKind;
use super::tree::{plain, table};

/// Wires stand for these.
const WIRED: &str = "to from inside dead_letter subscriptions";
/// What most often decides a message's fate. The other fields wait behind a button.
const PROMINENT: &str = "count every keys fifo visibility_timeout max_receives partitions shards retention ack_deadline \
    ordering exactly_once max_attempts work workers batch ack idempotent runtime timeout group filter title seed run_for";

#[derive(Clone, Debug)]
pub struct Row {
    pub path: String,
    pub name: &'static str,
    pub input: Input,
    /// Empty if the scenario leaves it to its default.
    pub value: String,
    pub default: &'static str,
    pub example: &'static str,
    /// The unit and the range, in words.
    pub range: String,
    pub help: &'static str,
    pub prominent: bool,
    kind: Kind,
    /// For `work` and its `p99`, which share a value: the other's text.
    partner: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Switch,
    Choice(Vec<String>),
    Line,
}

/// The rest follows from the path.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        (&self.path, &self.input, &self.value, &self.partner)
            == (&other.path, &other.input, &other.value, &other.partner)
    }
}

impl Row {
    fn new(tree: &Value, parent: &str, field: &'static Field, help: &'static str) -> Self {
        let path = if parent.is_empty() { field.name.into() } else { format!("{parent}.{}", field.name) };
        let choice = |words| Input::Choice(spaced(words).map(String::from).collect());
        Self {
            value: lookup(tree, &path).map(|value| entry::write(field.kind, value)).unwrap_or_default(),
            input: match field.kind {
                Kind::Flag if field.default.is_empty() => choice("true false"),
                Kind::Flag => Input::Switch,
                Kind::OneOf(words) => choice(words),
                _ => Input::Line,
            },
            name: field.name,
            default: field.default,
            example: entry::example(field.name, field.kind),
            range: range(field.kind),
            prominent: spaced(PROMINENT).any(|name| name == field.name),
            kind: field.kind,
            partner: None,
            path,
            help,
        }
    }

    /// What entering this text asks for. Picking the default from a list leaves the key out.
    pub fn setting(&self, typed: &str) -> Setting {
        let read = |text: &str| entry::read(self.kind, text);
        let Some(partner) = &self.partner else {
            let is_default = self.input != Input::Line && typed == self.default;
            return Setting { path: self.path.clone(), value: read(if is_default { "" } else { typed }) };
        };
        let (path, p50, p99) = match self.path.strip_suffix(".p99") {
            Some(path) => (path, partner.as_str(), typed),
            None => (self.path.as_str(), typed, partner.as_str()),
        };
        let median = if p50.trim().is_empty() { fields::JOB.field("work").map_or("", |it| it.default) } else { p50 };
        let value = if p99.trim().is_empty() { read(p50) } else { table([("p50", read(median)), ("p99", read(p99))]) };
        Setting { path: path.into(), value }
    }
}

fn rows(tree: &Value, path: &str, section: &'static Section, applies: impl Fn(&Field) -> bool) -> Vec<Row> {
    let all = section.fields.iter().zip(section.help()).map(|(field, help)| (field, Row::new(tree, path, field, help)));
    // One that is set stays even if it no longer applies, so that it can be cleared.
    all.filter(|(field, row)| applies(field) || !row.value.is_empty()).map(|(_, row)| row).collect()
}

pub fn of_run(tree: &Value) -> Vec<Row> {
    let mut rows = rows(tree, "", &fields::TOP, |_| true);
    rows.retain(|row| {
        row.name != "version" && !matches!(row.kind, Kind::Named(..) | Kind::Listed(..) | Kind::Table(_))
    });
    rows
}

pub fn of_part(tree: &Value, diagram: &Diagram, at: usize) -> Vec<Row> {
    let part = &diagram.parts[at];
    let is_on = |key| part.table.get(key).is_some_and(|flag| plain(flag) == "true");
    let has = |key| part.table.get(key).is_some();
    let (reads, lambda) = (reads(diagram, at), part.text("runtime") == "lambda");
    let applies = |field: &Field| match (part.kind, field.name) {
        (PartKind::Sqs | PartKind::Subscription, "max_receives" | "max_attempts") => has("dead_letter"),
        (PartKind::Sqs, "duplicate_rate" | "reorder_rate" | "stale_delete") => !is_on("fifo"),
        (PartKind::Subscription, "duplicate_rate" | "late_ack") => !is_on("exactly_once"),
        (PartKind::Subscription, "reorder_rate") => !is_on("ordering"),
        (_, "quotas") => is_on("fifo"),
        (_, "count" | "every") => !has("phases"),
        (_, "keys") => !is_on("keyless"),
        (_, "hot_key_rate") => matches!(part.table.get("keys"), Some(Value::Number(_))),
        (_, "poll_every") if is_on("enhanced_fan_out") => false,
        _ => misfit(field.only, reads, lambda).is_none(),
    };
    let mut rows = rows(tree, &part.path, part.kind.section(), applies);
    rows.retain(|row| spaced(WIRED).all(|name| name != row.name));
    if let Some(work) = rows.iter().position(|row| row.name == "work") {
        let p99 = split_work(tree, &mut rows[work]);
        rows.insert(work + 1, p99);
    }
    if let Some(ack) = rows.iter_mut().find(|row| row.name == "ack" && !matches!(reads, Reads::Topic | Reads::Shared)) {
        ack.input = Input::Choice(spaced("after after-batch before never").map(String::from).collect());
    }
    rows.push(Row::new(tree, &part.path, &fields::ENABLED, "Off leaves it out of the run, and keeps its settings."));
    rows
}

/// Makes `work` the median alone, and gives a row for its 99th percentile.
fn split_work(tree: &Value, work: &mut Row) -> Row {
    let help = "Makes the time vary: `work` is then the median, and one message in 100 takes this long.";
    let mut p99 = Row::new(tree, &work.path, &fields::PERCENTILES.fields[1], help);
    if let Some(spread @ Value::Table(_)) = lookup(tree, &work.path) {
        work.value = spread.get("p50").map(plain).unwrap_or_default();
    }
    (work.partner, p99.partner, p99.prominent) = (Some(p99.value.clone()), Some(work.value.clone()), true);
    p99
}

pub fn of_sns_subscription(tree: &Value, topic: &str, target: &str) -> Vec<Row> {
    let rows = rows(tree, &format!("{topic}.subscriptions.{target}"), &fields::SUBSCRIPTION, |_| true);
    rows.into_iter().map(|row| Row { prominent: false, ..row }).collect()
}

/// What to call the event, and its rows.
pub fn of_event(tree: &Value, diagram: &Diagram, index: usize) -> (&'static str, Vec<Row>) {
    let path = format!("event.{index}");
    let has = |verb: &str| lookup(tree, &format!("{path}.{verb}")).is_some();
    let (verb, title) = VERBS.into_iter().find(|(verb, _)| has(verb)).unwrap_or(("", "Event"));
    let mut rows = rows(tree, &path, &fields::EVENT, |field| match field.name {
        "at" => true,
        "for" => matches!(verb, "crash" | "stop"),
        "to" => verb == "rewind",
        name => name == verb,
    });
    for row in &mut rows {
        row.prominent = true;
        if row.name == verb && !matches!(verb, "resend" | "set") {
            row.input = Input::Choice(targets(diagram, verb));
        }
    }
    (title, rows)
}

/// A job with no source yet is shown as if it read a queue.
fn reads(diagram: &Diagram, job: usize) -> Reads {
    match diagram.input(job).map(|wire| (wire.kind, diagram.parts[wire.from].kind)) {
        Some((WireKind::Inside, _)) => Reads::Host,
        Some((WireKind::SnsSubscription, _)) => Reads::Events,
        Some((_, PartKind::Kafka)) if diagram.parts[job].text("protocol") == "share" => Reads::Shared,
        Some((_, PartKind::Kafka)) => Reads::Topic,
        Some((_, PartKind::Kinesis)) => Reads::Stream,
        Some((_, PartKind::Subscription)) => Reads::Subscription,
        _ => Reads::Queue,
    }
}

fn range(kind: Kind) -> String {
    let range = match kind.range() {
        None => return String::new(),
        Some((Unit::Rate, ..)) => "A chance, 0 to 1".into(),
        Some((Unit::Count, _, u64::MAX)) => "A whole number".into(),
        Some((Unit::Duration, 0..=1, most)) if most == limits::TIME.0 => "A time: 250ms, 30s, 2h".into(),
        Some((unit, least, most)) if most == limits::TIME.0 => format!("{} or more", unit.words(least)),
        Some((unit, least, most)) => format!("{} to {}", unit.words(least), unit.words(most)),
    };
    match kind {
        Kind::AmountOr(.., word) => format!("{range}, or {word}"),
        Kind::Keys => format!("Names, or {range}"),
        _ => range,
    }
}
