//! One module for each vendor.

pub(crate) mod kafka;
pub(crate) mod kinesis;
pub(crate) mod pubsub;
pub(crate) mod sns;
pub(crate) mod sqs;
