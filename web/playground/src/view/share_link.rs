//! A link in a box, with a button that copies it.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::browser::clipboard;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub url: AttrValue,
    /// Given a sentence on how the copying went.
    pub on_status: Callback<String>,
}

#[component]
pub fn ShareLink(&Props { label, ref url, ref on_status }: &Props) -> Html {
    let field = use_node_ref();
    let onclick = {
        let (field, on_status) = (field.clone(), on_status.clone());
        move |_| {
            let Some(field) = field.cast() else { return };
            let on_status = on_status.clone();
            spawn_local(async move {
                on_status.emit(if clipboard::copy(&field).await {
                    format!("{label} copied.")
                } else {
                    "The browser would not copy. The link is selected for you.".into()
                });
            });
        }
    };
    html! {
        <div class="link">
            <label>
                <b>{label}</b>
                <input ref={field} type="text" readonly=true value={url} />
            </label>
            <button class="chip" aria-label={format!("Copy {}", label.to_lowercase())} {onclick}>{"Copy"}</button>
        </div>
    }
}
