//! CloudFormation and SAM, with their intrinsic functions.
#![no_main]

use libfuzzer_sys::fuzz_target;
use queuescope_fuzz::assert_imports;

fuzz_target!(|text: &str| assert_imports("template.yaml", text));
