//! Google Cloud Pub/Sub. A topic only copies; each subscription leases its own copies.

mod filter;
mod settings;
mod subscription;

pub use filter::{AttributeFilter, AttributeTest};
pub use settings::{Pubsub, PubsubSubscription};
pub(crate) use subscription::Subscription;

/// PUB-22.
pub(crate) const LARGEST_MESSAGE: u64 = 10_000_000;
