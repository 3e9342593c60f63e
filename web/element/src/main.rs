//! The bundle. It is a program and not a `cdylib`, since Cargo skips link-time optimisation for a `cdylib` that is
//! also a library for tests.

use queuescope_element as _;

/// Smaller than Rust's own.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: rlsf::SmallGlobalTlsf = rlsf::SmallGlobalTlsf::new();

fn main() {}
