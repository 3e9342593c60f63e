//! What a seek did to the message, or why it did nothing (PUB-7 to PUB-9).

use queuescope_core::{BrokerId, Duration, MessageCopy, PubsubSubscription, Scenario, Time, Verb};

use crate::sentence::{Sentence, say};
use crate::story::StoryBuilder;

pub(super) const FORWARD_LESSON: &str = "A seek counts everything published before its time as acknowledged, and only \
    what is retained can be sought back to.";

pub(super) struct Seek {
    at: Time,
    to: Time,
}

/// Those that the scenario has for a subscription.
pub(super) fn scripted(scenario: &Scenario, id: BrokerId) -> impl Iterator<Item = Seek> {
    scenario.events.iter().filter_map(move |event| match &event.verb {
        Verb::Rewind { jobs, to } if jobs.iter().any(|job| scenario.source(*job) == id) => {
            Some(Seek { at: event.at, to: *to })
        }
        _ => None,
    })
}

fn a_seek(scenario: &Scenario, id: BrokerId, at: Time) -> Sentence {
    let targets: Vec<_> = scripted(scenario, id).filter(|seek| seek.at == at).map(|seek| seek.to).collect();
    match targets[..] {
        [Time::START] => "A seek to the start".into(),
        [to] => say!("A seek to {}", to.since_start()),
        _ => "A seek".into(),
    }
}

pub(super) fn brought_back(
    story: &StoryBuilder,
    subscription: &PubsubSubscription,
    id: BrokerId,
    original: MessageCopy,
) -> Sentence {
    let age = story.age(original);
    let retention = if age < subscription.topic_retention {
        say!("the topic retains messages for {}", subscription.topic_retention)
    } else {
        say!("the subscription retains acknowledged messages for {}", subscription.replayable_for)
    };
    say!("{} brought it back: it was {} old; {}", a_seek(story.scenario, id, story.at), age, retention)
}

pub(super) fn passed_over(story: &StoryBuilder, id: BrokerId, copy: MessageCopy) -> Sentence {
    let template = "{} marked it as acknowledged, because it was published earlier, at {}";
    say!(template, a_seek(story.scenario, id, story.at), story.age_from(copy).since_start())
}

/// A seek that finds nothing retained leaves no fact, yet its author will ask why it did not help.
pub(super) fn vain_seek(
    story: &StoryBuilder,
    subscription: &PubsubSubscription,
    now: Time,
) -> Option<(Time, Sentence)> {
    let id = story.scenario.source(story.job);
    let lost_at = story.steps.last()?.at;
    let (_, original) = story.copies.iter().rfind(|(broker, _)| *broker == subscription.topic)?;
    let published = story.age_from(*original);
    let could_help =
        |seek: &Seek| seek.at > lost_at && (subscription.created_at..=now).contains(&seek.at) && seek.to <= published;
    let seek = scripted(story.scenario, id).find(could_help)?;

    let had_copy = story.copies.iter().any(|(broker, _)| *broker == id);
    let (retention, none_retained) = if had_copy {
        (subscription.replayable_for, "the subscription does not retain acknowledged messages")
    } else {
        (subscription.topic_retention, "the topic retains no messages")
    };
    let age = seek.at - published;
    let reason = match retention {
        Duration::ZERO => none_retained.into(),
        _ if retention <= age => say!("it was {} old; retention is {}", age, retention),
        _ => return None,
    };
    Some((seek.at, say!("{} did not bring it back: {}", a_seek(story.scenario, id, seek.at), reason)))
}
