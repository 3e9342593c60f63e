//! What Pub/Sub did with the message: deadlines, back-offs, ordering keys, dead letters and a subscription's expiry.

use queuescope_core::{
    BrokerId, Cause, Duration, Fact, JobId, MessageCopy, Outcome, Pubsub, PubsubSubscription, Refusal, Removal,
    Scenario, Time, Writer,
};

use super::{filter, seeks};
use crate::causes::DEAD_LETTER_TOPIC_LESSON;
use crate::noun::Noun;
use crate::sentence::{Sentence, say};
use crate::story::{Delivery, StoryBuilder, VendorSteps};

const ORDERING_KEY_LESSON: &str = "A message that comes again brings all the later ones of its ordering key with it, \
    acknowledged or not, so the work must be safe to repeat.";
const END_OF_EXTENSION_LESSON: &str =
    "A client library extends a deadline only for so long, so that limit must outlast the slowest work.";
const LATE_SUBSCRIPTION_LESSON: &str = "A subscription gets only what is published after it is created, so create it \
    first, or have the topic retain messages and seek back.";
const EXPIRY_LESSON: &str = "A subscription with no subscriber is deleted, however much is published, so one that is \
    read only now and then should never expire.";

impl VendorSteps for Pubsub {
    /// Each subscription tells what became of its own copy.
    fn tell(&self, _: &mut StoryBuilder, _: BrokerId, _: &Fact) -> bool {
        false
    }
}

impl VendorSteps for PubsubSubscription {
    fn tell(&self, story: &mut StoryBuilder, id: BrokerId, fact: &Fact) -> bool {
        let label = story.label(id);
        let idle_limit = self.expiry.unwrap_or_default();
        match *fact {
            Fact::Accepted { from: from @ Writer::Sought(original), .. } => {
                let words = seeks::brought_back(story, self, id, MessageCopy { message: story.message, id: original });
                story.add_step(words).blame(from.repeat_cause());
            }
            Fact::Accepted { from: from @ Writer::Follower(_), .. } => {
                let words =
                    say!("It had been acknowledged, but {} and brought it along", head_of_key_returns(story, id));
                story.add_step(words).blame(from.repeat_cause()).teach(ORDERING_KEY_LESSON);
            }
            Fact::Refused { why: why @ Refusal::Filtered, .. } => {
                let reason = self.filter.as_ref().map(|filter| filter::mismatch(story.scenario, filter, story.message));
                story.add_step(say!("The filter kept it out of {}", label)).because(reason).blame(why.cause());
            }
            Fact::Refused { why: why @ Refusal::NotSubscribed, .. } => {
                let reason = say!("the subscription was created {} too late", self.created_at - story.at);
                story
                    .add_step(say!("{} got no copy", label))
                    .because(reason)
                    .blame(why.cause())
                    .teach(LATE_SUBSCRIPTION_LESSON);
            }
            Fact::Refused { why: why @ Refusal::Unsubscribed, .. } => {
                let ago = story.at - story.waits.expired_at(id).unwrap_or(story.at);
                let reason =
                    say!("the subscription had expired {} earlier, after {} without a subscriber", ago, idle_limit);
                story.add_step(say!("{} got no copy", label)).because(reason).blame(why.cause()).teach(EXPIRY_LESSON);
            }
            Fact::Removed { why: why @ Removal::Unsubscribed, .. } => {
                let template = "{} expired after {} without a subscriber, and its backlog went with it";
                story
                    .add_step(say!(template, story.broker_name(id), idle_limit))
                    .blame(why.cause())
                    .teach(EXPIRY_LESSON);
            }
            Fact::Removed { why: why @ Removal::SoughtPast, copy, .. } => {
                story.add_step(seeks::passed_over(story, id, copy)).blame(why.cause()).teach(seeks::FORWARD_LESSON);
            }
            Fact::Removed { why: Removal::DeadLettered, copy, .. } => tell_dead_letter(story, self, id, copy),
            Fact::Visible { holder: Some(worker), copy, .. } => {
                tell_missed_deadline(story, id, Delivery { worker, copy }, None);
            }
            Fact::BackedOff { holder: worker, copy, until, .. } => {
                tell_missed_deadline(story, id, Delivery { worker, copy }, Some(until - story.at));
            }
            _ => return false,
        }
        true
    }

    /// PUB-3.
    fn ack_note(&self, story: &StoryBuilder, delivery: Delivery) -> Option<Sentence> {
        let overdue = story.overdue(delivery)?;
        (story.outcome(delivery) != Some(Outcome::Threw))
            .then(|| say!(" {} late, which the subscription allowed", overdue))
    }

    /// PUB-3, PUB-14.
    fn late_ack_rule(&self, _: &Scenario, _: JobId) -> Option<&'static str> {
        Some(if self.exactly_once {
            "exactly-once delivery refuses a late ack"
        } else {
            "the subscription ignored the ack"
        })
    }

    fn why_withheld(&self, story: &StoryBuilder, _: JobId, copy: MessageCopy) -> Option<Sentence> {
        let end = story.waits.backoff_end(copy, story.at)?;
        Some(say!("The subscription will back off for another {}", end - story.at))
    }

    fn tell_vain_rewind(&self, story: &mut StoryBuilder, now: Time) {
        if let Some((at, words)) = seeks::vain_seek(story, self, now) {
            story.at = at;
            story.add_step(words);
        }
    }
}

/// PUB-15, PUB-16.
fn tell_dead_letter(story: &mut StoryBuilder, subscription: &PubsubSubscription, id: BrokerId, copy: MessageCopy) {
    let Some(policy) = subscription.dead_letter else { return };
    // The deadline that uses up the last attempt has no fact of its own.
    let last_delivery = story.past().find_map(|(_, fact)| match fact {
        Fact::Delivered { worker, copy: same, .. } if same == copy => Some(Delivery { worker, copy }),
        _ => None,
    });
    if let Some(delivery) = last_delivery.filter(|delivery| story.is_held(*delivery)) {
        tell_missed_deadline(story, id, delivery, None);
    }
    let topic = story.scenario.broker(policy.queue);
    let is_lost = topic.subscribers().is_empty() && !topic.capabilities().retains_for_seek;
    if let Some(step) = story.add_dead_letter(id, copy) {
        if is_lost {
            step.append(". That topic has no subscription, so nothing kept it");
        }
        step.teach(DEAD_LETTER_TOPIC_LESSON);
    }
}

/// PUB-3, PUB-4, PUB-6, PUB-13.
fn tell_missed_deadline(story: &mut StoryBuilder, id: BrokerId, delivery: Delivery, backoff: Option<Duration>) {
    let name = story.who(delivery.worker);
    let held_for = story.time_since_received(delivery);
    let lease_cut_short = Fact::LeaseExtended { broker: id, copy: delivery.copy, until: story.at };
    if story.past().next() == Some((story.at, lease_cut_short)) {
        let words =
            say!("{}, so the subscription took this one back from {} too", head_of_key_returns(story, id), name);
        story.add_step(words).blame(Cause::LeaseExpired).teach(ORDERING_KEY_LESSON);
        return;
    }
    if !story.is_held(delivery) {
        let result = backoff.map_or("offered it again".into(), |wait| say!("backed off for {}", wait));
        story.add_step(say!("Nobody had acknowledged it after {}, so the subscription {}", held_for, result));
        return;
    }

    let job = story.scenario.job(delivery.worker.job);
    let deadline = story.settings.lease(id);
    let stopped_extending = job.heartbeat.is_some_and(|interval| interval <= deadline) && held_for > job.max_extension;
    let limit = if stopped_extending {
        say!("its client stops extending the deadline after {}", job.max_extension)
    } else if let Some(interval) = job.heartbeat {
        say!("the deadline was {}, and is extended only every {}", deadline, interval).citing("ack_deadline")
    } else {
        say!("the deadline was {}", held_for).citing("ack_deadline")
    };
    let backoff = backoff.map(|wait| say!(". The subscription backed off for {}", wait));
    let template = "The ack deadline ran out while {} still had it: {}; {}{}";
    let words = say!(template, name, story.lease_use(delivery), limit, backoff);
    story.add_step(words).blame(Cause::LeaseExpired).teach(stopped_extending.then_some(END_OF_EXTENSION_LESSON));
}

/// PUB-13: names the first message of the story's key to come back in this instant.
fn head_of_key_returns(story: &StoryBuilder, id: BrokerId) -> Sentence {
    let key = story.scenario.key(story.message);
    let this_instant = story.past().take_while(|(at, _)| *at == story.at);
    let returns = this_instant.filter_map(|(_, fact)| match fact {
        Fact::Visible { broker, copy, .. } if broker == id && story.scenario.key(copy.message) == key => {
            Some(copy.message)
        }
        _ => None,
    });
    let head = returns.last().map_or_else(|| say!("Another {}", Noun::of(story.scenario).one), Sentence::from);
    say!("{}, which is ahead of it under the ordering key “{}”, came back", head, &key)
}
