//! What brokers did with the message: taking it in, turning it away and throwing it out.

use queuescope_core::{
    BrokerId, Cause, Fact, JobId, MessageCopy, Place, Refusal, Release, Removal, Subscription, System, Time, Writer,
};
use queuescope_format::words;

use super::filter::{as_delivered, mismatch};
use super::route::sharers;
use super::teller::StoryBuilder;
use crate::sentence::{Sentence, counted, say};

impl StoryBuilder<'_> {
    pub fn tell_write(&mut self, fact: &Fact) {
        let (Fact::Accepted { broker, copy: MessageCopy { message, .. }, .. }
        | Fact::Removed { broker, copy: MessageCopy { message, .. }, .. }
        | Fact::Unanswered { broker, message, .. }
        | Fact::Refused { broker, message, .. }) = *fact
        else {
            return;
        };
        if message != self.message || !self.route.brokers.contains(&broker) {
            return;
        }
        if let Fact::Accepted { copy, .. } = *fact {
            self.copies.push((broker, copy));
        }
        if self.pubsub(broker).is_some_and(|settings| self.tell_subscription(broker, settings, fact)) {
            return;
        }
        match *fact {
            Fact::Accepted { from, place, .. } => self.accepted(broker, from, place),
            Fact::Unanswered { from, why, retry_at, .. } => self.unanswered(broker, from, why, retry_at),
            Fact::Refused { from, why, .. } => self.refused(broker, from, why),
            Fact::Removed { copy, why, .. } => self.removed(broker, copy, why),
            _ => {}
        }
    }

    pub fn writer(&self, from: Writer) -> Sentence {
        match from {
            Writer::Producer(id) => self.scenario.producer(id).label.as_str().into(),
            Writer::Job(job, _) => job.into(),
            Writer::Topic(id, _) | Writer::DeadLetter(id, _) => self.place(id).into(),
            _ => "A redrive".into(),
        }
    }

    fn accepted(&mut self, broker: BrokerId, from: Writer, place: Place) {
        let (scenario, message) = (self.scenario, self.message);
        let earlier = self.last(
            &|fact| matches!(*fact, Fact::Accepted { broker: id, copy, from, .. } if id == broker && copy.message == message && !from.is_echo()),
        );
        let mut name: Sentence = self.place(broker).into();
        let template = match (from, place) {
            (Writer::DeadLetter(..), _) => return,
            // The share group's giving up says it all.
            (Writer::Job(job, _), _) if scenario.share_of(job).is_some() && !scenario.job(job).to.contains(&broker) => {
                return;
            }
            (Writer::Duplicate(_), _) => {
                self.say(say!("{} made a second copy of it, unasked", name)).blame(Cause::BrokerDuplicate);
                return;
            }
            (Writer::Redrive(..), _) => "{} put it back in {}",
            (Writer::Topic(..), _) => {
                name = scenario.broker(broker).label.as_str().into();
                "{} copied it into {}"
            }
            (_, Place::Passing) => "{} published it to {}",
            (_, Place::Inbox { .. }) => "{} put it in {}",
            _ if self.imagined => "{} handed it to {}",
            (_, Place::Record { partition, .. }) => {
                if matches!(&scenario.broker(broker).system, System::Kafka(log) if self.in_force.partitions(broker, log.partitions) > 1)
                {
                    name = say!("partition {} of {}", u64::from(partition), name);
                } else if let System::Kinesis(_) = scenario.broker(broker).system {
                    name = say!("shard {} of {}", u64::from(partition), name);
                }
                "{} appended it to {}"
            }
        };
        let mut words = say!(template, self.writer(from), name);
        if let Place::Record { partition, .. } = place {
            if let Some(retry) = self.retry_words(broker, partition) {
                self.say(words).add(retry);
                return;
            }
            words.append(self.former_partition(broker, partition).unwrap_or_default());
        }
        let reader = self.route.jobs.iter().find(|job| scenario.source(**job) == broker);
        let readers = reader.map_or(0, |job| sharers(scenario, *job).len() as u64);
        let cause = match (from, earlier) {
            (Writer::Redrive(..), _) => Some(Cause::Replayed),
            (Writer::Producer(_), Some((at, Fact::Accepted { from: first, .. }))) if first == from => {
                words.append(say!(" again, {} after the last time", self.at - at));
                Some(Cause::ProducerResent)
            }
            (_, Some((_, Fact::Accepted { from: first, .. }))) => {
                words.append(say!(", which had already had a copy from {}", self.writer(first)));
                Some(Cause::MultiplePaths)
            }
            _ => None,
        };
        if let Place::Inbox { visible_at } = place {
            if readers > 1 && cause.is_none() {
                words.append(say!(
                    ", which {} jobs read",
                    if readers == 2 { "both".into() } else { say!("{}", readers) }
                ));
            }
            if visible_at > self.at {
                words.append(say!(". A delay hid it for {}", visible_at - self.at));
            }
        }
        if let Some((_, entry)) = self.subscription(from, broker).filter(|_| scenario.body(message).is_some()) {
            let wrapping = if entry.raw { "raw" } else { "inside an envelope" };
            words.append(say!(", {}: {}", wrapping, as_delivered(scenario, message, entry.raw)));
        }
        let line = self.say(words);
        cause.map(|cause| line.blame(cause));
    }

    /// KAF-8: adding partitions moves keys, and order holds only within a partition.
    fn former_partition(&self, broker: BrokerId, partition: u32) -> Option<Sentence> {
        let System::Kafka(log) = &self.scenario.broker(broker).system else { return None };
        let keyless = self.scenario.producer(self.scenario.origin(self.message).0).keyless;
        if keyless || self.in_force.partitions(broker, log.partitions) == log.partitions {
            return None;
        }
        let key = self.scenario.key(self.message);
        self.past().iter().rev().find_map(|(_, fact)| match *fact {
            Fact::Accepted { broker: same, copy, place: Place::Record { partition: former, .. }, .. }
                if same == broker && former != partition && self.scenario.key(copy.message) == key =>
            {
                let template = " (before partitions were added, its key “{}” went to partition {})";
                Some(say!(template, key.as_str(), u64::from(former)))
            }
            _ => None,
        })
    }

    fn subscription(&self, from: Writer, queue: BrokerId) -> Option<(BrokerId, &Subscription)> {
        let Writer::Topic(id, _) = from else { return None };
        let System::Sns(topic) = &self.scenario.broker(id).system else { return None };
        Some((id, topic.subscriptions.iter().find(|entry| entry.queue == queue)?))
    }

    fn refused(&mut self, broker: BrokerId, from: Writer, why: Refusal) {
        let (scenario, subscription) = (self.scenario, self.subscription(from, broker));
        let label = scenario.broker(broker).label.as_str();
        let (cause, words) = match why {
            Refusal::Filtered => {
                let filter = subscription.and_then(|(topic, entry)| self.in_force.filter(topic, entry));
                let reason = filter.map(|filter| mismatch(scenario, filter, self.message)).unwrap_or_default();
                (Cause::Filtered, say!("The filter kept it out of {}: {}", label, reason))
            }
            Refusal::NotSubscribed => {
                let early = subscription.map_or(self.at, |(_, entry)| entry.created_at) - self.at;
                (Cause::JoinedLate, say!("{} got no copy: its subscription came {} too late", label, early))
            }
            Refusal::Unsubscribed => return,
            Refusal::Deduplicated => {
                let id_of = |message| self.id(message, |producer| &producer.dedup_ids);
                let id = id_of(self.message);
                let same = |fact: &Fact| matches!(*fact, Fact::Accepted { broker: to, copy, .. } if to == broker && id_of(copy.message) == id);
                let Some((at, Fact::Accepted { copy, .. })) = self.last(&same) else { return };
                // FIFO-2
                let template = "{} sent it, and {} dropped it as a repeat: {} earlier, {} had the same deduplication \
                    id, “{}”; an id is remembered for 5 min";
                let words = say!(template, self.writer(from), self.place(broker), self.at - at, copy.message, id);
                (Cause::Deduplicated, words)
            }
            // SNS-5
            Refusal::TooManyAttributes => {
                (Cause::WriteRejected, say!("{} got no copy: raw delivery carries at most 10 attributes", label))
            }
            Refusal::TooLarge => {
                let size = words::size(scenario.producer(scenario.origin(self.message).0).size);
                // SNS-3, PUB-22, SQS-1, KAF-1
                let limit = match scenario.broker(broker).system {
                    System::Sns(_) => "256 KiB",
                    System::Pubsub(_) => "10 MB",
                    _ => "1 MiB",
                };
                let template = "{} sent it, and {} refused it: it was {}; the limit is {}";
                (Cause::WriteRejected, say!(template, self.writer(from), self.place(broker), size, limit))
            }
        };
        self.say(words).blame(cause);
    }

    fn removed(&mut self, broker: BrokerId, copy: MessageCopy, why: Removal) {
        let (scenario, name) = (self.scenario, self.place(broker));
        let system = &scenario.broker(broker).system;
        let reason = match (why, system) {
            (Removal::Deleted(worker), _) => return self.acknowledged(worker, copy),
            (Removal::Redriven, _) => {
                self.say(say!("A redrive took it out of {}", name)).blame(Cause::TakenByOtherJob);
                return;
            }
            (Removal::DeadLettered, System::Sqs(queue)) => {
                let Some(policy) = queue.dead_letter else { return };
                let words = say!(
                    "{} gave up and moved it to {}: it had been received {}; the limit is {}",
                    name,
                    scenario.broker(policy.queue).label.as_str(),
                    self.tries(copy, None),
                    u64::from(policy.max_receives)
                );
                self.say(words).blame(Cause::HandlerFailed).blame(Cause::ReceivesUsedUp);
                return;
            }
            (Removal::OverSize, System::Kafka(log)) => {
                say!("its partition had outgrown the limit of {}", words::size(log.retention_bytes.unwrap_or(0)))
            }
            _ => {
                let retention = match system {
                    System::Sqs(queue) => Some(queue.retention),
                    System::Kafka(log) => log.retention,
                    System::Kinesis(stream) => Some(stream.retention),
                    System::PubsubSubscription(subscription) => Some(subscription.retention),
                    System::Sns(_) | System::Pubsub(_) => None,
                };
                say!("it was {} old; retention is {}", self.at - self.born(copy), retention.unwrap_or_default())
            }
        };
        let reader =
            self.route.jobs.iter().find(|job| scenario.source(**job) == broker && self.ahead(**job, copy).is_some());
        if reader.is_some() || matches!(system, System::Sqs(_)) {
            let hindrance = reader.map(|job| self.hindrance(scenario.host(*job))).unwrap_or_default();
            self.say(say!("Retention removed it from {}: {}{}", name, reason, hindrance)).blame(Cause::Expired);
        }
        self.uncommitted.retain(|(_, read)| *read != copy);
    }

    /// When the copy's age counts from. SQS-16: a standard queue's dead letter keeps its age.
    pub fn born(&self, copy: MessageCopy) -> Time {
        match self.last(&|fact| matches!(*fact, Fact::Accepted { copy: same, .. } if same == copy)) {
            Some((
                _,
                Fact::Accepted {
                    from: Writer::DeadLetter(_, copy_id) | Writer::Duplicate(copy_id),
                    broker,
                    place: Place::Inbox { .. },
                    ..
                },
            )) if !self.is_fifo(broker) => self.born(MessageCopy { id: copy_id, ..copy }),
            Some((_, Fact::Accepted { from: Writer::Sought(copy_id) | Writer::Follower(copy_id), .. })) => {
                self.born(MessageCopy { id: copy_id, ..copy })
            }
            found => found.map_or(self.at, |(at, _)| at),
        }
    }

    fn is_fifo(&self, broker: BrokerId) -> bool {
        matches!(&self.scenario.broker(broker).system, System::Sqs(queue) if queue.fifo)
    }

    /// How often the copy has been handed out: to anyone by a queue, and by a log to this job's group.
    pub fn tries(&self, copy: MessageCopy, reader: Option<JobId>) -> String {
        let group = reader.and_then(|job| self.scenario.group_of(job));
        let delivered = |fact: &Fact| matches!(*fact, Fact::Delivered { copy: same, worker, .. } if same == copy && self.scenario.group_of(worker.job) == group);
        let attempt = match self.last(&delivered) {
            Some((_, Fact::Delivered { attempt, .. })) => attempt,
            _ => 0,
        };
        // LAM-15: a receive may never have reached a worker.
        let receives = self.world.brokers.iter().find_map(|store| Some(store.inbox[store.slot(copy.id)?].receives));
        match attempt.max(receives.unwrap_or(0)) {
            0 => "elsewhere".into(),
            1 => "once".into(),
            times => counted(times.into(), "time", "times"),
        }
    }

    /// What kept the job from a message that expired.
    fn hindrance(&self, host: JobId) -> Sentence {
        let Some(since) = self.down_since[host.index()] else {
            return match self.last(&|fact| matches!(fact, Fact::Released { worker, .. } if worker.job == host)) {
                Some((_, Fact::Released { copy, why: Release::Failed, .. })) => {
                    say!("; {} was still retrying {}", host, copy.message)
                }
                _ => Sentence::default(),
            };
        };
        match self.next(&|fact| matches!(fact, Fact::Up { worker } if worker.job == host)) {
            _ if self.at < self.scenario.job(host).start_at => say!("; {} had not started", host),
            Some(back) => say!("; {} was down for {}", host, back - since),
            None => say!("; {} had been down for {}", host, self.at - since),
        }
    }
}
