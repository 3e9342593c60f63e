//! What there is to say about one fact, in the words of the system where it happened.

use queuescope_core::{
    DownReason, Eviction, Fact, Move, NoAckReason, Outcome, Refusal, Release, Removal, Scenario, Time, WorkerId, Writer,
};

use super::narration::Topic;
use queuescope_explain::sentence::{Sentence, counted, say, who};
use queuescope_explain::topology::{is_subscription, members};

fn batch_size(beat: &[Fact], worker: WorkerId) -> u64 {
    beat.iter().filter(|fact| matches!(fact, Fact::Delivered { worker: to, .. } if *to == worker)).count() as u64
}

pub(super) fn of_fact(scenario: &Scenario, at: Time, fact: &Fact, beat: &[Fact]) -> Option<(Topic, Sentence)> {
    let who = |worker| who(scenario, worker);
    let readers = |group| Sentence::list(members(scenario, group).into_iter().map(Sentence::from).collect());
    let pubsub = |broker| is_subscription(scenario, broker);
    let shares = |worker: WorkerId| scenario.share_of(worker.job).is_some();
    Some(match *fact {
        Fact::Sent { producer, message, resend } => {
            let template = if resend { "{} sent {} again." } else { "{} published {}." };
            (Topic::Publish, say!(template, scenario.producer(producer).label.as_str(), message))
        }
        Fact::Accepted { broker, copy, from: from @ Writer::Topic(..), .. } => {
            let copies = beat.iter().filter(|fact| matches!(fact, Fact::Accepted { from: same, .. } if *same == from));
            let (one, many) = if pubsub(broker) { ("subscription", "subscriptions") } else { ("queue", "queues") };
            (Topic::Copy, say!("The topic copied {} into {}.", copy.message, counted(copies.count() as u64, one, many)))
        }
        Fact::Accepted { broker, copy, from: Writer::Duplicate(_), .. } => {
            let maker = if pubsub(broker) { "Pub/Sub" } else { "The queue" };
            (Topic::Return, say!("{} made a second copy of {}.", maker, copy.message))
        }
        Fact::Accepted { copy, from: Writer::Sought(_), .. } => {
            (Topic::Rewind, say!("A seek brought {} back.", copy.message))
        }
        Fact::Accepted { copy, from: Writer::Follower(_), .. } => {
            (Topic::Return, say!("{} comes again too, to keep its key in order.", copy.message))
        }
        Fact::Accepted { copy, from: Writer::Redrive(..), .. } => {
            (Topic::Rewind, say!("A redrive put {} back in its queue.", copy.message))
        }
        Fact::Refused { message, why: Refusal::Deduplicated, .. } => {
            (Topic::Return, say!("The queue dropped {} as a repeat.", message))
        }
        Fact::Delivered { worker, copy, .. } if scenario.job(worker.job).batch > 1 && batch_size(beat, worker) > 1 => (
            Topic::Receive,
            say!("{} received {} messages at once, from {} on.", who(worker), batch_size(beat, worker), copy.message),
        ),
        Fact::Delivered { worker, copy, lease_until: Some(until), .. } => {
            let template = match () {
                _ if shares(worker) => "{} read {}, which is locked to it for {}.",
                _ if pubsub(scenario.source(worker.job)) => "{} received {}, and has {} to acknowledge it.",
                _ => "{} received {}, and the queue hid it for {}.",
            };
            (Topic::Receive, say!(template, who(worker), copy.message, until - at))
        }
        Fact::Delivered { worker, copy, .. } => {
            (Topic::Receive, say!("{} read {}, which stays where it is.", who(worker), copy.message))
        }
        Fact::Finished { job, copy, outcome: Outcome::Effect, .. } if !scenario.job(job).to.is_empty() => {
            (Topic::Finish, say!("{} passed {} on.", job, copy.message))
        }
        Fact::Finished { job, copy, outcome, .. } => match outcome {
            Outcome::Effect => (Topic::Finish, say!("{} finished its work on {}.", job, copy.message)),
            Outcome::Recognised => (Topic::Return, say!("{} recognised {} and did not repeat it.", job, copy.message)),
            Outcome::Threw => (Topic::Failure, say!("{} failed on {}.", job, copy.message)),
        },
        Fact::Removed { broker, copy, why: Removal::Deleted(worker) } => {
            let template = if pubsub(broker) { "{} acknowledged {}." } else { "{} deleted {} from the queue." };
            (Topic::Ack, say!(template, who(worker), copy.message))
        }
        Fact::Removed { copy, why: Removal::SoughtPast, .. } => {
            (Topic::Rewind, say!("A seek marked {} as acknowledged.", copy.message))
        }
        Fact::Unsubscribed { .. } => (Topic::Outage, say!("The subscription went unused for too long, and expired.")),
        Fact::Removed { copy, why: Removal::TooOld | Removal::OverSize, .. } => {
            (Topic::Expiry, say!("Retention removed {}. Nobody can read it now.", copy.message))
        }
        Fact::Released { worker, copy, why: Release::Unacked } => {
            (Topic::Ack, say!("{} let go of {} without acknowledging it.", who(worker), copy.message))
        }
        Fact::AckRefused { worker, copy } => {
            (Topic::Failure, say!("{} acknowledged {} too late, and it did not count.", who(worker), copy.message))
        }
        Fact::BackedOff { copy, until, .. } => {
            (Topic::Return, say!("The ack deadline passed, so {} backs off for {}.", copy.message, until - at))
        }
        Fact::Visible { broker, copy, holder } if pubsub(broker) => {
            let wait = if holder.is_some() { "ack deadline" } else { "back-off" };
            (Topic::Return, say!("The {} ran out, so {} can be delivered again.", wait, copy.message))
        }
        Fact::Unlocked { copy, holder, expired, .. } => {
            let template =
                if expired { "{} ran out of time, and lost its lock on {}." } else { "{} gave up its lock on {}." };
            (Topic::Return, say!(template, who(holder), copy.message))
        }
        Fact::GaveUp { job, copy, .. } if scenario.share_of(job).is_some() => {
            (Topic::Failure, say!("{} has used up its deliveries, so the group gives it up.", copy.message))
        }
        Fact::Visible { copy, holder: Some(_), .. } => {
            (Topic::Return, say!("The timeout ran out, so {} is visible again.", copy.message))
        }
        Fact::Passed { copy, why: Move::Commit(worker), .. } => {
            let template =
                if shares(worker) { "{} accepted {}, which stays in the log." } else { "{} moved its cursor past {}." };
            (Topic::Ack, say!(template, who(worker), copy.message))
        }
        Fact::Reopened { group, copy } => {
            (Topic::Rewind, say!("{} moved the cursor back, to read {} again.", readers(group), copy.message))
        }
        Fact::Down { worker, why: DownReason::Crashed, .. } => {
            let held = beat.iter().find_map(|fact| match *fact {
                Fact::Released { worker: by, copy, .. } if by == worker => Some(copy.message),
                _ => None,
            });
            let holding = held.map(|message| say!(" while holding {}", message)).unwrap_or_default();
            (Topic::Crash, say!("{} crashed{}.", who(worker), holding))
        }
        Fact::Down { worker, why: DownReason::Stopped, back_at } => {
            let length = back_at.map(|back| say!(" for {}", back - at)).unwrap_or_default();
            (Topic::Outage, say!("{} went down{}.", who(worker), length))
        }
        Fact::Up { worker } if worker.seat > 0 && scenario.job(worker.job).lambda.is_some() => return None,
        Fact::Up { worker } => (Topic::Back, say!("{} is up and ready for work.", who(worker))),
        Fact::Evicted { worker, why, .. } => {
            let template = match why {
                Eviction::SessionTimeout => "{} has been silent too long, so Kafka stops waiting for it.",
                Eviction::PollTooLate => "{} took too long between polls, and lost its partitions.",
                Eviction::RejoinTooLate => "{} did not rejoin in time, and lost its partitions.",
            };
            (Topic::Failure, say!(template, who(worker)))
        }
        Fact::Rebalancing { group } => {
            (Topic::Rebalance, say!("The group of {} begins to deal its partitions again.", readers(group)))
        }
        Fact::Rebalanced { group } => {
            (Topic::Change, say!("The group of {} has finished rebalancing.", readers(group)))
        }
        Fact::Paused { partition, worker, .. } => {
            (Topic::Rebalance, say!("{} stopped reading partition {}.", who(worker), u64::from(partition)))
        }
        Fact::Rolled { partition, .. } => {
            (Topic::Copy, say!("Partition {} opened a new segment.", u64::from(partition)))
        }
        Fact::Unanswered { message, why, .. } => {
            let lost = if why == NoAckReason::WriteLost { "write of" } else { "answer to" };
            (Topic::Throttle, say!("The {} {} was lost, so the client sends it again.", lost, message))
        }
        Fact::Assigned { partition, owner: Some(worker), .. } => {
            (Topic::Back, say!("{} was given partition {}.", who(worker), u64::from(partition)))
        }
        Fact::Changed { .. } => (Topic::Change, say!("A setting changed.")),
        Fact::LockRenewed { copy, until, .. } => {
            (Topic::Heartbeat, say!("The lock on {} will now last {} more.", copy.message, until - at))
        }
        Fact::LeaseExtended { broker, copy, until } if pubsub(broker) => {
            (Topic::Heartbeat, say!("The ack deadline of {} is now {} away.", copy.message, until - at))
        }
        Fact::LeaseExtended { copy, until, .. } => {
            (Topic::Heartbeat, say!("{} will now stay hidden for {} more.", copy.message, until - at))
        }
        Fact::Throttled { message, retry_at: Some(retry), .. } => {
            (Topic::Throttle, say!("{} was over the quota, and will be sent again in {}.", message, retry - at))
        }
        Fact::ReadDelayed { group, until, .. } => {
            (Topic::Throttle, say!("{} hit the shard’s read limit, and must wait {}.", readers(group), until - at))
        }
        Fact::Resharded { count, .. } => (
            Topic::Rebalance,
            say!(
                "New records now go to {}. The old ones stay where they are.",
                counted(count.into(), "new shard", "new shards")
            ),
        ),
        Fact::Polled { job, copy, throttled: true, .. } => {
            (Topic::Throttle, say!("{} was throttled, so {} used up a receive for nothing.", job, copy.message))
        }
        Fact::Polled { copy, .. } => {
            (Topic::Receive, say!("Lambda received {}, and is waiting for the batch to fill.", copy.message))
        }
        Fact::Invoked { worker } if batch_size(beat, worker) > 0 => (
            Topic::Batch,
            say!("Lambda invoked {} with {}.", worker.job, counted(batch_size(beat, worker), "message", "messages")),
        ),
        Fact::TimedOut { worker } => (Topic::Failure, say!("{} timed out, which fails its whole batch.", worker.job)),

        _ => return None,
    })
}
