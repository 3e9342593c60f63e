//! The box that renames a part.

use yew::prelude::*;

use super::text_box::TextBox;
use crate::model::Action;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub name: AttrValue,
    pub path: AttrValue,
    pub dispatch: Callback<Action>,
}

#[component]
pub fn NameField(Props { name, path, dispatch }: &Props) -> Html {
    let path = path.clone();
    let on_commit = dispatch.reform(move |name| Action::Rename { path: path.to_string(), name });
    html! {
        <div class="field">
            <label for="part-name">{"name"}</label>
            <TextBox id="part-name" value={name} {on_commit} />
        </div>
    }
}
