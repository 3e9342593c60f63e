//! What the playground asks of the browser: storage, files, the address, and the helpers in `page/`.

use js_sys::{Array, Function, Promise, Uint8Array};
use queuescope_format::{Error, limits};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DataTransfer, Element, Storage, window};
use yew::Callback;

use crate::model::import::Import;
use crate::model::store::{DraftStore, KEY};
use crate::model::{Action, open};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    pub fn show(stage: &Element, text: &str, afresh: bool, at_ms: Option<f64>);
    pub async fn settled(stage: &Element);
    /// The run on the stage, as the JSON of a link.
    pub fn snapshot(stage: &Element) -> Option<String>;
    pub fn download(name: &str, text: &str);
    pub fn address(page: &str) -> String;
    pub async fn copy(field: &Element) -> JsValue;
    pub fn reveal(selector: &str);
    pub fn peek(selector: &str);
    pub fn centre(selector: &str);
    pub fn focus(selector: &str);
    #[wasm_bindgen(js_name = goToLine)]
    pub fn go_to_line(line: usize, column: usize);
}

#[wasm_bindgen(raw_module = "./compare.js")]
extern "C" {
    /// `runs` are scenarios as JSON. `tell` hears the progress, and at last a list of reports as JSON or an `Error`.
    /// Gives a function that cancels.
    #[wasm_bindgen(js_name = simulateAll)]
    pub fn simulate_all(runs: Vec<String>, tell: JsValue) -> Function;
}

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    /// These two give pairs of a name and at most so many bytes. From a folder they take files with these extensions.
    pub fn chosen(field: &Element, most: usize, extensions: &str) -> Promise;
    pub fn dropped(transfer: &DataTransfer, most: usize, extensions: &str) -> Promise;
    #[wasm_bindgen(catch)]
    async fn convert(request: &str) -> Result<JsValue, JsValue>;
}

/// One byte past the limit is enough to refuse a file of any size.
pub const MOST_BYTES: usize = limits::FILE_BYTES + 1;

/// An element of `page/index.html`.
pub fn find(selector: &str) -> Option<Element> {
    window()?.document()?.query_selector(selector).ok()?
}

fn storage() -> Option<Storage> {
    window()?.local_storage().ok()?
}

pub fn store() -> DraftStore {
    DraftStore::read(&storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default())
}

/// Reads afresh, since another tab may have saved. False if the browser keeps nothing, or has no room.
pub fn update_store(change: impl FnOnce(&mut DraftStore)) -> bool {
    let mut store = store();
    change(&mut store);
    storage().is_some_and(|storage| storage.set_item(KEY, &store.write()).is_ok())
}

/// The address's fragment with its `#`, if it has one.
pub fn fragment() -> Option<String> {
    window()?.location().hash().ok().filter(|hash| hash.len() > 1)
}

/// So that a reload brings the draft back, and not the link that it began as.
pub fn forget_fragment() -> Option<()> {
    fragment()?;
    let (window, location) = window().map(|window| (window.clone(), window.location()))?;
    let address = location.pathname().ok()? + &location.search().ok()?;
    window.history().ok()?.replace_state_with_url(&JsValue::NULL, "", Some(&address)).ok()
}

/// `files` is what `chosen` or `dropped` gives.
pub fn open_files(files: Promise, send: Callback<Action>) {
    spawn_local(async move {
        let pair = |pair: JsValue| {
            let pair = Array::from(&pair);
            (pair.get(0).as_string().unwrap_or_default(), Uint8Array::new(&pair.get(1)).to_vec())
        };
        send.emit(match JsFuture::from(files).await {
            Ok(files) => open::files(&Array::from(&files).iter().map(pair).collect::<Vec<_>>()),
            Err(cause) => Action::Open(Err(Error::new(cause.as_string().unwrap_or_default(), None))),
        });
    });
}

pub fn import(import: &Import, send: Callback<Action>) {
    let (attempt, request) = (import.attempt, import.request());
    spawn_local(async move {
        let text = |value: JsValue| value.as_string().unwrap_or_default();
        let answer = async { convert(&request?).await.map(text).map_err(text) };
        send.emit(Action::Imported(attempt, answer.await));
    });
}
