//! Says that the browser has refused to save, and offers what is unsaved as files.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use yew::prelude::*;

use super::StoreContext;
use crate::browser::files;
use crate::model::store::summary::Summary;
use crate::model::store::{Refusal, SavedDraft, StoreAction};

#[component]
pub fn StorageNotice() -> Html {
    let StoreContext { store, manage } = use_context().expect("the app provides the store");
    let unsaved = store.unsaved();
    use_effect_with((store.refusal().is_some(), !unsaved.is_empty()), move |&(is_refused, has_unsaved)| {
        let retry =
            is_refused.then(|| EventListener::new(&window(), "storage", move |_| manage.emit(StoreAction::Retry)));
        let options = EventListenerOptions::enable_prevent_default();
        let ask_before_leaving = has_unsaved
            .then(|| EventListener::new_with_options(&window(), "beforeunload", options, Event::prevent_default));
        move || drop((retry, ask_before_leaving))
    });

    let (cause, remedy) = match store.refusal() {
        None => return Html::default(),
        Some(Refusal::Full) => {
            ("This browser’s storage is full. ", " To make room, delete drafts for good under Open.")
        }
        Some(Refusal::Forbidden) => ("This browser lets the page store nothing. ", ""),
    };
    let download = |SavedDraft { history, .. }| {
        let name = Summary::of(&history).file_name;
        let label = format!("Download {name}");
        html! { <button class="chip" onclick={move |_| files::download_toml(&name, &history.current_text())}>{label}</button> }
    };
    html! {
        <div class="notice problem unsaved">
            <p><b>{cause}</b>{"Your latest changes are only in this tab, and go when it closes."}{remedy}</p>
            {for unsaved.into_iter().filter_map(|id| store.draft(id)).map(download)}
        </div>
    }
}
