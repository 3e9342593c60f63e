//! The real components, in a browser: `cargo test -p queuescope-element --target wasm32-unknown-unknown`.
//!
//! Events here are made by script. What needs a real pointer or keyboard, or `queuescope.js`, is in `tests/browser`.

mod changes;
mod clock;
mod figure;
mod focus;
mod idle;
mod large_runs;
mod opening;
mod panel;
mod playback;
mod share;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
