//! The worker's end.

use gloo_events::EventListener;
use serde::Serialize;
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::messages::{Progress, Request, Response, encode};
use super::tasks::Task;

/// Enough for any progress bar.
const REPORTS_PER_STAGE: usize = 100;

/// Answers the page's requests, one at a time, for as long as the worker lives. Call it once, in a Web Worker.
pub fn serve() {
    std::panic::set_hook(Box::new(|panic| post(&Response::<()>::Panicked(panic.to_string()))));
    let on_message = |event: &web_sys::Event| {
        let request = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
        match request.expect("the page and the worker come from one build") {
            Request::Check(task) => answer(task),
            Request::Sweep(task) => answer(task),
            Request::Import(task) => answer(task),
            Request::Compare(task) => answer(task),
        }
    };
    EventListener::new(&scope(), "message", on_message).forget();
    post(&Response::<()>::Ready);
}

fn answer(task: impl Task) {
    let report = |stage: &str, done: usize, total: usize| {
        let stride = total.div_ceil(REPORTS_PER_STAGE).max(1);
        if done.is_multiple_of(stride) {
            post(&Response::<()>::Progress(Progress { stage: stage.into(), done, total }));
        }
    };
    post(&Response::Finished(task.run(&report)));
}

fn post(response: &Response<impl Serialize>) {
    let message = encode(response).expect("a response is plain data");
    scope().post_message(&message).expect("plain data can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
