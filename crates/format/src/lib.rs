//! TOML, JSON and objects become one value tree; settings change it; checking turns it into a [`Figure`].
//!
//! `text` reads the tree, `check` holds each value to its description in [`fields`], `build` resolves the names
//! into a scenario, and `present` adds the controls, lanes, notes and charts.

mod build;
mod check;
mod describe;
mod document;
mod edits;
mod entry;
mod error;
mod expect;
pub mod fields;
mod figure;
pub mod limits;
pub mod link;
mod path;
mod present;
mod quantity;
pub mod report;
mod schema;
mod shared;
mod source;
mod suggest;
mod text;
mod unknown;
pub mod words;

pub use build::{Reads, misfit};
pub use document::Document;
pub use edits::{Click, Edits};
pub use error::{Error, Line, Place};
pub use expect::unmet;
pub use figure::*;
pub use path::{apply, broker_path, lookup};
pub use present::Scale;
pub use quantity::parse_duration;
pub use schema::schema;
pub use shared::{Origin, Shared};
pub use source::{Provenance, Standing};
pub use suggest::closest;
pub use text::{
    INFRASTRUCTURE_EXTENSIONS, as_json, decode, from_json, looks_like_infrastructure, looks_like_json, slip_in,
    to_json, to_toml, to_value,
};

/// Reads a scenario that needs no name and no settings.
pub fn figure_from_toml(text: &str) -> Result<Figure, Error> {
    Document::parse("scenario", text)?.figure(&[])
}
