//! Restart, step, play, the scrubber, the clock and the speed.

use queuescope_scene::roughly;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::scrubber;
use crate::player::{Command, Player, SPEEDS, Transport};

const RESTART: &str = "M-5-3.5A6 6 0 1 1-5.6 2M-5.6-7v4h4";
const BACK: &str = "M-5-5v10M4.5-4.5L-2 0l6.5 4.5z";
const FORWARD: &str = "M5-5v10M-4.5-4.5L2 0l-6.5 4.5z";
const PLAY: &str = "M-3.5-5.5L6 0l-9.5 5.5z";
const PAUSE: &str = "M-4.5-5h2v10h-2zM2.5-5h2v10h-2z";

pub fn button(class: &'static str, label: &'static str, icon: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button {class} aria-label={label} title={label} {onclick}>
            <svg viewBox="-10 -10 20 20" aria-hidden="true"><path d={icon} /></svg>
        </button>
    }
}

pub fn view(player: &Player, send: &Callback<Command>) -> Html {
    let order = |class, label, icon, order| button(class, label, icon, send.reform(move |_| Command::Transport(order)));
    let (label, icon, toggle) = match player.playback.playing(&player.show.timeline) {
        true => ("Pause", PAUSE, Transport::Pause),
        false => ("Play", PLAY, Transport::Play),
    };
    let onchange = send.reform(|event: Event| {
        let chosen = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        Command::Transport(Transport::Speed(chosen as usize))
    });
    let speeds = SPEEDS.iter().enumerate().map(|(index, (_, name))| {
        html! { <option selected={index == player.playback.speed}>{*name}</option> }
    });
    let clock = roughly(player.moment().time.since_start());
    html! {
        <div class="transport">
            {order("round outline", "Restart", RESTART, Transport::Restart)}
            {order("round", "Step back", BACK, Transport::Back)}
            {order("round play", label, icon, toggle)}
            {order("round", "Step forward", FORWARD, Transport::Forward)}
            {scrubber::view(player, &clock, send)}
            <span class="clock">{clock}</span>
            <select aria-label="Speed" {onchange}>{speeds.collect::<Html>()}</select>
        </div>
    }
}
