//! Links to the draft, for editing and for watching.

use yew::prelude::*;

use super::ModelProps;
use super::prose::explain;
use super::share_link::ShareLink;
use crate::browser::address;
use crate::model::draft::State;
use crate::model::open;

#[component]
pub fn Share(ModelProps { model, .. }: &ModelProps) -> Html {
    let status = use_state(String::new);
    let Some(text) = &model.draft.last_valid else {
        return html! { <p class="aside">{"Nothing runs yet, so there is no link. Download keeps the text as it is."}</p> };
    };
    let fragment = match open::fragment(text) {
        Ok(fragment) => fragment,
        Err(error) => return html! { <p class="problem">{explain(&error)}</p> },
    };
    let url = |page| format!("{}#{fragment}", address::absolute(page));
    let setter = status.setter();
    let on_status = Callback::from(move |words| setter.set(words));
    html! {
        <>
            <p class="aside">{"The link holds the whole system, and nothing is uploaded. Only Download keeps your comments."}</p>
            if model.draft.state != State::Runs {
                <p class="problem">{"The draft does not run now, so these hold the last version that did."}</p>
            }
            <ShareLink label="Link to edit" url={url("index.html")} on_status={&on_status} />
            <ShareLink label="Link to watch" url={url("../embed.html")} {on_status} />
            <p class="aside" role="status">{&*status}</p>
        </>
    }
}
