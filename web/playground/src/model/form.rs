//! The rows of the forms, made from the format's description of its fields.

mod row;

use queuescope_core::Value;
use queuescope_format::fields::{self, Field, Kind, Prominence, Purpose, Section};
use queuescope_format::{lookup, misfit};

pub use row::{Input, MenuItem, Row, SliderOffer};

use super::diagram::{Diagram, Part};
use super::events::Verb;
use super::kind::SUBSCRIPTIONS;

/// A field that is set keeps its row even if it no longer applies, so that it can be cleared. So it is with `enabled`.
pub fn rows(tree: &Value, path: &str, section: &'static Section, applies: impl Fn(&Field) -> bool) -> Vec<Row> {
    let all = section.all_fields().map(|field| Row::new(tree, path, field));
    all.filter(|row| row.is_set() || row.field.name != fields::ENABLED.name && applies(row.field)).collect()
}

/// The top level's own values.
pub fn of_run(tree: &Value) -> Vec<Row> {
    let holds_tables = |field: &Field| matches!(field.kind, Kind::Named(..) | Kind::Listed(..) | Kind::Table(_));
    let mut rows = rows(tree, "", &fields::TOP, |_| true);
    // The caption is for a figure's readers, and is in the figure's form.
    rows.retain(|row| !matches!(row.field.name, "version" | "caption") && !holds_tables(row.field));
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
            row.input = Input::choice(diagram.reads(index).acks());
        }
        if matches!(row.field.kind, Kind::Work) {
            form.extend(row.into_median_and_p99(tree));
        } else if row.field.prominence != Prominence::Wire && row.field.name != fields::ENABLED.name {
            form.push(row);
        }
    }
    let help = "Off leaves it out of the run, and keeps its settings.";
    form.push(Row { help, ..Row::new(tree, &part.path, &fields::ENABLED) });
    form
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
    of_event_at(tree, diagram, &format!("event.{index}"))
}

/// A button has an event too.
pub fn of_event_at(tree: &Value, diagram: &Diagram, path: &str) -> EventForm {
    let event = lookup(tree, path).unwrap_or(&Value::Null);
    let verb = Verb::ALL.into_iter().find(|verb| event.get(verb.key()).is_some());
    // The verb is set, and so has its row.
    let applies = |field: &Field| field.purpose != Purpose::Verb && field.shown_if.holds(event);
    let mut rows = rows(tree, path, &fields::EVENT, applies);
    for row in &mut rows {
        row.prominent = true;
        row.required = row.field.default.is_empty();
        if let Some(verb) = verb.filter(|verb| verb.key() == row.field.name && !verb.takes_free_text()) {
            row.input = Input::Choice(verb.targets(diagram));
        }
    }
    EventForm { title: verb.map_or("Event", Verb::title), rows }
}
