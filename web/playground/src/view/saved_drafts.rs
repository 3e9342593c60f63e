//! The drafts that the browser keeps, each to open or delete.

use yew::prelude::*;

use super::ModelProps;
use crate::browser::storage;
use crate::model::Action;
use crate::model::store::{SavedDraft, Summary};

#[component]
pub fn SavedDrafts(props: &ModelProps) -> Html {
    let store = use_state(storage::load);
    // Undo cannot bring a draft back, so deleting takes two clicks. This is the text of the one that has had its first.
    let to_confirm = use_state(|| None::<String>);

    let item = |saved: &SavedDraft| {
        let Summary { title, parts } = saved.summary();
        let confirming = to_confirm.as_ref() == Some(&saved.text);
        let delete_label = if confirming { "Delete for good" } else { "Delete" };
        let (text, store, to_confirm) = (saved.text.clone(), store.setter(), to_confirm.setter());
        let delete = move |_| {
            if !confirming {
                return to_confirm.set(Some(text.clone()));
            }
            if storage::update(|store| store.discard(&text)).is_ok() {
                store.set(storage::load());
            }
            to_confirm.set(None);
        };
        html! {
            <li>
                <button class="entry" onclick={props.on(Action::Resume(saved.clone()))}>
                    <b>{&title}</b>{" "}<span>{parts}</span>
                </button>
                if *saved.text == *props.model.draft.text {
                    <span class="tag">{"Open now"}</span>
                } else {
                    <button class="quiet danger" aria-label={format!("{delete_label}: {title}")} onclick={delete}>
                        {delete_label}
                    </button>
                }
            </li>
        }
    };
    html! {
        if !store.drafts.is_empty() {
            <h3>{"Your drafts"}</h3>
            <ul class="drafts">{for store.drafts.iter().map(item)}</ul>
        }
    }
}
