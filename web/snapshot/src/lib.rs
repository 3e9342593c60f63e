//! How the playground reads the run that a `<queue-scope>` element is showing.
//!
//! The two are separate wasm bundles, so they share this type and pass it through JavaScript. It is not part of the
//! element's promised interface.

use js_sys::{Function, Reflect, Symbol};
use queuescope_core::Time;
use queuescope_format::Setting;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::Element;

/// The symbol of the element's method that gives a [`Snapshot`].
const METHOD: &str = "queuescope.snapshot";

/// A figure as its reader has left it. Take a new one after the element's `change` event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The values that differ from the scenario as written, and an event for each click.
    pub changes: Vec<Setting>,
    pub place: Place,
    /// Whether the playhead is meant to be moving, in view or not.
    pub playing: bool,
}

/// Where the playhead is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// Nothing has played yet.
    Start,
    At(Time),
    End,
}

impl Snapshot {
    /// `None` unless the element is a `<queue-scope>` with a run on show.
    pub fn of(element: &Element) -> Option<Self> {
        let method: Function = Reflect::get(element, &Symbol::for_(METHOD)).ok()?.dyn_into().ok()?;
        serde_wasm_bindgen::from_value(method.call0(element).ok()?).ok()
    }
}
