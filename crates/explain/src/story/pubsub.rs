//! What a Pub/Sub subscription did with the message: deadlines, back-offs, ordering keys, seeks and its own expiry.

use queuescope_core::{
    BrokerId, Cause, Duration, Fact, Parcel, PubsubSubscription, Refusal, Removal, Source, System, Time, Verb, WorkerId,
};

use super::attribute_filter::mismatch;
use super::causes::special;
use super::teller::Teller;
use crate::sentence::{Sentence, say, who};

impl<'a> Teller<'a> {
    pub fn pubsub(&self, broker: BrokerId) -> Option<&'a PubsubSubscription> {
        if let System::PubsubSubscription(it) = &self.scenario.broker(broker).system { Some(it) } else { None }
    }

    /// Returns false for what a subscription does as any queue would.
    pub fn tell_subscription(&mut self, broker: BrokerId, settings: &PubsubSubscription, fact: &Fact) -> bool {
        let (name, label) = (self.place(broker), self.scenario.broker(broker).label.as_str());
        let expiry = settings.expiry.unwrap_or_default();
        match *fact {
            Fact::Accepted { from: Source::Sought(copy), .. } => {
                let age = self.at - self.born(Parcel { message: self.message, copy });
                let words = say!(
                    "{} brought it back: it was {} old; {}",
                    self.seek_words(broker, self.at),
                    age,
                    retainer(settings, age)
                );
                self.say(words).blame(Cause::Replayed);
            }
            Fact::Accepted { from: Source::Follower(_), .. } => {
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
            Fact::Removed { why: Removal::SoughtPast, parcel, .. } => {
                let template = "{} marked it as acknowledged, because it was published earlier, at {}";
                self.say(say!(template, self.seek_words(broker, self.at), self.born(parcel).since_start()))
                    .blame(Cause::SkippedByReset)
                    .teach(special::SEEK_FORWARD);
            }
            Fact::Removed { why: Removal::DeadLettered, parcel, .. } => self.forwarded(broker, settings, parcel),
            _ => return false,
        }
        true
    }

    /// PUB-15, PUB-16.
    fn forwarded(&mut self, broker: BrokerId, settings: &PubsubSubscription, parcel: Parcel) {
        let Some(policy) = settings.dead_letter else { return };
        if let Some((_, Fact::Delivered { worker, .. })) =
            self.last(&|fact| matches!(*fact, Fact::Delivered { parcel: same, .. } if same == parcel))
            && self.holds(worker, parcel)
        {
            self.missed_deadline(worker, parcel, None);
        }
        let topic = self.scenario.broker(policy.queue);
        let mut words = say!(
            "{} gave up and forwarded it to {}: it had been delivered {}; the limit is {}",
            self.place(broker),
            topic.label.as_str(),
            self.tries(parcel, None),
            u64::from(policy.max_receives)
        );
        if matches!(&topic.system, System::Pubsub(it) if it.subscriptions.is_empty() && it.retention.0 == 0) {
            words.append(". That topic has no subscription, so nothing kept it".into());
        }
        self.say(words).blame(Cause::HandlerFailed).blame(Cause::ReceivesUsedUp).teach(special::DEAD_LETTER_TOPIC);
    }

    /// PUB-3, PUB-4, PUB-6, PUB-13.
    pub fn missed_deadline(&mut self, worker: WorkerId, parcel: Parcel, backoff: Option<Duration>) {
        let (job, broker) = (self.scenario.job(worker.job), self.scenario.source(worker.job));
        let Some(settings) = self.pubsub(broker) else { return };
        let (name, held) = (who(self.scenario, worker), self.at - self.received(worker, parcel));
        let in_hand = self.holds(worker, parcel);
        if self.past().last() == Some(&(self.at, Fact::LeaseExtended { broker, parcel, until: self.at })) {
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
        let line = self.say(say!(template, name, self.lease_use(worker, parcel), limit)).blame(Cause::LeaseExpired);
        if let Some(wait) = backoff {
            line.add(say!(". The subscription backed off for {}", wait));
        }
        if gave_up {
            line.teach(special::END_OF_EXTENSION);
        }
    }

    /// How long ago this worker's deadline for the parcel ran out, if it has.
    pub fn overdue(&self, worker: WorkerId, parcel: Parcel) -> Option<Duration> {
        let about = |fact: &Fact| match *fact {
            Fact::Delivered { worker: by, parcel: same, .. }
            | Fact::Visible { holder: Some(by), parcel: same, .. }
            | Fact::BackedOff { holder: by, parcel: same, .. }
            | Fact::Unlocked { holder: by, parcel: same, .. } => by == worker && same == parcel,
            _ => false,
        };
        self.last(&about).filter(|(_, fact)| !matches!(fact, Fact::Delivered { .. })).map(|(at, _)| self.at - at)
    }

    /// PUB-13: the first message of this one's key to come back in this instant.
    fn leader(&self, broker: BrokerId) -> Sentence {
        let key = self.scenario.key(self.message);
        let instant = self.past().iter().rev().take_while(|(at, _)| *at == self.at);
        let leader = instant.fold(None, |later, (_, fact)| match *fact {
            Fact::Visible { broker: same, parcel, .. }
                if same == broker && self.scenario.key(parcel.message) == key =>
            {
                Some(parcel.message)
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
