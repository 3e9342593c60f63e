//! A figure in a shadow root of its own, as the loader mounts it, and what a reader can do to it.

use js_sys::{JSON, Promise, Reflect};
use queuescope_element::{Figure, Source};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Event, EventInit, HtmlInputElement, ShadowRootInit, ShadowRootMode};

pub struct Mounted {
    pub figure: Figure,
    pub root: Element,
}

/// On a slow frame Yew leaves the rest to a timer. Timers are numbered in order, so a gap means that it set one.
pub async fn drawn() {
    let mut before = None;
    loop {
        let mut id = 0;
        let timer = Promise::new(&mut |resolve, _| {
            id = web_sys::window().unwrap().set_timeout_with_callback(&resolve).unwrap();
        });
        JsFuture::from(timer).await.unwrap();
        if before.replace(id) == Some(id - 1) {
            return;
        }
    }
}

/// It is out of sight, so it does not play until it is told that it can be seen.
pub async fn mount(name: &str) -> Mounted {
    let document = web_sys::window().unwrap().document().unwrap();
    let [host, root] = ["div"; 2].map(|tag| document.create_element(tag).unwrap());
    host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap().append_child(&root).unwrap();
    document.body().unwrap().append_child(&host).unwrap();
    let source = Source::built_in(name, queuescope_figures::json(name).unwrap()).unwrap();
    let mut opening = source.open("").unwrap();
    assert_eq!(opening.advance(), None);
    let host = js_sys::eval("({ enter() {}, drawn() {} })").unwrap().unchecked_into();
    let figure = Figure::mount(root.clone(), opening, 900.0, host).unwrap();
    drawn().await;
    Mounted { figure, root }
}

async fn fire(target: &Element, kind: &str) {
    let options = EventInit::new();
    options.set_bubbles(true);
    options.set_composed(true);
    target.dispatch_event(&Event::new_with_event_init_dict(kind, &options).unwrap()).unwrap();
    drawn().await;
}

impl Mounted {
    pub fn find(&self, selector: &str) -> Element {
        self.root.query_selector(selector).unwrap().unwrap_or_else(|| panic!("nothing matches {selector}"))
    }

    pub fn shows(&self, label: &str) -> bool {
        self.root.query_selector(&format!("[aria-label^='{label}']")).unwrap().is_some()
    }

    pub fn picture(&self) -> String {
        self.find(".picture").inner_html()
    }

    /// The value at a dotted path in the report.
    pub fn reports(&self, path: &str) -> JsValue {
        path.split('.')
            .fold(JSON::parse(&self.figure.report()).unwrap(), |table, key| Reflect::get(&table, &key.into()).unwrap())
    }

    pub async fn seek(&self, seconds: f64) {
        self.figure.seek(seconds * 1_000.0);
        drawn().await;
    }

    pub async fn click(&self, label: &str) {
        fire(&self.find(&format!("[aria-label='{label}']")), "click").await;
    }

    /// `end` is the slider's `min` or `max`.
    pub async fn slide(&self, control: &str, end: &str) {
        let slider = self.find(&format!("#control-{control}"));
        slider.unchecked_ref::<HtmlInputElement>().set_value(&slider.get_attribute(end).unwrap());
        fire(&slider, "input").await;
    }
}
