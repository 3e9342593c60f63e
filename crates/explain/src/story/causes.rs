/// Lessons for the ways in which a cause can come about that its own lesson does not fit.
pub(super) mod special {
    pub const ORDERING_KEY: &str = "A message that comes again brings all the later ones of its ordering key with it, \
        acknowledged or not, so the work must be safe to repeat.";
    pub const END_OF_EXTENSION: &str =
        "A client library extends a deadline only for so long, so that limit must outlast the slowest work.";
    pub const LATE_SUBSCRIPTION: &str = "A subscription gets only what is published after it is created, so create it \
        first, or have the topic retain messages and seek back.";
    pub const SUBSCRIPTION_EXPIRY: &str = "A subscription with no subscriber is deleted, however much is published, so \
        one that is read only now and then should never expire.";
    pub const SEEK_FORWARD: &str = "A seek counts everything published before its time as acknowledged, and only what \
        is retained can be sought back to.";
    pub const DEAD_LETTER_TOPIC: &str = "Every delivery counts towards the limit, whoever is at fault, and a \
        dead-letter topic helps only if someone reads it.";
    pub const DELIVERY_LIMIT: &str = "A share group skips a record that reaches its delivery limit, whoever is at \
        fault, so name a dead-letter topic to keep it.";
    pub const LOST_ACK: &str = "A producer cannot tell a lost write from a lost ack, so its retries repeat records \
        unless it is idempotent.";
    pub const ADDED_PARTITION: &str = "A group has no cursor in a new partition, so a job that must not miss anything \
        should start from the earliest record.";
    pub const OFFSET_EXPIRY: &str = "An empty group’s offsets expire even while the records remain, so they must be \
        kept for longer than the longest outage.";
}
