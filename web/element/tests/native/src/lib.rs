//! What `build.rs` found.

/// Each built-in figure's name and digest.
pub const DIGESTS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/digests.rs"));
