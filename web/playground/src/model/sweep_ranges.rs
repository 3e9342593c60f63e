//! The values of a scenario that are most worth sweeping, and how long a sweep holds as the scenario changes.

use queuescope_core::Value;
use queuescope_format::{Document, Error, broker_path};

use super::diagram::Diagram;
use super::form::applies;
use super::screen::loses_its_table;
use super::tree::unset;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SweepRange {
    pub path: String,
    pub from: String,
    pub to: String,
}

/// Timeouts come first, since they most often decide a message's fate.
pub fn suggestions(text: &str) -> Result<Vec<SweepRange>, Error> {
    let document = Document::parse("", text)?;
    let scenario = document.figure(&[])?.scenario;
    let diagram = Diagram::new(&document.tree);
    let brokers = scenario.broker_ids().filter(|id| !scenario.broker(*id).is_internal());
    let brokers = brokers.map(|id| broker_path(&scenario, id));
    let jobs = scenario.jobs.iter().map(|job| format!("job.{}", job.name));

    let (mut timeouts, mut others) = (Vec::new(), Vec::new());
    for index in brokers.chain(jobs).filter_map(|path| diagram.find_path(&path)) {
        let part = &diagram.parts[index];
        for field in part.kind.section().fields.iter().filter(|field| applies(field, &diagram, index)) {
            let Some(sweep) = &field.sweep else { continue };
            let list = if sweep.is_timeout { &mut timeouts } else { &mut others };
            let path = format!("{}.{}", part.path, field.name);
            list.push(SweepRange { path, from: sweep.from.into(), to: sweep.to.into() });
        }
    }
    timeouts.append(&mut others);
    Ok(timeouts)
}

/// Whether a path that was typed for one scenario names a part that a later one no longer has.
pub fn is_orphaned(path: &str, typed_for: &str, text: &str) -> bool {
    tree(typed_for).zip(tree(text)).is_some_and(|(before, after)| loses_its_table(path.trim(), &before, &after))
}

/// A sweep tries its own values at its path, so it holds for any scenario that differs from the swept one only there.
pub fn sweep_holds(path: &str, swept: &str, text: &str) -> bool {
    let without_path = |text| {
        let mut tree = tree(text)?;
        unset(&mut tree, path).ok()?;
        Some(tree)
    };
    without_path(swept).is_some_and(|swept| Some(swept) == without_path(text))
}

fn tree(text: &str) -> Option<Value> {
    Document::parse("", text).ok().map(|document| document.tree)
}
