//! Stories, fixes and inspections, from short scenarios.

mod aws;
mod causes;
mod fixes;
mod inspect;
mod kafka;
mod pubsub;
mod stories;
mod support;
