//! The build that is published: Rust's standard library is compiled again, for size and without panic messages.
//!
//! That takes options which Rust has not stabilised, so it is done with one version of Rust only.

use std::process::Command;

use crate::toolbox::Toolbox;

pub const RUSTFLAGS: [&str; 4] =
    ["-Zunstable-options", "-Cpanic=immediate-abort", "-Zlocation-detail=none", "-Zfmt-debug=none"];

pub fn configure<'a>(tools: &Toolbox, command: &'a mut Command) -> &'a mut Command {
    command.env("RUSTC_BOOTSTRAP", "1");
    command.env("CARGO_UNSTABLE_BUILD_STD", "std,panic_abort");
    command.env("CARGO_UNSTABLE_BUILD_STD_FEATURES", "optimize_for_size");
    // Apart from the plain build, or each would keep replacing the other's work.
    command.env("CARGO_TARGET_DIR", tools.target.join("lean"))
}
