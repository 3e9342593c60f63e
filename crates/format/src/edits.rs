//! What a reader has done to a figure: the values they changed, and the events their clicks added.

use queuescope_core::{Duration, Time, Value};
use serde::{Deserialize, Serialize};

use crate::{Setting, apply};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    pub settings: Vec<Setting>,
    /// In order of time.
    pub clicks: Vec<Click>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Click {
    pub at: Time,
    /// An event's table, without `at`.
    pub event: Value,
}

impl Edits {
    /// Replaces any earlier setting of the same path, so that dragging a slider leaves one.
    pub fn set(&mut self, setting: Setting) {
        self.settings.retain(|earlier| earlier.path != setting.path);
        self.settings.push(setting);
    }

    /// A click lands just after what is on screen, so it cannot undo what was shown. It forks the run: clicks that
    /// were still to come are dropped.
    pub fn click(&mut self, now: Time, event: Value) {
        let at = now + Duration(1);
        self.clicks.retain(|earlier| earlier.at <= at);
        self.clicks.push(Click { at, event });
    }

    /// The settings, then one for each click, which appends it to the events of `tree`.
    pub fn flatten(&self, tree: &Value) -> Vec<Setting> {
        let mut tree = tree.clone();
        // A setting that fails here fails again, with its place, when the document is loaded.
        let applied = self.settings.iter().try_for_each(|setting| apply(&mut tree, setting));
        let events = tree.get("event").filter(|_| applied.is_ok());
        let written = events.map_or(0, |events| events.items().len());
        let clicks = self.clicks.iter().enumerate().map(|(index, click)| {
            let mut event = click.event.clone();
            if let Value::Table(fields) = &mut event {
                fields.insert(0, ("at".into(), format!("{}us", click.at.0).into()));
            }
            Setting { path: format!("event.{}", written + index), value: event }
        });
        self.settings.iter().cloned().chain(clicks).collect()
    }
}
