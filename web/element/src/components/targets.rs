use std::rc::Rc;

use queuescope_scene::{Action, Px, Target};
use web_sys::Element;
use yew::prelude::*;

use crate::browser::dom::{children, focus};
use crate::player::Command;

/// Targets whose centres are closer than this, up and down, count as one row.
const ROW_HEIGHT: f32 = 20.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// In reading order.
    pub targets: Rc<Vec<Target>>,
    pub on_command: Callback<Command>,
}

/// An invisible button over each part of the picture that can be pressed. Arrow keys move between them.
#[component]
pub fn Targets(Props { targets, on_command }: &Props) -> Html {
    let group = use_node_ref();
    let onclick = {
        let (targets, on_command) = (targets.clone(), on_command.clone());
        move |event: MouseEvent| {
            if let Some(index) = index_of_target(&targets, &event) {
                on_command.emit(Command::Act(targets[index].action));
            }
        }
    };
    let onkeydown = {
        let (targets, on_command, group) = (targets.clone(), on_command.clone(), group.clone());
        move |event: KeyboardEvent| {
            // These are the browser's shortcuts: Alt with an arrow, for one, goes back.
            if event.alt_key() || event.ctrl_key() || event.meta_key() {
                return;
            }
            let Some(index) = index_of_target(&targets, &event) else { return };
            let next = match event.key().as_str() {
                "Enter" | " " => {
                    on_command.emit(Command::Act(targets[index].action));
                    None
                }
                "ArrowRight" => Some(index + 1),
                "ArrowLeft" => index.checked_sub(1),
                "ArrowDown" => nearest(&targets, index, Direction::Down),
                "ArrowUp" => nearest(&targets, index, Direction::Up),
                "Home" => Some(0),
                "End" => Some(targets.len() - 1),
                _ => return,
            };
            event.prevent_default();
            if let Some(next) = next.and_then(|next| children(&group.cast()?).nth(next)) {
                focus(&next);
            }
        }
    };
    html! {
        <g ref={group} class="targets" {onclick} {onkeydown}>
            for (index, target) in targets.iter().enumerate() {
                <Button key={target.key.as_str()} target={target.clone()} is_first={index == 0} />
            }
        </g>
    }
}

#[derive(Properties, PartialEq)]
struct ButtonProps {
    target: Target,
    is_first: bool,
}

/// A component, so that the one target that changes in a frame is the only one written out again.
#[component]
fn Button(ButtonProps { target, is_first }: &ButtonProps) -> Html {
    let Target { key, area, radius, label, action } = target;
    // Tab enters the diagram, and stops at what changes the run. Arrows reach the rest.
    let is_tab_stop = *is_first || matches!(action, Action::Press(_) | Action::Crash(_) | Action::Restart(_));
    let [x, y, width, height, rx] = [area.x, area.y, area.w, area.h, *radius].map(|length| Px(length).to_string());
    html! {
        <rect data-target={key.clone()} {x} {y} {width} {height} {rx}
            role="button" tabindex={if is_tab_stop { "0" } else { "-1" }} aria-label={label.clone()}>
            <title>{label}</title>
        </rect>
    }
}

fn index_of_target(targets: &[Target], event: &Event) -> Option<usize> {
    let key = event.target_dyn_into::<Element>()?.get_attribute("data-target")?;
    targets.iter().position(|target| target.key == key)
}

#[derive(Clone, Copy)]
enum Direction {
    Up,
    Down,
}

/// The closest target in another row. Sideways distance counts double, so that a column is followed.
fn nearest(targets: &[Target], from: usize, direction: Direction) -> Option<usize> {
    let here = targets[from].area.centre();
    let distance_to = |target: &Target| {
        let there = target.area.centre();
        let ahead = match direction {
            Direction::Up => here.y - there.y,
            Direction::Down => there.y - here.y,
        };
        (ahead > ROW_HEIGHT).then(|| (ahead + 2.0 * (there.x - here.x).abs()) as u32)
    };
    let candidates = targets.iter().enumerate().filter_map(|(index, target)| Some((distance_to(target)?, index)));
    candidates.min().map(|(_, index)| index)
}
