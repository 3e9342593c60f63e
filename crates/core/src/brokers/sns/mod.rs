//! An SNS topic: a copier that keeps nothing.

mod filter;
mod settings;

use alloc::vec::Vec;

use crate::brokers::sqs::Dedup;
use crate::catalog::Catalog;
use crate::filter_cache::FilterCache;
use crate::token_bucket::TokenBucket;
use crate::{BrokerId, MessageId, Refusal, Scenario, Time, Value};
pub use filter::{Condition, Filter, FilterScope, Test};
pub use settings::{Sns, Subscription};

/// SNS-3.
pub(crate) const LARGEST_MESSAGE: u64 = 256 * 1024;
/// SNS-5.
const MOST_RAW_ATTRIBUTES: usize = 10;

pub(crate) struct Topic<'a> {
    settings: &'a Sns,
    /// Each subscription's policy as it is now.
    filters: Vec<(Option<&'a Filter>, FilterCache)>,
    catalog: Catalog,
    recent: Dedup,
    publishes: TokenBucket<3_000>,
}

impl<'a> Topic<'a> {
    pub fn new(settings: &'a Sns, catalog: &Catalog) -> Self {
        let filters =
            settings.subscriptions.iter().map(|entry| (entry.filter.as_ref(), FilterCache::default())).collect();
        Self {
            settings,
            filters,
            catalog: catalog.clone(),
            recent: Dedup::default(),
            publishes: TokenBucket::default(),
        }
    }

    pub fn set_filter(&mut self, queue: BrokerId, filter: Option<&'a Filter>) {
        if let Some(nth) = self.settings.subscriptions.iter().position(|entry| entry.queue == queue) {
            self.filters[nth] = (filter, FilterCache::default());
        }
    }

    /// SNS-8: a FIFO topic takes 3,000 messages a second.
    pub fn has_room(&mut self, records: u64, now: Time) -> bool {
        !(self.settings.fifo && self.settings.quotas) || self.publishes.take(now, records)
    }

    /// SNS-8: a FIFO topic drops a repeat before it copies anything.
    pub fn is_repeat(&mut self, message: MessageId, now: Time) -> bool {
        self.settings.fifo && self.recent.is_repeat(self.catalog.dedup_id(message), now)
    }

    /// Why the nth subscription gets no copy, if it gets none (SNS-1).
    pub fn refusal(&self, nth: usize, scenario: &Scenario, message: MessageId, now: Time) -> Option<Refusal> {
        let subscription = &self.settings.subscriptions[nth];
        let crowded =
            || matches!(scenario.attributes(message), Some(Value::Table(all)) if all.len() > MOST_RAW_ATTRIBUTES);
        if now < subscription.created_at {
            Some(Refusal::NotSubscribed)
        } else if !self.admits(nth, scenario, message) {
            Some(Refusal::Filtered)
        } else {
            (subscription.raw && crowded()).then_some(Refusal::TooManyAttributes)
        }
    }

    pub fn admits(&self, nth: usize, scenario: &Scenario, message: MessageId) -> bool {
        let (Some(filter), filter_cache) = &self.filters[nth] else { return true };
        filter_cache.admits(&self.catalog, message, filter.scope, &|| filter.admits(scenario, message))
    }
}
