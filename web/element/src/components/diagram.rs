use std::rc::Rc;

use queuescope_scene::{Part, Px, Target};
use yew::prelude::*;

use super::picture::Picture;
use super::tabs::{CHOSEN_TAB_ID, STAGE_ID};
use super::targets::Targets;
use crate::player::Command;
use crate::same::Same;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub width: f32,
    pub height: f32,
    pub parts: Same<Vec<Part>>,
    pub targets: Rc<Vec<Target>>,
    pub has_tabs: bool,
    pub on_command: Callback<Command>,
}

/// A scene: its picture, under a layer of targets that pointers and keyboards can press.
#[component]
pub fn Diagram(Props { width, height, parts, targets, has_tabs, on_command }: &Props) -> Html {
    let view_box = format!("0 0 {} {}", Px(*width), Px(*height));
    html! {
        <div class="stage" id={STAGE_ID} role={has_tabs.then_some("tabpanel")} aria-labelledby={has_tabs.then_some(CHOSEN_TAB_ID)}>
            <svg viewBox={view_box} preserveAspectRatio="xMidYMin" role="group" aria-label="Diagram. Arrow keys move between its parts.">
                <Picture parts={parts.clone()} />
                <Targets {targets} {on_command} />
            </svg>
        </div>
    }
}
