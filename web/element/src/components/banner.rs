use yew::prelude::*;

use super::chip::Chip;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub text: AttrValue,
    /// Goes between the text and the button.
    #[prop_or_default]
    pub children: Html,
    pub button: AttrValue,
    pub on_press: Callback<()>,
}

/// A line of words and a button, over the top of the figure.
#[component]
pub fn Banner(Props { text, children, button, on_press }: &Props) -> Html {
    html! {
        <div class="work">
            <span>{text}</span>
            {children.clone()}
            <Chip label={button} {on_press} />
        </div>
    }
}
