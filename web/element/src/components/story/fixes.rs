use queuescope_explain::Fix;
use yew::prelude::*;

use crate::player::{Command, StoryView};
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<StoryView>,
    pub on_command: Callback<Command>,
}

/// A card for each fix, which applies it.
#[component]
pub fn Fixes(Props { view, on_command }: &Props) -> Html {
    let card = |(index, Fix { aim, label, .. }): (usize, &Fix)| {
        html! {
            <button class="fix" onclick={on_command.reform(move |_| Command::Fix(index))}>
                <svg viewBox="0 0 10 10" aria-hidden="true"><path d="M1 .5l8 4.5-8 4.5z" /></svg>
                // The label says all that the aim does, and more exactly.
                <b aria-hidden="true">{*aim}</b>
                <span><span class="unseen">{"Try: "}</span>{label}</span>
            </button>
        }
    };
    html! {
        if !view.fixes.is_empty() {
            <p class="subheading"><b>{"Try a fix"}</b><span>{"Each is tested on this run"}</span></p>
            <div class="fixes">{view.fixes.iter().enumerate().map(card).collect::<Html>()}</div>
        }
    }
}
