//! Getting messages into brokers, and their growing old there.

use alloc::vec::Vec;

use super::timers::Alarm;
use super::{Engine, Station};
use crate::luck::Purpose;
use crate::{Arrivals, BrokerId, Fact, JobId, MessageId, Place, ProducerId, Refusal, Source};
use crate::{kafka, routes, sns, sqs};

impl Engine<'_> {
    pub(super) fn publish_on_time(&mut self, index: usize) {
        let producer = &self.scenario.producers[index];
        self.sent[index].0 += 1;
        let number = self.sent[index].0;
        let message = self.catalog.message(ProducerId(index as u16), number);
        let gap = match producer.arrivals {
            Arrivals::Even => producer.every,
            Arrivals::Poisson => self.catalog.luck(message).about(Purpose::Arrival).exponential(producer.every),
        };
        self.set_alarm(Alarm::Publish, index, (number < producer.count).then_some(self.journal.now + gap));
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
        self.journal.note(Fact::Sent { producer, message, resend: self.journal.ledger.was_sent(message) });
        self.write_all(&self.scenario.producer(producer).to, message, Source::Producer(producer));
    }

    pub(super) fn write_all(&mut self, brokers: &[BrokerId], message: MessageId, from: Source) {
        brokers.iter().for_each(|broker| self.owe(*broker, message));
        brokers.iter().for_each(|broker| self.write(*broker, message, from));
    }

    /// A message bound for `broker` is owed to every job that it leads to.
    pub(super) fn owe(&mut self, broker: BrokerId, message: MessageId) {
        let mut matching = None;
        for &job in &self.downstream[broker.index()] {
            if self.journal.ledger.was_owed(job, message) {
                continue;
            }
            if self.scenario.job(job).wants_all
                || matching.get_or_insert_with(|| self.past_filters(broker, message)).contains(&job)
            {
                self.journal.note(Fact::Owed { job, message });
            }
        }
    }

    fn past_filters(&self, broker: BrokerId, message: MessageId) -> Vec<JobId> {
        let admits = |broker: BrokerId, nth| match &self.stations[broker.index()] {
            Station::Topic(topic) => topic.admits(nth, self.scenario, message),
            _ => false,
        };
        routes::downstream(self.scenario, &self.readers, &[broker], &admits)
    }

    fn write(&mut self, broker: BrokerId, message: MessageId, from: Source) {
        let size = self.scenario.producer(self.catalog.producer(message)).size;
        match &mut self.stations[broker.index()] {
            Station::Queue(queue) if size <= sqs::LARGEST_MESSAGE => {
                queue.send(message, from, &mut self.journal);
                self.tend_queue(broker);
            }
            Station::Topic(_) if size <= sns::LARGEST_MESSAGE => self.fan_out(broker, message, from),
            Station::Log(log) if size <= kafka::LARGEST_MESSAGE => {
                let partition = log.append(message, &self.scenario.key(message), size, from, &mut self.journal);
                let check = log.next_check();
                self.set_alarm(Alarm::Ageing, broker.index(), check);
                for nth in 0..self.log_groups[broker.index()].len() {
                    self.with_group(self.log_groups[broker.index()][nth], |group, log, _| group.offer(partition, log));
                }
            }
            _ => self.journal.note(Fact::Refused { broker, message, from, why: Refusal::TooLarge }),
        }
    }

    fn fan_out(&mut self, broker: BrokerId, message: MessageId, from: Source) {
        let from = Source::Topic(broker, self.journal.accept(broker, message, from, Place::Passing).copy);
        for (nth, subscription) in routes::subscriptions(self.scenario, broker).iter().enumerate() {
            let Station::Topic(topic) = &self.stations[broker.index()] else { return };
            match topic.refusal(nth, self.scenario, message, self.journal.now) {
                Some(why) => self.journal.note(Fact::Refused { broker: subscription.queue, message, from, why }),
                None => self.write(subscription.queue, message, from),
            }
        }
    }

    pub(super) fn age(&mut self, index: usize) {
        match &mut self.stations[index] {
            Station::Queue(_) => self.with_queue(BrokerId(index as u16), |queue, journal| queue.expire(journal)),
            Station::Log(log) => {
                log.check_retention(&mut self.journal);
                let check = log.next_check();
                self.set_alarm(Alarm::Ageing, index, check);
            }
            Station::Topic(_) => {}
        }
    }
}
