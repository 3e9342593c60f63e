use queuescope_scene::Px;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// A [`percent`].
    pub filled: AttrValue,
    /// SVG to draw on top, with its origin at the left end of the rail.
    #[prop_or_default]
    pub children: Html,
}

/// The rail behind a slider, filled as far as its thumb. It is SVG so that its lengths are attributes, not styles.
#[component]
pub fn Track(Props { filled, children }: &Props) -> Html {
    html! {
        <svg class="track" aria-hidden="true">
            <rect class="fill-tray rail" x="-10" y="-3" width="100%" height="6" rx="3" />
            <line class="stroke-ink" x1="-7" x2={filled} stroke-width="6" />
            {children.clone()}
        </svg>
    }
}

/// A place along a track.
pub fn percent(part: u32, whole: u32) -> String {
    format!("{}%", Px(100.0 * part as f32 / whole.max(1) as f32))
}

/// The value of the slider that was moved.
pub fn slider_value(event: &InputEvent) -> u64 {
    event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64
}
