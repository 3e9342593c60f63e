//! A button for each kind of part, and the tool that connects them.

use yew::prelude::*;

use super::ModelProps;
use super::icons::{WIRE, icon, part_class, part_icon};
use crate::model::Action;
use crate::model::kind::PartKind;

#[component]
pub fn Palette(props: &ModelProps) -> Html {
    let add_button = |kind: PartKind| {
        let label = format!("Add {}", kind.title());
        html! {
            <button class={part_class(kind)} aria-label={label.clone()} title={label} onclick={props.on(Action::Add(kind))}>
                {part_icon(kind)}{kind.short_title()}
            </button>
        }
    };
    html! {
        <div class="palette" role="group" aria-label="Palette">
            {for PartKind::palette().map(add_button)}
            <button class="connect" aria-pressed={props.model.connecting.to_string()}
                onclick={props.on(Action::ToggleConnecting)}>{icon(WIRE)}{"Connect"}</button>
        </div>
    }
}
