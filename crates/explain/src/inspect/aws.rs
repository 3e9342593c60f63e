//! The pages of SQS queues and SNS topics.

use queuescope_core::{BrokerId, Fact, Sns, Sqs, System, Time, Writer};

use super::Page;
use crate::sentence::{counted, say, who};
use crate::story::filter;

impl Page<'_> {
    pub fn queue(&mut self, id: BrokerId, queue: &Sqs, facts: &[(Time, Fact)]) -> &'static str {
        if !queue.internal {
            self.set("Visibility timeout", self.in_force.visibility_timeout(id, queue.visibility_timeout).into());
        }
        self.set("Retention", queue.retention.into());
        if queue.delay.0 > 0 {
            self.set("Delay", queue.delay.into());
        }
        if let Some(policy) = queue.dead_letter {
            let receives = counted(policy.max_receives.into(), "receive", "receives");
            self.set("Dead letters", say!("to {} after {}", self.label(policy.queue), receives));
        }
        self.set_chance("Duplicates", queue.duplicate_rate);
        self.set_chance("Out of turn", queue.reorder_rate);
        self.latest_body(id, facts);
        let inbox = &self.world.store(id).inbox;
        self.head("Holds", inbox.len() as u64, "message", "messages");
        for letter in inbox {
            if !self.has_room() {
                continue;
            }
            let state = match (letter.hidden.map(|hidden| hidden.until - self.now), letter.holder) {
                (Some(left), Some(holder)) => {
                    say!("was received by {}, and is hidden for another {}", who(self.scenario, holder), left)
                }
                (Some(left), None) => say!("is delayed for another {}", left),
                (None, _) => say!("is visible, and arrived {} ago", self.now - letter.since),
            };
            self.found.contents.push(say!("{} {}", self.message(letter.copy.message), state));
        }
        match queue {
            Sqs { internal: true, .. } => "Events waiting for an invocation",
            Sqs { fifo: true, .. } => "SQS FIFO queue",
            _ => "SQS queue",
        }
    }

    /// SNS-4: what the last message from a topic looked like on arrival.
    fn latest_body(&mut self, id: BrokerId, facts: &[(Time, Fact)]) {
        for (_, fact) in facts.iter().rev() {
            if let Fact::Accepted { broker, copy, from: Writer::Topic(topic, _), .. } = *fact
                && let System::Sns(topic) = &self.scenario.broker(topic).system
                && let Some(entry) = topic.subscriptions.iter().find(|entry| broker == id && entry.queue == id)
            {
                self.set("Delivery", if entry.raw { "raw" } else { "in an SNS envelope" }.into());
                let name = format!("Body of {}", self.scenario.message_name(copy.message));
                return self.set(&name, filter::as_delivered(self.scenario, copy.message, entry.raw).into());
            }
        }
    }

    pub fn topic(&mut self, id: BrokerId, topic: &Sns) -> &'static str {
        self.set("Retention", "none: it copies and forgets".into());
        self.head("Has", topic.subscriptions.len() as u64, "subscription", "subscriptions");
        for entry in &topic.subscriptions {
            let what = self
                .in_force
                .filter(id, entry)
                .map(|filter| say!(" whose {}", filter::wants(filter)))
                .unwrap_or_default();
            let mut line = say!("{} gets every message{}", self.label(entry.queue), what);
            if entry.created_at > Time::START {
                line.append(say!(", from {} on", entry.created_at.since_start()));
            }
            self.line(line);
        }
        if topic.fifo { "SNS FIFO topic" } else { "SNS topic" }
    }
}
