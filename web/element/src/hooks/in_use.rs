use std::cell::RefCell;

use gloo_events::EventListener;
use js_sys::WeakRef;
use web_sys::{Element, ShadowRoot};
use yew::prelude::*;

use crate::browser::dom::shadow_root;

/// The figure that the reader touched last.
struct Holder {
    /// It stands for the element, which stays in use when it is given another scenario. It is weak, so that an
    /// element which the page has dropped is freed.
    shadow: WeakRef<ShadowRoot>,
    in_use: UseStateSetter<bool>,
}

impl Holder {
    fn is(&self, shadow: &ShadowRoot) -> bool {
        self.shadow.deref().as_ref() == Some(shadow)
    }
}

thread_local!(static HOLDER: RefCell<Option<Holder>> = const { RefCell::new(None) });

/// Whether this is the figure that the reader touched last. Only that one may speak to a screen reader.
#[hook]
pub fn use_in_use(root: &NodeRef) -> bool {
    let in_use = use_state_eq(|| false);
    use_effect_with(root.clone(), {
        let in_use = in_use.setter();
        move |root| {
            let listeners = root.cast().and_then(|root| listen(&root, &in_use));
            move || drop(listeners)
        }
    });
    *in_use
}

fn listen(root: &Element, in_use: &UseStateSetter<bool>) -> Option<[EventListener; 2]> {
    let (shadow, frame) = (shadow_root(root)?, root.parent_element()?);
    if HOLDER.with_borrow(|holder| holder.as_ref().is_some_and(|holder| holder.is(&shadow))) {
        take_over(&shadow, in_use);
    }
    Some(["pointerdown", "focusin"].map(|event| {
        let (shadow, in_use) = (shadow.clone(), in_use.clone());
        EventListener::new(&frame, event, move |_| take_over(&shadow, &in_use))
    }))
}

fn take_over(shadow: &ShadowRoot, in_use: &UseStateSetter<bool>) {
    let previous = HOLDER.replace(Some(Holder { shadow: WeakRef::new(shadow), in_use: in_use.clone() }));
    if let Some(previous) = previous.filter(|previous| !previous.is(shadow)) {
        previous.in_use.set(false);
    }
    in_use.set(true);
}
