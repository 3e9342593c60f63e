//! The page's `<queue-scope>`, through its attributes, properties and events.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_utils::window;
use js_sys::{Function, Promise, Reflect, Symbol};
use queuescope_core::Time;
use queuescope_format::{Edits, Setting};
use queuescope_snapshot::{Place, Snapshot};
use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement};
use yew::Callback;

use crate::model::screen::{Load, ScreenAction};

const TAG: &str = "queue-scope";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = HtmlElement, extends = Element)]
    type QueueScope;
    #[wasm_bindgen(method, setter)]
    fn set_scenario(this: &QueueScope, text: &str);
    #[wasm_bindgen(method, getter)]
    fn ready(this: &QueueScope) -> Promise;
}

/// Where a scenario that is put on the stage starts.
#[derive(Clone, Copy, Debug)]
pub enum StartAt {
    /// It plays when it comes into view.
    Beginning,
    Paused(Time),
    /// Where the scenario before it is now, and playing if that one is.
    SamePlace,
}

/// A handle on the element, which listens to it until it is dropped.
pub struct StageElement {
    element: QueueScope,
    playing: Rc<Cell<bool>>,
    loaded: Rc<RefCell<Option<Loaded>>>,
    report_changes: Callback<()>,
    _listeners: [EventListener; 4],
}

/// What the element was given last.
struct Loaded {
    load: Load,
    /// As they were given, or as they were last reported.
    changes: Vec<Setting>,
}

impl StageElement {
    /// `on_change` is given a [`ScreenAction::Changed`] whenever the stage's changes differ from those last known.
    pub fn find(on_change: Callback<ScreenAction>) -> Option<Self> {
        let element = super::find(TAG)?;
        let playing = Rc::new(Cell::new(false));
        let track_playing = |event: &'static str| {
            let playing = playing.clone();
            EventListener::new(&element, event, move |_| playing.set(event == "play"))
        };
        let loaded = Rc::new(RefCell::new(None::<Loaded>));
        let report_changes = Callback::from({
            let (element, loaded) = (element.clone(), loaded.clone());
            move |()| {
                let Some(Snapshot { changes, .. }) = Snapshot::of(&element) else { return };
                let news = loaded.borrow_mut().as_mut().filter(|known| known.changes != changes).map(|known| {
                    known.changes.clone_from(&changes);
                    ScreenAction::Changed { load: known.load.clone(), settings: changes }
                });
                if let Some(action) = news {
                    on_change.emit(action);
                }
            }
        });
        let track_changes = EventListener::new(&element, "change", {
            let report_changes = report_changes.clone();
            move |_| report_changes.emit(())
        });
        let _listeners = [track_playing("play"), track_playing("pause"), track_playing("ended"), track_changes];
        Some(Self { element: element.unchecked_into(), playing, loaded, report_changes, _listeners })
    }

    /// Puts a scenario on the stage with these changes, as if the reader had made them, and ends when it is drawn. The
    /// element shows its own failures.
    pub async fn show(&self, load: Load, changes: Vec<Setting>, start: StartAt) {
        if let Err(error) = self.load(load, changes, start).await {
            web_sys::console::error_1(&error);
        }
    }

    async fn load(&self, load: Load, changes: Vec<Setting>, start: StartAt) -> Result<(), JsValue> {
        JsFuture::from(window().custom_elements().when_defined(TAG)?).await?;
        let element = &self.element;
        let (at, keeps_playing) = match start {
            StartAt::Beginning => (None, false),
            StartAt::Paused(time) => (Some(exactly(time)), false),
            StartAt::SamePlace => {
                let at = self.present_place();
                let keeps_playing = at.is_some() && self.playing.get();
                (at, keeps_playing)
            }
        };
        match at {
            Some(at) => element.set_attribute("at", &at)?,
            None => element.remove_attribute("at")?,
        }
        element.toggle_attribute_with_force("autoplay", keeps_playing)?;
        element.set_scenario(&load.text);
        self.loaded.replace(Some(Loaded { load, changes: changes.clone() }));
        if !changes.is_empty() {
            let edits = serde_wasm_bindgen::to_value(&Edits { settings: changes, ..Edits::default() })?;
            method(element, "queuescope.restore")?.call1(element, &edits)?;
        }
        element.set_hidden(false);
        JsFuture::from(element.ready()).await.ok();
        // If the reader cancelled a large run, the stage does not have the changes that it was given.
        self.report_changes.emit(());
        Ok(())
    }

    /// The playhead, as the `at` attribute takes it.
    fn present_place(&self) -> Option<String> {
        match Snapshot::of(&self.element)?.place {
            // It has yet to play, and may still do so when it comes into view.
            Place::Start => None,
            Place::At(time) => Some(exactly(time)),
            // A run that has ended shows how the next one ends.
            Place::End => Some("end".into()),
        }
    }
}

/// Saves what the stage shows as one HTML file. Gives a sentence on how that went.
pub async fn save_html() -> String {
    let save = async {
        let element = super::find(TAG).ok_or(JsValue::NULL)?;
        let saved: Promise = method(&element, "queuescope.saveHtml")?.call0(&element)?.dyn_into()?;
        JsFuture::from(saved).await
    };
    let (Ok(words) | Err(words)) = save.await;
    words.as_string().unwrap_or_else(|| "The stage has not loaded, so there is nothing to save yet.".into())
}

/// One of the element's methods that are only for the playground, and so are named by symbols.
fn method(element: &Element, symbol: &str) -> Result<Function, JsValue> {
    Reflect::get(element, &Symbol::for_(symbol))?.dyn_into()
}

fn exactly(time: Time) -> String {
    format!("{}us", time.0)
}
