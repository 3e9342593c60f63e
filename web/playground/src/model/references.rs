//! Renaming and removing, with everything that refers to the part or event following suit.

use queuescope_core::{Table, Value};
use queuescope_format::fields::{self, Kind, Section};
use queuescope_format::{Document, Error, lookup};

use super::diagram::{Diagram, Part, WireKind};
use super::kind::PartKind;
use super::tree::{entries, is_within, set, table, unset};
use super::wiring::disconnect;

/// Gives the part's new path.
pub fn rename(tree: &mut Value, diagram: &Diagram, part: &Part, name: &str) -> Result<String, Error> {
    if name != part.name && diagram.called(name).is_some() {
        return Err(Error::new(format!("another part is called `{name}`"), Some("They may share a `label`.".into())));
    }
    if let Err(error) = Document::from_tree("", table([("sqs", table([(name, table([]))]))])).figure(&[]) {
        return Err(Error::new(format!("`{name}` is not a valid name"), error.suggestion));
    }
    let parent = part.path.strip_suffix(&format!(".{}", part.name)).unwrap_or_default();
    let siblings = lookup(tree, parent).map_or(&[][..], entries).iter().cloned();
    let siblings = siblings.map(|(key, value)| (if key == part.name { name.into() } else { key }, value)).collect();
    set(tree, parent, Value::Table(siblings))?;
    Change::of_part(diagram, part, Some(name)).follow(tree);
    Ok(format!("{parent}.{name}"))
}

/// A Pub/Sub topic takes its subscriptions along.
pub fn remove(tree: &mut Value, diagram: &Diagram, part: usize) -> Result<(), Error> {
    let path = &diagram.parts[part].path;
    for (at, part) in diagram.parts.iter().enumerate().rev().filter(|(_, part)| is_within(&part.path, path)) {
        // The limit on receives has to go with its queue.
        for wire in diagram.wires.iter().filter(|wire| wire.to == at && wire.kind == WireKind::DeadLetter) {
            disconnect(tree, diagram, *wire)?;
        }
        unset(tree, &part.path)?;
        let change = Change::of_part(diagram, part, None);
        let events = tree.get("event").map_or(&[][..], Value::items).to_vec();
        for (index, mut event) in events.into_iter().enumerate().rev() {
            if !change.table(&fields::EVENT, &mut event) {
                remove_event(tree, index)?;
            }
        }
        change.follow(tree);
    }
    Ok(())
}

pub fn remove_event(tree: &mut Value, index: usize) -> Result<(), Error> {
    unset(tree, format!("event.{index}"))?;
    Change::Event(index).follow(tree);
    Ok(())
}

enum Change<'a> {
    /// With no `name` it is gone. Events stay as they are if the old name lives on as a role.
    Part { part: &'a Part, name: Option<&'a str>, role_stays: bool, role_goes: bool },
    /// The event with this index is gone.
    Event(usize),
}

/// Each method mends a value in place, and says whether anything is left of it.
impl<'a> Change<'a> {
    fn of_part(diagram: &Diagram, part: &'a Part, name: Option<&'a str>) -> Self {
        let others = || diagram.parts.iter().filter(|other| other.kind == PartKind::Job && other.path != part.path);
        let role_stays = others().any(|other| other.role() == part.name) || part.text("role") == part.name;
        let role_goes = name.is_none() && others().all(|other| other.role() != part.role());
        Self::Part { part, name, role_stays, role_goes }
    }

    fn follow(&self, tree: &mut Value) {
        self.table(&fields::TOP, tree);
    }

    fn table(&self, section: &'static Section, table: &mut Value) -> bool {
        let Value::Table(entries) = table else { return true };
        let before = entries.len();
        entries.retain_mut(|(key, value)| section.field(key).is_none_or(|field| self.field(key, field.kind, value)));
        // These exist only for what they refer to.
        let dependants = [&fields::EVENT, &fields::CONTROL, &fields::OPTION, &fields::LANE, &fields::CHART];
        entries.len() == before || !dependants.iter().any(|dependant| std::ptr::eq(*dependant, section))
    }

    fn field(&self, key: &str, kind: Kind, value: &mut Value) -> bool {
        match (kind, value) {
            (Kind::Table(section), value) => self.table(section, value),
            (Kind::Listed(section, _), Value::List(items)) => retain(items, |item| self.table(section, item)),
            (Kind::Named(section, _), Value::Table(tables)) => {
                let keyed_by_part = [&fields::SUBSCRIPTION, &fields::EXPECT_JOB, &fields::EXPECT_BROKER];
                let keyed_by_part = keyed_by_part.iter().any(|it| std::ptr::eq(*it, section));
                retain(tables, |(name, table)| (!keyed_by_part || self.name(name, ' ')) && self.table(section, table))
            }
            (Kind::Settings, Value::Table(settings)) => self.settings(settings),
            (Kind::Name | Kind::Texts, value) => self.reference(key, value),
            _ => true,
        }
    }

    fn settings(&self, settings: &mut Table) -> bool {
        retain(settings, |(path, value)| {
            self.path(path) && self.reference(path.rsplit('.').next().unwrap_or_default(), value)
        })
    }

    fn reference(&self, key: &str, value: &mut Value) -> bool {
        match (key, value) {
            (_, Value::List(items)) => retain(items, |item| self.reference(key, item)),
            ("sets", Value::Text(path)) => self.path(path),
            ("series", Value::Text(series)) => !series.contains('.') || self.name(series, '.'),
            ("crash" | "stop" | "restart" | "rewind", Value::Text(aim)) => match self {
                Change::Part { part, role_goes: true, .. } if aim.split('/').next() == Some(part.role()) => false,
                Change::Part { role_stays: true, .. } => true,
                _ => self.name(aim, '/'),
            },
            (
                "to" | "from" | "inside" | "dead_letter" | "on_failure" | "members" | "publish" | "redrive",
                Value::Text(name),
            ) => self.name(name, ' '),
            _ => true,
        }
    }

    /// The text is a name, up to any `separator`.
    fn name(&self, text: &mut String, separator: char) -> bool {
        match self {
            Change::Part { part, name, .. } if text.split(separator).next() == Some(&part.name) => {
                name.map(|name| text.replace_range(..part.name.len(), name)).is_some()
            }
            _ => true,
        }
    }

    fn path(&self, path: &mut String) -> bool {
        let mut keys: Vec<_> = path.split('.').map(String::from).collect();
        let kept = match (self, keys.as_mut_slice()) {
            (Change::Event(gone), [list, index, ..]) if list == "event" => match index.parse::<usize>() {
                Ok(at) if at > *gone => {
                    *index = (at - 1).to_string();
                    true
                }
                at => at != Ok(*gone),
            },
            (Change::Part { part, .. }, keys) if is_within(path, &part.path) => {
                self.name(&mut keys[part.path.matches('.').count()], ' ')
            }
            (_, [sns, _, list, target, ..]) if sns == "sns" && list == "subscriptions" => self.name(target, ' '),
            _ => true,
        };
        *path = keys.join(".");
        kept
    }
}

/// Whether the list still has items, or never had any.
fn retain<T>(items: &mut Vec<T>, keep: impl FnMut(&mut T) -> bool) -> bool {
    let was_empty = items.is_empty();
    items.retain_mut(keep);
    was_empty || !items.is_empty()
}
