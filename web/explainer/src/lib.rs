//! Stories, fixes, the inspector and pictures, in a bundle of their own that playing a figure never downloads.

use std::rc::Rc;

use queuescope_format::{Document, Origin, Shared};
use queuescope_scene::{Loading, Playhead, Question, Stage, export};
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

/// A run that is on its way to being drawn.
#[wasm_bindgen]
pub struct Picture {
    loading: Loading,
    playhead: Playhead,
    width: f32,
    dark: bool,
    svg: String,
}

#[wasm_bindgen]
impl Picture {
    /// `run` is the JSON of a [`Shared`] that holds its scenario. It is drawn at its playhead, or else at its end.
    #[wasm_bindgen(constructor)]
    pub fn new(run: &str, width: f32, dark: bool) -> Result<Self, String> {
        let Shared { origin, edits, playhead } = Shared::from_json(run).map_err(|error| error.to_string())?;
        let Origin::Scenario(tree) = origin else { return Err("the run came without its scenario".into()) };
        let document = Document::from_tree("scenario", tree);
        let loading = Loading::new(&document, &edits.flatten(&document.tree)).map_err(|error| error.to_string())?;
        let playhead = playhead.map_or(Playhead::END, |(time, into)| Playhead { time, into });
        Ok(Self { loading, playhead, width, dark, svg: String::new() })
    }

    /// Gives the progress, or `None` once there is an `svg`.
    pub fn advance(&mut self) -> Option<f32> {
        let Some(show) = self.loading.advance() else { return Some(self.loading.progress()) };
        let position = show.timeline.position(self.playhead);
        self.svg = export::svg(&mut Stage::new(Rc::new(show), self.width), position, self.dark);
        None
    }

    pub fn svg(&self) -> String {
        self.svg.clone()
    }
}
