//! Keeps the dialog in view in an iframe that is taller than the reader's window.
//!
//! A modal dialog is centred in its own frame, however little of that frame the page around it shows.

use futures::channel::oneshot;
use gloo_utils::{document, window};
use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleSheet, Element, IntersectionObserver, IntersectionObserverEntry, ShadowRoot};

use crate::browser::dom::shadow_root;

/// If less of the frame than this is in view, the dialog runs on past the window's edge, a scroll away.
const LEAST_ROOM: f64 = 240.0;

pub fn is_inside() -> bool {
    let window = window();
    window.parent().ok().flatten().is_some_and(|parent| !Object::is(&parent, &window))
}

/// While it lives, the dialog keeps to the part of the frame that was in view when it was made.
pub struct DialogBounds {
    shadow: ShadowRoot,
    sheet: CssStyleSheet,
}

impl DialogBounds {
    /// `None` outside an iframe. `container` is in the dialog's shadow root.
    pub async fn measure(container: &Element) -> Option<Self> {
        let shadow = shadow_root(container).filter(|_| is_inside())?;
        let probe = document().create_element("div").ok()?;
        probe.set_class_name("viewport-probe");
        shadow.append_child(&probe).ok()?;
        let seen = intersection(&probe).await;
        probe.remove();

        let seen = seen.filter(IntersectionObserverEntry::is_intersecting)?;
        let in_view = seen.intersection_rect();
        let (above, below) = margins(in_view.top(), in_view.bottom(), seen.bounding_client_rect().height());
        let sheet = CssStyleSheet::new().ok()?;
        sheet.replace_sync(&format!("dialog {{ --unseen-above: {above}px; --unseen-below: {below}px; }}")).ok()?;
        shadow.set_adopted_style_sheets(&shadow.adopted_style_sheets().concat(&Array::of1(&sheet)));
        Some(Self { shadow, sheet })
    }
}

impl Drop for DialogBounds {
    fn drop(&mut self) {
        let others = self.shadow.adopted_style_sheets().filter(&mut |sheet, _, _| !Object::is(&sheet, &self.sheet));
        self.shadow.set_adopted_style_sheets(&others);
    }
}

/// With the top window, which an observer is told of even across origins.
async fn intersection(element: &Element) -> Option<IntersectionObserverEntry> {
    let (sender, receiver) = oneshot::channel();
    let callback = Closure::once(move |entries: Array| drop(sender.send(entries.get(0))));
    let observer = IntersectionObserver::new(callback.as_ref().unchecked_ref()).ok()?;
    observer.observe(element);
    let entry = receiver.await;
    observer.disconnect();
    Some(entry.ok()?.unchecked_into())
}

/// How much to leave free above and below, in a frame that is in view from `top` to `bottom`.
fn margins(top: f64, bottom: f64, height: f64) -> (f64, f64) {
    let above = top.min(height - LEAST_ROOM).max(0.0);
    (above, (height - bottom.max(above + LEAST_ROOM)).max(0.0))
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn the_dialog_gets_what_is_in_view_and_never_a_sliver() {
        assert_eq!(margins(900.0, 1_500.0, 2_000.0), (900.0, 500.0));
        assert_eq!(margins(0.0, 50.0, 2_000.0), (0.0, 2_000.0 - LEAST_ROOM));
        assert_eq!(margins(1_950.0, 2_000.0, 2_000.0), (2_000.0 - LEAST_ROOM, 0.0));
        assert_eq!(margins(20.0, 100.0, 100.0), (0.0, 0.0));
    }
}
