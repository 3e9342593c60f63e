//! JSON reads back as it is written out.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_format::{from_json, to_json};
use queuescope_fuzz::or_refused;

fuzz_target!(|text: &str| {
    let Some(value) = or_refused(from_json(text)) else { return };
    for pretty in [false, true] {
        assert_eq!(from_json(&to_json(&value, pretty)).as_ref(), Ok(&value));
    }
});
