//! Kafka: a partitioned log, and consumer groups that keep cursors over it.

mod consumer;
mod coordinator;
mod cursors;
mod log;
mod partitioner;

pub(crate) use coordinator::ConsumerGroup;
pub(crate) use log::Log;

/// KAF-1.
pub(crate) const LARGEST_MESSAGE: u64 = 1_048_588;
