//! All that can be opened: a file, a link, an earlier draft or a figure.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use super::import::chooser;
use super::prose::explain;
use crate::browser;
use crate::model::store::SavedDraft;
use crate::model::{Action, open};

#[component]
pub fn Library(props: &Props) -> Html {
    let (link, refusal) = (use_node_ref(), use_state(|| None));
    let (store, to_confirm) = (use_state(browser::store), use_state(|| None::<String>));
    let figures = use_memo((), |()| open::figures());

    let (send, field, refuse) = (props.send.clone(), link.clone(), refusal.setter());
    let follow = move |event: SubmitEvent| {
        event.prevent_default();
        match open::link(&field.cast::<HtmlInputElement>().map(|field| field.value()).unwrap_or_default()) {
            Ok(opened) => send.emit(Action::Open(Ok(opened))),
            Err(error) => refuse.set(Some(error)),
        }
    };
    let draft = |saved: &SavedDraft| {
        let (title, parts) = saved.summary();
        let (in_use, asked) = (*saved.text == *props.model.draft.text, to_confirm.as_ref() == Some(&saved.text));
        let (text, store, to_confirm) = (saved.text.clone(), store.setter(), to_confirm.setter());
        // Undo cannot bring a draft back, so deleting takes two clicks.
        let delete = move |_| {
            if asked && browser::update_store(|store| store.discard(&text)) {
                store.set(browser::store());
            }
            to_confirm.set((!asked).then(|| text.clone()));
        };
        let verb = if asked { "Delete for good" } else { "Delete" };
        html! {
            <li>
                <button class="entry" onclick={props.on(Action::Resume(saved.clone()))}>
                    <b>{&title}</b>{" "}<span>{parts}</span>
                </button>
                if in_use {
                    <span class="tag">{"Open now"}</span>
                } else {
                    <button class="quiet danger" aria-label={format!("{verb}: {title}")} onclick={delete}>{verb}</button>
                }
            </li>
        }
    };
    let figure = |&(name, ref title): &(&'static str, String)| {
        let onclick = props.send.reform(move |_| Action::Open(open::figure(name)));
        html! { <li><button class="entry" {onclick}>{title}</button></li> }
    };
    html! {
        <>
            <p class="aside">{"Whatever you open, your drafts stay here. You can also drop a file on the page."}</p>
            <form class="sources" onsubmit={follow}>
                {chooser("Choose a file", false, &props.send)}
                <input ref={link} type="text" aria-label="A link to open" placeholder="or paste a link" />
                <button class="chip">{"Open link"}</button>
            </form>
            <p class="problem" role="alert">{refusal.as_ref().map(explain)}</p>
            if !store.drafts.is_empty() {
                <h3>{"Your drafts"}</h3>
                <ul class="drafts">{store.drafts.iter().map(draft).collect::<Html>()}</ul>
            }
            <h3>{"Figures from the essay"}</h3>
            <ul class="figures">{figures.iter().map(figure).collect::<Html>()}</ul>
        </>
    }
}
