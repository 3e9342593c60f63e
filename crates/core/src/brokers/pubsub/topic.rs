//! A Pub/Sub topic during a run.

use crate::brokers::{Throttled, Topic, Write};
use crate::collections::MinQueue;
use crate::journal::Journal;
use crate::{BrokerId, Duration, MessageCopy, Place, Time};

/// It only counts what it retains: each subscription keeps what a seek could bring back to it.
pub(super) struct PubsubTopic {
    id: BrokerId,
    retention: Duration,
    expiries: MinQueue<Time>,
}

impl PubsubTopic {
    pub fn new(id: BrokerId, retention: Duration) -> Self {
        Self { id, retention, expiries: MinQueue::default() }
    }

    fn drop_expired(&mut self, now: Time) {
        self.expiries.first_valid(|expiry| expiry > now);
    }
}

impl Topic for PubsubTopic {
    fn publish(&mut self, write: Write, journal: &mut Journal) -> Result<Option<MessageCopy>, Throttled> {
        self.drop_expired(journal.now);
        self.expiries.push(journal.now + self.retention);
        Ok(Some(journal.accept(self.id, write.message, write.from, Place::Passing)))
    }

    fn retained(&mut self, now: Time) -> u64 {
        self.drop_expired(now);
        self.expiries.len() as u64
    }
}
