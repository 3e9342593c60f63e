//! The author's sliders, choices and buttons, and the tools that every figure has.

use queuescope_explain::Topology;
use queuescope_format::{Control, ControlKind, Figure};
use queuescope_scene::Action;
use yew::prelude::*;

use super::scrubber::{notch, percent, track};
use crate::player::Command;

pub fn view(figure: &Figure, topology: &Topology, send: &Callback<Command>) -> Html {
    let listed = figure.controls.iter().enumerate().filter(|(index, _)| !topology.draws_control(*index));
    html! { <div class="controls">{listed.map(|(index, it)| control(index, it, send)).collect::<Html>()}</div> }
}

pub fn tools(can_undo: bool, can_reset: bool, send: &Callback<Command>) -> Html {
    let tool = |label: &'static str, enabled: bool, command: Command| {
        let onclick = send.reform(move |_| command);
        html! { <button class="tool" aria-disabled={(!enabled).to_string()} {onclick}>{label}</button> }
    };
    html! {
        <div class="tools">
            {tool("Undo", can_undo, Command::Undo)}
            {tool("Reset", can_reset, Command::Reset)}
            // The loader hears these two.
            <button class="tool" part="playground" aria-label="Open in playground">
                <span>{"Open in "}</span>{"playground"}
            </button>
            <button class="tool share" aria-haspopup="dialog">{"Share"}</button>
        </div>
    }
}

pub fn chip(label: Html, pressed: Option<bool>, send: &Callback<Command>, command: Command) -> Html {
    let onclick = send.reform(move |_| command);
    html! { <button class="chip" aria-pressed={pressed.map(|pressed| pressed.to_string())} {onclick}>{label}</button> }
}

fn control(control: usize, Control { name, label, kind }: &Control, send: &Callback<Command>) -> Html {
    match kind {
        ControlKind::Slider { stops, nearest, reading } => {
            let (id, last) = (format!("control-{name}"), stops.len().saturating_sub(1));
            let oninput = send.reform(move |event| Command::Choose { control, choice: notch(&event) as usize });
            html! {
                <div class="control">
                    <label for={id.clone()}>{label}</label>
                    <b class="reading">{reading}</b>
                    <div class="slider">
                        {track(percent(*nearest as u32, last as u32), Html::default())}
                        <input type="range" {id} min="0" max={last.to_string()} value={nearest.to_string()}
                            aria-valuetext={reading.clone()} {oninput} />
                    </div>
                </div>
            }
        }
        ControlKind::Options { options, chosen } => {
            let chips = options.iter().enumerate().map(|(choice, option)| {
                chip(
                    option.label.clone().into(),
                    Some(*chosen == Some(choice)),
                    send,
                    Command::Choose { control, choice },
                )
            });
            html! {
                <div class="choice" role="group" aria-label={label.clone()}>
                    <span>{label}</span>
                    <div class="segments">{chips.collect::<Html>()}</div>
                </div>
            }
        }
        ControlKind::Button { .. } => chip(label.clone().into(), None, send, Command::Act(Action::Press(control))),
    }
}
