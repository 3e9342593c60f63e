use super::*;
use crate::model::draft::follow_caret;
use crate::model::highlight::{Token, tokens};

#[test]
fn a_form_edit_changes_its_value_and_nothing_else() {
    assert_eq!(Model::of(SHOP).set("sqs.orders.visibility_timeout=2m").text(), SHOP.replace("\"10s\"", "\"2m\""));
}

#[test]
fn a_rename_keeps_every_comment_in_place() {
    let mut model = Model::of(SHOP);
    assert_eq!(model.must(rename("sqs.orders", "sales")).text(), SHOP.replace("orders", "sales"));
}

#[test]
fn a_cleared_field_leaves_its_comments() {
    let mut model = Model::of(SHOP);
    assert!(
        model.set("sqs.orders.visibility_timeout=").text().contains("[sqs.orders]\n# Was 30 s.\n# too short\ndelay")
    );
    assert!(model.set("sqs.orders.delay=").text().contains("[sqs.orders]\n# Was 30 s.\n# too short\n\n[job"));
}

#[test]
fn a_removed_table_takes_only_its_own_comments() {
    let mut model = Model::of(SHOP);
    assert!(model.must(Action::Remove("producer.checkout".into())).text().starts_with("# The shop.\n\n# Hidden for"));
    assert_eq!(model.must(Action::Remove("sqs.orders".into())).text(), "# The shop.\n\n[job.search]\n");
}

#[test]
fn a_first_title_stands_apart_from_the_first_table() {
    assert_eq!(Model::of("[sqs.a]\n").set("title=Mine").text(), "title = \"Mine\"\n\n[sqs.a]\n");
}

#[test]
fn a_lone_comment_stays_on_top() {
    assert_eq!(Model::of("# Mine\n").must(Action::Add(kind("sqs"))).text(), "# Mine\n\n[sqs.queue]\n");
}

#[test]
fn inline_and_dotted_tables_keep_their_style() {
    let mut model = Model::of("sqs = { a = { delay = 1 } } # one\njob.b.from = \"a\" # two\n");
    model.set("sqs.a.fifo=true; job.b.work=2s").must(rename("sqs.a", "c"));
    let expected = "sqs = { c = { delay = 1, fifo = true } } # one\njob.b.from = \"c\" # two\njob.b.work = \"2s\"\n";
    assert_eq!(model.text(), expected);
}

#[test]
fn whole_tables_are_one_step_to_undo() {
    let mut model = Model::of(SHOP);
    model.set(r#"sqs.orders=; kafka.orders={"partitions":2}; job.search.work={"p50":"1s","p99":"5s"}"#);
    assert!(model.text().ends_with("work = { p50 = \"1s\", p99 = \"5s\" }\n\n[kafka.orders]\npartitions = 2\n"));
    let changed = model.text().to_owned();
    assert_eq!(model.must(Action::Undo).text(), SHOP);
    assert_eq!(model.must(Action::Redo).text(), changed);
}

#[test]
fn json_becomes_toml_at_the_first_form_edit() {
    let mut model = Model::of(r#"{"sqs": {"orders": {}}}"#);
    assert_eq!(model.draft.last_valid.as_deref(), Some("[sqs.orders]\n"));
    assert_eq!(model.set("sqs.orders.fifo=true").text(), "[sqs.orders]\nfifo = true\n");
}

#[test]
fn broken_text_keeps_the_last_run_and_shuts_the_forms() {
    let (mut model, broken) = (Model::of(SHOP), SHOP.replace("count = 3", "count ="));
    model.must(typing(&broken, 0.0));
    assert_eq!(model.draft.state.error().unwrap().place.line.as_ref().unwrap().number, 5);
    assert_eq!((model.draft.last_valid.as_deref(), model.draft.diagram.parts.len()), (Some(SHOP), 3));
    model.reduce(Action::Add(PartKind::Job));
    assert!(model.refusal.is_some());
    assert_eq!(model.text(), broken);
}

#[test]
fn typing_is_undone_a_burst_at_a_time() {
    let mut model = Model::of("");
    for (text, at) in [("#", 0.0), ("#a", 300.0), ("#ab", 5_000.0), ("#abc", 5_200.0)] {
        model.must(typing(text, at));
    }
    assert_eq!(model.must(Action::Undo).text(), "#a");
    assert!(!model.must(typing("#z", 5_300.0)).draft.can_redo());
    assert_eq!(model.must(Action::Undo).must(Action::Undo).text(), "");
}

#[test]
fn deleting_at_once_what_was_just_typed_is_a_step_of_its_own() {
    let mut model = Model::of("");
    for (text, at) in [("#", 0.0), ("#a", 100.0), ("#ab", 200.0), ("#a", 300.0), ("#", 400.0), ("", 500.0)] {
        model.must(typing(text, at));
    }
    assert_eq!(model.must(Action::Undo).text(), "#ab");
    model.must(typing("#abc", 600.0)).must(typing("x", 700.0)).must(typing("xy", 800.0));
    assert_eq!(model.must(Action::Undo).text(), "#abc");
}

#[test]
fn the_caret_stays_by_its_text_or_goes_to_the_change() {
    let caret_in = |old: &str, new: &str| {
        let caret = old.split('|').next().unwrap().encode_utf16().count();
        let mut units: Vec<_> = new.encode_utf16().collect();
        units.insert(follow_caret(&old.replace('|', ""), new, caret), u16::from(b'|'));
        String::from_utf16(&units).unwrap()
    };
    assert_eq!(caret_in("📦\n# note|\nb", "📦\nb"), "📦|\nb");
    assert_eq!(caret_in("a|\nb", "a = 1\nb"), "a = 1|\nb");
    assert_eq!(caret_in("a|b\nc = 1", "ab\nc = 22"), "a|b\nc = 22");
    assert_eq!(caret_in("a [lo|ng] z", "a [x] z"), "a [x|] z");
}

#[test]
fn a_hash_in_a_text_starts_no_comment() {
    let expected =
        [(Token::Plain, "a = "), (Token::Text, r##""é\"#""##), (Token::Plain, " "), (Token::Comment, "# it's")];
    assert_eq!(tokens(r##"a = "é\"#" # it's"##), expected);
    assert_eq!(tokens("'open"), [(Token::Text, "'open")]);
}
