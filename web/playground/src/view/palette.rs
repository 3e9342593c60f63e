//! A button for each kind of part, and the tool that connects them.

use yew::prelude::*;

use super::Props;
use super::icons::{WIRE, glyph, icon};
use crate::model::Action;
use crate::model::kind::PartKind;

#[component]
pub fn Palette(props: &Props) -> Html {
    let add = |kind: PartKind| {
        let label = format!("Add {}", kind.title());
        html! {
            <button class={kind.key()} aria-label={label.clone()} title={label} onclick={props.on(Action::Add(kind))}>
                {glyph(kind)}{kind.short_title()}
            </button>
        }
    };
    html! {
        <div class="palette" role="group" aria-label="Palette">
            {PartKind::PALETTE.into_iter().map(add).collect::<Html>()}
            <button class="connect" aria-pressed={props.model.connecting.to_string()}
                onclick={props.on(Action::ToggleConnecting)}>{icon(WIRE)}{"Connect"}</button>
        </div>
    }
}
