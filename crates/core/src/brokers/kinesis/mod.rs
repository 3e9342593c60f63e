//! A Kinesis stream, and the applications and Lambda mappings that read it.

mod batcher;
mod reader;
mod settings;
mod stream;

pub(crate) use reader::{Claim, Reader};
pub use settings::Kinesis;
#[cfg(feature = "probe")]
pub(crate) use stream::shard_holding;
pub(crate) use stream::{LARGEST_MESSAGE, Stream};
pub use stream::{WriteQuota, shard_of};
