//! What each producer has sent, and what it does around a publish.

use queuescope_core::{Fact, MessageId, ProducerId};

use super::RunState;

#[derive(Clone, Default)]
pub struct ProducerState {
    /// Resends count too.
    pub sent: u64,
    pub database_rows: u64,
    /// The message being worked on, between the call and the publish.
    pub in_hand: Option<MessageId>,
    /// Whether the caller's last request has had its reply.
    pub answered: bool,
}

/// Something that a producer does around a publish. It takes no simulated time, and has no fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProducerStep {
    pub producer: ProducerId,
    pub message: MessageId,
    pub stage: ProducerStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProducerStage {
    /// It takes its caller's request.
    Call,
    /// It writes a row to its database.
    Write,
    /// It answers its caller, once it has published.
    Reply,
}

impl RunState {
    pub fn apply_producer_step(&mut self, step: ProducerStep) {
        let producer = &mut self.producers[step.producer.index()];
        producer.answered = step.stage == ProducerStage::Reply;
        producer.in_hand = (!producer.answered).then_some(step.message);
        if step.stage == ProducerStage::Write {
            producer.database_rows += 1;
        }
    }

    pub(super) fn update_producers(&mut self, fact: &Fact) {
        if let Fact::Sent { producer, .. } = *fact {
            let producer = &mut self.producers[producer.index()];
            producer.sent += 1;
            producer.in_hand = None;
        }
    }
}
