//! The page's `<queue-scope>`, through its attributes, properties and events.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_utils::window;
use js_sys::Promise;
use queuescope_core::Time;
use queuescope_format::Setting;
use queuescope_snapshot::{Place, Snapshot};
use wasm_bindgen::prelude::{JsCast, JsValue, wasm_bindgen};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement};
use yew::Callback;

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
    _listeners: [EventListener; 4],
}

impl StageElement {
    /// `on_change` is given all that the reader has changed on the stage, by sliders and clicks, each time that differs.
    pub fn find(on_change: Callback<Vec<Setting>>) -> Option<Self> {
        let element = super::find(TAG)?;
        let playing = Rc::new(Cell::new(false));
        let track_playing = |event: &'static str| {
            let playing = playing.clone();
            EventListener::new(&element, event, move |_| playing.set(event == "play"))
        };
        let report_changes = EventListener::new(&element, "change", {
            let element = element.clone();
            move |_| on_change.emit(Snapshot::of(&element).map(|snapshot| snapshot.changes).unwrap_or_default())
        });
        let _listeners = [track_playing("play"), track_playing("pause"), track_playing("ended"), report_changes];
        Some(Self { element: element.unchecked_into(), playing, _listeners })
    }

    /// Puts a scenario on the stage, and ends when it is drawn. The element shows its own failures.
    pub async fn show(&self, text: &str, start: StartAt) {
        if let Err(error) = self.load(text, start).await {
            web_sys::console::error_1(&error);
        }
    }

    async fn load(&self, text: &str, start: StartAt) -> Result<(), JsValue> {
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
        // The element is empty for an instant, in which the page must not scroll.
        element.style().set_property("min-height", &format!("{}px", element.offset_height()))?;
        match at {
            Some(at) => element.set_attribute("at", &at)?,
            None => element.remove_attribute("at")?,
        }
        element.toggle_attribute_with_force("autoplay", keeps_playing)?;
        element.set_scenario(text);
        element.set_hidden(false);
        JsFuture::from(element.ready()).await.ok();
        element.style().remove_property("min-height")?;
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

fn exactly(time: Time) -> String {
    format!("{}us", time.0)
}
