//! The playground in the markup of `page/index.html`, and what a person can do to it.
//!
//! The stage is a stand-in that only keeps what it is given. The journeys in `tests/browser` use the real one.

use std::cell::RefCell;

use gloo_file::ObjectUrl;
use gloo_timers::future::TimeoutFuture;
use gloo_utils::{body, document, history, window};
use js_sys::{Array, Reflect, Uint8Array};
use queuescope_format::figure_from_toml;
use queuescope_format::report::Report;
use queuescope_playground::browser;
use queuescope_playground::view::{App, AppProps};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    DataTransfer, DragEvent, DragEventInit, Event, EventInit, File, HtmlElement, KeyboardEvent, KeyboardEventInit,
    Storage,
};
use yew::AppHandle;

use crate::workers;

const MARKUP: &str = include_str!("../../page/index.html");
pub const TEXT_BOX: &str = "Scenario as TOML";

thread_local! {
    /// A test that fails runs no destructors, so the next one to start takes the last one's page down.
    static MOUNTED: RefCell<Option<(AppHandle<App>, ObjectUrl)>> = const { RefCell::new(None) };
}

/// With nothing saved, and so with the starter system.
pub async fn open() {
    open_with_worker(workers::working()).await;
}

pub async fn open_with_worker(worker: ObjectUrl) {
    storage().clear().unwrap();
    window().session_storage().unwrap().unwrap().clear().unwrap();
    history().replace_state_with_url(&JsValue::NULL, "", Some("/")).unwrap();
    mount(worker).await;
}

/// With this text typed in.
pub async fn open_with(text: &str) {
    open().await;
    type_text(text).await;
}

/// Keeps the storage and the address.
pub async fn reload() {
    mount(workers::working()).await;
}

async fn mount(worker: ObjectUrl) {
    if let Some((app, _)) = MOUNTED.take() {
        app.destroy();
        settle().await;
        find("#page").remove();
    }
    if window().custom_elements().get("queue-scope").is_undefined() {
        js_sys::eval("customElements.define('queue-scope', class extends HTMLElement { ready = Promise.resolve() })")
            .unwrap();
        // Yew would otherwise replace the hook by which a failed test is reported.
        yew::set_custom_panic_hook(std::panic::take_hook());
    }
    let page = document().create_element("div").unwrap();
    page.set_id("page");
    page.set_inner_html(MARKUP.split_once("<body>").unwrap().1);
    body().append_child(&page).unwrap();
    find("#workspace").set_hidden(false);
    let props = AppProps { worker_url: worker.to_string().into() };
    let app = yew::Renderer::<App>::with_root_and_props(find("#playground").into(), props).render();
    MOUNTED.set(Some((app, worker)));
    settle().await;
}

/// Lets Yew draw all that is due.
pub async fn settle() {
    yew::scheduler::flush().await;
}

/// Waits for something that a worker or a timer brings about.
pub async fn until(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..3_000 {
        if holds() {
            return settle().await;
        }
        TimeoutFuture::new(20).await;
    }
    panic!("waited in vain for {what}; the page says: {}", text_of("#page"));
}

pub async fn until_shown(words: &str) {
    until(words, || shows(words)).await;
}

pub fn storage() -> Storage {
    window().local_storage().unwrap().unwrap()
}

/// All that is in the storage.
pub fn saved_drafts() -> String {
    js_sys::JSON::stringify(&storage()).unwrap().into()
}

#[track_caller]
pub fn find(selector: &str) -> HtmlElement {
    browser::find(selector).unwrap_or_else(|| panic!("nothing matches {selector}"))
}

pub fn find_all(selector: &str) -> Vec<HtmlElement> {
    let nodes = document().query_selector_all(selector).unwrap();
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}

#[track_caller]
pub fn text_of(selector: &str) -> String {
    find(selector).text_content().unwrap_or_default()
}

/// Whether these words are rendered: not hidden, nor in a closed dialog or `<details>`.
pub fn shows(words: &str) -> bool {
    find("#page").inner_text().contains(words)
}

fn name_of(element: &HtmlElement) -> String {
    element.get_attribute("aria-label").or_else(|| element.text_content()).unwrap_or_default()
}

/// The button with this name, or else the first whose name starts so.
pub fn button(name: &str) -> Option<HtmlElement> {
    let buttons = find_all("#page :is(button, summary)");
    let exact = buttons.iter().find(|button| name_of(button) == name);
    exact.or_else(|| buttons.iter().find(|button| name_of(button).starts_with(name))).cloned()
}

pub async fn press(name: &str) {
    button(name).unwrap_or_else(|| panic!("there is no button called {name}")).click();
    settle().await;
}

#[track_caller]
pub fn part(name: &str) -> HtmlElement {
    find(&format!(".part[title='{name}']"))
}

pub async fn click_part(name: &str) {
    part(name).click();
    settle().await;
}

/// The form control with this label.
pub fn control(label: &str) -> Option<HtmlElement> {
    if let Some(named) = browser::find(&format!(":is(input, textarea)[aria-label='{label}']")) {
        return Some(named);
    }
    let label = find_all("#page label").into_iter().find(|element| name_of(element) == label)?;
    property(&label, "control").dyn_into().ok()
}

#[track_caller]
pub fn field(label: &str) -> HtmlElement {
    control(label).unwrap_or_else(|| panic!("there is no field called {label}"))
}

pub fn property(element: &HtmlElement, name: &str) -> JsValue {
    Reflect::get(element, &name.into()).unwrap()
}

#[track_caller]
pub fn value(label: &str) -> String {
    property(&field(label), "value").as_string().unwrap()
}

/// What a screen reader says of a field after its name.
pub fn description(label: &str) -> String {
    let id = field(label).get_attribute("aria-describedby").unwrap();
    document().get_element_by_id(&id).unwrap().text_content().unwrap()
}

/// Replaces a field's value, and leaves the field.
pub async fn enter(label: &str, text: &str) {
    let field = field(label);
    Reflect::set(&field, &"value".into(), &text.into()).unwrap();
    fire(&field, "input").await;
    fire(&field, "change").await;
}

pub async fn type_text(text: &str) {
    enter(TEXT_BOX, text).await;
}

/// The draft's TOML.
pub fn text() -> String {
    value(TEXT_BOX)
}

pub async fn fire(target: &HtmlElement, kind: &str) {
    let options = EventInit::new();
    options.set_bubbles(true);
    dispatch(target, &Event::new_with_event_init_dict(kind, &options).unwrap()).await;
}

pub async fn dispatch(target: &HtmlElement, event: &Event) {
    target.dispatch_event(event).unwrap();
    settle().await;
}

/// Such as `Escape` or `Control+z`.
pub async fn press_key(target: &HtmlElement, keys: &str) {
    let options = KeyboardEventInit::new();
    options.set_bubbles(true);
    options.set_cancelable(true);
    options.set_ctrl_key(keys.starts_with("Control+"));
    options.set_key(keys.trim_start_matches("Control+"));
    dispatch(target, &KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &options).unwrap()).await;
}

pub fn has_focus(element: &HtmlElement) -> bool {
    document().active_element().as_ref() == Some(element)
}

/// Each file is a name and its bytes.
pub fn transfer_of(files: &[(&str, &[u8])]) -> DataTransfer {
    let transfer = DataTransfer::new().unwrap();
    for (name, bytes) in files {
        let file = File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(*bytes)), name).unwrap();
        transfer.items().add_with_file(&file).unwrap();
    }
    transfer
}

/// `kind` is that of the event, such as `drop`.
pub async fn drag(kind: &str, files: &[(&str, &[u8])]) {
    let options = DragEventInit::new();
    options.set_bubbles(true);
    options.set_cancelable(true);
    options.set_data_transfer(Some(&transfer_of(files)));
    dispatch(&body(), &DragEvent::new_with_event_init_dict(kind, &options).unwrap()).await;
}

pub fn stage() -> HtmlElement {
    find("queue-scope")
}

pub fn staged_text() -> String {
    property(&stage(), "scenario").as_string().unwrap_or_default()
}

/// Waits for the stage to be given this text, and gives the report of its run.
pub async fn staged(text: &str) -> Report {
    until("the stage to get its scenario", || staged_text() == text).await;
    let scenario = figure_from_toml(text).unwrap().scenario;
    Report::new(&scenario, &queuescope_core::run(&scenario))
}
