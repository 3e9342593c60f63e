use queuescope_scene::{Action, Px, Target};
use yew::prelude::*;

/// Between the stage and the panel. The style sheet has the same.
const GAP: f32 = 14.0;
/// The line keeps clear of the panel's round corners.
const CORNER: f32 = 14.0;
const RING_RADIUS: f32 = 7.0;

/// A line from the top of the panel to the stage's target for the first of these `actions` that has one.
pub fn tie(actions: &[Action], targets: &[Target], width: f32, stage_height: f32) -> Option<Html> {
    // A message in a broker has the same action as its cell, but comes and goes.
    let is_cell = |target: &Target| target.key.starts_with("cell:");
    let stays = |target: &&Target| is_cell(target) || target.key.starts_with("inspect:");
    let target =
        actions.iter().find_map(|action| targets.iter().filter(stays).find(|known| known.action == *action))?;

    let (area, top) = (target.area, stage_height + GAP);
    let middle = area.centre().x;
    let is_in_the_way = |other: &Target| other.area.y > area.y && (other.area.x..other.area.right()).contains(&middle);
    // From the ring's side, the line passes between the cells beneath and does not strike one out.
    let (x, y) = if is_cell(target) && targets.iter().any(|other| is_cell(other) && is_in_the_way(other)) {
        (area.right(), area.bottom() - RING_RADIUS)
    } else {
        (middle.min(width - CORNER).max(CORNER), area.bottom())
    };
    let line = format!("M{} {}V0", Px(x), Px(y - top));
    let [cx, x, y, width, height, rx] =
        [x, area.x, area.y - top, area.w, area.h, RING_RADIUS].map(|length| Px(length).to_string());
    Some(html! {
        <svg class="tie" aria-hidden="true">
            <path d={line} />
            if is_cell(target) {
                <rect {x} {y} {width} {height} {rx} />
            }
            <circle {cx} r="3" />
        </svg>
    })
}
