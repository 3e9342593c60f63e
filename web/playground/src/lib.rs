//! The playground: an editor for scenarios, and the Web Worker that checks, sweeps, imports and compares them.
//!
//! - [`model`] holds all that a person can do, as one reducer over [`model::Action`]. It knows no browser.
//! - [`view`] is the Yew components, which turn events into those actions.
//! - [`worker`] is the slow work, and both ends of the messages that ask for it.
//! - [`browser`] is storage, files, scrolling and the `<queue-scope>` element.
//!
//! Two binaries share this library, and each links only what it calls. So nothing here may be exported with
//! `#[wasm_bindgen]`, which would put it in both, and only the worker may call [`worker::serve`].

pub mod browser;
pub mod model;
pub mod view;
pub mod worker;
