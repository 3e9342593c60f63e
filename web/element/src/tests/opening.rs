//! Sources and attributes.

use js_sys::JSON;
use queuescope_format::to_json;
use queuescope_native_digests::DIGESTS;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

use super::figure::{Figure, assert_contains, drawn, to_js};

#[wasm_bindgen_test]
async fn every_figure_is_drawn_and_has_its_native_digest() {
    assert_eq!(DIGESTS.len(), queuescope_figures::names().len());
    for (name, digest) in DIGESTS {
        let figure = Figure::built_in(name).await;
        assert_eq!(figure.report().digest, *digest, "{name}");
        assert!(figure.has(".picture text"), "{name}");
    }
}

#[wasm_bindgen_test]
async fn a_report_is_a_plain_object_with_the_command_lines_keys_in_their_order() {
    let figure = Figure::built_in("three-ways").await;
    let printed = JSON::parse(&to_json(&figure.report().to_value(), false)).unwrap();

    assert_eq!(JSON::stringify(&figure.handle.report().unwrap()), JSON::stringify(&printed));
}

#[wasm_bindgen_test]
async fn a_scenario_that_cannot_run_says_where_it_is_wrong() {
    let file = |text: &str| json!({ "file": { "name": "shop.toml", "bytes": text.as_bytes() } });
    for (source, message) in [
        (file("[sqs.orders]\ndelay = \"1h\""), "failed: shop.toml:2:9: "),
        (file("[sqs.orders"), "failed: shop.toml:1:12: invalid TOML"),
        (json!({ "link": "https://example.org/embed.html#v1.AAAAAAAA" }), "failed: this link is cut short or damaged"),
    ] {
        let figure = Figure::open(source, json!({})).await;
        let news = figure.take_news();
        assert!(news.last().unwrap().starts_with(message), "{news:?}");
        assert!(!figure.has(".frame"));
    }
}

#[wasm_bindgen_test]
async fn at_opens_paused_unless_the_page_asks_for_autoplay() {
    let source = || json!({ "figure": "dashboard-zero" });
    let paused = Figure::open(source(), json!({ "at": "2s" })).await;
    assert_eq!(paused.text(".clock"), "2.0 s");
    assert!(!paused.is_playing());

    let playing = Figure::open(source(), json!({ "at": "2s", "autoplay": true })).await;
    assert_eq!(playing.text(".clock"), "2.0 s");
    assert!(playing.is_playing());
}

#[wasm_bindgen_test]
async fn calls_that_waited_are_made_before_the_figure_is_drawn() {
    let open = async |calls| {
        Figure::open_with_calls(json!({ "figure": "checkout" }), json!({ "autoplay": false }), calls).await
    };
    let figure = open(json!([{ "set": { "path": "producer.checkout.count", "value": 4 } }, "play"])).await;
    assert_eq!(figure.report().published, 4);
    assert!(figure.is_playing());

    let refused = open(json!([{ "set": { "path": "job.nobody.work", "value": "1s" } }, "play"])).await;
    assert_eq!(refused.take_news(), ["working", "refused", "drawn", "play"]);
    assert_contains(&refused.text(".problem"), "job.nobody");
    assert_eq!(refused.report().published, 1);
}

#[wasm_bindgen_test]
async fn theme_controls_and_autoplay_change_without_a_new_run() {
    let figure = Figure::built_in("checkout").await;
    figure.press("Buy one").await;
    assert!(figure.is_playing());
    let set_attributes = async |attributes| {
        figure.handle.set_attributes(to_js(&attributes)).unwrap();
        drawn().await;
    };

    set_attributes(json!({ "theme": "dark", "controls": false, "autoplay": false })).await;
    assert!(figure.has(".frame.dark"));
    assert!(["Restart", "Share", "Buy one"].iter().all(|name| figure.try_button(name).is_none()));

    set_attributes(json!({ "theme": "sepia", "autoplay": false })).await;
    assert_eq!(figure.find(".frame").class_name(), "frame");
    assert!(figure.try_button("Play").is_some());
    assert_eq!(figure.report().published, 2);
}
