//! Saving and opening.

use super::*;
use crate::model::open;
use crate::model::open::RawFile;

impl Model {
    fn save(&mut self, store: &mut DraftStore) {
        if self.needs_saving() {
            store.save(&self.draft);
            self.draft.mark_saved();
        }
        *store = DraftStore::from_json(&store.to_json());
    }
}

#[test]
fn drafts_saved_by_version_1_still_open() {
    let stored = include_str!("../../../../../tests/fixtures/v1/storage/drafts.json");
    let store = DraftStore::from_json(stored);
    assert_eq!(store.to_json(), stored.trim_end());
    let mut model = Model::new(&store);
    assert!(model.text().starts_with("# Mine, with “quotes”\n"));
    assert_eq!(model.report().jobs[0].once, 3);
    model.must(Action::Resume(store.drafts[1].clone()));
    assert_eq!((model.text(), model.draft.last_valid.as_deref()), ("[kafka.log", Some("[kafka.log]\n")));
    assert_eq!(crate::model::store::STORAGE_KEY, "queuescope:drafts:v1");
}

#[test]
fn what_is_opened_never_replaces_the_draft() {
    let (mut store, mut model) = (DraftStore::default(), Model::of(SHOP));
    model.set("title=Mine").set("seed=2").save(&mut store);
    model.set("seed=3").save(&mut store);
    let mine = model.text().to_owned();
    model.must(Action::Open(open::figure("fan-out"))).must(Action::Open(open::figure("replay"))).save(&mut store);
    assert_eq!(Model::new(&store).text(), mine);
    model.set("seed=9").save(&mut store);
    assert_eq!(store.drafts.iter().map(|saved| &*saved.text).collect::<Vec<_>>(), [model.text(), &mine]);
    assert_eq!(model.must(Action::BackToOwnDraft).text(), mine);
    assert!(model.draft.can_undo());
}

#[test]
fn two_tabs_that_edit_one_draft_both_keep_their_work() {
    let mut store = DraftStore::default();
    Model::of(SHOP).set("seed=2").save(&mut store);
    let (mut one, mut other) = (Model::new(&store), Model::new(&store));
    one.set("seed=3").save(&mut store);
    other.set("seed=4").save(&mut store);
    one.set("seed=5").save(&mut store);
    assert_eq!(store.drafts.iter().map(|saved| &*saved.text).collect::<Vec<_>>(), [one.text(), other.text()]);
}

#[test]
fn a_damaged_store_is_kept_as_a_draft() {
    assert_eq!(Model::new(&DraftStore::from_json("{\"drafts\": [{\"te")).text(), "{\"drafts\": [{\"te");
}

#[test]
fn a_link_opens_as_the_same_run_and_a_cut_one_changes_nothing() {
    let link = format!("https://example.org/playground/#{}", open::fragment(SHOP).unwrap());
    let mut model = Model::of("");
    assert_eq!(model.must(Action::Open(open::link(&link))).report(), Model::of(SHOP).report());
    let before = model.draft.clone();
    model.reduce(Action::Open(open::link(&link[..link.len() - 3])));
    assert_eq!((&*model.refusal.unwrap().cause, model.draft), ("this link is cut short or damaged", before));
}

#[test]
fn a_figure_comes_with_its_comments_and_the_readers_changes_but_no_timed_notes() {
    let run = r#"{"figure":"three-ways","settings":[["kafka.log.retention","1%20h"]],"clicks":[["5000001us",{"publish":"checkout"}]]}"#;
    let text = open::link(&format!("#run={run}")).unwrap().text;
    assert!(text.contains("to the minute.\n[kafka.log]\nlabel = \"Orders\"\nretention = \"1 h\"\n"));
    let tree = Model::of(&text).draft.tree;
    let notes = tree.get("note").map_or(&[][..], |notes| notes.items());
    assert!(notes.iter().all(|note| note.get("at").is_none()) && !text.contains("[expect"));
    assert_eq!(Model::of(&text).report().published, 7);
}

#[test]
fn a_file_opens_in_any_encoding_that_a_scenario_may_have() {
    let utf16: Vec<_> =
        format!("\u{FEFF}{}", SHOP.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let opened = |name: &str, bytes: &[u8]| match open::files(&[RawFile { name: name.into(), bytes: bytes.into() }]) {
        Action::Open(opened) => opened,
        other => panic!("{other:?}"),
    };
    assert_eq!(opened("shop.toml", &utf16).unwrap().text, SHOP);
    assert_eq!(opened("shop.json", br#"{"sqs":{"a":{}}}"#).unwrap().text, "[sqs.a]\n");
    assert!(opened("a.png", b"\x89PNG").unwrap_err().to_string().starts_with("a.png:1:1: this is not UTF-8"));
}
