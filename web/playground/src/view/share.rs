//! Links to the draft, for editing and for watching.

use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::Props;
use super::prose::explain;
use crate::browser;
use crate::model::draft::State;
use crate::model::open;

#[component]
pub fn Share(Props { model, .. }: &Props) -> Html {
    let (status, nodes) = (use_state(String::new), use_memo((), |()| [NodeRef::default(), NodeRef::default()]));
    let Some(good) = &model.draft.last_valid else {
        return html! { <p class="aside">{"Nothing runs yet, so there is no link. Download keeps the text as it is."}</p> };
    };
    let fragment = match open::fragment(good) {
        Ok(fragment) => fragment,
        Err(error) => return html! { <p class="problem">{explain(&error)}</p> },
    };
    let link = |name: &'static str, page: &str, node: &NodeRef| {
        let (field, status) = (node.clone(), status.setter());
        let onclick = move |_| {
            let (Some(field), status) = (field.cast::<Element>(), status.clone()) else { return };
            spawn_local(async move {
                status.set(match browser::copy(&field).await.is_truthy() {
                    true => format!("{name} copied."),
                    false => "The browser would not copy. The link is selected for you.".into(),
                });
            });
        };
        html! {
            <div class="link">
                <label>
                    <b>{name}</b>
                    <input ref={node} type="text" readonly=true value={format!("{}#{fragment}", browser::address(page))} />
                </label>
                <button class="chip" aria-label={format!("Copy {}", name.to_lowercase())} {onclick}>{"Copy"}</button>
            </div>
        }
    };
    html! {
        <>
            <p class="aside">{"The link holds the whole system, and nothing is uploaded. Only Download keeps your comments."}</p>
            if model.draft.state != State::Runs {
                <p class="problem">{"The draft does not run now, so these hold the last version that did."}</p>
            }
            {link("Link to edit", "index.html", &nodes[0])}
            {link("Link to watch", "../embed.html", &nodes[1])}
            <p class="aside" role="status">{&*status}</p>
        </>
    }
}
