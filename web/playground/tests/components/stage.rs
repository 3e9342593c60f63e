//! What the playground tells the `<queue-scope>`, and what it makes of the element's events.

use js_sys::{Reflect, Symbol};
use queuescope_core::Time;
use queuescope_format::Setting;
use queuescope_snapshot::{Place, Snapshot};
use wasm_bindgen::prelude::{Closure, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::SHOP;
use crate::page::*;

/// Makes the stand-in answer as an element does whose playhead is there, and whose reader has made these changes.
fn pretend(place: Place, changes: Vec<Setting>) {
    let snapshot = serde_wasm_bindgen::to_value(&Snapshot { changes, place, playing: false }).unwrap();
    let method = Closure::<dyn Fn() -> JsValue>::new(move || snapshot.clone());
    Reflect::set(&stage(), &Symbol::for_("queuescope.snapshot"), &method.into_js_value()).unwrap();
}

/// Edits the draft, and gives the `at` and `autoplay` with which the stage gets the new text.
async fn start_after_edit(seed: &str) -> (Option<String>, bool) {
    enter("seed", seed).await;
    staged(&text()).await;
    (stage().get_attribute("at"), stage().has_attribute("autoplay"))
}

#[wasm_bindgen_test]
async fn an_edit_keeps_the_playhead_and_plays_on_only_if_the_stage_said_that_it_plays() {
    open_with(SHOP).await;
    staged(SHOP).await;
    pretend(Place::At(Time(1_500_000)), Vec::new());
    assert_eq!(start_after_edit("2").await, (Some("1500000us".into()), false));
    fire(&stage(), "play").await;
    assert_eq!(start_after_edit("3").await, (Some("1500000us".into()), true));
    fire(&stage(), "pause").await;
    assert_eq!(start_after_edit("4").await, (Some("1500000us".into()), false));

    fire(&stage(), "play").await;
    pretend(Place::End, Vec::new());
    fire(&stage(), "ended").await;
    assert_eq!(start_after_edit("5").await, (Some("end".into()), false));
}

#[wasm_bindgen_test]
async fn something_newly_opened_starts_from_its_beginning() {
    open_with(SHOP).await;
    staged(SHOP).await;
    pretend(Place::End, Vec::new());
    assert_eq!(start_after_edit("2").await.0.as_deref(), Some("end"));
    press("Incidents").await;
    press("Webhooks go out twice").await;
    staged(&text()).await;
    assert_eq!(stage().get_attribute("at"), None);
}

#[wasm_bindgen_test]
async fn a_change_on_the_stage_stays_out_of_the_draft_until_it_is_kept() {
    open_with(SHOP).await;
    staged(SHOP).await;
    assert!(shows("Live. Each edit runs at once."));
    pretend(Place::Start, Setting::parse_all("job.search.workers=4").unwrap());
    fire(&stage(), "change").await;
    assert!(shows("Your changes here are checked and shared, but not saved."));
    assert_eq!(text(), SHOP);

    press("Keep in the draft").await;
    assert_eq!(text(), format!("{SHOP}workers = 4\n"));
    assert!(shows("Live. Each edit runs at once."));
}
