//! The rows of the forms, made from the format's description of its fields.

use queuescope_core::Value;
use queuescope_format::fields::{self, Field, Kind, Prominence, Purpose, Section, Unit};
use queuescope_format::{Setting, limits, lookup, misfit};

use super::diagram::{Diagram, Part};
use super::events::Verb;
use super::field_text;
use super::kind::SUBSCRIPTIONS;
use super::tree::{plain_text, table};

/// One field of one table, as a form shows it.
#[derive(Clone, Debug)]
pub struct Row {
    pub path: String,
    pub field: &'static Field,
    pub input: Input,
    /// Empty if the scenario leaves it to its default.
    pub value: String,
    pub help: &'static str,
    /// Whether it shows at once. The others wait behind a button.
    pub prominent: bool,
    spread: Option<Spread>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Switch,
    Choice(Vec<String>),
    Text,
}

/// A time of work has two rows for its one value. Each knows the other's text.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Spread {
    Median { p99: String },
    P99 { work_path: String, median: String, default_median: &'static str },
}

/// The rest follows from the path.
impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.input == other.input && self.value == other.value && self.spread == other.spread
    }
}

impl Row {
    fn new(tree: &Value, parent: &str, field: &'static Field) -> Self {
        let path = if parent.is_empty() { field.name.into() } else { format!("{parent}.{}", field.name) };
        let input = match field.kind {
            // A switch could not show that the flag is not set.
            Kind::Flag if field.default.is_empty() => choice(&["true", "false"]),
            Kind::Flag => Input::Switch,
            Kind::OneOf(_) => choice(&field.kind.choices()),
            _ => Input::Text,
        };
        let value = lookup(tree, &path).map(|value| field_text::write(field.kind, value)).unwrap_or_default();
        let prominent = field.prominence == Prominence::Foremost;
        Self { path, field, input, value, help: field.help, prominent, spread: None }
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_empty()
    }

    /// What entering this text asks for. Picking the default from a list leaves the key out.
    pub fn setting(&self, typed: &str) -> Setting {
        let (path, value) = match &self.spread {
            None if self.input != Input::Text && typed == self.field.default => (&self.path, "".into()),
            None => (&self.path, field_text::read(self.field.kind, typed)),
            Some(Spread::Median { p99 }) => (&self.path, work_value(typed, p99, self.field.default)),
            Some(Spread::P99 { work_path, median, default_median }) => {
                (work_path, work_value(median, typed, default_median))
            }
        };
        Setting { path: path.clone(), value }
    }

    /// The unit and the range, in words. Empty unless it is an amount.
    pub fn range(&self) -> String {
        let kind = self.field.kind;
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
}

fn choice(words: &[&str]) -> Input {
    Input::Choice(words.iter().map(|word| (*word).into()).collect())
}

fn work_value(median: &str, p99: &str, default_median: &str) -> Value {
    let read = |text| field_text::read(Kind::Work, text);
    if p99.trim().is_empty() {
        return read(median);
    }
    let median = if median.trim().is_empty() { default_median } else { median };
    table([("p50", read(median)), ("p99", read(p99))])
}

/// A field that is set keeps its row even if it no longer applies, so that it can be cleared.
fn rows(tree: &Value, path: &str, section: &'static Section, applies: impl Fn(&Field) -> bool) -> Vec<Row> {
    let all = section.fields.iter().map(|field| Row::new(tree, path, field));
    all.filter(|row| applies(row.field) || row.is_set()).collect()
}

/// The top level's own values.
pub fn of_run(tree: &Value) -> Vec<Row> {
    let holds_tables = |field: &Field| matches!(field.kind, Kind::Named(..) | Kind::Listed(..) | Kind::Table(_));
    let mut rows = rows(tree, "", &fields::TOP, |_| true);
    rows.retain(|row| row.field.name != "version" && !holds_tables(row.field));
    rows
}

/// Whether a field means anything for this part, given its other fields and its input.
pub fn applies(field: &Field, diagram: &Diagram, index: usize) -> bool {
    let part = &diagram.parts[index];
    field.shown_if.holds(&part.table) && misfit(field.only, diagram.reads(index), part.is_function()).is_none()
}

pub fn of_part(tree: &Value, diagram: &Diagram, index: usize) -> Vec<Row> {
    let part = &diagram.parts[index];
    let mut form = Vec::new();
    for mut row in rows(tree, &part.path, part.kind.section(), |field| applies(field, diagram, index)) {
        if row.field.name == "ack" {
            row.input = choice(diagram.reads(index).acks());
        }
        if matches!(row.field.kind, Kind::Work) {
            form.extend(median_and_p99(tree, row));
        } else if row.field.prominence != Prominence::Wire {
            form.push(row);
        }
    }
    let help = "Off leaves it out of the run, and keeps its settings.";
    form.push(Row { help, ..Row::new(tree, &part.path, &fields::ENABLED) });
    form
}

fn median_and_p99(tree: &Value, mut work: Row) -> [Row; 2] {
    if let Some(percentiles @ Value::Table(_)) = lookup(tree, &work.path) {
        work.value = percentiles.get("p50").map(plain_text).unwrap_or_default();
    }
    let p99_field = fields::PERCENTILES.field("p99").expect("percentiles have a p99");
    let p99 = Row {
        help: "Makes the time vary: `work` is then the median, and one message in 100 takes this long.",
        prominent: true,
        spread: Some(Spread::P99 {
            work_path: work.path.clone(),
            median: work.value.clone(),
            default_median: work.field.default,
        }),
        ..Row::new(tree, &work.path, p99_field)
    };
    work.spread = Some(Spread::Median { p99: p99.value.clone() });
    [work, p99]
}

/// Of the subscription by which a `topic` copies to a `target`.
pub fn of_subscription(tree: &Value, topic: &Part, target: &Part) -> Vec<Row> {
    let Some(section) = topic.kind.subscription_section() else { return Vec::new() };
    let path = format!("{}.{SUBSCRIPTIONS}.{}", topic.path, target.name);
    rows(tree, &path, section, |_| true).into_iter().map(|row| Row { prominent: false, ..row }).collect()
}

pub struct EventForm {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

pub fn of_event(tree: &Value, diagram: &Diagram, index: usize) -> EventForm {
    let path = format!("event.{index}");
    let event = lookup(tree, &path).unwrap_or(&Value::Null);
    let verb = Verb::ALL.into_iter().find(|verb| event.get(verb.key()).is_some());
    // The verb is set, and so has its row.
    let applies = |field: &Field| field.purpose != Purpose::Verb && field.shown_if.holds(event);
    let mut rows = rows(tree, &path, &fields::EVENT, applies);
    for row in &mut rows {
        row.prominent = true;
        if let Some(verb) = verb.filter(|verb| verb.key() == row.field.name && !verb.takes_free_text()) {
            row.input = Input::Choice(verb.targets(diagram));
        }
    }
    EventForm { title: verb.map_or("Event", Verb::title), rows }
}
