use std::rc::Rc;

use queuescope_scene::{Part, Px, Target};
use yew::prelude::*;

use super::picture::Picture;
use super::targets::Targets;
use crate::player::Command;
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub width: f32,
    pub height: f32,
    pub parts: Same<Vec<Part>>,
    pub targets: Rc<Vec<Target>>,
    pub on_command: Callback<Command>,
}

/// A scene: its picture, under a layer of targets that pointers and keyboards can press.
#[component]
pub fn Diagram(Props { width, height, parts, targets, on_command }: &Props) -> Html {
    let view_box = format!("0 0 {} {}", Px(*width), Px(*height));
    html! {
        <div class="stage">
            <svg viewBox={view_box} role="group" aria-label="Diagram. Arrow keys move between its parts.">
                <Picture parts={parts.clone()} />
                <Targets {targets} {on_command} />
            </svg>
        </div>
    }
}
