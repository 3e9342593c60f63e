//! The bundle. It is a program and not a `cdylib`, since Cargo skips link-time optimisation for a `cdylib` that is
//! also a library for tests.

use queuescope_element as _;

fn main() {}
