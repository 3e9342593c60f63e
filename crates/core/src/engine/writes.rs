//! Getting messages into brokers, and their growing old there.

use alloc::vec::Vec;

use super::timers::Alarm;
use super::{Engine, Station};
use crate::{BrokerId, Fact, JobId, MessageId, Place, Refusal, Source, Time};
use crate::{kafka, kinesis, routes, sns, sqs};

impl Engine<'_> {
    pub(super) fn write_all(&mut self, brokers: &[BrokerId], message: MessageId, from: Source) {
        brokers.iter().for_each(|broker| self.owe(*broker, message));
        for broker in brokers {
            self.try_write(*broker, message, from, 1, None);
        }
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

    /// One of `together` messages in a call. Returns false if it is throttled, to be tried again at `retry_at`.
    pub(super) fn try_write(
        &mut self,
        broker: BrokerId,
        message: MessageId,
        from: Source,
        together: u32,
        retry_at: Option<Time>,
    ) -> bool {
        let throttled = self.write(broker, message, from, together).err();
        if let Some(partition) = throttled {
            self.journal.note(Fact::Throttled { broker, message, from, partition, retry_at });
        }
        throttled.is_none()
    }

    /// An error is the partition whose quota had no room.
    fn write(&mut self, broker: BrokerId, message: MessageId, from: Source, together: u32) -> Result<(), u32> {
        let (now, producer) = (self.journal.now, self.scenario.producer(self.catalog.producer(message)));
        let (size, records) = (producer.size, u64::from(producer.weight));
        match &mut self.stations[broker.index()] {
            Station::Queue(queue) if size <= sqs::LARGEST_MESSAGE => {
                // SNS-6: a topic tries again for weeks, so a queue's quota loses it nothing.
                if !matches!(from, Source::Topic(..)) && !queue.has_room(records, together, now) {
                    return Err(0);
                }
                queue.send(message, from, &mut self.journal);
                self.tend_queue(broker);
            }
            Station::Topic(topic) if size <= sns::LARGEST_MESSAGE => match topic.has_room(records, now) {
                false => return Err(0),
                true if topic.is_repeat(self.catalog, message, now) => {
                    self.journal.note(Fact::Refused { broker, message, from, why: Refusal::Deduplicated });
                }
                true => self.fan_out(broker, message, from),
            },
            Station::Stream(stream) if size <= kinesis::LARGEST_MESSAGE => {
                let shard = stream.put(self.scenario, message, from, &mut self.journal)?;
                let expiry = stream.next_expiry();
                self.set_alarm(Alarm::Ageing, broker.index(), expiry);
                self.alert_readers(broker, Some(shard));
            }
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
        Ok(())
    }

    fn fan_out(&mut self, broker: BrokerId, message: MessageId, from: Source) {
        let from = Source::Topic(broker, self.journal.accept(broker, message, from, Place::Passing).copy);
        for (nth, subscription) in routes::subscriptions(self.scenario, broker).iter().enumerate() {
            let Station::Topic(topic) = &self.stations[broker.index()] else { return };
            match topic.refusal(nth, self.scenario, message, self.journal.now) {
                Some(why) => self.journal.note(Fact::Refused { broker: subscription.queue, message, from, why }),
                None => _ = self.try_write(subscription.queue, message, from, 1, None),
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
            Station::Stream(stream) => {
                let (shard, expiry) = (stream.expire_one(&mut self.journal), stream.next_expiry());
                self.set_alarm(Alarm::Ageing, index, expiry);
                self.alert_readers(BrokerId(index as u16), shard);
            }
            Station::Topic(_) => {}
        }
    }
}
