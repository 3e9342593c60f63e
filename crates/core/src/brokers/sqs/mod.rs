//! Amazon SQS: standard and FIFO queues.

mod dedup;
mod queue;
mod settings;

pub(super) use dedup::Dedup;
pub use settings::Sqs;
