//! AWS Lambda. It is no broker, but a vendor's way of running a job, with its own limits, pollers and prices.

mod function;
mod settings;

pub(crate) use function::{Function, PollerInputs};
pub use settings::Lambda;
