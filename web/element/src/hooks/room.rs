use gloo_render::request_animation_frame;
use queuescope_scene::Room;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::dom::media_query;
use crate::browser::observers::SizeObserver;

/// The space that the figure may take, or `None` until it has been measured.
///
/// `gauge` is an unseen box, as wide as the figure and as tall as the style sheet lets the figure's frame be.
#[hook]
pub fn use_room(root: &NodeRef, gauge: &NodeRef) -> Option<Room> {
    let room = use_state_eq(|| None);
    use_effect_with((root.clone(), gauge.clone()), {
        let room = room.setter();
        move |(root, gauge)| {
            let observer = root.cast().zip(gauge.cast()).map(|(root, gauge)| observe(root, gauge, room));
            move || drop(observer)
        }
    });
    *room
}

fn observe(root: Element, gauge: Element, room: UseStateSetter<Option<Room>>) -> SizeObserver {
    // Some phones' browsers resize the window itself as their bars slide away, and then even `svh` changes.
    let has_sliding_bars = media_query("(pointer: coarse)").is_some_and(|query| query.matches());
    let mut last = measure(&root, &gauge);
    room.set(Some(last));
    let mut next_frame = None;
    SizeObserver::new(&gauge.clone(), move || {
        let measured = measure(&root, &gauge);
        // A hidden figure has no width, and keeps its layout.
        if measured.width == 0.0 || measured == last || (has_sliding_bars && measured.width == last.width) {
            return;
        }
        last = measured;
        // Laying out at once would resize what is being observed, which browsers report as an error.
        let room = room.clone();
        next_frame.replace(request_animation_frame(move |_| room.set(Some(measured))));
    })
}

fn measure(root: &Element, gauge: &Element) -> Room {
    let frame_padding = root.parent_element().map_or(0, |frame| frame.client_height() - root.client_height());
    let height = match gauge.client_height() {
        // `--qs-max-height` is `none`.
        0 => f32::INFINITY,
        height => (height - frame_padding) as f32,
    };
    Room { width: gauge.client_width() as f32, height }
}
