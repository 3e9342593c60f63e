//! Kafka: a partitioned log, consumer groups that keep cursors over it, and share groups that lock its records.

mod assignor;
mod consumer;
mod cursors;
mod group;
mod handover;
mod log;
mod partitioner;
mod producer;
mod rounds;
mod settings;
mod share;
mod share_assignment;

pub use assignor::Subscribed;
pub(crate) use group::ConsumerGroup;
pub(crate) use log::Log;
pub(crate) use producer::Producers;
pub(crate) use settings::SHARE_GROUP;
pub use settings::{Kafka, Partitioner};
pub(crate) use share::ShareGroup;

/// KAF-1.
pub(crate) const LARGEST_MESSAGE: u64 = 1_048_588;
