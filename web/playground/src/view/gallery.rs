//! A card for each incident, with its symptom and nothing more.

use yew::prelude::*;

use crate::model::Action;
use crate::model::gallery::{Incident, incidents};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Gallery(Props { dispatch }: &Props) -> Html {
    let incidents = use_memo((), |()| incidents());
    let card = |incident: &Incident| {
        let opened = incident.opened.clone();
        html! {
            <li>
                <button onclick={dispatch.reform(move |_| Action::Open(Ok(opened.clone())))}>
                    <b>{&incident.title}</b>{" "}
                    <span class="tag">{incident.broker}</span>{" "}
                    <span class="harm">{&incident.harm}</span>
                </button>
            </li>
        }
    };
    html! {
        <>
            <p class="aside">{"Each is rebuilt from a public bug report. Watch it, find the cause, and mend it."}</p>
            <ul class="gallery">{for incidents.iter().map(card)}</ul>
        </>
    }
}
