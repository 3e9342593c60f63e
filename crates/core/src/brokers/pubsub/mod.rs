//! Google Cloud Pub/Sub. A topic only copies; each subscription filters, and leases its own copies.

mod filter;
mod settings;
mod subscription;
mod topic;

pub use filter::{AttributeFilter, AttributeTest};
pub use settings::{Pubsub, PubsubSubscription};
