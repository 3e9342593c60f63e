//! An SNS topic as a scenario declares it.

use alloc::vec::Vec;

use crate::brokers::Vendor;
use crate::{BrokerId, Capabilities, Filter, Product, Scenario, Shape, SubscriptionFilter, SubscriptionTerms, Time};

#[derive(Clone, Debug, PartialEq)]
pub struct Sns {
    pub fifo: bool,
    pub quotas: bool,
    pub subscriptions: Vec<Subscription>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub queue: BrokerId,
    pub filter: Option<Filter>,
    pub created_at: Time,
    /// The queue gets the bare body, without the envelope (SNS-4).
    pub raw: bool,
}

impl Vendor for Sns {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            product: Some(Product { rank: 60, name: "SNS" }),
            ..Capabilities::of(Shape::Topic, super::LARGEST_MESSAGE)
        }
    }

    fn subscribers(&self) -> Vec<BrokerId> {
        self.subscriptions.iter().map(|subscription| subscription.queue).collect()
    }

    fn subscription<'a>(&'a self, _: &'a Scenario, subscriber: BrokerId) -> Option<SubscriptionTerms<'a>> {
        let subscription = self.subscriptions.iter().find(|subscription| subscription.queue == subscriber)?;
        let filter = subscription.filter.as_ref().map(SubscriptionFilter::Policy);
        Some(SubscriptionTerms { created_at: subscription.created_at, filter })
    }
}
