//! A labelled line of text in a panel's form.

use web_sys::HtmlInputElement;
use yew::prelude::*;

/// `list` is the id of a list of suggestions.
pub fn field(label: &str, value: &str, list: Option<&'static str>, typed: Callback<String>) -> Html {
    let oninput = typed.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <label class={classes!("search-field", list.map(|_| "wide"))}>
            <span>{label}</span>
            <input type="text" value={value.to_owned()} {list} {oninput} required=true spellcheck="false" autocomplete="off" />
        </label>
    }
}
