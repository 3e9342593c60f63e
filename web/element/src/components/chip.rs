use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    /// Given if it is one of a set of options.
    #[prop_or_default]
    pub pressed: Option<bool>,
    pub on_press: Callback<()>,
}

/// A button with words on it.
#[component]
pub fn Chip(Props { label, pressed, on_press }: &Props) -> Html {
    let pressed = pressed.map(|pressed| pressed.to_string());
    html! { <button class="chip" aria-pressed={pressed} onclick={on_press.reform(drop)}>{label}</button> }
}
