//! The pages of Pub/Sub topics and subscriptions.

use queuescope_core::{BrokerId, Duration, Pubsub, PubsubSubscription, System, Time};

use super::Page;
use crate::sentence::{Sentence, counted, say, who};

impl Page<'_> {
    pub fn pubsub_topic(&mut self, topic: &Pubsub) -> &'static str {
        let retention = match topic.retention {
            Duration::ZERO => "none: it copies and forgets".into(),
            length => say!("{}, for any subscription to seek back", length),
        };
        self.set("Retention", retention);
        self.head("Has", topic.subscriptions.len() as u64, "subscription", "subscriptions");
        for &id in &topic.subscriptions {
            let System::PubsubSubscription(settings) = &self.scenario.broker(id).system else { continue };
            let mut line = say!("{} gets every message", self.label(id));
            if let Some(filter) = &settings.filter {
                line.append(say!(" with {}", filter.text.as_str()));
            }
            if settings.created_at > Time::START {
                line.append(say!(", from {} on", settings.created_at.since_start()));
            }
            if let Some(at) = self.standing.deleted_at(id) {
                line = say!("{} expired {} ago, and gets nothing", self.label(id), self.now - at);
            }
            self.line(line);
        }
        "Pub/Sub topic"
    }

    pub fn subscription(&mut self, id: BrokerId, settings: &PubsubSubscription) -> &'static str {
        self.subscription_settings(id, settings);
        let inbox = &self.world.store(id).inbox;
        self.head("Holds", inbox.len() as u64, "unacknowledged message", "unacknowledged messages");
        if self.now < settings.created_at {
            self.found.heading = say!("Will be created in {}", settings.created_at - self.now).plain(self.scenario);
        } else if let Some(at) = self.standing.deleted_at(id) {
            self.found.heading = say!("Expired {} ago", self.now - at).plain(self.scenario);
        }
        for letter in inbox {
            if !self.has_room() {
                continue;
            }
            let state = match (self.standing.backoff_end(letter.copy, self.now), letter.hidden.zip(letter.holder)) {
                (Some(end), _) => say!("is backing off for another {}", end - self.now),
                (_, Some((hidden, holder))) => say!(
                    "was received by {}, and its ack deadline runs out in {}",
                    who(self.scenario, holder),
                    hidden.until - self.now
                ),
                _ => say!("is waiting, and arrived {} ago", self.now - letter.since),
            };
            self.found.contents.push(say!("{} {}", self.message(letter.copy.message), state));
        }
        "Pub/Sub subscription"
    }

    fn subscription_settings(&mut self, id: BrokerId, it: &PubsubSubscription) {
        let dead_letters = it.dead_letter.map(|policy| {
            say!("to {} after {}", self.label(policy.queue), counted(policy.max_receives.into(), "attempt", "attempts"))
        });
        let settings: [(_, Option<Sentence>); 11] = [
            ("Topic", Some(self.label(it.topic))),
            ("Ack deadline", Some(self.in_force.visibility_timeout(id, it.ack_deadline).into())),
            ("Exactly-once delivery", it.exactly_once.then(|| "on".into())),
            ("Late acks", (!it.late_acks).then(|| if it.exactly_once { "fail" } else { "are ignored" }.into())),
            ("Ordering", it.ordering.then(|| "by key".into())),
            ("Filter", it.filter.as_ref().map(|filter| filter.text.as_str().into())),
            ("Back-off", it.backoff.map(|(least, most)| say!("from {} to {}", least, most))),
            ("Dead letters", dead_letters),
            ("Retention", Some(it.retention.into())),
            ("Acknowledged messages are kept", (it.replayable_for.0 > 0).then(|| say!("for {}", it.replayable_for))),
            ("Expires", Some(it.expiry.map_or("never".into(), |idle| say!("after {} without a subscriber", idle)))),
        ];
        for (name, value) in settings {
            value.into_iter().for_each(|value| self.set(name, value));
        }
        self.set_chance("Duplicates", it.duplicate_rate);
        self.set_chance("Out of turn", it.reorder_rate);
    }
}
