//! What a Pub/Sub subscription did with the message: deadlines, back-offs, ordering keys, seeks and its own expiry.

use queuescope_core::{
    BrokerId, Cause, Duration, Fact, MessageCopy, PubsubSubscription, Refusal, Removal, System, Time, Verb, WorkerId,
    Writer,
};

use super::causes::special;
use super::teller::StoryBuilder;
use crate::brokers::pubsub::filter::mismatch;
use crate::sentence::{Sentence, say, who};

impl<'a> StoryBuilder<'a> {
    pub fn pubsub(&self, broker: BrokerId) -> Option<&'a PubsubSubscription> {
        if let System::PubsubSubscription(it) = &self.scenario.broker(broker).system { Some(it) } else { None }
    }

    /// Returns false for what a subscription does as any queue would.
    pub fn tell_subscription(&mut self, broker: BrokerId, settings: &PubsubSubscription, fact: &Fact) -> bool {
        let (name, label) = (self.place(broker), self.scenario.broker(broker).label.as_str());
        let expiry = settings.expiry.unwrap_or_default();
        match *fact {
            Fact::Accepted { from: Writer::Sought(copy_id), .. } => {
                let age = self.at - self.born(MessageCopy { message: self.message, id: copy_id });
                let words = say!(
                    "{} brought it back: it was {} old; {}",
                    self.seek_words(broker, self.at),
                    age,
                    retainer(settings, age)
                );
                self.say(words).blame(Cause::Replayed);
            }
            Fact::Accepted { from: Writer::Follower(_), .. } => {
                let words = say!("It had been acknowledged, but {} and brought it along", self.leader(broker));
                self.say(words).blame(Cause::BatchRetried).teach(special::ORDERING_KEY);
            }
            Fact::Refused { why: Refusal::Filtered, .. } => {
                let reason = settings.filter.as_ref().map(|filter| mismatch(self.scenario, filter, self.message));
                self.say(say!("The filter kept it out of {}: {}", label, reason.unwrap_or_default()))
                    .blame(Cause::Filtered);
            }
            Fact::Refused { why: Refusal::NotSubscribed, .. } => {
                let late = settings.created_at - self.at;
                self.say(say!("{} got no copy: the subscription was created {} too late", label, late))
                    .blame(Cause::JoinedLate)
                    .teach(special::LATE_SUBSCRIPTION);
            }
            Fact::Refused { why: Refusal::Unsubscribed, .. } => {
                let ago = self.at - self.standing.deleted_at(broker).unwrap_or(self.at);
                let template = "{} got no copy: the subscription had expired {} earlier, after {} without a subscriber";
                self.say(say!(template, label, ago, expiry)).blame(Cause::Expired).teach(special::SUBSCRIPTION_EXPIRY);
            }
            Fact::Removed { why: Removal::Unsubscribed, .. } => {
                self.say(say!("{} expired after {} without a subscriber, and its backlog went with it", name, expiry))
                    .blame(Cause::Expired)
                    .teach(special::SUBSCRIPTION_EXPIRY);
            }
            Fact::Removed { why: Removal::SoughtPast, copy, .. } => {
                let template = "{} marked it as acknowledged, because it was published earlier, at {}";
                self.say(say!(template, self.seek_words(broker, self.at), self.born(copy).since_start()))
                    .blame(Cause::SkippedByReset)
                    .teach(special::SEEK_FORWARD);
            }
            Fact::Removed { why: Removal::DeadLettered, copy, .. } => self.forwarded(broker, settings, copy),
            _ => return false,
        }
        true
    }

    /// PUB-15, PUB-16.
    fn forwarded(&mut self, broker: BrokerId, settings: &PubsubSubscription, copy: MessageCopy) {
        let Some(policy) = settings.dead_letter else { return };
        if let Some((_, Fact::Delivered { worker, .. })) =
            self.last(&|fact| matches!(*fact, Fact::Delivered { copy: same, .. } if same == copy))
            && self.holds(worker, copy)
        {
            self.missed_deadline(worker, copy, None);
        }
        let topic = self.scenario.broker(policy.queue);
        let mut words = say!(
            "{} gave up and forwarded it to {}: it had been delivered {}; the limit is {}",
            self.place(broker),
            topic.label.as_str(),
            self.tries(copy, None),
            u64::from(policy.max_receives)
        );
        if matches!(&topic.system, System::Pubsub(it) if it.subscriptions.is_empty() && it.retention.0 == 0) {
            words.append(". That topic has no subscription, so nothing kept it".into());
        }
        self.say(words).blame(Cause::HandlerFailed).blame(Cause::ReceivesUsedUp).teach(special::DEAD_LETTER_TOPIC);
    }

    /// PUB-3, PUB-4, PUB-6, PUB-13.
    pub fn missed_deadline(&mut self, worker: WorkerId, copy: MessageCopy, backoff: Option<Duration>) {
        let (job, broker) = (self.scenario.job(worker.job), self.scenario.source(worker.job));
        let Some(settings) = self.pubsub(broker) else { return };
        let (name, held) = (who(self.scenario, worker), self.at - self.received(worker, copy));
        let in_hand = self.holds(worker, copy);
        if self.past().last() == Some(&(self.at, Fact::LeaseExtended { broker, copy, until: self.at })) {
            let words = say!("{}, so the subscription took this one back from {} too", self.leader(broker), name);
            self.say(words).blame(Cause::LeaseExpired).teach(special::ORDERING_KEY);
            return;
        }
        if !in_hand {
            let next = backoff.map_or("offered it again".into(), |wait| say!("backed off for {}", wait));
            self.say(say!("Nobody had acknowledged it after {}, so the subscription {}", held, next));
            return;
        }
        let deadline = self.in_force.visibility_timeout(broker, settings.ack_deadline);
        let gave_up = job.heartbeat.is_some_and(|every| every <= deadline) && held > job.max_extension;
        let limit = match job.heartbeat {
            _ if gave_up => say!("its client stops extending the deadline after {}", job.max_extension),
            Some(every) => say!("the deadline was {}, and is extended only every {}", deadline, every),
            None => say!("the deadline was {}", held),
        };
        let template = "The ack deadline ran out while {} still had it: {}; {}";
        let line = self.say(say!(template, name, self.lease_use(worker, copy), limit)).blame(Cause::LeaseExpired);
        if let Some(wait) = backoff {
            line.add(say!(". The subscription backed off for {}", wait));
        }
        if gave_up {
            line.teach(special::END_OF_EXTENSION);
        }
    }

    /// How long ago this worker's deadline for the copy ran out, if it has.
    pub fn overdue(&self, worker: WorkerId, copy: MessageCopy) -> Option<Duration> {
        let about = |fact: &Fact| match *fact {
            Fact::Delivered { worker: by, copy: same, .. }
            | Fact::Visible { holder: Some(by), copy: same, .. }
            | Fact::BackedOff { holder: by, copy: same, .. }
            | Fact::Unlocked { holder: by, copy: same, .. } => by == worker && same == copy,
            _ => false,
        };
        self.last(&about).filter(|(_, fact)| !matches!(fact, Fact::Delivered { .. })).map(|(at, _)| self.at - at)
    }

    /// PUB-13: the first message of this one's key to come back in this instant.
    fn leader(&self, broker: BrokerId) -> Sentence {
        let key = self.scenario.key(self.message);
        let instant = self.past().iter().rev().take_while(|(at, _)| *at == self.at);
        let leader = instant.fold(None, |later, (_, fact)| match *fact {
            Fact::Visible { broker: same, copy, .. } if same == broker && self.scenario.key(copy.message) == key => {
                Some(copy.message)
            }
            _ => later,
        });
        let leader = leader.map_or("A message".into(), Sentence::from);
        say!("{}, which is ahead of it under the ordering key “{}”, came back", leader, key)
    }

    /// When the subscription is sought, and to when.
    fn seeks(&self, broker: BrokerId) -> impl Iterator<Item = (Time, Time)> + use<'a> {
        let scenario = self.scenario;
        scenario.events.iter().filter_map(move |event| match &event.verb {
            Verb::Rewind { jobs, to } if jobs.iter().any(|job| scenario.source(*job) == broker) => {
                Some((event.at, *to))
            }
            _ => None,
        })
    }

    fn seek_words(&self, broker: BrokerId, at: Time) -> Sentence {
        match self.seeks(broker).filter(|(when, _)| *when == at).collect::<Vec<_>>()[..] {
            [(_, Time::START)] => "A seek to the start".into(),
            [(_, to)] => say!("A seek to {}", to.since_start()),
            _ => "A seek".into(),
        }
    }

    /// PUB-9: a seek that finds nothing retained leaves no fact, yet its author will ask why it did not help.
    pub fn tell_vain_seek(&mut self, now: Time) {
        let broker = self.scenario.source(self.job);
        let (Some(settings), Some(lost_at)) = (self.pubsub(broker), self.lines.last().map(|line| line.at)) else {
            return;
        };
        let Some(&(_, original)) = self.copies.iter().rfind(|(holder, _)| *holder == settings.topic) else { return };
        let published = self.born(original);
        let could_help =
            |(at, to): &(Time, Time)| *at > lost_at && *at <= now && *at >= settings.created_at && *to <= published;
        let Some((at, _)) = self.seeks(broker).find(could_help) else { return };
        let had_copy = self.copies.iter().any(|(holder, _)| *holder == broker);
        let reason = match if had_copy { settings.replayable_for } else { settings.topic_retention } {
            Duration::ZERO if had_copy => "the subscription does not retain acknowledged messages".into(),
            Duration::ZERO => "the topic retains no messages".into(),
            kept if kept <= at - published => say!("it was {} old; retention is {}", at - published, kept),
            _ => return,
        };
        self.at = at;
        self.say(say!("{} did not bring it back: {}", self.seek_words(broker, at), reason));
    }
}

/// PUB-7, PUB-8.
fn retainer(settings: &PubsubSubscription, age: Duration) -> Sentence {
    if age < settings.topic_retention {
        say!("the topic retains messages for {}", settings.topic_retention)
    } else {
        say!("the subscription retains acknowledged messages for {}", settings.replayable_for)
    }
}
