//! One pending wake-up. Dropping it cancels it, so a figure that is not playing costs nothing.

use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;

/// With reduced motion nothing travels, so a few looks a second are enough.
const CALM_MS: u32 = 120;

pub enum Ticker {
    Frame { id: i32, _callback: Closure<dyn FnMut()> },
    Timer { _timeout: Timeout },
}

impl Ticker {
    pub fn start(calm: bool, wake: yew::Callback<()>) -> Option<Self> {
        let wake = move || wake.emit(());
        if calm {
            return Some(Self::Timer { _timeout: Timeout::new(CALM_MS, wake) });
        }
        let callback: Closure<dyn FnMut()> = Closure::new(wake);
        let id = web_sys::window()?.request_animation_frame(callback.as_ref().unchecked_ref()).ok()?;
        Some(Self::Frame { id, _callback: callback })
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if let (Self::Frame { id, .. }, Some(window)) = (self, web_sys::window()) {
            // The only failure is an id that is not a number.
            let _ = window.cancel_animation_frame(*id);
        }
    }
}
