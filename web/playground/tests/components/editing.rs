//! The palette, the board, the forms and the text.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::SHOP;
use crate::page::*;

#[wasm_bindgen_test]
async fn the_prompt_leads_from_an_empty_board_to_a_run() {
    open().await;
    press("New").await;
    assert_eq!(text_of(".prompt"), "Start with a producer, then a broker and a job.");
    assert!(shows("Nothing runs yet") && !shows("Run check"));

    for name in ["Add Producer", "Add Kafka topic", "Add Job"] {
        press(name).await;
    }
    assert_eq!(text_of(".prompt"), "producer has nowhere to send yet. Connect it to a broker.");
    press("Connect from producer").await;
    assert_eq!(text_of(".prompt"), "Now click the part that producer leads to.");
    assert_eq!(part("log").class_name(), "part log unconnected connectable");
    assert_eq!(part("job").class_name(), "part job job-1 unconnected unconnectable");

    click_part("log").await;
    press("Connect from log").await;
    click_part("job").await;
    assert_eq!(text_of("#verdict"), "This runs.");
    assert_eq!(staged(&text()).await.jobs["job"].once, 5);
    assert!(!shows("Nothing runs yet") && shows("Run check"));
}

#[wasm_bindgen_test]
async fn a_connection_that_cannot_work_is_explained_and_escape_backs_out_a_step_at_a_time() {
    open_with(SHOP).await;
    click_part("orders").await;
    press("Connect").await;
    click_part("checkout").await;
    click_part("search").await;
    assert!(text_of("[role=alert] .toast").starts_with("checkout and search cannot be connected. A producer sends"));
    assert_eq!(text(), SHOP);

    press_key(&part("search"), "Escape").await;
    assert!(text_of(".prompt").starts_with("Click one part, then the next."));
    press_key(&part("search"), "Escape").await;
    assert_eq!(text_of(".part[aria-pressed=true] b"), "orders");
    press_key(&part("search"), "Escape").await;
    assert_eq!(text_of(".inspector h2"), "The run");
}

#[wasm_bindgen_test]
async fn forms_and_text_follow_each_other_keep_comments_and_can_be_undone() {
    open_with(SHOP).await;
    assert_eq!(staged(SHOP).await.published, 3);
    click_part("orders").await;
    assert_eq!(value("visibility_timeout"), "2s");
    assert!(description("visibility_timeout").contains("stays hidden. 0 s to 12 h"));

    enter("visibility_timeout", "1m").await;
    enter("name", "sales").await;
    let changed = SHOP.replace("\"2s\"", "\"1m\"").replace("orders", "sales");
    assert_eq!(text(), changed);
    assert_eq!(staged(&changed).await.brokers["sales"].accepted, 3);

    press("Undo edit").await;
    press_key(&field(TEXT_BOX), "Control+z").await;
    assert_eq!(text(), SHOP);
    press("Redo edit").await;
    press("Redo edit").await;
    assert_eq!(text(), changed);
}

#[wasm_bindgen_test]
async fn broken_text_is_marked_on_its_line_and_the_last_run_stays_even_after_a_reload() {
    let broken = SHOP.replace("count = 3", "count = <b>3");
    open_with(SHOP).await;
    type_text(&broken).await;
    reload().await;
    assert_eq!(text(), broken);
    assert_eq!(text_of(".copy .faulty"), "count = <b>3");
    assert!(description(TEXT_BOX).starts_with("Line 4 Invalid TOML"), "{}", description(TEXT_BOX));
    assert!(shows("This is the last version that ran."));
    assert!(find(".inspector").has_attribute("disabled"));
    assert_eq!(staged(SHOP).await.published, 3);
}

#[wasm_bindgen_test]
async fn the_line_button_puts_the_caret_at_the_error() {
    let before_error = "title = \"📦\"\nseed = ";
    open_with(&format!("{before_error}\"many\"\n[sqs.a]\n")).await;
    press("Line 2").await;
    assert!(has_focus(&field(TEXT_BOX)));
    assert_eq!(property(&field(TEXT_BOX), "selectionStart"), before_error.encode_utf16().count() as f64);
}

#[wasm_bindgen_test]
async fn an_error_in_a_field_that_is_folded_away_unfolds_the_form() {
    open_with(SHOP).await;
    click_part("orders").await;
    assert_eq!(control("delay"), None);
    type_text(&SHOP.replace("[sqs.orders]", "[sqs.orders]\ndelay = \"1h\"")).await;
    assert_eq!(field("delay").get_attribute("aria-invalid").as_deref(), Some("true"));
    assert!(description("delay").contains("15 min"));
    assert_eq!(text_of(".prompt"), "sqs.orders.delay needs mending, below.");
}

#[wasm_bindgen_test]
async fn a_refused_name_stays_in_its_box_to_be_corrected() {
    open_with(SHOP).await;
    click_part("orders").await;
    enter("name", "search").await;
    assert!(shows("Another part is called search"));
    assert_eq!((value("name"), text()), ("search".into(), SHOP.into()));
}

#[wasm_bindgen_test]
async fn a_subscription_has_a_form_and_can_be_cut() {
    open_with("[producer.p]\nto = \"t\"\n\n[sns.t.subscriptions.q]\n\n[sqs.q]\n").await;
    click_part("t").await;
    press("Filter for q").await;
    enter("filter", "item = laptop | phone").await;
    assert!(text().contains(r#"filter = { item = ["laptop", "phone"] }"#), "{}", text());

    press("Disconnect t from q").await;
    assert!(!text().contains("subscriptions"));
    assert!(has_focus(&find(".board")));
}

#[wasm_bindgen_test]
async fn only_events_that_the_system_can_have_are_offered() {
    open_with(SHOP).await;
    assert_eq!((button("Add event: Rewind"), button("Add event: Redrive")), (None, None));
    press("Add event: Crash").await;
    assert_eq!((value("crash"), value("for")), ("search".into(), "10s".into()));
    press("Remove event 1").await;
    assert_eq!(text(), SHOP);
    assert!(has_focus(&find(".events h2")));

    type_text("producer.p.to = 'log'\nkafka.log = {}\njob.j.from = 'log'").await;
    press("Add event: Rewind").await;
    assert_eq!(value("rewind"), "j");
    assert!(control("to").is_some() && control("for").is_none());
}
