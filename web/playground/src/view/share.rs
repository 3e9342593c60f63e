//! What the stage shows, as links for editing and for watching, and as a file.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::ModelProps;
use super::prose::explain;
use super::share_link::ShareLink;
use crate::browser::{address, stage};
use crate::model::draft::State;
use crate::model::screen::Preview;

#[component]
pub fn Share(ModelProps { model, .. }: &ModelProps) -> Html {
    let status = use_state(String::new);
    let Some(fragment) = model.screen.link(&model.draft) else {
        return html! { <p class="aside">{"Nothing runs yet, so there is no link. Download keeps the text as it is."}</p> };
    };
    let warning = match &model.screen.preview {
        Some(Preview::Witness(_)) => Some("The stage shows a witness, so these hold that and not your system."),
        Some(Preview::Pinned(_)) => Some("The stage shows the pinned run, so these hold that and not your system."),
        None if model.draft.state != State::Runs => {
            Some("The draft does not run now, so these hold the last version that did.")
        }
        None => None,
    };
    let setter = status.setter();
    let on_status = Callback::from(move |words| setter.set(words));
    let links = match fragment {
        Err(error) => html! { <p class="problem">{explain(&error)}</p> },
        Ok(fragment) => {
            let url = |page| format!("{}#{fragment}", address::absolute(page));
            html! {
                <>
                    <ShareLink label="Link to edit" url={url("index.html")} on_status={&on_status} />
                    <ShareLink label="Link to watch" url={url("../embed.html")} on_status={&on_status} />
                </>
            }
        }
    };
    let save_html = move |_| {
        let on_status = on_status.clone();
        on_status.emit("Making the file…".into());
        spawn_local(async move { on_status.emit(stage::save_html().await) });
    };
    html! {
        <>
            <p class="aside">
                {"Each holds all that the stage shows, with your changes there, but not your comments. Nothing is uploaded."}
            </p>
            if let Some(warning) = warning {
                <p class="problem">{warning}</p>
            }
            {links}
            <div class="one-file">
                <p><b>{"One file"}</b><span class="aside">{"It plays offline, in a design document or on any host."}</span></p>
                <button class="chip" onclick={save_html}>{"Download HTML"}</button>
            </div>
            <p class="aside" role="status">{&*status}</p>
        </>
    }
}
