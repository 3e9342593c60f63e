//! The playground's components in headless Chrome, with real storage and a real Web Worker.
//!
//! ```text
//! cargo test -p queuescope-playground --target wasm32-unknown-unknown
//! ```

#![cfg(target_arch = "wasm32")]

mod analysis;
mod editing;
mod importing;
mod opening;
mod page;
mod stage;
mod workers;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// Its work takes longer than its queue hides a message.
const SLOW_JOB: &str =
    "[producer.p]\nto = \"q\"\ncount = 1\n[sqs.q]\n[job.j]\nfrom = \"q\"\nworkers = 2\nwork = \"40s\"\n";

const SHOP: &str = r#"title = "A shop"
[producer.checkout]
to = "orders"
count = 3
[sqs.orders]
visibility_timeout = "2s"   # too short?
[job.search]
from = "orders"
"#;
