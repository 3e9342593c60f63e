use queuescope_format::{Control, ControlKind};
use queuescope_scene::Action;
use yew::prelude::*;

use super::chip::Chip;
use super::track::{Track, percent, slider_value};
use crate::player::Command;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Among the figure's controls.
    pub index: usize,
    pub control: Control,
    pub on_command: Callback<Command>,
}

/// One slider, set of options or button.
#[component]
pub fn AuthorControl(Props { index, control: Control { name, label, kind, .. }, on_command }: &Props) -> Html {
    let control = *index;
    match kind {
        ControlKind::Slider { stops, nearest, reading } => {
            let id = format!("control-{name}");
            let last = stops.len().saturating_sub(1);
            let oninput =
                on_command.reform(move |event| Command::Choose { control, choice: slider_value(&event) as usize });
            html! {
                <div class="control">
                    <label for={id.clone()}>{label}</label>
                    <b class="reading">{reading}</b>
                    <div class="slider">
                        <Track filled={percent(*nearest as u32, last as u32)} />
                        <input type="range" {id} min="0" max={last.to_string()} value={nearest.to_string()}
                            aria-valuetext={reading.clone()} {oninput} />
                    </div>
                </div>
            }
        }
        ControlKind::Options { options, chosen } => {
            let chips = options.iter().enumerate().map(|(choice, option)| {
                let on_press = on_command.reform(move |()| Command::Choose { control, choice });
                html! { <Chip label={option.label.clone()} pressed={*chosen == Some(choice)} {on_press} /> }
            });
            html! {
                <div class="choice" role="group" aria-label={label.clone()}>
                    <span>{label}</span>
                    <div class="segments">{for chips}</div>
                </div>
            }
        }
        ControlKind::Button { .. } => {
            let on_press = on_command.reform(move |()| Command::Act(Action::Press(control)));
            html! { <div class="press"><Chip label={label.clone()} {on_press} /></div> }
        }
    }
}
