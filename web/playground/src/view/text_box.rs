//! A box for one of the draft's values. It takes effect on Enter, when it loses the focus, and when the page is left.

use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::{EventTarget, Node};
use yew::prelude::*;

use super::window_events::history_shortcut;
use crate::model::Action;

#[wasm_bindgen]
extern "C" {
    /// An `<input>` or a `<textarea>`.
    #[wasm_bindgen(extends = Node, extends = EventTarget)]
    type Control;
    #[wasm_bindgen(method, getter)]
    fn value(this: &Control) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_value(this: &Control, text: &str);
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub id: AttrValue,
    /// What the draft has.
    pub value: AttrValue,
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    #[prop_or_default]
    pub described_by: Option<AttrValue>,
    #[prop_or_default]
    pub invalid: bool,
    /// For prose, which wraps. Shift + Enter starts a new line.
    #[prop_or_default]
    pub multiline: bool,
    pub on_commit: Callback<String>,
}

#[component]
pub fn TextBox(Props { id, value, placeholder, described_by, invalid, multiline, on_commit }: &Props) -> Html {
    let node = use_node_ref();
    // Only a new value is written to the box, so that what is half typed, or was refused, stays through a redraw.
    use_effect_with((node.clone(), id.clone(), value.clone(), *multiline), |(node, _, value, _)| {
        if let Some(control) = node.cast::<Control>() {
            control.set_value(value);
        }
    });
    let commit = {
        let (value, on_commit) = (value.clone(), on_commit.clone());
        Callback::from(move |control: Control| {
            if control.value() != *value {
                on_commit.emit(control.value());
            }
        })
    };
    let onchange = commit.reform(|event: Event| event.target_unchecked_into());
    let onkeydown = {
        let value = value.clone();
        move |event: KeyboardEvent| {
            let control: Control = event.target_unchecked_into();
            if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
                event.prevent_default();
                commit.emit(control);
            } else if history_shortcut(&event) == Some(Action::Undo) && control.value() != *value {
                // What has not taken effect yet is the first step to undo. The next are the draft's.
                event.prevent_default();
                control.set_value(&value);
            }
        }
    };
    let invalid = invalid.then_some("true");
    if *multiline {
        html! {
            <textarea ref={node} {id} class="text-box" rows="2" {placeholder} aria-describedby={described_by}
                aria-invalid={invalid} {onchange} {onkeydown} />
        }
    } else {
        html! {
            <input ref={node} {id} class="text-box" type="text" spellcheck="false" autocomplete="off" autocapitalize="off"
                {placeholder} aria-describedby={described_by} aria-invalid={invalid} {onchange} {onkeydown} />
        }
    }
}
