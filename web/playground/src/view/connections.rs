//! The selected part's wires, each with a way to cut it. One that is a subscription brings its settings along.

use yew::prelude::*;

use super::ModelProps;
use super::form::Form;
use super::icons::{CLOSE, icon_button};
use crate::model::diagram::{Wire, WireKind};
use crate::model::{Action, form};

#[component]
pub fn Connections(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let Some(selected) = props.model.selected_part() else { return Html::default() };
    let mut wires = Vec::new();
    for wire in draft.diagram.wires.iter().filter(|wire| wire.touches(selected)) {
        // Typed text may name a broker twice.
        if !wires.contains(wire) {
            wires.push(*wire);
        }
    }
    let item = |wire: Wire| {
        let (from, to) = (&draft.diagram.parts[wire.from], &draft.diagram.parts[wire.to]);
        let (phrase, other) =
            if wire.from == selected { (wire.kind.outgoing_phrase(), to) } else { (wire.kind.incoming_phrase(), from) };
        let disconnect = props.on_click_then_focus(Action::Disconnect(wire), ".board");
        html! {
            <li key={format!("{} {} {:?}", from.path, to.path, wire.kind)}>
                <div class="wire">
                    <span>{phrase}{" "}<b>{&other.name}</b></span>
                    // A subscription within its topic cannot be parted from it, only removed.
                    if wire.kind != WireKind::Child {
                        {icon_button(format!("Disconnect {} from {}", from.name, to.name), CLOSE, disconnect)}
                    }
                </div>
                if wire.kind == WireKind::Subscription {
                    <Form rows={form::of_subscription(&draft.tree, from, to)} shared={props.clone()}
                        more_label={format!("Filter for {}", to.name)} />
                }
            </li>
        }
    };
    html! { <ul class="connections">{for wires.into_iter().map(item)}</ul> }
}
