//! The box that renames a part.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::model::Action;

/// A name that is refused changes none of these, so it is not drawn over, and stays in the box to be corrected.
#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    pub path: AttrValue,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn NameField(Props { name, path, dispatch }: &Props) -> Html {
    let path = path.clone();
    let onchange = dispatch.reform(move |event: Event| Action::Rename {
        path: path.to_string(),
        name: event.target_unchecked_into::<HtmlInputElement>().value(),
    });
    html! {
        <div class="field">
            <label for="part-name">{"name"}</label>
            <input id="part-name" type="text" spellcheck="false" autocomplete="off" value={name} {onchange} />
        </div>
    }
}
