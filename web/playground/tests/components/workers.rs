//! Scripts for the playground to start as its worker. Each loads this test program's own wasm.

use gloo_file::{Blob, ObjectUrl};
use queuescope_playground::browser::address::absolute;
use queuescope_playground::worker::serve;
use wasm_bindgen::prelude::wasm_bindgen;

/// What wasm-bindgen-test-runner calls the program that it serves.
const PROGRAM: &str = "/wasm-bindgen-test";

#[wasm_bindgen]
pub fn serve_requests() {
    serve();
}

#[wasm_bindgen]
pub fn serve_and_panic() {
    serve();
    panic!("the ledger does not add up");
}

pub fn working() -> ObjectUrl {
    calling("serve_requests")
}

pub fn panicking() -> ObjectUrl {
    calling("serve_and_panic")
}

fn calling(export: &str) -> ObjectUrl {
    let program = absolute(PROGRAM);
    let script = format!(
        "import init, {{ {export} }} from '{program}';
        init({{ module_or_path: '{program}_bg.wasm' }}).then({export}).catch(reportError);"
    );
    Blob::new_with_options(script.as_str(), Some("text/javascript")).into()
}
