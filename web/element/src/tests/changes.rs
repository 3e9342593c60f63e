//! Sliders, clicks, undo and reset.

use serde_json::json;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

use super::clock;
use super::figure::{END, Figure, assert_contains, name_of, to_js};
use queuescope_format::report::Report;

#[wasm_bindgen_test]
async fn each_slider_of_the_headline_changes_who_gets_what_and_keeps_the_playhead() {
    type Count = fn(&Report) -> u64;
    let cases: [(&str, &str, Count); 3] = [
        ("visibility", "min", |report| report.jobs["queue-counter"].once),
        ("retention", "min", |report| report.jobs["log-counter"].missed),
        ("crashes", "max", |report| report.jobs["log-search"].duplicated),
    ];
    for (control, end, count) in cases {
        let figure = Figure::built_in("three-ways").await;
        figure.scrub(END).await;
        let (picture, ledger, before) = (figure.picture(), figure.text("table"), figure.report());
        figure.seek(12.5).await;

        figure.slide_to(control, end).await;

        assert!(figure.is_enabled("Undo"), "{control}");
        assert_eq!(figure.text(".clock"), "12.5 s", "{control}");
        assert!(count(&figure.report()) > count(&before), "{control}");
        figure.scrub(END).await;
        assert_ne!(figure.text("table"), ledger, "{control}");
        assert_ne!(figure.picture(), picture, "{control}");
    }
}

#[wasm_bindgen_test]
async fn clicking_a_worker_crashes_it_and_its_order_goes_to_the_other_job() {
    let figure = Figure::built_in("dashboard-zero").await;
    figure.seek(2.0).await;
    assert_eq!(figure.report().jobs["counter"].once, 0);

    figure.press("Crash Search worker 1").await;
    figure.seek(3.0).await;
    assert!(figure.try_button("Restart Search worker 1").is_some());
    assert_eq!(figure.report().jobs["counter"].once, 1);
}

#[wasm_bindgen_test]
async fn buy_one_publishes_an_order() {
    let figure = Figure::built_in("checkout").await;
    figure.scrub(END).await;
    assert!(!figure.has("[aria-label^='Counter, o2']"));

    figure.press("Buy one").await;
    figure.scrub(END).await;
    assert_eq!(figure.report().published, 2);
    assert_contains(&name_of(&figure.cell("counter", "o2")), "Counter, o2: handled once");
}

#[wasm_bindgen_test]
async fn two_figures_in_two_shadow_roots_take_their_own_clicks() {
    let (first, second) = (Figure::built_in("checkout").await, Figure::built_in("checkout").await);
    let published = || [&first, &second].map(|figure| figure.report().published);

    second.press("Buy one").await;
    assert_eq!(published(), [1, 2]);
    first.press("Buy one").await;
    assert_eq!(published(), [2, 2]);
}

#[wasm_bindgen_test]
async fn acting_in_the_past_forks_the_run_from_there_and_undo_and_reset_return() {
    let figure = Figure::built_in("dashboard-zero").await;
    let written = figure.report();
    figure.seek(3.0).await;
    figure.press("Buy one").await;
    clock::advance_until_idle().await;
    let bought = figure.report();
    assert_eq!(bought.published, 2);

    figure.seek(1.0).await;
    figure.press("Crash Search worker 1").await;
    assert_eq!(figure.text(".clock"), "1.0 s");
    let forked = figure.report();
    assert_eq!(forked.published, 1, "the later purchase is no longer in the run");
    assert_eq!(forked.jobs["counter"].once, 1, "the order that Search dropped goes to Counter");

    figure.press("Undo").await;
    assert_eq!(figure.report(), bought);
    figure.press("Reset").await;
    assert_eq!(figure.report(), written);
    assert!(!figure.is_enabled("Reset"));
    figure.press("Undo").await;
    assert_eq!(figure.report(), bought);
}

#[wasm_bindgen_test]
async fn each_choice_that_a_reader_presses_is_its_own_step_to_undo() {
    let figure = Figure::built_in("one-process").await;
    figure.press("never").await;
    figure.press("before counting").await;
    assert_eq!(figure.texts("[aria-pressed=true]"), ["before counting"]);

    figure.press("Undo").await;
    assert_eq!(figure.texts("[aria-pressed=true]"), ["never"]);
}

#[wasm_bindgen_test]
async fn the_element_hears_of_each_change_to_the_run_and_of_nothing_less() {
    let figure = Figure::open(json!({ "figure": "dashboard-zero" }), json!({ "at": "1s" })).await;
    assert_eq!(figure.take_news(), ["working", "drawn"]);

    figure.slide_to("visibility", "min").await;
    figure.call(json!({ "set": { "path": "seed", "value": 7 } })).await;
    figure.press("Undo").await;
    figure.press("Reset").await;
    assert_eq!(figure.take_news(), ["change"; 4]);

    figure.press("Reset").await;
    figure.scrub(50).await;
    figure.press("Inspect Orders").await;
    assert_eq!(figure.take_news(), [""; 0]);
}

#[wasm_bindgen_test]
async fn a_value_that_the_scenario_refuses_is_thrown_back_and_changes_nothing() {
    let figure = Figure::built_in("dashboard-zero").await;
    let written = figure.report();

    let call = json!({ "set": { "path": "sqs.orders.visibility_timeout", "value": "13h" } });
    let thrown = JsValue::from(figure.handle.apply(to_js(&call)).unwrap_err());

    assert_contains(&String::from(thrown.unchecked_into::<js_sys::Error>().message()), "visibility_timeout");
    assert_eq!(figure.report(), written);
}
