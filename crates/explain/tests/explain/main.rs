//! Stories, fixes and inspections, from short scenarios.

mod aws;
mod causes;
mod disorder;
mod fixes;
mod inspect;
mod kafka;
mod pubsub;
mod pubsub_retention;
mod rebalances;
mod share_groups;
mod stories;
mod support;
mod timelines;
