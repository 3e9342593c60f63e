//! Links as they arrive, and what they hold: no mutation of a link keeps its checksum right.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_format::link::{is_link, pack, unpack, with_base};
use queuescope_format::{Document, Origin, Shared};
use queuescope_fuzz::{load_and_run, or_refused};

fuzz_target!(|text: &str| {
    if or_refused(unpack(text)).is_some() {
        assert!(is_link(text));
    }
    if let Some(link) = or_refused(with_base(text, "v1.AA")) {
        assert!(is_link(&link));
    }
    let Some(shared) = or_refused(Shared::from_json(text)) else { return };
    assert_eq!(unpack(&pack(&shared).unwrap()).as_ref(), Ok(&shared));
    if let Origin::Scenario(tree) = &shared.origin {
        load_and_run(&Document::from_tree("link", tree.clone()), &shared.edits.flatten(tree));
    }
});
