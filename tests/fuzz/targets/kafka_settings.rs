//! A Kafka client's or Spring's settings, with their placeholders. The name leaves the syntax open.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_fuzz::assert_imports;

fuzz_target!(|text: &str| assert_imports("stdin", text));
