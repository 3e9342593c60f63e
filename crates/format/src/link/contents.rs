//! What a link holds, and the JSON that version 1 stores it as. That JSON is frozen, so it is not derived with serde.

use queuescope_core::{Time, Value};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::quantity::Unit;
use crate::text::{json, to_json};
use crate::{Click, Edits, Setting, limits};

/// Every path of every control.
const MOST_SETTINGS: usize = limits::CONTROLS * limits::CONTROLS;

/// A run as one reader left it, for another to open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub origin: Origin,
    pub edits: Edits,
    /// A simulated time, and the milliseconds of playing since the clock reached it.
    pub playhead: Option<(Time, u32)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A built-in figure's name.
    Figure(String),
    Scenario(Value),
}

impl Shared {
    /// `{"figure": NAME | "scenario": TREE, "settings": [[PATH, VALUE]…], "clicks": [["5us", EVENT]…],
    /// "playhead": ["5us", INTO]}`, without the parts that are empty.
    pub fn to_json(&self) -> String {
        let pair = |first: String, second: Value| Value::List(vec![first.into(), second]);
        let timed = |at: Time, second: Value| pair(format!("{}us", at.0), second);
        let mut parts = vec![match &self.origin {
            Origin::Figure(name) => ("figure".into(), name.as_str().into()),
            Origin::Scenario(tree) => ("scenario".into(), tree.clone()),
        }];
        let settings = self.edits.settings.iter().map(|setting| pair(setting.path.clone(), setting.value.clone()));
        let clicks = self.edits.clicks.iter().map(|click| timed(click.at, click.event.clone()));
        for (key, pairs) in [("settings", settings.collect::<Vec<_>>()), ("clicks", clicks.collect())] {
            if !pairs.is_empty() {
                parts.push((key.into(), Value::List(pairs)));
            }
        }
        if let Some((time, into)) = self.playhead {
            parts.push(("playhead".into(), timed(time, u64::from(into).into())));
        }
        to_json(&Value::Table(parts), false)
    }

    /// Checks the form only: the scenario and the edits are checked when they are loaded.
    pub fn from_json(text: &str) -> Result<Self> {
        // A setting's value is within a pair, a list and the whole.
        let Ok(Value::Table(parts)) = json::read(text, limits::NESTING + 3, None) else {
            return Err(invalid("contents"));
        };
        let mut contents = Parts::default();
        for (key, value) in &parts {
            contents.read(key, value).ok_or_else(|| invalid(key))?;
        }
        let Parts { origin, edits, playhead } = contents;
        Ok(Self { origin: origin.ok_or_else(|| invalid("scenario"))?, edits, playhead })
    }
}

/// What has been read of a [`Shared`] so far.
#[derive(Default)]
struct Parts {
    origin: Option<Origin>,
    edits: Edits,
    playhead: Option<(Time, u32)>,
}

impl Parts {
    /// `None` if the part is unknown or malformed.
    fn read(&mut self, key: &str, value: &Value) -> Option<()> {
        match (key, value) {
            ("figure", Value::Text(name)) if self.origin.is_none() => self.origin = Some(Origin::Figure(name.clone())),
            ("scenario", Value::Table(_)) if self.origin.is_none() => {
                self.origin = Some(Origin::Scenario(value.clone()))
            }
            ("settings", Value::List(settings)) if settings.len() <= MOST_SETTINGS => {
                self.edits.settings = settings.iter().map(setting).collect::<Option<_>>()?;
            }
            ("clicks", Value::List(clicks)) if clicks.len() <= limits::EVENTS => {
                self.edits.clicks = clicks.iter().map(click).collect::<Option<_>>()?;
            }
            ("playhead", _) => self.playhead = Some(playhead(value)?),
            _ => return None,
        }
        Some(())
    }
}

fn setting(value: &Value) -> Option<Setting> {
    pair(value).map(|(path, value)| Setting { path: path.into(), value: value.clone() })
}

fn click(value: &Value) -> Option<Click> {
    let (at, event @ Value::Table(_)) = timed(value)? else { return None };
    event.get("at").is_none().then(|| Click { at, event: event.clone() })
}

fn playhead(value: &Value) -> Option<(Time, u32)> {
    let (time, milliseconds @ Value::Number(_)) = timed(value)? else { return None };
    Some((time, Unit::Count.read(milliseconds)?.try_into().ok()?))
}

fn pair(value: &Value) -> Option<(&str, &Value)> {
    let Value::List(items) = value else { return None };
    let [Value::Text(first), second] = items.as_slice() else { return None };
    Some((first, second))
}

fn timed(value: &Value) -> Option<(Time, &Value)> {
    let (time, second) = pair(value)?;
    Some((Time(time.strip_suffix("us")?.parse().ok()?), second))
}

fn invalid(part: &str) -> Error {
    let cause = format!("the {} part of this link is missing, malformed or too long", quoted(part));
    Error::new(cause, None)
}
