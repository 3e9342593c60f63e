use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::player::{Command, SPEEDS, Transport};

#[derive(Properties, PartialEq)]
pub struct Props {
    /// An index into [`SPEEDS`].
    pub chosen: usize,
    pub on_command: Callback<Command>,
}

#[component]
pub fn SpeedMenu(Props { chosen, on_command }: &Props) -> Html {
    let onchange = on_command.reform(|event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        Command::Transport(Transport::Speed(index as usize))
    });
    let options = SPEEDS.iter().enumerate().map(|(index, speed)| {
        html! { <option selected={index == *chosen}>{format!("{speed}×")}</option> }
    });
    html! { <select aria-label="Speed" {onchange}>{for options}</select> }
}
