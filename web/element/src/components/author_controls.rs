use queuescope_format::Figure;
use queuescope_scene::PreparedRun;
use yew::prelude::*;

use super::author_control::AuthorControl;
use crate::player::Command;
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Same<PreparedRun>,
    /// It is ahead of `run` while a large change is being run.
    pub figure: Same<Figure>,
    pub on_command: Callback<Command>,
}

/// The figure's own sliders, options and buttons, apart from those that the diagram draws.
#[component]
pub fn AuthorControls(Props { run, figure, on_command }: &Props) -> Html {
    let listed = figure.controls.iter().enumerate().filter(|(index, _)| !run.draws_control(*index));
    let controls = listed.map(|(index, control)| {
        html! { <AuthorControl {index} control={control.clone()} {on_command} /> }
    });
    html! { <div class="controls">{for controls}</div> }
}
