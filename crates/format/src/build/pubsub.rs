//! Pub/Sub topics and their subscriptions.

use queuescope_core::{BrokerId, Duration, Node, Pubsub, PubsubSubscription};

use super::names::kind;
use super::{Builder, Wanted, attribute_filter};
use crate::entry::Entry;
use crate::error::Checked;

impl Builder<'_> {
    /// A topic's subscriptions are the brokers that follow it.
    pub(super) fn pubsub(&mut self, entry: &Entry<'_>, node: Node) -> Pubsub {
        let mut subscriptions = Vec::new();
        for (at, subscription) in (self.scenario.brokers.len() as u16 + 1..).zip(entry.tables("subscriptions")) {
            subscriptions.push(BrokerId(at));
            self.connect(node, Node::Broker(BrokerId(at)), subscription.path);
        }
        Pubsub { retention: entry.duration("retention"), subscriptions }
    }

    pub(super) fn subscription(&mut self, entry: &Entry<'_>, node: Node) -> Checked<PubsubSubscription> {
        let earlier = &self.names.brokers[..self.scenario.brokers.len()];
        let topic = earlier.iter().rposition(|broker| kind(broker) == "pubsub").unwrap_or(0);
        let (own, topic_retention) = (entry.duration("retention"), earlier[topic].duration("retention"));
        let (ordering, exactly_once) = (entry.flag("ordering"), entry.flag("exactly_once"));
        // PUB-11, PUB-14
        if exactly_once && entry.amount("duplicate_rate") > 0 {
            entry.refuse("duplicate_rate", "with `exactly_once`")?;
        }
        if exactly_once {
            entry.refuse("late_ack", "with `exactly_once`, where a late ack always fails")?;
        }
        if ordering && entry.amount("reorder_rate") > 0 {
            entry.refuse("reorder_rate", "with `ordering`")?;
        }
        let expiry = entry.optional("expiry").map(Duration);
        if expiry.is_some_and(|expiry| expiry < own) {
            return Err(entry
                .error("expiry", "is shorter than `retention`")
                .hint("Pub/Sub refuses that. Lower `retention`."));
        }
        Ok(PubsubSubscription {
            topic: BrokerId(topic as u16),
            topic_retention,
            created_at: entry.time("created_at"),
            ack_deadline: entry.duration("ack_deadline"),
            retention: own.max(topic_retention),
            replayable_for: if entry.flag("retain_acked") { own.max(topic_retention) } else { topic_retention },
            ordering,
            exactly_once,
            late_acks: !exactly_once && entry.text("late_ack") == "succeeds",
            filter: attribute_filter::read(entry.text("filter"), &entry.path_of("filter"))?,
            dead_letter: self.dead_letter(entry, node, "max_attempts", Wanted::Pubsub)?,
            backoff: backoff(entry)?,
            duplicate_rate: entry.rate("duplicate_rate"),
            reorder_rate: entry.rate("reorder_rate"),
            expiry,
        })
    }
}

/// PUB-6: either end makes a retry policy, and the other takes its default.
fn backoff(entry: &Entry<'_>) -> Checked<Option<(Duration, Duration)>> {
    let ends = ["min_backoff", "max_backoff"].map(|key| entry.optional(key).map(Duration));
    let (least, most) = (ends[0].unwrap_or(Duration::seconds(10)), ends[1].unwrap_or(Duration::minutes(10)));
    if most < least {
        return Err(entry.error("max_backoff", "is less than `min_backoff`").hint("That is 10 s unless you set it."));
    }
    Ok((ends != [None, None]).then_some((least, most)))
}
