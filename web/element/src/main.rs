//! The bundle. It is a program and not a `cdylib`, since Cargo skips link-time optimisation for a `cdylib` that is
//! also a library for tests.

use queuescope_element as _;

/// Smaller than Rust's own.
#[cfg(target_arch = "wasm32")]
mod allocator {
    struct Options;

    impl rlsf::GlobalTlsfOptions for Options {
        const ENABLE_REALLOCATION: bool = false;
        /// Or the memory of one large run would be no use to a larger one.
        const COALESCE_POOLS: bool = true;
    }

    #[global_allocator]
    static ALLOCATOR: rlsf::GlobalTlsf<Options> = rlsf::GlobalTlsf::new();
}

fn main() {}
