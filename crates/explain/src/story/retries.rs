//! What a Kafka producer's client did when it heard nothing back (KAF-9).

use queuescope_core::{BrokerId, Cause, Fact, MessageId, NoAckReason, Place, System, Time, Writer};

use super::causes::special;
use super::teller::StoryBuilder;
use crate::sentence::{Sentence, say};

impl StoryBuilder<'_> {
    pub fn unanswered(&mut self, broker: BrokerId, from: Writer, why: NoAckReason, retry_at: Time) {
        let (writer, wait) = (self.writer(from), retry_at - self.at);
        if why == NoAckReason::WriteLost {
            let order = if matches!(&self.scenario.broker(broker).system, System::Kafka(log) if log.idempotence) {
                "with idempotence, later records wait for it"
            } else {
                "without idempotence, later records do not wait for it"
            };
            self.say(say!("{} sent it, but the write was lost. A retry was due in {}; {}", writer, wait, order));
            return;
        }
        let lost = say!("The broker’s ack never reached {}, so a retry was due in {}", writer, wait);
        if why == NoAckReason::AckLost {
            self.say(say!("{}; without idempotence, the broker takes a retry for a new record", lost))
                .blame(Cause::ProducerResent)
                .teach(special::LOST_ACK);
        } else {
            self.say(say!("{}; with idempotence, the broker knows a retry by its sequence number and drops it", lost));
        }
    }

    /// If this write is a retry or had to wait for one, what to add to "Checkout appended it to the log".
    pub fn retry_words(&self, broker: BrokerId, partition: u32) -> Option<Sentence> {
        let due = |fact: &Fact, own: bool| {
            matches!(*fact, Fact::Unanswered { broker: same, message, why, retry_at, .. }
                if same == broker && retry_at == self.at && why != NoAckReason::AckLostHarmlessly && own == (message == self.message))
        };
        let writes_here = |fact: &Fact| {
            matches!(*fact, Fact::Accepted { broker: same, place: Place::Record { partition: index, .. }, .. }
                if same == broker && index == partition)
        };
        match self.last(&|fact| due(fact, true)) {
            Some((_, Fact::Unanswered { why: NoAckReason::AckLost, .. })) => Some(" again, on the retry".into()),
            Some(_) => Some(match self.last(&writes_here) {
                Some((_, Fact::Accepted { copy, .. }))
                    if self.sent_order(copy.message) > self.sent_order(self.message) =>
                {
                    say!(" on the retry, behind {}, which was sent later", copy.message)
                }
                _ => " on the retry".into(),
            }),
            None => {
                self.last(&|fact| due(fact, false))?;
                let (sent, _) = self.last(&|fact| match *fact {
                    Fact::Sent { message, .. } => message == self.message,
                    Fact::Finished { copy, .. } => copy.message == self.message,
                    _ => false,
                })?;
                (sent < self.at).then(|| say!(", after waiting {} for the retry of an earlier record", self.at - sent))
            }
        }
    }

    fn sent_order(&self, message: MessageId) -> Option<usize> {
        self.past().iter().position(|(_, fact)| matches!(*fact, Fact::Sent { message: same, .. } if same == message))
    }
}
