//! The built-in figures: the files in `scenarios/`, as written and as JSON.

use std::sync::LazyLock;

use queuescope_format::{Document, Error, Setting, apply, to_json};

// NAMES and TOML, which are parallel.
include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// In the essay's order.
pub fn names() -> &'static [&'static str] {
    NAMES
}

/// The figure as compact JSON without its `[expect]`: what the site publishes as `figures/NAME.json`.
///
/// # Panics
///
/// If a file in `scenarios/` is not TOML. This crate's tests load them all.
pub fn json(name: &str) -> Option<&'static str> {
    static JSON: LazyLock<Vec<String>> = LazyLock::new(|| {
        let convert = |(name, toml): (&&str, &&str)| published(name, toml).unwrap_or_else(|error| panic!("{error}"));
        NAMES.iter().zip(TOML).map(convert).collect()
    });
    position(name).map(|at| JSON[at].as_str())
}

/// The figure's file.
pub fn toml(name: &str) -> Option<&'static str> {
    position(name).map(|at| TOML[at])
}

fn published(name: &str, toml: &str) -> Result<String, Error> {
    let mut tree = Document::parse(name, toml)?.tree;
    apply(&mut tree, &Setting::parse("expect=")?)?;
    Ok(to_json(&tree, false))
}

fn position(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| *known == name)
}
