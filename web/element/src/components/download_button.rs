use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::same::Same;
use crate::share::{FileFormat, Kept, Shareable};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub format: FileFormat,
    pub shareable: Same<Shareable>,
    pub kept: Kept,
    /// Hears how it is going, in words.
    pub on_status: Callback<Result<String, String>>,
}

/// Saves the shared figure as a file.
#[component]
pub fn DownloadButton(Props { format, shareable, kept, on_status }: &Props) -> Html {
    let onclick = {
        let (format, shareable, kept, on_status) = (*format, shareable.clone(), *kept, on_status.clone());
        move |_| {
            let (shareable, on_status) = (shareable.clone(), on_status.clone());
            on_status.emit(Ok("Making the file…".into()));
            spawn_local(async move { on_status.emit(shareable.download(format, kept).await) });
        }
    };
    let name = format.extension().to_uppercase();
    html! { <button class="chip" aria-label={format!("Download {name}")} {onclick}>{&name}</button> }
}
