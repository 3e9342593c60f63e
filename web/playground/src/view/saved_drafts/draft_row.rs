//! One draft under Open: when it was changed and how, and the ways to open, delete or bring it back.

use std::rc::Rc;

use queuescope_format::words;
use yew::prelude::*;

use super::Listed;
use super::versions::{Versions, when};
use crate::browser;
use crate::model::Action;
use crate::model::store::StoreAction;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub listed: Rc<Listed>,
    pub is_open: bool,
    /// Whether some of its versions are only in this tab.
    pub is_unsaved: bool,
    pub shows_size: bool,
    pub dispatch: Callback<Action>,
    pub manage: Callback<StoreAction>,
}

#[component]
pub fn DraftRow(Props { listed, is_open, is_unsaved, shows_size, dispatch, manage }: &Props) -> Html {
    let Listed { saved, summary, difference } = &**listed;
    let (id, title) = (saved.id, &summary.title);
    let (shows_versions, confirms_erasing) = (use_state(|| false), use_state(|| false));
    let versions = match saved.history.versions().len() {
        1 => "1 version".into(),
        count => format!("{} versions", words::count(count as u64)),
    };

    let button = |label: &str, class: Classes, on_click: Callback<()>| {
        // The second click of a double click would meet another button than the first did.
        let onclick = move |event: MouseEvent| {
            if event.detail() <= 1 {
                on_click.emit(());
            }
        };
        html! { <button {class} aria-label={format!("{label}: {title}")} {onclick}>{label}</button> }
    };
    let first_button = if !saved.deleted {
        let (expanded, shows_versions) = (*shows_versions, shows_versions.setter());
        html! {
            <button class="quiet unfold" aria-expanded={expanded.to_string()} aria-label={format!("{versions} of {title}")}
                onclick={move |_| shows_versions.set(!expanded)}>{&versions}</button>
        }
    } else if *confirms_erasing {
        let erase = manage.reform(move |()| {
            browser::focus("dialog .saved");
            StoreAction::Erase(id)
        });
        button(&format!("Yes, erase {versions}"), classes!("chip", "danger"), erase)
    } else {
        let confirms_erasing = confirms_erasing.setter();
        button("Delete for good", classes!("quiet", "danger"), Callback::from(move |()| confirms_erasing.set(true)))
    };
    let last_button = if saved.deleted {
        let confirms_erasing = confirms_erasing.setter();
        let undelete = manage.reform(move |()| {
            confirms_erasing.set(false);
            StoreAction::Undelete(id)
        });
        button("Bring back", classes!("chip"), undelete)
    } else if *is_open {
        button("Copy", classes!("quiet"), dispatch.reform(|()| Action::Duplicate))
    } else {
        button("Delete", classes!("quiet", "danger"), manage.reform(move |()| StoreAction::Delete(id)))
    };

    let open = dispatch.reform({
        let listed = listed.clone();
        move |_| Action::Resume(listed.saved.clone())
    });
    let tags = [(*is_open, "Open now"), (*is_unsaved, "Only in this tab"), (saved.deleted, "Deleted")];
    let tags = tags.into_iter().filter(|(applies, _)| *applies);
    html! {
        <li class={classes!(saved.deleted.then_some("deleted"))}>
            <button class="entry" onclick={open} disabled={saved.deleted}>
                <b>{title}</b>{" "}
                {for tags.map(|(_, tag)| html! { <><span class="tag">{tag}</span>{" "}</> })}
                <span class="parts">{&summary.parts}</span>{" "}
                <span class="change">
                    {when(saved.changed())}
                    if *shows_size { {format!(" · {} kB", words::count(saved.size.div_ceil(1000) as u64))} }
                    if let Some(difference) = difference { {" · "}{difference} }
                </span>
            </button>
            <div class="buttons">{first_button}{last_button}</div>
            if *shows_versions && !saved.deleted { <Versions {listed} is_open={*is_open} {dispatch} /> }
        </li>
    }
}
