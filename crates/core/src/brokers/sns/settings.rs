//! An SNS topic as a scenario declares it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::topic::SnsTopic;
use crate::bill::{RequestUnit, Tariff};
use crate::brokers::{BrokerState, Context, Vendor};
use crate::{BrokerId, Capabilities, Filter, Product, Scenario, Shape, SubscriptionFilter, SubscriptionTerms, Time};

/// SNS-3.
const LARGEST_MESSAGE: u64 = 256 * 1024;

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
            ..Capabilities::of(Shape::Topic, LARGEST_MESSAGE)
        }
    }

    fn start<'a>(&'a self, context: Context<'a>) -> BrokerState<'a> {
        BrokerState::Topic(Box::new(SnsTopic::new(self, context)))
    }

    fn tariff(&self, scenario: &Scenario) -> Tariff {
        let prices = &scenario.prices;
        Tariff {
            // PRICE-2.
            requests: RequestUnit::CallBytes(64 * 1024),
            per_million_requests: if self.fifo {
                prices.sns_fifo_million_requests
            } else {
                prices.sns_million_requests
            },
            ..Tariff::FREE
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
