//! One field: its key, its box, its range and help, and what is wrong with it.

use queuescope_format::Error;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::prose::{explain, prose};
use crate::model::Action;
use crate::model::form::{Input, Row};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub row: Row,
    pub error: Option<Error>,
    pub send: Callback<Action>,
}

#[component]
pub fn Field(Props { row, error, send }: &Props) -> Html {
    let (id, about) = (format!("field-{}", row.path), format!("about-{}", row.path));
    let in_force = if row.value.is_empty() { row.default } else { &row.value }.to_owned();
    let list = use_node_ref();
    // Once a list has been used, its options' attributes no longer say which is chosen.
    use_effect({
        let (list, in_force) = (list.clone(), in_force.clone());
        move || list.cast::<HtmlSelectElement>().into_iter().for_each(|list| list.set_value(&in_force))
    });
    let enter = |typed: fn(&Event) -> String| {
        let row = row.clone();
        send.reform(move |event| Action::Set(vec![row.setting(&typed(&event))]))
    };
    let invalid = error.is_some().then_some("true");
    let input = match &row.input {
        Input::Switch => html! {
            <input id={id.clone()} type="checkbox" role="switch" checked={in_force == "true"} aria-describedby={about.clone()}
                onchange={enter(|event| event.target_unchecked_into::<HtmlInputElement>().checked().to_string())} />
        },
        Input::Choice(words) => {
            let unlisted = (!words.contains(&in_force) && !in_force.is_empty()).then_some(&in_force);
            html! {
                <select ref={list} id={id.clone()} aria-describedby={about.clone()} aria-invalid={invalid}
                    onchange={enter(|event| event.target_unchecked_into::<HtmlSelectElement>().value())}>
                    if row.default.is_empty() && !row.path.starts_with("event.") { <option value="">{"not set"}</option> }
                    {words.iter().chain(unlisted).map(|word| html! { <option>{word}</option> }).collect::<Html>()}
                </select>
            }
        }
        Input::Line => html! {
            <input id={id.clone()} type="text" spellcheck="false" autocomplete="off" autocapitalize="off"
                value={row.value.clone()} placeholder={row.default} aria-describedby={about.clone()} aria-invalid={invalid}
                onchange={enter(|event| event.target_unchecked_into::<HtmlInputElement>().value())} />
        },
    };
    html! {
        <div class={classes!("field", (!row.value.is_empty()).then_some("set"))}>
            <label for={id}>{row.name}</label>
            {input}
            <div id={about} class="about">
                if let Some(error) = error { <p class="problem">{explain(error)}</p> }
                {prose(row.help)}
                if !row.range.is_empty() { {" "}<span class="range">{&row.range}{"."}</span> }
                if !row.example.is_empty() { {" Type, say, "}<code>{row.example}</code> }
            </div>
        </div>
    }
}
