use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use super::{Call, Notice, to_js};

#[wasm_bindgen]
extern "C" {
    /// The element that a figure is in. Its methods neither throw nor call back into the wasm.
    pub type Host;

    /// Says that what runs next is this figure's code, so that a trap is blamed on it.
    #[wasm_bindgen(method)]
    pub(crate) fn enter(this: &Host);

    /// Aborts when the figure is taken down, even by a trap, after which no destructor runs.
    #[wasm_bindgen(method, getter)]
    pub(crate) fn signal(this: &Host) -> AbortSignal;

    #[wasm_bindgen(method, js_name = opened)]
    fn opened_js(this: &Host) -> JsValue;

    #[wasm_bindgen(method, js_name = notify)]
    fn notify_js(this: &Host, notice: JsValue);
}

impl Host {
    /// Says that the first run is over, and takes the calls that the page made while it waited.
    pub(crate) fn opened(&self) -> Vec<Call> {
        serde_wasm_bindgen::from_value(self.opened_js()).expect("the element keeps only well-formed calls")
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.notify_js(to_js(&notice).expect("JavaScript can hold any time within a run"));
    }
}
