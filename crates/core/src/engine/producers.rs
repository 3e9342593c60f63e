//! Producers: their timetables, their write calls, and what they do about a write that is throttled.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::Engine;
use super::timers::Timer;
use crate::collections::enqueue;
use crate::rng::Purpose;
use crate::{Arrivals, BrokerId, Fact, MessageId, Producer, ProducerId, Time, Writer};

/// What one producer has yet to get into one broker. Each broker has its own, so lanes do not hold each other up.
pub(super) struct Outbox {
    producer: ProducerId,
    broker: BrokerId,
    fresh: VecDeque<MessageId>,
    /// When each is due, and how many retries that will make.
    rejected: VecDeque<(Time, MessageId, u32)>,
}

impl Outbox {
    /// Only a producer that batches or retries needs any.
    pub fn all(producers: &[Producer]) -> Vec<Outbox> {
        let mut all = Vec::new();
        for (id, producer) in (0..).map(ProducerId).zip(producers) {
            for &broker in producer.to.iter().filter(|_| producer.batch > 1 || producer.retries > 0) {
                all.push(Outbox { producer: id, broker, fresh: VecDeque::new(), rejected: VecDeque::new() });
            }
        }
        all
    }
}

impl Engine<'_> {
    pub(super) fn publish_on_time(&mut self, index: usize) {
        let producer = &self.scenario.producers[index];
        self.sent[index].0 += 1;
        let number = self.sent[index].0;
        let message = self.catalog.message(ProducerId(index as u16), number);
        let next = producer.phase_of(number + 1).map(|(phase, nth)| match producer.arrivals {
            Arrivals::Even => phase.start + phase.every.times(nth.into()),
            Arrivals::Poisson if nth == 0 => phase.start,
            Arrivals::Poisson => {
                self.journal.now + self.catalog.rng(message).about(Purpose::Arrival).exponential(phase.every)
            }
        });
        self.set_timer(Timer::Publish, index, next);
        self.send(message);
    }

    pub(super) fn publish_extra(&mut self, id: ProducerId) {
        let (producer, (_, extra)) = (self.scenario.producer(id), &mut self.sent[id.index()]);
        if *extra < producer.extra {
            *extra += 1;
            let message = self.catalog.message(id, producer.count + *extra);
            self.send(message);
        }
    }

    pub(super) fn send(&mut self, message: MessageId) {
        let producer = self.catalog.producer(message);
        self.journal.record(Fact::Sent { producer, message, resend: self.journal.ledger.was_sent(message) });
        let first = self.outboxes.partition_point(|outbox| outbox.producer < producer);
        let end = self.outboxes.partition_point(|outbox| outbox.producer <= producer);
        if first == end {
            return self.write_all(&self.scenario.producer(producer).to, message, Writer::Producer(producer));
        }
        for index in first..end {
            self.owe(self.outboxes[index].broker, message);
            enqueue(&mut self.outboxes[index].fresh, message);
            self.set_timer(Timer::Flush, index, Some(self.journal.now));
        }
    }

    /// KIN-5: every record of a call is tried, whatever became of those before it.
    pub(super) fn flush(&mut self, index: usize) {
        let Outbox { producer: id, broker, .. } = self.outboxes[index];
        let (now, producer, from) = (self.journal.now, self.scenario.producer(id), Writer::Producer(id));
        let mut call = Vec::new();
        loop {
            let outbox = &mut self.outboxes[index];
            while call.len() < producer.batch as usize {
                let next = match outbox.rejected.front() {
                    Some((due, ..)) if *due <= now => outbox.rejected.pop_front(),
                    Some(_) if producer.waits => None,
                    _ => outbox.fresh.pop_front().map(|message| (now, message, 0)),
                };
                let Some(next) = next else { break };
                call.push(next);
            }
            if call.is_empty() {
                let due = outbox.rejected.front().map(|(due, ..)| *due);
                return self.set_timer(Timer::Flush, index, due);
            }
            let together = call.len() as u32;
            for (_, message, retries) in call.drain(..) {
                let retry_at = (retries < producer.retries).then_some(now + producer.retry_after);
                if let (false, Some(at)) = (self.try_write(broker, message, from, together, retry_at), retry_at) {
                    enqueue(&mut self.outboxes[index].rejected, (at, message, retries + 1));
                }
            }
        }
    }
}
