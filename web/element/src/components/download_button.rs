use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::same::Same;
use crate::share::{PictureFormat, Shareable};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub format: PictureFormat,
    pub shareable: Same<Shareable>,
    /// Hears how it went, in words.
    pub on_status: Callback<String>,
}

/// Saves a picture of the shared moment.
#[component]
pub fn DownloadButton(Props { format, shareable, on_status }: &Props) -> Html {
    let onclick = {
        let (format, shareable, on_status) = (*format, shareable.clone(), on_status.clone());
        move |_| {
            let (shareable, on_status) = (shareable.clone(), on_status.clone());
            spawn_local(async move {
                on_status.emit(match shareable.download(format).await {
                    Ok(file_name) => format!("Downloading {file_name}."),
                    Err(error) => format!("The picture could not be made: {error}"),
                });
            });
        }
    };
    let name = format.extension().to_uppercase();
    html! { <button class="chip" aria-label={format!("Download {name}")} {onclick}>{&name}</button> }
}
