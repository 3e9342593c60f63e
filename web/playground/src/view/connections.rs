//! The selected part's wires, each with a way to cut it. An SNS subscription brings its settings along.

use yew::prelude::*;

use super::Props;
use super::form::Form;
use super::icons::{CLOSE, icon_button};
use crate::browser;
use crate::model::diagram::{Wire, WireKind};
use crate::model::{Action, form};

#[component]
pub fn Connections(props: &Props) -> Html {
    let (draft, chosen) = (&props.model.draft, props.model.chosen());
    let item = |wire: &Wire| {
        let (from, to) = (&draft.diagram.parts[wire.from], &draft.diagram.parts[wire.to]);
        let (ahead, back) = wire.kind.words();
        let (verb, other) = if Some(wire.from) == chosen { (ahead, to) } else { (back, from) };
        let cut = props.on(Action::Disconnect(*wire)).reform(|event: MouseEvent| {
            browser::focus(".board");
            event
        });
        html! {
            <li key={format!("{} {} {}", from.path, to.path, wire.kind as u8)}>
                <div class="wire">
                    <span>{verb}{" "}<b>{&other.name}</b></span>
                    // A Pub/Sub subscription cannot outlive that wire: it is removed instead.
                    if wire.kind != WireKind::PubsubSubscription {
                        {icon_button(format!("Disconnect {} from {}", from.name, to.name), CLOSE, cut)}
                    }
                </div>
                if wire.kind == WireKind::SnsSubscription {
                    <Form rows={form::of_sns_subscription(&draft.tree, &from.path, &to.name)} shared={props.clone()}
                        more={format!("Filter for {}", to.name)} />
                }
            </li>
        }
    };
    let mut wires = Vec::new();
    for wire in draft.diagram.wires.iter().filter(|wire| [Some(wire.from), Some(wire.to)].contains(&chosen)) {
        // Typed text may name a broker twice.
        if !wires.contains(&wire) {
            wires.push(wire);
        }
    }
    html! { <ul class="connections">{wires.into_iter().map(item).collect::<Html>()}</ul> }
}
