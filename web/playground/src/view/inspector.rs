//! The selected part's name, connections and settings. With none selected, those of the run.

mod set_aside;

use yew::prelude::*;

use super::ModelProps;
use super::connections::Connections;
use super::form::Form;
use super::icons::{CLOSE, icon_button, part_icon};
use super::name_field::NameField;
use crate::model::{Action, form};
use set_aside::SetAsideNotice;

#[component]
pub fn Inspector(props: &ModelProps) -> Html {
    html! { <div class="settings"><SetAsideNotice ..props.clone() /><>{settings(props)}</></div> }
}

fn settings(props: &ModelProps) -> Html {
    let draft = &props.model.draft;
    let disabled = draft.state.is_unreadable();
    let Some(index) = props.model.selected_part() else {
        return html! {
            <fieldset class="inspector" aria-label="The run" {disabled}>
                <div class="heading"><h2>{"The run"}</h2></div>
                <Form rows={form::of_run(&draft.tree)} shared={props.clone()} />
            </fieldset>
        };
    };
    let part = &draft.diagram.parts[index];
    let remove = props.on_click_then_focus(Action::Remove(part.path.clone()), ".board");
    let deselect = props.on_click_then_focus(Action::Deselect, ".board");
    html! {
        // Keyed by position, so that a rename keeps the focus where it is.
        <fieldset key={index} class="inspector of-part" aria-label={format!("Settings of {}", part.name)} {disabled}>
            <div class="heading">
                <h2>{part_icon(part.kind)}{part.kind.title()}</h2>
                <button class="quiet danger" aria-label={format!("Remove {}", part.name)} onclick={remove}>{"Remove"}</button>
                {icon_button("Back to the run’s settings", CLOSE, deselect)}
            </div>
            <NameField name={part.name.clone()} path={part.path.clone()} dispatch={&props.dispatch} />
            <Connections ..props.clone() />
            <Form rows={form::of_part(&draft.tree, &draft.diagram, index)} shared={props.clone()} />
        </fieldset>
    }
}
