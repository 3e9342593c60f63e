//! The engine alone, in a bundle that is built for speed and not for size. Each `simulate()` has an instance of it.

use queuescope_core::{Run, Scenario};
use queuescope_format::{Document, Error, looks_like_json, to_json};
use wasm_bindgen::prelude::wasm_bindgen;

/// Well under a millisecond's work.
const SLICE_STEPS: u64 = 10_000;

#[wasm_bindgen]
pub struct Runner {
    scenario: &'static Scenario,
    run: Run<'static>,
}

#[wasm_bindgen]
impl Runner {
    /// `None` means that the text is TOML, which the reader bundle parses.
    pub fn from_json(name: &str, text: &str) -> Result<Option<Runner>, String> {
        looks_like_json(text).then(|| Self::new(Document::parse(name, text))).transpose()
    }

    pub fn from_reader(answer: &str) -> Result<Runner, String> {
        Self::new(Document::from_json(answer))
    }

    /// Gives the progress, or `None` once the run is over.
    pub fn advance(&mut self) -> Option<f32> {
        (!self.run.advance(SLICE_STEPS)).then(|| self.run.progress() as f32 / 1_000.0)
    }

    /// As JSON.
    pub fn report(self) -> String {
        to_json(&self.run.finish().to_value(self.scenario), false)
    }
}

impl Runner {
    fn new(document: Result<Document, Error>) -> Result<Self, String> {
        let figure = document.and_then(|document| document.figure(&[])).map_err(|error| error.to_string())?;
        // It goes when the instance does.
        let scenario = &*Box::leak(Box::new(figure.scenario));
        Ok(Self { scenario, run: Run::new(scenario) })
    }
}
