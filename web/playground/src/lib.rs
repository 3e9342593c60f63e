//! The playground. `model` holds all that a person can do and is tested natively; `view` turns events into its actions.

mod browser;
mod model;
mod view;

use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::Element;

#[wasm_bindgen]
pub fn mount(root: Element) {
    yew::Renderer::<view::App>::with_root(root).render();
}
