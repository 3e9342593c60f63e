//! What the playground asks of the browser: storage, files, the address, and the helpers in `page/browser.js`.

use queuescope_format::{Error, limits};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Element, File, Storage, window};
use yew::Callback;

use crate::model::shelf::{KEY, Shelf};
use crate::model::{Action, open};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    pub fn show(stage: &Element, text: &str, afresh: bool, at_ms: Option<f64>);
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

/// An element of `page/index.html`.
pub fn find(selector: &str) -> Option<Element> {
    window()?.document()?.query_selector(selector).ok()?
}

fn storage() -> Option<Storage> {
    window()?.local_storage().ok()?
}

pub fn shelf() -> Shelf {
    Shelf::read(&storage().and_then(|storage| storage.get_item(KEY).ok()?).unwrap_or_default())
}

/// Reads afresh, since another tab may have saved. False if the browser keeps nothing, or has no room.
pub fn change_shelf(change: impl FnOnce(&mut Shelf)) -> bool {
    let mut shelf = shelf();
    change(&mut shelf);
    storage().is_some_and(|storage| storage.set_item(KEY, &shelf.write()).is_ok())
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

pub fn open_file(file: File, send: Callback<Action>) {
    spawn_local(async move {
        // One byte past the limit is enough to refuse a file of any size.
        let read = match file.slice_with_f64_and_f64(0.0, limits::FILE_BYTES as f64 + 1.0) {
            Ok(start) => JsFuture::from(start.array_buffer()).await,
            Err(error) => Err(error),
        };
        send.emit(Action::Open(match read {
            Ok(buffer) => open::file(&file.name(), &js_sys::Uint8Array::new(&buffer).to_vec()),
            Err(_) => Err(Error::new("this could not be read", Some("Is it a folder?".into())).in_file(&file.name())),
        }));
    });
}
