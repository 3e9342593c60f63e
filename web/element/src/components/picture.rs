mod painter;

use queuescope_scene::Part;
use yew::prelude::*;

use crate::same::Same;
use painter::Painter;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub parts: Same<Vec<Part>>,
}

/// A scene's shapes. Yew renders only the group that holds them, and a [`Painter`] keeps its children up to date.
#[component]
pub fn Picture(Props { parts }: &Props) -> Html {
    let group = use_node_ref();
    let painter = use_mut_ref(Painter::default);
    use_effect_with((group.clone(), parts.clone()), move |(group, parts)| {
        if let Some(group) = group.cast() {
            painter.borrow_mut().paint(&group, parts);
        }
    });
    html! { <g ref={group} class="picture" aria-hidden="true" /> }
}
