use gloo_events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo_utils::document;
use wasm_bindgen::JsCast;
use web_sys::{Event, MouseEvent};

/// Swallows the next click, if it is the second of a double click.
///
/// The first has moved the page about, so the second would land on whatever has come under the pointer: it might
/// crash a worker, or follow a link outside the figure.
pub struct SecondClickGuard {
    _listeners: [EventListener; 2],
}

impl SecondClickGuard {
    pub fn new() -> Self {
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        // It is the press that moves focus, selects a word or drags a slider.
        let listen = |name| EventListener::once_with_options(&document(), name, options, swallow_if_repeated);
        Self { _listeners: ["mousedown", "click"].map(listen) }
    }
}

fn swallow_if_repeated(event: &Event) {
    if event.dyn_ref::<MouseEvent>().is_some_and(|event| event.detail() > 1) {
        event.prevent_default();
        event.stop_propagation();
    }
}
