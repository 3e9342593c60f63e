//! A file's bytes: a scenario that loads gives the same run once it is written out as JSON or TOML.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_format::{Document, decode, to_json, to_toml};
use queuescope_fuzz::{assert_provenance_is_printable, load_and_run, or_refused};

fuzz_target!(|bytes: &[u8]| {
    let Some(document) = or_refused(decode(bytes).and_then(|text| Document::parse("file", &text))) else { return };
    assert_provenance_is_printable(&document);
    let Some((_, report)) = load_and_run(&document, &[]) else { return };
    let json = to_json(&document.tree, false);
    assert_eq!(Document::parse("json", &json).unwrap().tree, document.tree);
    let (_, again) = load_and_run(&Document::parse("toml", &to_toml(&document.tree)).unwrap(), &[]).unwrap();
    // TOML has no null.
    assert!(again == report || json.contains("null"));
});
