use queuescope_scene::{Px, Room};
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub room: Room,
    /// What the run on show needs.
    pub height: f32,
    /// Whether the reader has changed the run.
    pub is_edited: bool,
    pub children: Html,
}

/// All that is under the heading. Its height holds still, so that a control stays under the reader's hand.
///
/// It does not shrink while the reader's changes last. While a slider is held it does not grow either: the stage is
/// scaled down instead, until the slider is let go.
#[component]
pub fn SteadyBody(Props { room, height, is_edited, children }: &Props) -> Html {
    let body = use_node_ref();
    let held_height = use_state_eq(|| None);
    let tallest = use_mut_ref(|| (*room, *height));
    let (earlier_room, earlier_height) = *tallest.borrow();
    let keeps_height = *is_edited && earlier_room == *room && earlier_height <= room.height;
    let least_height = if keeps_height { height.max(earlier_height) } else { *height };
    tallest.replace((*room, least_height));

    let hold = use_callback((body.clone(), held_height.setter()), |event: PointerEvent, (body, held_height)| {
        let target = event.target_dyn_into::<Element>();
        if event.button() == 0 && target.is_some_and(|target| target.matches(".control input") == Ok(true)) {
            held_height.set(body.cast::<Element>().map(|body| body.get_bounding_client_rect().height() as f32));
        }
    });
    let release = use_callback(held_height.setter(), |_: PointerEvent, held_height| held_height.set(None));

    html! {
        <>
            // It shares the body's cell of the grid. As SVG, its height is an attribute and not a style.
            <svg class="strut" aria-hidden="true" height={Px(held_height.unwrap_or(least_height)).to_string()} />
            <div class={classes!("body", held_height.map(|_| "held"))} ref={body}
                onpointerdown={hold} onpointerup={&release} onpointercancel={release}>
                {children.clone()}
            </div>
        </>
    }
}
