use yew::prelude::*;

use super::icon_button::IconButton;
use super::inspector::Inspector;
use super::liveness;
use super::prose::Prose;
use super::story::Story;
use crate::player::{Command, PanelBody, PlayerView};
use crate::same::Same;

const CROSS: &str = "M-4-4l8 8m0-8l-8 8";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<PlayerView>,
    pub in_use: bool,
    pub on_command: Callback<Command>,
}

/// The box under the figure that holds a story or the inspector.
#[component]
pub fn Panel(Props { view, in_use, on_command }: &Props) -> Html {
    let onkeydown = use_callback(on_command.clone(), |event: KeyboardEvent, on_command| {
        if event.key() == "Escape" {
            on_command.emit(Command::ClosePanel);
        }
    });
    let run = &view.run;
    let Some(view) = &view.panel else { return Html::default() };
    let close = on_command.reform(|()| Command::ClosePanel);
    let body = match &view.body {
        PanelBody::Story(story) => html! { <Story run={run.clone()} view={story.clone()} {on_command} /> },
        PanelBody::Inspection(inspection) => html! { <Inspector run={run.clone()} inspection={inspection.clone()} /> },
        PanelBody::Gone => Html::default(),
    };
    html! {
        <div class="panel" role="group" aria-labelledby="panel-title" tabindex="-1" {onkeydown}>
            // The title changes with the playhead and with each fix, while focus stays put.
            <p class="title" id="panel-title" aria-live={liveness(*in_use)}>
                <Prose run={run.clone()} sentence={view.title.clone()} />
                if let Some(subtitle) = &view.subtitle {
                    {" "}<span class="kind">{subtitle}</span>
                }
            </p>
            {body}
            <IconButton class="close" label="Close" icon={CROSS} on_press={close} />
        </div>
    }
}
