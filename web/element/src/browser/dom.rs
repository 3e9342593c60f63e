//! Finding and focusing elements.

use gloo_utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement, MediaQueryList, ShadowRoot};

pub fn find(root: &Element, selector: &str) -> Option<Element> {
    root.query_selector(selector).ok().flatten()
}

pub fn children(parent: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(parent.first_element_child(), Element::next_element_sibling)
}

/// `None` if the element has been taken out of its shadow root.
pub fn shadow_root(element: &Element) -> Option<ShadowRoot> {
    element.get_root_node().dyn_into().ok()
}

pub fn media_query(query: &str) -> Option<MediaQueryList> {
    window().match_media(query).ok().flatten()
}

/// Also scrolls the element into view.
pub fn focus(element: &Element) {
    focus_with(element, &FocusOptions::new());
}

pub fn focus_without_scrolling(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    focus_with(element, &options);
}

fn focus_with(element: &Element, options: &FocusOptions) {
    // SVG elements have the same method. An element that refuses focus leaves it where it was.
    let _ = element.unchecked_ref::<HtmlElement>().focus_with_options(options);
}
