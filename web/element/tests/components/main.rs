//! The real components, in a browser: `cargo xtask test wasm`.
#![cfg(target_arch = "wasm32")]

mod page;

use js_sys::Function;
use page::{drawn, mount};
use queuescope_native_digests::DIGESTS;
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const AFTER_THE_END: f64 = 1e6;

#[wasm_bindgen_test]
async fn every_figure_is_drawn_and_has_its_native_digest() {
    assert_eq!(DIGESTS.len(), queuescope_figures::names().len());
    for (name, digest) in DIGESTS {
        let page = mount(name).await;
        assert_eq!(page.reports("digest"), *digest, "{name}");
        assert!(page.picture().contains("<text"), "{name}");
    }
}

#[wasm_bindgen_test]
async fn each_slider_of_the_headline_changes_the_report_and_the_picture() {
    for (control, end, count) in [
        ("visibility", "min", "jobs.queue-counter.once"),
        ("retention", "min", "jobs.log-counter.missed"),
        ("crashes", "max", "jobs.log-search.duplicated"),
    ] {
        let page = mount("three-ways").await;
        page.seek(AFTER_THE_END).await;
        let (written, before) = (page.picture(), page.reports(count).as_f64());

        page.slide(control, end).await;
        assert!(page.reports(count).as_f64().unwrap() > before.unwrap(), "{control}");
        assert!(page.picture() != written, "{control}");
    }
}

#[wasm_bindgen_test]
async fn clicking_a_worker_crashes_it_and_its_order_goes_to_the_other_job() {
    let page = mount("dashboard-zero").await;
    page.seek(2.0).await;
    assert_eq!(page.reports("jobs.counter.once"), 0);

    page.click("Crash Search worker 1").await;
    page.seek(3.0).await;
    assert!(page.shows("Restart Search worker 1"));
    assert_eq!(page.reports("jobs.counter.once"), 1);
}

#[wasm_bindgen_test]
async fn buy_one_publishes_an_order() {
    let page = mount("checkout").await;
    page.seek(AFTER_THE_END).await;
    assert!(!page.shows("Counter, o2"));

    page.click("Buy one").await;
    page.seek(AFTER_THE_END).await;
    assert_eq!(page.reports("published"), 2);
    assert!(page.shows("Counter, o2: handled once"));
}

#[wasm_bindgen_test]
async fn two_figures_in_two_shadow_roots_take_their_own_clicks() {
    let (first, second) = (mount("checkout").await, mount("checkout").await);
    let published = || [&first, &second].map(|page| page.reports("published"));

    second.click("Buy one").await;
    assert_eq!(published(), [1, 2]);
    first.click("Buy one").await;
    assert_eq!(published(), [2, 2]);
}

#[wasm_bindgen_test]
async fn dropping_a_figure_stops_its_frames() {
    let waiting_frames = watch_frames();
    let page = mount("three-ways").await;
    let opening = page.picture();
    page.figure.situate(true, true, false, true, false);
    while page.picture() == opening || waiting_frames() != 1 {
        drawn().await;
    }

    drop(page.figure);
    drawn().await;
    assert_eq!(waiting_frames(), 0);
    assert_eq!(page.root.child_element_count(), 0);
}

/// Counts the frames that have been asked for, and have neither come nor been cancelled.
fn watch_frames() -> impl Fn() -> JsValue {
    let watch = Function::new_no_args(
        "const [request, cancel, waiting] = [requestAnimationFrame, cancelAnimationFrame, new Set()];
        window.requestAnimationFrame = (wake) => {
            const id = request((time) => (waiting.delete(id), wake(time)));
            return waiting.add(id), id;
        };
        window.cancelAnimationFrame = (id) => (waiting.delete(id), cancel(id));
        return () => waiting.size;",
    );
    let count = Function::from(watch.call0(&JsValue::NULL).unwrap());
    move || count.call0(&JsValue::NULL).unwrap()
}
