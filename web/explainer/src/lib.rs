//! Stories, fixes, the inspector and pictures, in a bundle of their own that playing a figure never downloads.

use queuescope_scene::Question;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
#[derive(Default)]
pub struct Explainer(queuescope_scene::Explainer);

#[wasm_bindgen]
impl Explainer {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, run: &str, name: &str, message: Option<String>, micros: u64, facts: usize) -> String {
        self.0.answer(&Question { run, name, message: message.as_deref(), micros, facts })
    }
}

#[wasm_bindgen]
pub fn picture(run: &str, width: f32, dark: bool) -> Result<String, String> {
    queuescope_scene::picture(run, width, dark).map_err(|error| error.to_string())
}
