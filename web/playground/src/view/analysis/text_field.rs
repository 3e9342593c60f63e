//! A labelled line of text in a panel's form.

use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub value: AttrValue,
    /// The id of a `<datalist>` of suggestions.
    #[prop_or_default]
    pub list: Option<&'static str>,
    pub on_input: Callback<String>,
}

#[component]
pub fn TextField(Props { label, value, list, on_input }: &Props) -> Html {
    let oninput = on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <label class={classes!("search-field", list.map(|_| "wide"))}>
            <span>{*label}</span>
            <input type="text" {value} list={*list} {oninput} required=true spellcheck="false" autocomplete="off" />
        </label>
    }
}
