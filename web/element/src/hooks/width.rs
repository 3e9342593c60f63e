use gloo_render::request_animation_frame;
use web_sys::Element;
use yew::prelude::*;

use crate::browser::observers::SizeObserver;

/// The figure's width in CSS pixels, or `None` until it has been measured.
#[hook]
pub fn use_width(root: &NodeRef) -> Option<i32> {
    let width = use_state_eq(|| None);
    use_effect_with(root.clone(), {
        let width = width.setter();
        move |root| {
            let observer = root.cast().map(|root| observe(root, width));
            move || drop(observer)
        }
    });
    *width
}

fn observe(root: Element, width: UseStateSetter<Option<i32>>) -> SizeObserver {
    let mut last = root.client_width();
    width.set(Some(last));
    let mut next_frame = None;
    SizeObserver::new(&root.clone(), move || {
        let measured = root.client_width();
        // A hidden figure has no width, and keeps its layout.
        if measured == 0 || measured == last {
            return;
        }
        last = measured;
        // Laying out at once would resize what is being observed, which browsers report as an error.
        let width = width.clone();
        next_frame.replace(request_animation_frame(move |_| width.set(Some(measured))));
    })
}
