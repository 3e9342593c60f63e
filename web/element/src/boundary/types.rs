//! The data that passes between `queuescope.js` and the wasm.

use queuescope_format::{Edits, Error, Figure};
use queuescope_scene::{Features, Theme};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

/// All that is needed to show a figure.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MountOptions {
    pub source: ScenarioSource,
    pub attributes: Attributes,
    pub site: Site,
}

/// Where a figure's scenario comes from.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ScenarioSource {
    /// The name of a built-in figure.
    Figure(String),
    /// A link, or just its fragment.
    Link(String),
    /// TOML or JSON.
    Text(String),
    /// What `src` names, in any encoding.
    File {
        name: String,
        #[serde(with = "serde_bytes")]
        #[cfg_attr(test, ts(type = "Uint8Array"))]
        bytes: Vec<u8>,
    },
}

/// The element's attributes, as `queuescope-attributes.js` reads them. `None` is one that is absent.
#[derive(Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attributes {
    pub set: Option<String>,
    pub at: Option<String>,
    pub autoplay: Option<bool>,
    pub controls: Option<Controls>,
    pub heading: Option<bool>,
    pub theme: Option<String>,
}

/// All of a figure's controls, none of them, or those in a list.
#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Controls {
    Shown(bool),
    Named(String),
}

impl Attributes {
    pub fn allows_autoplay(&self) -> bool {
        self.autoplay.unwrap_or(true)
    }

    /// What to show of this figure. If `controls` is wrong, that is everything, and the error says why.
    pub fn features(&self, figure: &Figure) -> (Features, Option<Error>) {
        let chosen = match &self.controls {
            None | Some(Controls::Shown(true)) => Ok(Features::default()),
            Some(Controls::Shown(false)) => Ok(Features::without_controls()),
            Some(Controls::Named(list)) => Features::from_list(list, figure),
        };
        let (mut features, error) = match chosen {
            Ok(features) => (features, None),
            Err(error) => (Features::default(), Some(error)),
        };
        features.heading = self.heading.unwrap_or(true);
        (features, error)
    }

    /// `None` follows the reader's system.
    pub fn theme(&self) -> Option<Theme> {
        match self.theme.as_deref()? {
            "light" => Some(Theme::Light),
            "dark" => Some(Theme::Dark),
            _ => None,
        }
    }
}

/// Where queuescope's own files are served.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Site {
    /// The address of the folder, with its last slash.
    pub folder: String,
    /// A bundler moves the scripts and leaves the pages behind, unless the site's author copies them.
    pub bundled: bool,
}

impl Site {
    pub fn script(&self) -> String {
        format!("{}queuescope.js", self.folder)
    }

    pub fn embed_page(&self) -> String {
        format!("{}embed.html", self.folder)
    }

    pub fn playground_page(&self) -> String {
        format!("{}playground/index.html", self.folder)
    }
}

/// What the element asks of its figure.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Call {
    Play,
    Pause,
    /// To this many milliseconds of simulated time.
    Seek(f64),
    Set {
        path: String,
        #[serde(with = "serde_wasm_bindgen::preserve")]
        #[cfg_attr(test, ts(type = "unknown"))]
        value: JsValue,
    },
    /// Makes again the changes that an `edited` notice gave, in another instance.
    RestoreEdits(#[cfg_attr(test, ts(type = "unknown"))] Edits),
    /// Returns to where a `moved` notice left off.
    RestorePlayState(PlayState),
}

/// How far a figure has played.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayState {
    /// Of simulated time.
    pub milliseconds: f64,
    pub playing: bool,
}

/// What a figure tells its element.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Notice {
    /// A run has been asked for, and is not drawn yet.
    Working,
    /// The figure is in the page for the first time, even if a change to it is still being run.
    Appeared,
    /// The run that was last asked for is drawn.
    Drawn,
    /// The reader gave up the run that was last asked for.
    Cancelled,
    /// The scenario refused a call that had waited for it. The figure opens without that change.
    Refused { message: String },
    /// The figure cannot be shown.
    Failed { message: String },
    /// To be dispatched to the page.
    Event { name: FigureEvent },
    /// To be kept outside the wasm's memory, which a trap destroys.
    Edited {
        #[cfg_attr(test, ts(type = "unknown"))]
        edits: Edits,
    },
    /// Also to be kept in case of a trap.
    Moved { state: PlayState },
}

/// The events that the element dispatches.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FigureEvent {
    Play,
    Pause,
    Ended,
    Change,
}
