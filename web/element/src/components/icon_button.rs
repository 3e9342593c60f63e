use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    /// Path data, in a square of 20 around the origin.
    pub icon: &'static str,
    #[prop_or_default]
    pub class: Classes,
    pub on_press: Callback<()>,
}

/// A round button with a picture on it.
#[component]
pub fn IconButton(Props { label, icon, class, on_press }: &Props) -> Html {
    let class = classes!("round", class.clone());
    html! {
        <button {class} aria-label={*label} title={*label} onclick={on_press.reform(drop)}>
            <svg viewBox="-10 -10 20 20" aria-hidden="true"><path d={*icon} /></svg>
        </button>
    }
}
