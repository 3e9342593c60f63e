//! Observers of one element, and listeners to the whole page.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortSignal, AddEventListenerOptions, Element, EventTarget, IntersectionObserver, IntersectionObserverEntry,
    IntersectionObserverInit, ResizeObserver,
};

/// Tells when an element's size changes, and once at first.
pub struct SizeObserver {
    observer: ResizeObserver,
    _callback: Closure<dyn FnMut()>,
}

impl SizeObserver {
    pub fn new(element: &Element, on_resize: impl FnMut() + 'static) -> Self {
        let callback = Closure::<dyn FnMut()>::new(on_resize);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).expect("the callback is a function");
        observer.observe(element);
        Self { observer, _callback: callback }
    }
}

impl Drop for SizeObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Tells whether an element is in the viewport: each time that changes, and once at first.
pub struct ViewportObserver {
    observer: IntersectionObserver,
    _callback: Closure<dyn FnMut(Array)>,
}

impl ViewportObserver {
    /// `margin` grows or shrinks the viewport, and is written as in CSS.
    pub fn new(element: &Element, margin: &str, mut on_change: impl FnMut(bool) + 'static) -> Self {
        let callback = Closure::<dyn FnMut(Array)>::new(move |entries: Array| {
            for entry in entries {
                on_change(entry.unchecked_into::<IntersectionObserverEntry>().is_intersecting());
            }
        });
        let options = IntersectionObserverInit::new();
        options.set_root_margin(margin);
        let observer = IntersectionObserver::new_with_options(callback.as_ref().unchecked_ref(), &options)
            .expect("the margin is valid");
        observer.observe(element);
        Self { observer, _callback: callback }
    }
}

impl Drop for ViewportObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// A listener on something that outlives the figure, such as the document.
///
/// Unlike gloo's, it is also removed when `signal` aborts. No destructor runs after a trap, and a listener that was
/// left behind would keep the broken instance's memory for as long as the page is open.
pub struct PageListener {
    target: EventTarget,
    event: &'static str,
    callback: Closure<dyn FnMut()>,
}

impl PageListener {
    pub fn new(
        target: &EventTarget,
        event: &'static str,
        signal: &AbortSignal,
        on_event: impl FnMut() + 'static,
    ) -> Self {
        let callback = Closure::<dyn FnMut()>::new(on_event);
        let options = AddEventListenerOptions::new();
        options.set_signal(signal);
        target
            .add_event_listener_with_callback_and_add_event_listener_options(
                event,
                callback.as_ref().unchecked_ref(),
                &options,
            )
            .expect("the callback is a function");
        Self { target: target.clone(), event, callback }
    }
}

impl Drop for PageListener {
    fn drop(&mut self) {
        self.target
            .remove_event_listener_with_callback(self.event, self.callback.as_ref().unchecked_ref())
            .expect("the callback is a function");
    }
}
