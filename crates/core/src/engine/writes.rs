//! Getting messages into brokers, and their growing old there.

use alloc::vec::Vec;

use super::timers::Timer;
use super::{BrokerState, Engine};
use crate::brokers::{kafka, kinesis, pubsub, sns, sqs};
use crate::routes;
use crate::{BrokerId, Fact, JobId, MessageId, Place, Refusal, System, Time, Writer};

impl Engine<'_> {
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn write_all(&mut self, brokers: &[BrokerId], message: MessageId, from: Writer) {
        for broker in brokers {
            self.owe(*broker, message);
        }
        for broker in brokers {
            self.try_write(*broker, message, from, 1, None);
        }
    }

    /// A message bound for `broker` is owed to every job that it leads to.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn owe(&mut self, broker: BrokerId, message: MessageId) {
        for &job in &self.downstream[broker.index()] {
            if !self.scenario.job(job).wants_all {
                return self.owe_by_filter(broker, message);
            }
            self.journal.owe(job, message);
        }
    }

    fn owe_by_filter(&mut self, broker: BrokerId, message: MessageId) {
        let mut matching = None;
        for &job in &self.downstream[broker.index()] {
            let mut matches = || matching.get_or_insert_with(|| self.past_filters(broker, message)).contains(&job);
            if self.scenario.job(job).wants_all || (!self.journal.ledger.was_owed(job, message) && matches()) {
                self.journal.owe(job, message);
            }
        }
    }

    fn past_filters(&self, broker: BrokerId, message: MessageId) -> Vec<JobId> {
        let admits = |broker: BrokerId, nth| match &self.brokers[broker.index()] {
            BrokerState::Topic(topic) => topic.admits(nth, self.scenario, message),
            BrokerState::Pubsub(topic, _) => matches!(&self.brokers[topic.subscriptions[nth].index()],
                BrokerState::Subscription(subscription) if subscription.admits(self.scenario, message)),
            _ => false,
        };
        routes::downstream(self.scenario, &self.readers, &[broker], &admits)
    }

    /// One of `together` messages in a call. Returns false if it is throttled, to be tried again at `retry_at`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn try_write(
        &mut self,
        broker: BrokerId,
        message: MessageId,
        from: Writer,
        together: u32,
        retry_at: Option<Time>,
    ) -> bool {
        let throttled = self.write(broker, message, from, together).err();
        if let Some(partition) = throttled {
            self.journal.record(Fact::Throttled { broker, message, from, partition, retry_at });
        }
        throttled.is_none()
    }

    /// An error is the partition whose quota had no room.
    fn write(&mut self, broker: BrokerId, message: MessageId, from: Writer, together: u32) -> Result<(), u32> {
        let (now, producer) = (self.journal.now, self.scenario.producer(self.catalog.producer(message)));
        let (size, records) = (producer.size, u64::from(producer.weight));
        match &mut self.brokers[broker.index()] {
            BrokerState::Queue(queue) if size <= sqs::LARGEST_MESSAGE => {
                // SNS-6: a topic tries again for weeks, so a queue's quota loses it nothing.
                if !matches!(from, Writer::Topic(..)) && !queue.has_room(records, together, now) {
                    return Err(0);
                }
                queue.send(message, from, &mut self.journal);
                self.schedule_queue(broker);
            }
            BrokerState::Topic(topic) if size <= sns::LARGEST_MESSAGE => match topic.has_room(records, now) {
                false => return Err(0),
                true if topic.is_repeat(message, now) => {
                    self.journal.record(Fact::Refused { broker, message, from, why: Refusal::Deduplicated });
                }
                true => self.fan_out(broker, message, from),
            },
            BrokerState::Stream(stream) if size <= kinesis::LARGEST_MESSAGE => {
                let shard = stream.put((self.scenario, &self.catalog), message, from, &mut self.journal)?;
                let expiry = stream.next_expiry();
                self.set_timer(Timer::Retention, broker.index(), expiry);
                self.alert_readers(broker, Some(shard));
            }
            BrokerState::Log(log, producers) if size <= kafka::LARGEST_MESSAGE => {
                let partition = producers.send((self.scenario, &self.catalog), (message, from), log, &mut self.journal);
                self.schedule_log(broker, partition);
            }
            BrokerState::Pubsub(topic, retained) if size <= pubsub::LARGEST_MESSAGE => {
                let (topic, original) = (*topic, self.journal.accept(broker, message, from, Place::Passing));
                while retained.pop_due(now).is_some() {}
                retained.push((now + topic.retention).0, 0);
                for &id in &topic.subscriptions {
                    if let BrokerState::Subscription(subscription) = &mut self.brokers[id.index()] {
                        subscription.copy(self.scenario, original, &mut self.journal);
                    }
                    self.schedule_queue(id);
                }
            }
            _ => self.journal.record(Fact::Refused { broker, message, from, why: Refusal::TooLarge }),
        }
        Ok(())
    }

    fn fan_out(&mut self, broker: BrokerId, message: MessageId, from: Writer) {
        let from = Writer::Topic(broker, self.journal.accept(broker, message, from, Place::Passing).id);
        let System::Sns(settings) = &self.scenario.broker(broker).system else { return };
        for (nth, subscription) in settings.subscriptions.iter().enumerate() {
            let BrokerState::Topic(topic) = &self.brokers[broker.index()] else { return };
            match topic.refusal(nth, self.scenario, message, self.journal.now) {
                Some(why) => self.journal.record(Fact::Refused { broker: subscription.queue, message, from, why }),
                None => _ = self.try_write(subscription.queue, message, from, 1, None),
            }
        }
    }

    pub(super) fn age(&mut self, index: usize) {
        let id = BrokerId(index as u16);
        match &mut self.brokers[index] {
            BrokerState::Log(log, _) => {
                log.check_retention(&mut self.journal);
                self.with_shares(id, &|group, log, journal| group.trim(log, journal));
                self.schedule_log(id, None);
            }
            BrokerState::Stream(stream) => {
                let (shard, expiry) = (stream.expire_one(&mut self.journal), stream.next_expiry());
                self.set_timer(Timer::Retention, index, expiry);
                self.alert_readers(id, shard);
            }
            _ => {
                self.with_queue(id, |queue, journal| queue.expire(journal));
                self.schedule_expiries(id);
            }
        }
    }
}
