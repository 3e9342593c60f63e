//! Stories, fixes and inspections, from short scenarios.

mod aws;
mod causes;
mod disorder;
mod fixes;
mod inspect;
mod kafka;
mod pubsub;
mod stories;
mod support;
mod timelines;
