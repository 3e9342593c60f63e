//! The drafts that the browser keeps, and those that were deleted and can be brought back.

mod draft_row;
mod versions;

use std::collections::BTreeSet;
use std::rc::Rc;

use yew::prelude::*;

use self::draft_row::DraftRow;
use super::{ModelProps, StoreContext};
use crate::model::store::summary::{self, Summary};
use crate::model::store::{Refusal, SavedDraft};

/// A draft, with what tells it from the others.
#[derive(PartialEq)]
pub struct Listed {
    saved: SavedDraft,
    summary: Summary,
    /// How it differs from the nearest newer draft of the same title, or else what its last edit did.
    difference: Option<String>,
}

#[component]
pub fn SavedDrafts(props: &ModelProps) -> Html {
    let StoreContext { store, manage } = use_context().expect("the app provides the store");
    let draft = &props.model.draft;
    let listed = use_memo(store.clone(), |store| {
        let mut drafts = store.drafts();
        // Another tab may have moved this one's draft on, or deleted it.
        if let Some(open) = drafts.iter_mut().find(|saved| saved.id == draft.id) {
            open.history.go_to(draft.history().place().clone());
            open.deleted = false;
        }
        list(drafts)
    });
    // A row stays where it is until the dialog closes, so that the way back is under the pointer.
    let deleted_before = use_memo((), |()| {
        listed.iter().filter(|listed| listed.saved.deleted).map(|listed| listed.saved.id).collect::<BTreeSet<_>>()
    });
    let (deleted, kept): (Vec<_>, Vec<_>) = listed.iter().partition(|listed| deleted_before.contains(&listed.saved.id));

    let unsaved = store.unsaved();
    let is_full = store.refusal() == Some(Refusal::Full);
    let row = |listed: &&Rc<Listed>| {
        let id = listed.saved.id;
        html! {
            <DraftRow key={format!("{id:?}")} listed={Rc::clone(listed)} is_open={id == draft.id}
                is_unsaved={unsaved.contains(&id)} shows_size={is_full} dispatch={&props.dispatch} manage={&manage} />
        }
    };
    html! {
        <div class="saved" tabindex="-1">
            if !kept.is_empty() {
                <h3>{"Your drafts"}</h3>
                <ul class="drafts">{for kept.iter().map(row)}</ul>
            }
            if !deleted.is_empty() {
                <details class="deleted-drafts">
                    <summary>{format!("Deleted drafts ({})", deleted.len())}</summary>
                    <ul class="drafts">{for deleted.iter().map(row)}</ul>
                </details>
            }
        </div>
    }
}

fn list(drafts: Vec<SavedDraft>) -> Vec<Rc<Listed>> {
    let mut list: Vec<Rc<Listed>> = Vec::new();
    for saved in drafts {
        let (history, summary) = (&saved.history, Summary::of(&saved.history));
        let namesake = list.iter().rev().find(|newer| !newer.saved.deleted && newer.summary == summary);
        let difference = match namesake.map(|newer| (newer.saved.history.current_text(), history.current_text())) {
            Some((newer, text)) if newer == text => Some("The same text as the newer draft of this name".into()),
            Some((newer, text)) => Some(format!("Compared with the newer one: {}", summary::difference(&newer, &text))),
            None => summary::edit(history, history.place().version).map(|edit| format!("Last edit: {edit}")),
        };
        list.push(Rc::new(Listed { saved, summary, difference }));
    }
    list
}
