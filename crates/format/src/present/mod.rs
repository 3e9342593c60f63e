//! How a scenario is shown: its controls, lanes, notes and charts.

mod charts;
mod controls;
mod scale;
mod stops;

use queuescope_core::{Time, Value};

use crate::build::{Builder, Wanted};
use crate::entry::Entry;
use crate::error::{Error, Result, quoted};
use crate::{Figure, Lane, Note, expect};
pub use scale::Scale;

/// `written` is the tree that `top` was validated from.
pub(crate) fn figure(top: &Entry<'_>, written: &Value, builder: Builder<'_>) -> Result<Figure> {
    Ok(Figure {
        title: top.text("title").into(),
        caption: top.text("caption").into(),
        controls: controls::read(top, written, &builder)?,
        lanes: lanes(top, &builder)?,
        notes: notes(top)?,
        charts: charts::read(top, &builder)?,
        expect: top.tables("expect").first().map(|entry| expect::read(entry, &builder)).transpose()?,
        scenario: builder.scenario,
    })
}

/// A lane whose members are all disabled is left out.
fn lanes(top: &Entry<'_>, builder: &Builder<'_>) -> Result<Vec<Lane>> {
    let (mut lanes, mut placed) = (Vec::new(), Vec::new());
    for entry in top.tables("lane") {
        entry.require("members", "[\"orders\", \"search\"]")?;
        let start = placed.len();
        for (name, path) in entry.texts_with_paths("members") {
            let member = builder.names.find(name, &path, Wanted::BrokerOrJob)?;
            if member.is_some_and(|member| placed.contains(&member)) {
                let hint = "Each lane needs brokers and jobs of its own. Give the jobs one `role` to pair them.";
                return Err(Error::at(&path, &format!("names {}, which is in a lane already", quoted(name))).hint(hint));
            }
            placed.extend(member);
        }
        if placed.len() > start {
            let members = placed[start..].to_vec();
            lanes.push(Lane { title: entry.label("title"), members, imagined: entry.flag("imagined") });
        }
    }
    Ok(lanes)
}

fn notes(top: &Entry<'_>) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for entry in top.tables("note") {
        entry.require("at", "\"10s\"")?;
        entry.require("text", "\"Search has the order.\"")?;
        notes.push(Note {
            at: entry.optional("at").map(Time),
            text: entry.text("text").into(),
            pause: entry.flag("pause"),
        });
    }
    // Those for the end have no time, and come last.
    notes.sort_by_key(|note| (note.at.is_none(), note.at));
    Ok(notes)
}
