//! Amazon SNS: topics that filter and copy, and keep nothing.

mod filter;
mod settings;
mod topic;

pub use filter::{Condition, Filter, FilterScope, Test};
pub use settings::{Sns, Subscription};
