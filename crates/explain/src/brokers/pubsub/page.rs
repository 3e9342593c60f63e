//! The pages of Pub/Sub topics and subscriptions.

use queuescope_core::{BrokerId, Charge, Duration, Job, Pubsub, PubsubSubscription, Time};
use queuescope_format::words;

use super::subscription;
use crate::inspect::{Page, VendorPage};
use crate::phrases::counted;
use crate::sentence::{Sentence, say};

impl VendorPage for Pubsub {
    fn kind(&self) -> &'static str {
        "Pub/Sub topic"
    }

    fn fill(&self, page: &mut Page, _: BrokerId) {
        match self.retention {
            Duration::ZERO => page.set("Retention", "none: it copies and forgets"),
            length => page.set("Retention", say!("{}, for any subscription to seek back", length)),
        }
        page.set_heading("Has", self.subscriptions.len() as u64, "subscription", "subscriptions");
        for &id in &self.subscriptions {
            if let Some(at) = page.waits.expired_at(id) {
                page.add_line(say!("{} expired {} ago, and gets nothing", page.label(id), page.now - at));
            } else if let Some(subscription) = subscription(page.scenario, id) {
                let condition = subscription.filter.as_ref().map(|filter| say!(" with {}", &filter.text));
                page.add_subscriber(id, condition, subscription.created_at);
            }
        }
    }

    fn billed_for(&self, charge: Charge, _now: Time) -> Vec<Sentence> {
        vec![words::size(charge.bytes).into()]
    }
}

impl VendorPage for PubsubSubscription {
    fn kind(&self) -> &'static str {
        "Pub/Sub subscription"
    }

    fn fill(&self, page: &mut Page, id: BrokerId) {
        subscription_settings(page, self, id);
        if page.now < self.created_at {
            page.set_heading_to(say!("Will be created in {}", self.created_at - page.now));
        } else if let Some(at) = page.waits.expired_at(id) {
            page.set_heading_to(say!("Expired {} ago", page.now - at));
        } else {
            let count = page.state.broker(id).queued() as u64;
            page.set_heading_to(say!("Holds {} unacknowledged {}", count, page.noun().after(count)));
        }
        page.list_queue(id, |page, queued| {
            if let Some(end) = page.waits.backoff_end(queued.copy, page.now) {
                say!("is backing off for another {}", end - page.now)
            } else if let (Some(hidden), Some(holder)) = (queued.hidden, queued.holder) {
                say!(
                    "was received by {}, and its ack deadline runs out in {}",
                    page.who(holder),
                    hidden.until - page.now
                )
            } else {
                say!("is waiting, and arrived {} ago", page.now - queued.since)
            }
        });
    }

    fn billed_for(&self, charge: Charge, _now: Time) -> Vec<Sentence> {
        vec![words::size(charge.bytes).into()]
    }

    fn heartbeat_settings(&self, page: &mut Page, job: &Job) {
        page.set("Extends deadlines for", say!("up to {}", job.max_extension));
    }
}

fn subscription_settings(page: &mut Page, subscription: &PubsubSubscription, id: BrokerId) {
    page.set("Topic", page.label(subscription.topic));
    page.set("Ack deadline", page.settings.lease(id));
    if subscription.exactly_once {
        page.set("Exactly-once delivery", "on");
    }
    if !subscription.late_acks {
        page.set("Late acks", if subscription.exactly_once { "fail" } else { "are ignored" });
    }
    if subscription.ordering {
        page.set("Ordering", "by key");
    }
    if let Some(filter) = &subscription.filter {
        page.set("Filter", &filter.text);
    }
    if let Some((least, most)) = subscription.backoff {
        page.set("Back-off", say!("from {} to {}", least, most));
    }
    if let Some(policy) = subscription.dead_letter {
        let attempts = counted(policy.max_receives.into(), "attempt", "attempts");
        page.set("Dead letters", say!("to {} after {}", page.label(policy.queue), attempts));
    }
    page.set("Retention", subscription.retention);
    if subscription.replayable_for > Duration::ZERO {
        page.set("Acknowledged messages are kept", say!("for {}", subscription.replayable_for));
    }
    match subscription.expiry {
        Some(idle_limit) => page.set("Expires", say!("after {} without a subscriber", idle_limit)),
        None => page.set("Expires", "never"),
    }
    page.set_rate("Duplicates", subscription.duplicate_rate);
    page.set_rate("Out of turn", subscription.reorder_rate);
}
