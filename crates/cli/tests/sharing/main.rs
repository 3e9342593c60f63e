//! Links and pictures, as a user at a terminal meets them.

mod links;
mod released;
mod render;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

fn queuescope(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_queuescope")).args(arguments).current_dir(fixtures()).output().unwrap()
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v1")
}

/// What a command that succeeds prints.
fn answer(arguments: &[&str]) -> String {
    let Output { status, stdout, stderr } = queuescope(arguments);
    assert_eq!((status.code(), String::from_utf8(stderr).unwrap().as_str()), (Some(0), ""), "{arguments:?}");
    String::from_utf8(stdout).unwrap()
}

/// What a command says about bad input.
fn refusal(arguments: &[&str]) -> String {
    let Output { status, stdout, stderr } = queuescope(arguments);
    assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{arguments:?}");
    String::from_utf8(stderr).unwrap()
}
