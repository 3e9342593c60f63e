//! TOML, JSON and objects become one value tree; overrides change it; checking turns it into a [`Figure`].

mod figure;

pub use figure::*;
