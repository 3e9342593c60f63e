//! What may happen anywhere on the page: shortcuts, dropped files, pasted templates and a change of address.

use gloo_events::{EventListener, EventListenerOptions};
use queuescope_format::looks_like_infrastructure;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

use crate::browser;
use crate::model::import::File;
use crate::model::{Action, open};

pub fn listen(send: &Callback<Action>, hover: &Callback<bool>) -> Vec<EventListener> {
    let Some(window) = web_sys::window() else { return Vec::new() };
    let on = |name, handle: fn(&Event, &Callback<Action>, &Callback<bool>)| {
        let (send, hover, options) = (send.clone(), hover.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&window, name, options, move |event| handle(event, &send, &hover))
    };
    vec![
        on("keydown", |event, send, _| {
            if let Some(action) = event.dyn_ref().and_then(shortcut) {
                event.prevent_default();
                send.emit(action);
            }
        }),
        on("hashchange", |_, send, _| {
            if let Some(link) = browser::fragment() {
                send.emit(Action::Open(open::link(&link)));
            }
        }),
        on("dragover", |event, _, hover| hover.emit(take_files(event).is_some())),
        on("dragleave", |_, _, hover| hover.emit(false)),
        on("drop", |event, send, hover| {
            hover.emit(false);
            if let Some(transfer) = take_files(event) {
                browser::open_files(
                    browser::dropped(&transfer, browser::MOST_BYTES, queuescope_format::INFRASTRUCTURE_EXTENSIONS),
                    send.clone(),
                );
            }
        }),
        on("paste", |event, send, _| {
            if let Some(text) = pasted_infrastructure(event) {
                event.prevent_default();
                send.emit(Action::Import([File::pasted(&text)].into()));
            }
        }),
    ]
}

/// Claims a drag that carries files. One of text is left to the box under it.
fn take_files(event: &Event) -> Option<DataTransfer> {
    let transfer = event.dyn_ref::<DragEvent>()?.data_transfer()?;
    transfer.types().includes(&"Files".into(), 0).then(|| event.prevent_default())?;
    Some(transfer)
}

/// Wherever on the page it is pasted, but for the box that is there for it.
fn pasted_infrastructure(event: &Event) -> Option<String> {
    let in_dialog = event.target()?.dyn_into::<Element>().ok()?.closest("dialog").ok()?.is_some();
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    Some(text).filter(|text| !in_dialog && text.trim().contains(['\n', '{']) && looks_like_infrastructure(text))
}

fn shortcut(event: &KeyboardEvent) -> Option<Action> {
    let target = event.target()?.dyn_into::<Element>().ok()?;
    // These have an undo and an Escape of their own.
    if target.closest("dialog, queue-scope, input[type=text]").ok()?.is_some() {
        return None;
    }
    let command = (event.ctrl_key() || event.meta_key()) && !event.alt_key();
    match event.key().to_lowercase().as_str() {
        "z" if command && !event.shift_key() => Some(Action::Undo),
        "z" | "y" if command => Some(Action::Redo),
        "escape" => Some(Action::Escape),
        _ => None,
    }
}
