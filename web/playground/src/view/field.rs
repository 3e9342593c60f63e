//! One field: its key, its box, its range and help, and what is wrong with it.

use queuescope_format::Error;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::prose::{explain, prose};
use super::text_box::TextBox;
use crate::model::form::{Input, Row};
use crate::model::{Action, field_text};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub row: Row,
    pub error: Option<Error>,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn Field(Props { row, error, dispatch }: &Props) -> Html {
    let (id, about) = (format!("field-{}", row.path), format!("about-{}", row.path));
    let effective = if row.is_set() { &row.value } else { row.field.default }.to_owned();
    let select = use_node_ref();
    // Once a list has been used, its options' attributes no longer say which is chosen.
    use_effect({
        let (select, effective) = (select.clone(), effective.clone());
        move || {
            if let Some(select) = select.cast::<HtmlSelectElement>() {
                select.set_value(&effective);
            }
        }
    });
    let on_change = |read: fn(&Event) -> String| {
        let row = row.clone();
        dispatch.reform(move |event| Action::Set(vec![row.setting(&read(&event))]))
    };
    let on_text = {
        let row = row.clone();
        dispatch.reform(move |text: String| Action::Set(vec![row.setting(&text)]))
    };
    let invalid = error.is_some().then_some("true");
    let input = match &row.input {
        Input::Switch => html! {
            <input id={id.clone()} type="checkbox" role="switch" checked={effective == "true"} aria-describedby={about.clone()}
                onchange={on_change(|event| event.target_unchecked_into::<HtmlInputElement>().checked().to_string())} />
        },
        Input::Choice(words) => {
            // A value that the list lacks still has to show, beside its error.
            let unlisted = (!words.contains(&effective) && !effective.is_empty()).then_some(&effective);
            html! {
                <select ref={select} id={id.clone()} aria-describedby={about.clone()} aria-invalid={invalid}
                    onchange={on_change(|event| event.target_unchecked_into::<HtmlSelectElement>().value())}>
                    if row.field.default.is_empty() && !row.path.starts_with("event.") { <option value="">{"not set"}</option> }
                    {for words.iter().chain(unlisted).map(|word| html! { <option>{word}</option> })}
                </select>
            }
        }
        Input::Text => html! {
            <TextBox id={id.clone()} value={row.value.clone()} placeholder={row.field.default} described_by={about.clone()}
                invalid={error.is_some()} on_commit={on_text} />
        },
    };
    let (range, example) = (row.range(), field_text::example(row.field));
    html! {
        <div class={classes!("field", row.is_set().then_some("set"))}>
            <label for={id}>{row.field.name}</label>
            {input}
            <div id={about} class="about">
                if let Some(error) = error { <p class="problem">{explain(error)}</p> }
                {prose(row.help)}
                if !range.is_empty() { {" "}<span class="range">{range}{"."}</span> }
                if !example.is_empty() { {" Type, say, "}<code>{example}</code> }
            </div>
        </div>
    }
}
