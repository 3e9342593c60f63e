use yew::prelude::*;

use super::icon_button::IconButton;
use crate::player::{Command, Transport};

const RESTART: &str = "M-5-3.5A6 6 0 1 1-5.6 2M-5.6-7v4h4";
const BACK: &str = "M-5-5v10M4.5-4.5L-2 0l6.5 4.5z";
const FORWARD: &str = "M5-5v10M-4.5-4.5L2 0l-6.5 4.5z";
const PLAY: &str = "M-3.5-5.5L6 0l-9.5 5.5z";
const PAUSE: &str = "M-4.5-5h2v10h-2zM2.5-5h2v10h-2z";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub playing: bool,
    pub on_command: Callback<Command>,
}

/// Play or Pause, Restart, and the two steps.
#[component]
pub fn TransportButtons(Props { playing, on_command }: &Props) -> Html {
    let send = |transport| on_command.reform(move |()| Command::Transport(transport));
    // One button for both, so that it keeps focus when it is pressed.
    let (label, icon, toggle) =
        if *playing { ("Pause", PAUSE, Transport::Pause) } else { ("Play", PLAY, Transport::Play) };
    html! {
        <>
            <IconButton class="play" {label} {icon} on_press={send(toggle)} />
            <IconButton class="outline" label="Restart" icon={RESTART} on_press={send(Transport::Restart)} />
            <IconButton class="nudge" label="Step back" icon={BACK} on_press={send(Transport::StepBack)} />
            <IconButton class="nudge" label="Step forward" icon={FORWARD} on_press={send(Transport::StepForward)} />
        </>
    }
}
