//! Google Cloud Pub/Sub. A topic only copies; each subscription leases its own copies.

mod filter;
mod subscription;

pub use filter::{AttributeFilter, AttributeTest};
pub(crate) use subscription::Subscription;

/// PUB-22.
pub(crate) const LARGEST_MESSAGE: u64 = 10_000_000;
