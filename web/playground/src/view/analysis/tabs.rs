//! The tabs. A hidden panel stays mounted, so that its search goes on and its results stay.

use yew::prelude::*;

use super::check::CheckPanel;
use super::compare::ComparePanel;
use super::sweep::SweepPanel;
use crate::browser;
use crate::model::{Action, Preview};
use crate::view::ModelProps;

#[component]
pub fn AnalysisTabs(props: &ModelProps) -> Html {
    let model = &props.model;
    let scenario = model.draft.last_valid.clone().map(AttrValue::from).unwrap_or_default();
    let on_play = props.dispatch.reform(|witness: String| Action::Preview(Some(Preview::Witness(witness.into()))));
    let on_apply = props.dispatch.reform(Action::Set);
    let imported = model.opened.as_ref().filter(|opened| opened.caveats.is_some());
    let imported = imported.map(|opened| AttrValue::from(opened.text.clone()));
    let panels = [
        ("Check", html! { <CheckPanel scenario={&scenario} {imported} {on_play} on_apply={&on_apply} /> }),
        ("Sweep", html! { <SweepPanel {scenario} {on_apply} /> }),
        ("Compare", html! { <ComparePanel ..props.clone() /> }),
    ];

    let selected = use_state_eq(|| 0);
    let onkeydown = {
        let (selected, count) = (selected.clone(), panels.len());
        move |event: KeyboardEvent| {
            let next = match event.key().as_str() {
                "ArrowRight" => (*selected + 1) % count,
                "ArrowLeft" => (*selected + count - 1) % count,
                "Home" => 0,
                "End" => count - 1,
                _ => return,
            };
            event.prevent_default();
            selected.set(next);
            browser::focus(&format!("#tab-{next}"));
        }
    };
    let tabs = panels.iter().enumerate().map(|(index, (name, _))| {
        let is_selected = index == *selected;
        let selected = selected.setter();
        html! {
            <button id={format!("tab-{index}")} role="tab" aria-controls={format!("panel-{index}")}
                aria-selected={is_selected.to_string()} tabindex={if is_selected { "0" } else { "-1" }}
                onclick={move |_| selected.set(index)}>{*name}</button>
        }
    });
    let bodies = panels.iter().enumerate().map(|(index, (_, panel))| {
        html! {
            <div id={format!("panel-{index}")} role="tabpanel" aria-labelledby={format!("tab-{index}")}
                hidden={index != *selected}>
                {panel.clone()}
            </div>
        }
    });
    html! {
        <section class="analysis" aria-labelledby="analysis" hidden={model.draft.last_valid.is_none()}>
            <h2 id="analysis" class="visually-hidden">{"Put it to the test"}</h2>
            <div role="tablist" aria-labelledby="analysis" {onkeydown}>{for tabs}</div>
            {for bodies}
        </section>
    }
}
