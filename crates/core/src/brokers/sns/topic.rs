//! An SNS topic during a run.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{Filter, Sns};
use crate::brokers::filter_cache::FilterCache;
use crate::brokers::sqs::Dedup;
use crate::brokers::{Context, Throttled, Topic, Write};
use crate::journal::Journal;
use crate::token_bucket::TokenBucket;
use crate::{BrokerId, Fact, MessageCopy, MessageId, Place, Refusal, Time};

/// SNS-5.
const MOST_RAW_ATTRIBUTES: usize = 10;

pub(super) struct SnsTopic<'a> {
    settings: &'a Sns,
    context: Context<'a>,
    /// For each subscription, its policy as it is now.
    policies: Vec<Option<Policy<'a>>>,
    dedup: Dedup,
    /// SNS-8: a FIFO topic takes 3,000 messages a second.
    quota: TokenBucket<3_000>,
}

struct Policy<'a> {
    filter: Cow<'a, Filter>,
    cache: FilterCache,
}

impl<'a> Policy<'a> {
    fn new(filter: Cow<'a, Filter>) -> Self {
        Self { filter, cache: FilterCache::default() }
    }
}

impl<'a> SnsTopic<'a> {
    pub fn new(settings: &'a Sns, context: Context<'a>) -> Self {
        let filters = settings.subscriptions.iter().map(|subscription| subscription.filter.as_ref());
        let policies = filters.map(|filter| filter.map(Cow::Borrowed).map(Policy::new)).collect();
        Self { settings, context, policies, dedup: Dedup::default(), quota: TokenBucket::FULL }
    }

    fn attribute_count(&self, message: MessageId) -> usize {
        self.context.scenario.attributes(message).map_or(0, |attributes| attributes.entries().len())
    }
}

impl Topic for SnsTopic<'_> {
    fn publish(&mut self, write: Write, journal: &mut Journal) -> Result<Option<MessageCopy>, Throttled> {
        let Write { message, from, records, .. } = write;
        let (broker, fifo) = (self.context.id, self.settings.fifo);
        if fifo && self.settings.quotas && !self.quota.take(journal.now, records.into()) {
            return Err(Throttled { partition: 0 });
        }
        // SNS-8: a FIFO topic drops a repeat before it copies anything.
        if fifo && self.dedup.is_repeat(self.context.catalog.dedup_id(message), journal.now) {
            journal.record(Fact::Refused { broker, message, from, why: Refusal::Deduplicated });
            return Ok(None);
        }
        Ok(Some(journal.accept(broker, message, from, Place::Passing)))
    }

    fn admits(&self, nth: usize, message: MessageId) -> bool {
        let Some(Policy { filter, cache }) = &self.policies[nth] else { return true };
        let variant = self.context.catalog.variant(message, filter.scope);
        cache.admits(variant, || filter.admits(self.context.scenario, message))
    }

    /// SNS-1.
    fn refusal(&self, nth: usize, message: MessageId, now: Time) -> Option<Refusal> {
        let subscription = &self.settings.subscriptions[nth];
        if now < subscription.created_at {
            Some(Refusal::NotSubscribed)
        } else if !self.admits(nth, message) {
            Some(Refusal::Filtered)
        } else if subscription.raw && self.attribute_count(message) > MOST_RAW_ATTRIBUTES {
            Some(Refusal::TooManyAttributes)
        } else {
            None
        }
    }

    fn set_filter(&mut self, subscriber: BrokerId, filter: Option<&Filter>) {
        if let Some(nth) = self.settings.subscriptions.iter().position(|subscription| subscription.queue == subscriber)
        {
            self.policies[nth] = filter.cloned().map(Cow::Owned).map(Policy::new);
        }
    }
}
