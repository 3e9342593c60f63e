use std::rc::Rc;

use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use super::{Host, to_js};
use crate::controller::Controller;
use crate::player::Player;

/// One figure, as the element holds it.
///
/// Making one begins its first run. The [`Host`] then hears `opened`, after which [`apply`](Self::apply) may be
/// called, and a `drawn` notice; or else a `failed` or `cancelled` one. Freeing it takes down its view, its timers and
/// its observers.
#[wasm_bindgen]
pub struct FigureHandle(Rc<Controller>);

#[wasm_bindgen]
impl FigureHandle {
    /// `container` is an empty element in a shadow root, and `options` are `MountOptions`.
    #[wasm_bindgen(constructor)]
    pub fn new(container: Element, options: JsValue, host: Host) -> Result<Self, JsError> {
        Ok(Self(Controller::mount(container, from_value(options)?, host)))
    }

    /// Takes a `Call`. If the scenario refuses it, this throws and nothing changes.
    pub fn apply(&self, call: JsValue) -> Result<(), JsError> {
        self.0.call(from_value(call)?).map_err(|error| JsError::new(&error.to_string()))
    }

    /// Takes `Attributes`. `set` and `at` matter only while the figure opens.
    #[wasm_bindgen(js_name = setAttributes)]
    pub fn set_attributes(&self, attributes: JsValue) -> Result<(), JsError> {
        self.0.set_attributes(from_value(attributes)?);
        Ok(())
    }

    /// The `Report` of the whole run, or `null` while a run is under way.
    pub fn report(&self) -> Result<JsValue, JsError> {
        Ok(to_js(&self.0.read(Player::report).flatten())?)
    }

    /// Saves the figure as one HTML file. The promise resolves, or is rejected, with a sentence for the reader.
    #[wasm_bindgen(js_name = saveHtml)]
    pub fn save_html(&self) -> js_sys::Promise {
        let saving = crate::share::save_html(crate::same::Same(self.0.clone()));
        wasm_bindgen_futures::future_to_promise(async { saving.await.map(JsValue::from).map_err(JsValue::from) })
    }

    /// A [`queuescope_snapshot::Snapshot`], or `null` until the first run is over.
    pub fn snapshot(&self) -> Result<JsValue, JsError> {
        Ok(to_js(&self.0.read(Player::snapshot))?)
    }
}

impl Drop for FigureHandle {
    fn drop(&mut self) {
        self.0.unmount();
    }
}
