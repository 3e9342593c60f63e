//! Keeps the generated TypeScript declarations equal to the Rust types that they describe.
//!
//! To write them again: `UPDATE_TYPES=1 cargo test -p queuescope-element typescript`.

use std::path::Path;
use std::{env, fs};

use ts_rs::{Config, TS};

use super::types::Controls;
use super::{Attributes, Call, FigureEvent, MountOptions, Notice, PlayState, ScenarioSource, Site};

const COMMAND: &str = "UPDATE_TYPES=1 cargo test -p queuescope-element typescript";

fn assert_up_to_date(file: &str, declarations: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let lines: Vec<&str> = declarations.trim_end().lines().map(str::trim_end).collect();
    let wanted = format!("// Generated from Rust by `{COMMAND}`.\n\n{}\n", lines.join("\n"));
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(&path, &wanted).unwrap();
    }
    // Git may have changed the line endings.
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == wanted, "{file} is out of date: run `{COMMAND}`");
}

fn declare<T: TS>() -> String {
    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&Config::default()))
}

#[test]
fn the_declarations_of_the_boundary_are_up_to_date() {
    let declarations = [
        declare::<MountOptions>(),
        declare::<ScenarioSource>(),
        declare::<Attributes>(),
        declare::<Controls>(),
        declare::<Site>(),
        declare::<Call>(),
        declare::<PlayState>(),
        declare::<Notice>(),
        declare::<FigureEvent>(),
    ];
    assert_up_to_date("types/boundary.d.ts", &declarations.join("\n"));
}

#[test]
fn the_declarations_of_the_report_are_up_to_date() {
    assert_up_to_date("../package/report.d.ts", &queuescope_format::report::typescript());
}
