//! Waiting for the browser, and doing long work a few milliseconds at a time so that the page stays responsive.
//!
//! A worker would not do for that: one cannot be started from another origin, or under a strict policy.

use futures::channel::oneshot;
use futures::future::{AbortHandle, abortable};
use gloo_events::EventListener;
use gloo_render::request_animation_frame;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::MessageChannel;

const SLICE_MS: f64 = 8.0;

#[wasm_bindgen]
extern "C" {
    /// In milliseconds. web-sys reaches this only through `window`, which Node lacks.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

/// A spawned future, which is cancelled when this is dropped.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(future: impl Future<Output = ()> + 'static) -> Self {
        let (future, handle) = abortable(future);
        spawn_local(async move {
            // The only error is that it was cancelled.
            let _ = future.await;
        });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Repeats `step` for one slice of time, and gives its last progress. Both give `None` once the work is done.
pub fn run_slice(mut step: impl FnMut() -> Option<f32>) -> Option<f32> {
    let deadline = now() + SLICE_MS;
    loop {
        let progress = step()?;
        if now() >= deadline {
            return Some(progress);
        }
    }
}

pub async fn next_frame() {
    until_called(|wake| request_animation_frame(move |_| wake())).await;
}

/// Lets the browser draw and handle input. It posts a message, since timers slow to one a second in a hidden tab.
pub async fn next_task() {
    let channel = MessageChannel::new().expect("the browser has message channels");
    let port = channel.port1();
    port.start();
    channel.port2().post_message(&JsValue::NULL).expect("null can be posted");
    until_called(|wake| EventListener::once(&port, "message", move |_| wake())).await;
    port.close();
}

/// Waits for the callback that `subscribe` is given, and keeps what it returns until then.
async fn until_called<Subscription>(subscribe: impl FnOnce(Box<dyn FnOnce()>) -> Subscription) {
    let (sender, receiver) = oneshot::channel();
    let _subscription = subscribe(Box::new(move || {
        // It fails only if nobody is waiting any more.
        let _ = sender.send(());
    }));
    receiver.await.expect("the subscription holds the sender");
}
