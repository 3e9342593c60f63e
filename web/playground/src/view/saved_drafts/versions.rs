//! A draft's versions, the latest first, each with its time and what its edit did.

use std::rc::Rc;

use yew::prelude::*;

use super::Listed;
use crate::browser::clock;
use crate::model::Action;
use crate::model::draft::DatedVersion;
use crate::model::store::summary;

/// Describing a version takes two parses, so a long history is shown a page at a time.
const PAGE: usize = 20;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub listed: Rc<Listed>,
    pub is_open: bool,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Versions(Props { listed, is_open, dispatch }: &Props) -> Html {
    let history = &listed.saved.history;
    let versions = history.versions();
    let shown = use_state(|| PAGE);

    let row = |(index, &DatedVersion { id, time }): (usize, &DatedVersion)| {
        let number = versions.len() - index;
        // After an undo, or in a second tab, a version is made from another than the one before it.
        let parent = history.parent(id).and_then(|parent| versions.iter().position(|version| version.id == parent));
        let fork = parent.filter(|parent| *parent != index + 1).map(|parent| versions.len() - parent);
        let edit = summary::edit(history, id).unwrap_or_else(|| "the first version".into());
        let is_current = id == history.place().version;
        let listed = listed.clone();
        let onclick = dispatch.reform(move |_| Action::Restore(listed.saved.clone(), id));
        html! {
            <li>
                <button class="entry" aria-current={is_current.then_some("true")} {onclick}>
                    <span class="number">{number}</span>{" "}
                    <span class="edit">
                        if let Some(fork) = fork { {format!("from {fork}: ")} }
                        {edit}
                        if is_current { {" "}<span class="tag">{if *is_open { "On screen" } else { "Current" }}</span> }
                    </span>{" "}
                    <span class="when">{when(time)}</span>
                </button>
            </li>
        }
    };
    let show_more = {
        let shown = shown.clone();
        move |_| shown.set(*shown * 2)
    };
    html! {
        <div class="versions">
            <p class="aside">{"Click a version to restore it. The later ones stay."}</p>
            <ul aria-label="Versions">{for versions.iter().enumerate().take(*shown).map(row)}</ul>
            if versions.len() > *shown { <button class="quiet" onclick={show_more}>{"Show older versions"}</button> }
        </div>
    }
}

pub fn when(time: Option<u64>) -> String {
    time.map_or_else(|| "Undated".into(), clock::describe)
}
