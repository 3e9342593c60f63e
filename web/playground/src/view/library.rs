//! All that can be opened: a file, a link, an earlier draft or a figure.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::ModelProps;
use super::file_chooser::FileChooser;
use super::prose::explain;
use super::saved_drafts::SavedDrafts;
use crate::model::Action;
use crate::model::open::{self, FigureTitle};

#[component]
pub fn Library(props: &ModelProps) -> Html {
    let link_field = use_node_ref();
    let link_error = use_state(|| None);
    let figures = use_memo((), |()| open::figures());

    let open_link = {
        let (dispatch, field, link_error) = (props.dispatch.clone(), link_field.clone(), link_error.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let link = field.cast::<HtmlInputElement>().map(|field| field.value()).unwrap_or_default();
            match open::link(&link) {
                Ok(opened) => dispatch.emit(Action::Open(Ok(opened))),
                Err(error) => link_error.set(Some(error)),
            }
        }
    };
    let figure = |figure: &FigureTitle| {
        let name = figure.name;
        let onclick = props.dispatch.reform(move |_| Action::Open(open::figure(name)));
        html! { <li><button class="entry" {onclick}>{&figure.title}</button></li> }
    };
    html! {
        <>
            <p class="aside">{"What you open replaces none of your drafts. You can also drop a file on the page."}</p>
            <form class="sources" onsubmit={open_link}>
                <FileChooser label="Choose a file" dispatch={&props.dispatch} />
                <input ref={link_field} type="text" aria-label="A link to open" placeholder="or paste a link" />
                <button class="chip">{"Open link"}</button>
            </form>
            <p class="problem" role="alert">{link_error.as_ref().map(explain)}</p>
            <SavedDrafts ..props.clone() />
            <h3>{"Figures from the essay"}</h3>
            <ul class="figures">{for figures.iter().map(figure)}</ul>
        </>
    }
}
