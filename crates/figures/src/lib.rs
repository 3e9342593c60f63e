//! The built-in figures: the files in `scenarios/`, as written and as JSON.

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// In the essay's order.
pub fn names() -> &'static [&'static str] {
    NAMES
}

/// The figure as compact JSON, without its `[expect]`.
pub fn json(name: &str) -> Option<&'static str> {
    position(name).map(|at| JSON[at])
}

/// The figure's file.
pub fn toml(name: &str) -> Option<&'static str> {
    position(name).map(|at| TOML[at])
}

fn position(name: &str) -> Option<usize> {
    NAMES.iter().position(|known| *known == name)
}
