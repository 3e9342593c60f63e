//! Check, sweep and compare. A hidden tab stays mounted, so that its search goes on and its results stay.

use queuescope_panels::{CheckPanel, SweepPanel};
use yew::prelude::*;

use super::Props;
use super::compare::Compare;
use crate::browser;
use crate::model::{Action, Preview};

#[component]
pub fn Analysis(props: &Props) -> Html {
    let chosen = use_state_eq(|| 0);
    let text = props.model.draft.last_valid.clone().map(AttrValue::from).unwrap_or_default();
    let on_play = props.send.reform(|witness: String| Action::Preview(Some(Preview::Witness(witness.into()))));
    let on_apply = props.send.reform(Action::Set);
    // An import comes with its verdict.
    let imported = props.model.opened.as_ref().filter(|opened| opened.caveats.is_some());
    let prompt = imported.map(|opened| AttrValue::from(opened.text.clone()));
    let panels = [
        ("Check", html! { <CheckPanel text={&text} {prompt} {on_play} on_apply={&on_apply} /> }),
        ("Sweep", html! { <SweepPanel {text} {on_apply} /> }),
        ("Compare", html! { <Compare ..props.clone() /> }),
    ];
    let (count, present, choose) = (panels.len(), *chosen, chosen.setter());
    let onkeydown = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (present + 1) % count,
            "ArrowLeft" => (present + count - 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        };
        event.prevent_default();
        choose.set(next);
        browser::focus(&format!("#tab-{next}"));
    };
    let tabs = panels.iter().enumerate().map(|(at, (name, _))| {
        let choose = chosen.setter();
        html! {
            <button id={format!("tab-{at}")} role="tab" aria-controls={format!("panel-{at}")}
                aria-selected={(at == present).to_string()} tabindex={if at == present { "0" } else { "-1" }}
                onclick={move |_| choose.set(at)}>{*name}</button>
        }
    });
    let bodies = panels.iter().enumerate().map(|(at, (_, panel))| {
        html! {
            <div id={format!("panel-{at}")} role="tabpanel" aria-labelledby={format!("tab-{at}")} hidden={at != present}>
                {panel.clone()}
            </div>
        }
    });
    html! {
        <section class="analysis" aria-labelledby="analysis" hidden={props.model.draft.last_valid.is_none()}>
            <h2 id="analysis" class="visually-hidden">{"Put it to the test"}</h2>
            <div role="tablist" aria-labelledby="analysis" {onkeydown}>{tabs.collect::<Html>()}</div>
            {bodies.collect::<Html>()}
        </section>
    }
}
