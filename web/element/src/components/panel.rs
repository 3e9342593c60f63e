mod tie;

use std::rc::Rc;

use queuescope_scene::Target;
use yew::prelude::*;

use self::tie::tie;
use super::icon_button::IconButton;
use super::inspector::Inspector;
use super::liveness;
use super::prose::Prose;
use super::story::Story;
use crate::player::{Command, PanelBody, PlayerView};
use crate::same::Same;

const CROSS: &str = "M-4-4l8 8m0-8l-8 8";
/// Below this the fixes stack, and the padding is less.
const NARROW: f32 = 560.0;
/// The padding and the border, on both sides. The style sheet has the same.
const EDGES: f32 = 42.0;
const NARROW_EDGES: f32 = 26.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub view: Same<PlayerView>,
    /// That of the stage, in CSS pixels.
    pub width: f32,
    pub stage_height: f32,
    /// The stage's, to one of which the panel is tied.
    pub targets: Rc<Vec<Target>>,
    pub in_use: bool,
    pub on_command: Callback<Command>,
}

/// The box under the stage that holds a story or the inspector.
#[component]
pub fn Panel(Props { view, width, stage_height, targets, in_use, on_command }: &Props) -> Html {
    let onkeydown = use_callback(on_command.clone(), |event: KeyboardEvent, on_command| {
        if event.key() == "Escape" {
            on_command.emit(Command::ClosePanel);
        }
    });
    let run = &view.run;
    let Some(view) = &view.panel else { return Html::default() };
    let close = on_command.reform(|()| Command::ClosePanel);
    let is_narrow = *width < NARROW;
    let inner_width = width - if is_narrow { NARROW_EDGES } else { EDGES };
    let body = match &view.body {
        PanelBody::Story(story) => html! { <Story {run} view={story} width={inner_width} {on_command} /> },
        PanelBody::Inspection(inspection) => html! { <Inspector {run} {inspection} {on_command} /> },
        PanelBody::Gone => Html::default(),
    };
    html! {
        <div class={classes!("panel", is_narrow.then_some("narrow"))}
            role="group" aria-labelledby="panel-title" tabindex="-1" {onkeydown}>
            {tie(&view.tied_to, targets, *width, *stage_height)}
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
