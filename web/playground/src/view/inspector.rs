//! The selected part's name, connections and settings. With none selected, those of the run.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Props;
use super::connections::Connections;
use super::form::Form;
use super::icons::{CLOSE, glyph, icon_button};
use crate::browser;
use crate::model::draft::State;
use crate::model::{Action, form};

#[component]
pub fn Inspector(props: &Props) -> Html {
    let (draft, shared) = (&props.model.draft, props.clone());
    let disabled = matches!(draft.state, State::Unreadable(_));
    let Some(at) = props.model.chosen() else {
        return html! {
            <fieldset class="inspector" aria-label="The run" {disabled}>
                <div class="heading"><h2>{"The run"}</h2></div>
                <Form rows={form::of_run(&draft.tree)} {shared} />
            </fieldset>
        };
    };
    let part = &draft.diagram.parts[at];
    let path = part.path.clone();
    let rename = props.send.reform(move |event: Event| {
        Action::Rename(path.clone(), event.target_unchecked_into::<HtmlInputElement>().value())
    });
    let leave = |action| {
        props.on(action).reform(|event: MouseEvent| {
            browser::focus(".board");
            event
        })
    };
    html! {
        // Keyed by position, so that a rename keeps the focus where it is.
        <fieldset key={at} class="inspector of-part" aria-label={format!("Settings of {}", part.name)} {disabled}>
            <div class="heading">
                <h2>{glyph(part.kind)}{part.kind.title()}</h2>
                <button class="quiet danger" aria-label={format!("Remove {}", part.name)}
                    onclick={leave(Action::Remove(part.path.clone()))}>{"Remove"}</button>
                {icon_button("Back to the run’s settings", CLOSE, leave(Action::Deselect))}
            </div>
            <Name name={part.name.clone()} path={part.path.clone()} {rename} />
            <Connections ..props.clone() />
            <Form rows={form::of_part(&draft.tree, &draft.diagram, at)} {shared} />
        </fieldset>
    }
}

#[derive(Properties)]
struct NameProps {
    name: AttrValue,
    path: AttrValue,
    rename: Callback<Event>,
}

/// Drawing it again while the name stays would wipe out a refused one, which only needs correcting.
impl PartialEq for NameProps {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

#[component]
fn Name(NameProps { name, rename, .. }: &NameProps) -> Html {
    html! {
        <div class="field">
            <label for="part-name">{"name"}</label>
            <input id="part-name" type="text" spellcheck="false" autocomplete="off" value={name} onchange={rename} />
        </div>
    }
}
