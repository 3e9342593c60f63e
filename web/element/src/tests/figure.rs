//! A figure in a shadow root of its own, as the element mounts it, and what a reader can do to it and see of it.

use std::cell::RefCell;
use std::rc::Rc;

use futures::StreamExt;
use futures::channel::mpsc;
use gloo_utils::{body, document};
use js_sys::{Array, JSON, Object, Reflect};
use queuescope_format::report::Report;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::{
    AbortController, Element, Event, EventInit, HtmlInputElement, HtmlSelectElement, KeyboardEvent, KeyboardEventInit,
    ShadowRoot, ShadowRootInit, ShadowRootMode,
};

use super::clock;
use crate::FigureHandle;
use crate::browser::dom::{find, focus};
use crate::browser::observers::ViewportObserver;
use crate::browser::tasks::next_task;

/// The scrubber's last notch.
pub const END: u32 = 200;
pub const SITE: &str = "https://example.org/queuescope/";
const IN_VIEW: &str = "position: fixed; top: 0; left: 0; width: 900px; --qs-max-height: none";

pub struct Figure {
    pub handle: FigureHandle,
    shadow: ShadowRoot,
    notices: Rc<RefCell<Vec<Value>>>,
}

/// Lets Yew render. With the fake clock it never puts work off beyond the present task.
pub async fn drawn() {
    next_task().await;
}

/// Waits until figures have heard their size and whether they are in view: a browser tells all its observers at once.
pub async fn observed() {
    let (sender, mut receiver) = mpsc::unbounded();
    let _observer = ViewportObserver::new(&body(), "0px", move |_| sender.unbounded_send(()).unwrap());
    receiver.next().await;
    drawn().await;
}

pub fn to_js(value: &Value) -> JsValue {
    JSON::parse(&value.to_string()).unwrap()
}

/// Its words, with every kind of space as a plain one.
pub fn words(element: &Element) -> String {
    element.text_content().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{text:?} does not contain {part:?}");
}

/// A stand-in for the element, which keeps the notices that it hears.
fn host(notices: Rc<RefCell<Vec<Value>>>, waiting_calls: &Value) -> JsValue {
    let calls = Array::from(&to_js(waiting_calls));
    let notify = move |notice: JsValue| {
        // Edits hold numbers that JSON cannot.
        Reflect::delete_property(notice.unchecked_ref::<Object>(), &"edits".into()).unwrap();
        notices.borrow_mut().push(serde_wasm_bindgen::from_value(notice).unwrap());
    };
    let host = Object::new();
    for (name, member) in [
        ("signal", AbortController::new().unwrap().signal().into()),
        ("enter", Closure::<dyn Fn()>::new(|| ()).into_js_value()),
        ("opened", Closure::<dyn Fn() -> Array>::new(move || calls.clone()).into_js_value()),
        ("notify", Closure::<dyn Fn(JsValue)>::new(notify).into_js_value()),
    ] {
        Reflect::set(&host, &name.into(), &member).unwrap();
    }
    host.into()
}

impl Figure {
    /// It is in view, so it plays as soon as the clock advances.
    pub async fn built_in(name: &str) -> Self {
        Self::open(json!({ "figure": name }), json!({})).await
    }

    pub async fn open(source: Value, attributes: Value) -> Self {
        Self::open_with_calls(source, attributes, json!([])).await
    }

    /// `calls` are those that the page made before the figure was there.
    pub async fn open_with_calls(source: Value, attributes: Value, calls: Value) -> Self {
        let figure = Self::mount(source, attributes, calls);
        drawn().await;
        observed().await;
        figure
    }

    /// Waits for nothing.
    pub fn mount(source: Value, attributes: Value, calls: Value) -> Self {
        clock::install();
        let [element, container] = ["div"; 2].map(|tag| document().create_element(tag).unwrap());
        element.set_attribute("style", IN_VIEW).unwrap();
        let shadow = element.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap();
        shadow.append_child(&container).unwrap();
        body().append_child(&element).unwrap();

        let notices = Rc::default();
        let host = host(Rc::clone(&notices), &calls).unchecked_into();
        let options =
            json!({ "source": source, "attributes": attributes, "site": { "folder": SITE, "bundled": false } });
        let handle = FigureHandle::new(container, to_js(&options), host).unwrap();
        Self { handle, shadow, notices }
    }

    /// The element that the figure is mounted in.
    pub fn container(&self) -> Element {
        self.shadow.first_element_child().unwrap()
    }

    /// Adds to the style of the figure's element, as the page might.
    pub async fn restyle(&self, style: &str) {
        self.shadow.host().set_attribute("style", &format!("{IN_VIEW}; {style}")).unwrap();
        observed().await;
    }

    // What the element does and hears.

    pub async fn call(&self, call: Value) {
        self.handle.apply(to_js(&call)).unwrap();
        drawn().await;
    }

    /// Pauses at a simulated time.
    pub async fn seek(&self, seconds: f64) {
        self.call(json!("pause")).await;
        self.call(json!({ "seek": seconds * 1_000.0 })).await;
    }

    pub fn try_report(&self) -> Option<Report> {
        serde_wasm_bindgen::from_value(self.handle.report().unwrap()).unwrap()
    }

    pub fn report(&self) -> Report {
        self.try_report().expect("the run is over")
    }

    /// The notices that settle `ready`, and the names of events, since this was last called.
    pub fn take_news(&self) -> Vec<String> {
        let describe = |notice: Value| match notice["type"].as_str().unwrap() {
            "appeared" | "edited" | "moved" => None,
            "event" => Some(notice["name"].as_str().unwrap().to_owned()),
            "failed" => Some(format!("failed: {}", notice["message"].as_str().unwrap())),
            other => Some(other.to_owned()),
        };
        self.notices.take().into_iter().filter_map(describe).collect()
    }

    // What a reader sees.

    pub fn has(&self, selector: &str) -> bool {
        find(&self.container(), selector).is_some()
    }

    #[track_caller]
    pub fn find(&self, selector: &str) -> Element {
        find(&self.container(), selector).unwrap_or_else(|| panic!("nothing matches {selector}"))
    }

    pub fn all(&self, selector: &str) -> Vec<Element> {
        let found = self.shadow.query_selector_all(selector).unwrap();
        Array::from(&found).iter().map(JsCast::unchecked_into).collect()
    }

    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        words(&self.find(selector))
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.all(selector).iter().map(words).collect()
    }

    /// The button, if it is displayed, whose accessible name is this.
    pub fn try_button(&self, name: &str) -> Option<Element> {
        let is_displayed = |button: &Element| button.get_bounding_client_rect().width() > 0.0;
        self.all("button, [role=button]").into_iter().filter(is_displayed).find(|button| name_of(button) == name)
    }

    #[track_caller]
    pub fn button(&self, name: &str) -> Element {
        self.try_button(name).unwrap_or_else(|| panic!("no button is called {name}"))
    }

    pub fn is_enabled(&self, tool: &str) -> bool {
        self.button(tool).get_attribute("aria-disabled").as_deref() == Some("false")
    }

    pub fn is_playing(&self) -> bool {
        self.try_button("Pause").is_some()
    }

    /// A ledger cell on a job's card.
    pub fn cell(&self, job: &str, message: &str) -> Element {
        self.find(&format!("[data-target='cell:{job}:{message}']"))
    }

    pub fn slider(&self, control: &str) -> HtmlInputElement {
        self.find(&format!("#control-{control}")).unchecked_into()
    }

    pub fn notch(&self) -> u32 {
        self.find(".scrubber input").unchecked_into::<HtmlInputElement>().value_as_number() as u32
    }

    /// Every shape, in a form that does not depend on the order in which its attributes were set.
    pub fn picture(&self) -> Vec<String> {
        let describe = |shape: &Element| {
            let names = shape.get_attribute_names().into_iter().filter_map(|name| name.as_string());
            let mut attributes: Vec<String> =
                names.map(|name| format!("{name}={}", shape.get_attribute(&name).unwrap())).collect();
            attributes.sort();
            format!("{} {} {}", shape.local_name(), attributes.join(" "), words(shape))
        };
        self.all(".stage .picture g > :not(g)").iter().map(describe).collect()
    }

    pub fn has_messages_in_flight(&self) -> bool {
        self.has(".stage .picture > g:last-child > *")
    }

    pub fn focused(&self) -> Option<Element> {
        self.shadow.active_element()
    }

    /// What a pointer would press at the middle of this element.
    pub fn on_top_of(&self, element: &Element) -> Option<Element> {
        let bounds = element.get_bounding_client_rect();
        let (x, y) = (bounds.x() + bounds.width() / 2.0, bounds.y() + bounds.height() / 2.0);
        self.shadow.element_from_point(x as f32, y as f32)
    }

    // What a reader does.

    pub async fn press(&self, button: &str) {
        click(&self.button(button)).await;
    }

    pub async fn scrub(&self, notch: u32) {
        slide(&self.find(".scrubber input").unchecked_into(), &notch.to_string()).await;
    }

    /// `end` is the slider's `min` or `max`.
    pub async fn slide_to(&self, control: &str, end: &str) {
        let slider = self.slider(control);
        slide(&slider, &slider.get_attribute(end).unwrap()).await;
    }

    pub async fn choose_speed(&self, label: &str) {
        let menu: HtmlSelectElement = self.find("select").unchecked_into();
        menu.set_value(label);
        fire(&menu, "change").await;
    }

    /// Presses a key on what has focus, and says whether the figure kept it from the browser.
    pub async fn key(&self, key: &str) -> bool {
        self.key_with(key, &KeyboardEventInit::new()).await
    }

    pub async fn key_with(&self, key: &str, modifiers: &KeyboardEventInit) -> bool {
        modifiers.set_key(key);
        modifiers.set_bubbles(true);
        modifiers.set_composed(true);
        modifiers.set_cancelable(true);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", modifiers).unwrap();
        self.focused().expect("something has focus").dispatch_event(&event).unwrap();
        drawn().await;
        event.default_prevented()
    }
}

impl Drop for Figure {
    fn drop(&mut self) {
        self.shadow.host().remove();
    }
}

pub fn name_of(element: &Element) -> String {
    element.get_attribute("aria-label").unwrap_or_else(|| words(element))
}

/// As with a pointer, the element takes focus first.
pub async fn click(element: &Element) {
    focus(element);
    fire(element, "click").await;
}

pub async fn slide(slider: &HtmlInputElement, value: &str) {
    slider.set_value(value);
    fire(slider, "input").await;
}

async fn fire(target: &Element, kind: &str) {
    let options = EventInit::new();
    options.set_bubbles(true);
    options.set_composed(true);
    target.dispatch_event(&Event::new_with_event_init_dict(kind, &options).unwrap()).unwrap();
    drawn().await;
}
