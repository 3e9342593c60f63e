//! All that JavaScript calls, and the types that cross. None of it is promised: `queuescope.js` is the public surface.
//!
//! `types/bundle.d.ts` declares the exports for TypeScript. The data's declarations are generated: see `typescript.rs`.

mod handle;
mod host;
mod simulation;
mod types;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod typescript;

use std::cell::RefCell;

use js_sys::Function;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

pub use handle::FigureHandle;
pub use host::Host;
pub use simulation::Simulation;
pub use types::{Attributes, Call, FigureEvent, MountOptions, Notice, PlayState, ScenarioSource, Site};

/// Has `listener` called with the message of a panic, since the trap that follows says only "unreachable".
#[wasm_bindgen(js_name = onPanic)]
pub fn on_panic(listener: Function) {
    // A panic hook must be `Send`, which a JavaScript value is not.
    thread_local!(static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) });

    LISTENER.set(Some(listener));
    // Yew would replace a hook that was set directly.
    yew::set_custom_panic_hook(Box::new(|panic| {
        if let Some(listener) = LISTENER.take() {
            // If the listener throws, there is nobody left to tell.
            let _ = listener.call1(&JsValue::NULL, &panic.to_string().into());
        }
    }));
}

/// As plain objects and arrays, like those of `JSON.parse`.
fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&Serializer::json_compatible())
}
