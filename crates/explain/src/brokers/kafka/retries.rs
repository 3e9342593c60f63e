//! What a producer's client did when it heard nothing back (KAF-9).

use queuescope_core::{BrokerId, Cause, Fact, Kafka, MessageId, NoAckReason, Place, Time, Writer};

use crate::sentence::{Sentence, say};
use crate::story::StoryBuilder;

const LOST_ACK_LESSON: &str =
    "A producer cannot tell a lost write from a lost ack, so its retries repeat records unless it is idempotent.";

pub(super) fn tell_unanswered(story: &mut StoryBuilder, topic: &Kafka, from: Writer, why: NoAckReason, retry_at: Time) {
    let (writer, wait) = (story.writer_name(from), retry_at - story.at);
    let lost_ack = |result: &str| {
        say!("The broker’s ack never reached {}, so a retry was due in {}; {}", writer.clone(), wait, result)
    };
    match why {
        NoAckReason::WriteLost => {
            let order = if topic.idempotence {
                "with idempotence, later records wait for it"
            } else {
                "without idempotence, later records do not wait for it"
            };
            story.add_step(say!("{} sent it, but the write was lost. A retry was due in {}; {}", writer, wait, order));
        }
        NoAckReason::AckLost => {
            let words = lost_ack("without idempotence, the broker takes a retry for a new record");
            story.add_step(words).blame(Cause::ProducerResent).teach(LOST_ACK_LESSON);
        }
        NoAckReason::AckLostHarmlessly => {
            story.add_step(lost_ack("with idempotence, the broker knows a retry by its sequence number and drops it"));
        }
    }
}

/// If this write is a retry or had to wait for one, what to add to "Checkout appended it to the log".
pub(super) fn retry_note(story: &StoryBuilder, topic: BrokerId, partition: u32) -> Option<Sentence> {
    // The retries that write a record in this instant.
    let retries = || {
        story.past().filter_map(|(_, fact)| match fact {
            Fact::Unanswered { broker, message, why, retry_at, .. }
                if broker == topic && retry_at == story.at && why != NoAckReason::AckLostHarmlessly =>
            {
                Some((message, why))
            }
            _ => None,
        })
    };
    match retries().find(|(message, _)| *message == story.message) {
        Some((_, NoAckReason::AckLost)) => Some(" again, on the retry".into()),
        Some(_) => {
            let behind =
                overtaker(story, topic, partition).map(|other| say!(", behind {}, which was sent later", other));
            Some(say!(" on the retry{}", behind))
        }
        None => {
            retries().next()?;
            let sent_at = story.last_time(|fact| match fact {
                Fact::Sent { message, .. } => message == story.message,
                Fact::Finished { copy, .. } => copy.message == story.message,
                _ => false,
            })?;
            (sent_at < story.at)
                .then(|| say!(", after waiting {} for the retry of an earlier record", story.at - sent_at))
        }
    }
}

/// The partition's last record, if it was sent after the story's message.
fn overtaker(story: &StoryBuilder, topic: BrokerId, partition: u32) -> Option<MessageId> {
    let last_record = story.past().find_map(|(_, fact)| match fact {
        Fact::Accepted { broker, copy, place: Place::Record { partition: index, .. }, .. }
            if broker == topic && index == partition =>
        {
            Some(copy.message)
        }
        _ => None,
    })?;
    let send_order = |sent: MessageId| {
        story.past().rev().position(|(_, fact)| matches!(fact, Fact::Sent { message, .. } if message == sent))
    };
    (send_order(last_record) > send_order(story.message)).then_some(last_record)
}
