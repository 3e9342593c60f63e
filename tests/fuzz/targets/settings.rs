//! Paths and settings: they read back as they are written out, and what they make runs.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use queuescope_format::{Document, Setting};
use queuescope_fuzz::{EVERY_SYSTEM, load_and_run, or_refused};

static DOCUMENT: LazyLock<Document> = LazyLock::new(|| Document::parse("settings", EVERY_SYSTEM).unwrap());

fuzz_target!(|text: &str| {
    let Some(settings) = or_refused(Setting::parse_all(text)) else { return };
    for setting in &settings {
        assert_eq!(Setting::parse(&setting.to_string()).as_ref(), Ok(setting));
    }
    load_and_run(&DOCUMENT, &settings);
});
