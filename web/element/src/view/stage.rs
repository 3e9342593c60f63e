//! The stage: the picture, under a layer of targets that pointers and keyboards can press.

use std::rc::Rc;

use queuescope_scene::{Action, Px, Scene, Target};
use web_sys::Element;
use yew::prelude::*;

use super::focus::{find, focus};
use super::memo::memo;
use crate::player::Command;

/// The view leaves `picture` empty, for a `Picture` to fill.
pub fn view(scene: Scene, picture: &NodeRef, send: &Callback<Command>) -> Html {
    let (width, height) = (Px(scene.width), Px(scene.height));
    html! {
        <div class="stage">
            <svg viewBox={format!("0 0 {width} {height}")} role="group" aria-label="Diagram. Arrow keys move between its parts.">
                <g ref={picture} class="picture" aria-hidden="true" />
                {memo((Rc::new(scene.targets), send.clone()), |(all, send)| targets(all, send))}
            </svg>
        </div>
    }
}

fn targets(targets: &Rc<Vec<Target>>, send: &Callback<Command>) -> Html {
    let rects = targets.iter().enumerate().map(|(index, target)| {
        // Tab stops at what changes the run; arrows reach the rest.
        let stop = index == 0 || matches!(target.action, Action::Press(_) | Action::Crash(_) | Action::Restart(_));
        let [x, y, width, height, rx] = [target.area.x, target.area.y, target.area.w, target.area.h, target.radius]
            .map(|length| Px(length).to_string());
        html! {
            <rect key={&*target.key} data-target={target.key.clone()} {x} {y} {width} {height} {rx}
                role="button" tabindex={if stop { "0" } else { "-1" }} aria-label={target.label.clone()}>
                <title>{&target.label}</title>
            </rect>
        }
    });
    let (all, press) = (targets.clone(), send.clone());
    let onclick = move |event: MouseEvent| {
        if let Some((index, _)) = aimed_at(&all, &event) {
            press.emit(Command::Act(all[index].action));
        }
    };
    let (all, press) = (targets.clone(), send.clone());
    let onkeydown = move |event: KeyboardEvent| {
        // Alt with an arrow, for one, is the browser's way back.
        let plain = !(event.alt_key() || event.ctrl_key() || event.meta_key());
        let Some((index, element)) = aimed_at(&all, &event).filter(|_| plain) else { return };
        let next = match event.key().as_str() {
            "Enter" | " " => {
                press.emit(Command::Act(all[index].action));
                None
            }
            "ArrowRight" => all.get(index + 1),
            "ArrowLeft" => all.get(index.wrapping_sub(1)),
            "ArrowDown" => nearest(&all, &all[index], 1.0),
            "ArrowUp" => nearest(&all, &all[index], -1.0),
            "Home" => all.first(),
            "End" => all.last(),
            _ => return,
        };
        event.prevent_default();
        let selector = next.map(|next| format!("[data-target=\"{}\"]", next.key));
        if let Some(next) = selector.zip(element.parent_element()).and_then(|(selector, group)| find(&group, &selector))
        {
            focus(&next);
        }
    };
    html! { <g class="targets" {onclick} {onkeydown}>{rects.collect::<Html>()}</g> }
}

fn aimed_at(targets: &[Target], event: &Event) -> Option<(usize, Element)> {
    let element: Element = event.target_unchecked_into();
    let key = element.get_attribute("data-target")?;
    Some((targets.iter().position(|target| target.key == key)?, element))
}

/// The closest target below (`side` 1) or above (-1), where sideways distance counts double.
fn nearest<'a>(targets: &'a [Target], from: &Target, side: f32) -> Option<&'a Target> {
    let here = from.area.centre();
    let offset = |target: &Target| (target.area.centre().x - here.x, (target.area.centre().y - here.y) * side);
    let beyond = targets.iter().filter(|target| offset(target).1 > 20.0);
    beyond.min_by_key(|target| (2.0 * offset(target).0.abs() + offset(target).1) as u32)
}
