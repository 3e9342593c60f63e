//! What a reader has changed on the stage, by sliders, clicks and a story's fixes.

use std::rc::Rc;

use queuescope_core::Value;
use queuescope_format::{Document, Error, Setting, apply, lookup};

use crate::model::rewrite::rewrite;
use crate::model::tree::events;

#[derive(Clone, Debug, PartialEq)]
pub struct StageChanges {
    /// The TOML that the stage was given.
    base: Rc<str>,
    /// A click is one that appends an event.
    pub settings: Vec<Setting>,
    /// The base with the settings written in. It keeps its comments, which say where imported values came from.
    pub result: Rc<str>,
}

impl StageChanges {
    /// `None` if the settings change nothing.
    pub fn new(base: &Rc<str>, settings: Vec<Setting>) -> Result<Option<Self>, Error> {
        let written = Document::parse("", base)?.tree;
        let mut tree = written.clone();
        settings.iter().try_for_each(|setting| apply(&mut tree, setting))?;
        if tree == written {
            return Ok(None);
        }
        Ok(Some(Self { base: base.clone(), settings, result: rewrite(base, &written, &tree)?.into() }))
    }

    /// Those that can go on top of an edited text. The edit wins wherever the two meet.
    pub fn carried_to(self, text: &Rc<str>) -> Option<Self> {
        if self.base == *text {
            return Some(self);
        }
        let (before, edited) = (Document::parse("", &self.base).ok()?.tree, Document::parse("", text).ok()?);
        let mut settings: Vec<_> =
            self.settings.into_iter().filter_map(|setting| carried(setting, &before, &edited.tree)).collect();
        // The settings of one fix may run only together, so they are tried one by one only if they must be.
        if edited.figure(&settings).is_err() {
            for setting in std::mem::take(&mut settings) {
                settings.push(setting);
                if edited.figure(&settings).is_err() {
                    settings.pop();
                }
            }
        }
        Self::new(text, settings).ok()?
    }
}

fn carried(setting: Setting, before: &Value, after: &Value) -> Option<Setting> {
    let event = setting.path.strip_prefix("event.").and_then(|index| index.parse::<usize>().ok());
    if let Some(nth_added) = event.and_then(|index| index.checked_sub(events(before).len())) {
        return Some(Setting { path: format!("event.{}", events(after).len() + nth_added), ..setting });
    }
    let path = &setting.path;
    (lookup(before, path) == lookup(after, path) && !loses_its_table(path, before, after)).then_some(setting)
}

/// Whether the table that holds this path was removed or renamed. Setting the path would bring back a part of it.
pub fn loses_its_table(path: &str, before: &Value, after: &Value) -> bool {
    path.rsplit_once('.').is_some_and(|(table, _)| lookup(before, table).is_some() && lookup(after, table).is_none())
}
