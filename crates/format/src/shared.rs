//! What a link holds, and its plain form as JSON. Packing that into a URL is left to a bundle that loads on demand.

use queuescope_core::{Time, Value};
use serde::{Deserialize, Serialize};

use crate::text::{json, to_json};
use crate::{Click, Edits, Error, Setting, limits};

/// Every path of every control.
const MOST_SETTINGS: usize = limits::CONTROLS * limits::CONTROLS;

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
    pub fn from_json(text: &str) -> Result<Self, Error> {
        // A setting's value is within a pair, a list and the whole.
        let Ok(Value::Table(parts)) = json::read(text, limits::NESTING + 3, None) else {
            return Err(invalid("contents"));
        };
        let (mut origin, mut edits, mut playhead) = (None, Edits::default(), None);
        for (key, value) in &parts {
            read_part(key, value, &mut origin, &mut edits, &mut playhead).ok_or_else(|| invalid(key))?;
        }
        Ok(Self { origin: origin.ok_or_else(|| invalid("scenario"))?, edits, playhead })
    }
}

fn read_part(
    key: &str,
    value: &Value,
    origin: &mut Option<Origin>,
    edits: &mut Edits,
    playhead: &mut Option<(Time, u32)>,
) -> Option<()> {
    match (key, value) {
        ("figure", Value::Text(name)) if origin.is_none() => *origin = Some(Origin::Figure(name.clone())),
        ("scenario", Value::Table(_)) if origin.is_none() => *origin = Some(Origin::Scenario(value.clone())),
        ("settings", Value::List(settings)) if settings.len() <= MOST_SETTINGS => {
            for setting in settings {
                let (path, value) = pair(setting)?;
                edits.settings.push(Setting { path: path.into(), value: value.clone() });
            }
        }
        ("clicks", Value::List(clicks)) if clicks.len() <= limits::EVENTS => {
            for click in clicks {
                let (at, event @ Value::Table(_)) = timed(click)? else { return None };
                event.get("at").is_none().then(|| edits.clicks.push(Click { at, event: event.clone() }))?;
            }
        }
        ("playhead", _) => {
            let (time, Value::Number(into)) = timed(value)? else { return None };
            let millionths = u64::try_from(into.millionths).ok().filter(|count| count.is_multiple_of(1_000_000))?;
            *playhead = Some((time, u32::try_from(millionths / 1_000_000).ok()?));
        }
        _ => return None,
    }
    Some(())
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
    let cause = format!("the {} part of this link is missing, malformed or too long", crate::error::quoted(part));
    Error::new(cause, None)
}
