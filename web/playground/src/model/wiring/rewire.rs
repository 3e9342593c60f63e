//! Makes or cuts a connection so that the draft still runs.
//!
//! What a job reads decides which of its fields apply, and which events and controls make sense. So each change of
//! wiring first puts back what was [set aside](super::set_aside) before, and then sets aside what the format refuses.

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::fields::{self, Field, Kind, Prominence};
use queuescope_format::{Choice, ControlKind, Error, Reads, looks_like_json, lookup, misfit, to_toml};

use super::set_aside::{self, SetAside};
use crate::model::diagram::{Diagram, FUNCTION_RUNTIME, Wire, WireKind, connected};
use crate::model::draft::Draft;
use crate::model::kind::PartKind;
use crate::model::rewrite::rewrite;
use crate::model::tree::{is_within, set, unset};

const RUNTIME: &str = "runtime";
const ENABLED: &str = "enabled";

/// Refused if the vendor allows no such connection, such as from a standard topic to a FIFO queue.
pub fn connect(draft: &mut Draft, wire: Wire) -> Result<(), Error> {
    let mut rewiring = Rewiring::new(draft, wire);
    super::connect(&mut rewiring.tree, &draft.diagram, wire)?;
    match rewiring.settle()? {
        Some(refusal) => Err(refusal),
        None => rewiring.write(draft),
    }
}

pub fn disconnect(draft: &mut Draft, wire: Wire) -> Result<(), Error> {
    let mut rewiring = Rewiring::new(draft, wire);
    super::disconnect(&mut rewiring.tree, &draft.diagram, wire)?;
    // A wire can always be cut. Any error that is left shows beside its field.
    rewiring.settle()?;
    rewiring.write(draft)
}

struct Rewiring {
    tree_before: Rc<Value>,
    tree: Value,
    /// The paths of the two parts that the wire joins.
    ends: [String; 2],
    aside: Vec<SetAside>,
}

impl Rewiring {
    fn new(draft: &Draft, wire: Wire) -> Self {
        Self {
            tree_before: draft.tree.clone(),
            tree: Value::clone(&draft.tree),
            ends: [wire.from, wire.to].map(|part| draft.diagram.parts[part].path.clone()),
            aside: set_aside::read(&draft.text),
        }
    }

    fn write(&self, draft: &mut Draft) -> Result<(), Error> {
        let text = if looks_like_json(&draft.text) {
            to_toml(&self.tree)
        } else {
            rewrite(&draft.text, &draft.tree, &self.tree)?
        };
        draft.edit_text(&set_aside::write(&text, &self.aside)?)
    }

    /// Gives the error that the change has brought about, if setting values aside does not mend it.
    fn settle(&mut self) -> Result<Option<Error>, Error> {
        let error_before = connected::first_error(&self.tree_before);
        let broken_before = self.broken_controls(&self.tree_before);
        self.put_back()?;
        self.make_subscriber_a_function()?;
        loop {
            let error = connected::first_error(&self.tree);
            let next = match &error {
                // An error that was there before hides any others, so only the rows can tell what else is wrong.
                Some(_) if error == error_before => self.misfit(),
                Some(error) => self.cause_of(error),
                None => self.broken_controls(&self.tree).into_iter().find(|control| !broken_before.contains(control)),
            };
            match next {
                Some(next) if !self.aside.iter().any(|earlier| earlier.path() == next.path()) => self.take_out(next)?,
                _ => return Ok(error.filter(|_| error_before.is_none())),
            }
        }
    }

    fn put_back(&mut self) -> Result<(), Error> {
        let diagram = Diagram::new(&self.tree);
        for aside in std::mem::take(&mut self.aside) {
            if diagram.find_path(&aside.table).is_some() && !self.ends.contains(&aside.table) {
                self.aside.push(aside);
            } else if aside.switches_off() || aside.key == RUNTIME && aside.value != FUNCTION_RUNTIME.into() {
                unset(&mut self.tree, aside.path())?;
            } else if lookup(&self.tree, &aside.path()).is_none() {
                // A value that was typed since is the newer wish.
                set(&mut self.tree, aside.path(), aside.value)?;
            }
        }
        Ok(())
    }

    fn take_out(&mut self, aside: SetAside) -> Result<(), Error> {
        if aside.switches_off() {
            set(&mut self.tree, aside.path(), false)?;
        } else {
            unset(&mut self.tree, aside.path())?;
        }
        self.aside.push(aside);
        Ok(())
    }

    /// A topic can invoke only a function. A job that was set up for workers of its own becomes that again later.
    fn make_subscriber_a_function(&mut self) -> Result<(), Error> {
        let diagram = Diagram::new(&self.tree);
        for index in self.jobs_at_ends(&diagram) {
            let job = &diagram.parts[index];
            if job.is_function() || diagram.input(index).is_none_or(|wire| wire.kind != WireKind::Subscription) {
                continue;
            }
            let needs_workers = |field: &&Field| misfit(field.only, Reads::Queue, true).is_some();
            if fields::JOB.fields.iter().filter(needs_workers).any(|field| job.table.get(field.name).is_some()) {
                let value = fields::JOB.field(RUNTIME).map_or("", |field| field.default).into();
                let reason = "does not apply when a topic invokes the job".into();
                self.aside.push(SetAside { table: job.path.clone(), key: RUNTIME.into(), value, reason });
            }
            set(&mut self.tree, format!("{}.{RUNTIME}", job.path), FUNCTION_RUNTIME)?;
        }
        Ok(())
    }

    fn jobs_at_ends(&self, diagram: &Diagram) -> Vec<usize> {
        let parts = self.ends.iter().filter_map(|path| diagram.find_path(path));
        parts.filter(|part| diagram.parts[*part].kind == PartKind::Job && diagram.input(*part).is_some()).collect()
    }

    /// A field that is set on a job at either end, though its row says that it does not apply.
    fn misfit(&self) -> Option<SetAside> {
        let diagram = Diagram::new(&self.tree);
        self.jobs_at_ends(&diagram).into_iter().find_map(|index| {
            let job = &diagram.parts[index];
            fields::JOB.fields.iter().find_map(|field| {
                let reason = format!("does not apply {}", misfit(field.only, diagram.reads(index), job.is_function())?);
                let value = job.table.get(field.name)?.clone();
                Some(SetAside { table: job.path.clone(), key: field.name.into(), value, reason })
            })
        })
    }

    /// The field of a part, or the whole event, control or the like, that the error is about. Never a wire.
    fn cause_of(&self, error: &Error) -> Option<SetAside> {
        let reason = error.predicate().unwrap_or(&error.cause);
        let diagram = Diagram::new(&self.tree);
        let Some(part) = diagram.parts.iter().rfind(|part| is_within(&error.path, &part.path)) else {
            return Some(switched_off(table_around(&error.path)?, reason));
        };
        let key = error.path.get(part.path.len() + 1..)?.split('.').next()?;
        part.kind.section().field(key).filter(|field| field.prominence != Prominence::Wire && key != "dead_letter")?;
        let value = part.table.get(key)?.clone();
        Some(SetAside { table: part.path.clone(), key: key.into(), value, reason: reason.into() })
    }

    /// Controls that load, but that the reader could not use on the parts at the ends.
    fn broken_controls(&self, tree: &Value) -> Vec<SetAside> {
        let document = connected::document(tree);
        let is_refused = |choice: &Choice| {
            let is_at_an_end = |path: &str| self.ends.iter().any(|end| is_within(path, end));
            choice.settings.iter().any(|setting| is_at_an_end(&setting.path))
                && document.figure(&choice.settings).is_err()
        };
        let controls = document.figure(&[]).map(|figure| figure.controls).unwrap_or_default();
        let broken = controls.into_iter().filter(|control| match &control.kind {
            ControlKind::Slider { stops, .. } => stops.iter().all(is_refused),
            ControlKind::Options { options, .. } => options.iter().any(is_refused),
            ControlKind::Button { .. } => false,
        });
        broken.map(|control| switched_off(format!("control.{}", control.name), "sets what does not apply")).collect()
    }
}

fn switched_off(table: String, reason: &str) -> SetAside {
    SetAside { table, key: ENABLED.into(), value: true.into(), reason: reason.into() }
}

/// The path of the event, control, note or the like that holds this value.
fn table_around(path: &str) -> Option<String> {
    let mut keys = path.split('.');
    let first = keys.next()?;
    match fields::TOP.field(first)?.kind {
        Kind::Table(_) => Some(first.into()),
        Kind::Named(..) | Kind::Listed(..) => Some(format!("{first}.{}", keys.next()?)),
        _ => None,
    }
}
