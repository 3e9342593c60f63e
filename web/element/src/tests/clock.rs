//! The page's fake clock: no frame or timer comes until a test lets time pass.
//!
//! The test runner reads this clock too, so the duration that it prints is not a real one.

use js_sys::Promise;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(module = "/src/tests/fake-clock.js")]
extern "C" {
    type FakeClock;

    #[wasm_bindgen(js_name = installFakeClock)]
    fn clock() -> FakeClock;

    #[wasm_bindgen(method)]
    fn advance(this: &FakeClock, milliseconds: u32) -> Promise;

    #[wasm_bindgen(method)]
    fn waiting(this: &FakeClock) -> JsValue;

    #[wasm_bindgen(method, js_name = setDrift)]
    fn set_drift(this: &FakeClock, milliseconds: u32);
}

/// What the page has asked for and not yet had.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Waiting {
    frames: u32,
    timers: u32,
}

pub const NOTHING: Waiting = Waiting { frames: 0, timers: 0 };
pub const ONE_FRAME: Waiting = Waiting { frames: 1, timers: 0 };

pub fn install() {
    clock();
}

pub fn waiting() -> Waiting {
    serde_wasm_bindgen::from_value(clock().waiting()).unwrap()
}

pub async fn advance(milliseconds: u32) {
    JsFuture::from(clock().advance(milliseconds)).await.unwrap();
}

pub async fn advance_until_idle() {
    advance(600_000).await;
    assert_eq!(waiting(), NOTHING, "after ten minutes of its time");
}

/// While this lives, each step of a large run seems to take a whole slice. Otherwise one slice would do it all.
pub struct SlowProcessor(());

impl SlowProcessor {
    pub fn new() -> Self {
        clock().set_drift(100);
        Self(())
    }
}

impl Drop for SlowProcessor {
    fn drop(&mut self) {
        clock().set_drift(0);
    }
}
