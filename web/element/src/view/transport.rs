//! Restart, step, play, the scrubber, the clock and the speed.

use queuescope_explain::roughly;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::memo::memo;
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
    let playing = player.playback.playing(&player.show.timeline);
    let clock = roughly(player.moment().time.since_start());
    html! {
        <div class="transport">
            {memo((playing, send.clone()), |(playing, send)| buttons(*playing, send))}
            {scrubber::view(player, &clock, send)}
            <span class="clock"><span>{clock}</span></span>
            {memo((player.playback.speed, send.clone()), |(speed, send)| speeds(*speed, send))}
        </div>
    }
}

fn buttons(playing: bool, send: &Callback<Command>) -> Html {
    let (label, icon, toggle) =
        if playing { ("Pause", PAUSE, Transport::Pause) } else { ("Play", PLAY, Transport::Play) };
    let all = [
        ("round outline", "Restart", RESTART, Transport::Restart),
        ("round", "Step back", BACK, Transport::Back),
        ("round play", label, icon, toggle),
        ("round", "Step forward", FORWARD, Transport::Forward),
    ];
    let each =
        |(class, label, icon, order)| button(class, label, icon, send.reform(move |_| Command::Transport(order)));
    all.into_iter().map(each).collect()
}

fn speeds(chosen: usize, send: &Callback<Command>) -> Html {
    let onchange = send.reform(|event: Event| {
        let chosen = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        Command::Transport(Transport::Speed(chosen as usize))
    });
    let options = SPEEDS.iter().enumerate().map(|(index, (_, name))| {
        html! { <option selected={index == chosen}>{*name}</option> }
    });
    html! { <select aria-label="Speed" {onchange}>{options.collect::<Html>()}</select> }
}
