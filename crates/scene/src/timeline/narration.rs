//! A sentence for each beat, from its facts and from the verdicts that they changed.

use queuescope_core::{
    Absence, Cause, Eviction, Fact, Fate, JobId, MessageId, Move, Outcome, Refusal, Release, Removal, Scenario, Source,
    Time, Verdict, WorkerId,
};

use super::MarkKind;
use super::beats::{self, Draft};
use crate::cast::{Cast, members};
use crate::sentence::{Sentence, counted, say, who};
use crate::world::{Errand, Leg, World};

/// What a remark is about, from least to most worth saying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Call,
    Row,
    Reply,
    Heartbeat,
    Ack,
    Finish,
    Receive,
    Batch,
    Copy,
    Publish,
    Change,
    Back,
    Rebalance,
    Return,
    Expiry,
    Throttle,
    Rewind,
    Failure,
    Outage,
    Crash,
    Repeat(Cause),
    Loss(Cause),
}

impl Topic {
    pub fn is_trouble(self) -> bool {
        self >= Topic::Rebalance
    }

    pub fn mark(self) -> Option<MarkKind> {
        match self {
            Topic::Publish => Some(MarkKind::Publish),
            Topic::Crash | Topic::Outage => Some(MarkKind::Crash),
            Topic::Repeat(_) => Some(MarkKind::Repeat),
            Topic::Loss(_) => Some(MarkKind::Loss),
            _ => None,
        }
    }
}

pub(super) struct Remark {
    pub topic: Topic,
    pub sentence: Sentence,
    lane: Option<usize>,
}

/// The remark most worth making. It names its lane when no other lane has the same to tell.
pub(super) fn chief(cast: &Cast, mut remarks: Vec<Remark>) -> Option<Remark> {
    let topic = remarks.iter().map(|remark| remark.topic).max()?;
    remarks.retain(|remark| remark.topic == topic);
    let mut first = remarks.swap_remove(0);
    let alone = |lane: &usize| cast.lanes.len() > 1 && remarks.iter().all(|other| other.lane == Some(*lane));
    if let Some(lane) = first.lane.filter(alone) {
        first.sentence = say!("{} — {}", cast.lanes[lane].title.as_str(), first.sentence);
    }
    Some(first)
}

/// Plays a beat on `world` and remarks on it. Without `routine`, only on publishes and trouble.
pub(super) fn watch(
    scenario: &Scenario,
    cast: &Cast,
    world: &mut World,
    at: Time,
    draft: &Draft,
    routine: bool,
) -> Vec<Remark> {
    let mut remarks = Vec::new();
    if let Some(errand) = draft.errand {
        world.run_errand(errand);
        remarks.extend(routine.then(|| of_errand(scenario, errand)));
    }
    for fact in &draft.facts {
        let lane = beats::lane(scenario, cast, fact);
        let judged = lane.zip(subject(fact)).map_or(Vec::new(), |(lane, message)| {
            cast.lanes[lane].jobs.iter().map(|job| (*job, message, world.ledger.verdict(*job, message))).collect()
        });
        let said = routine || matches!(fact, Fact::Sent { .. } | Fact::Down { .. });
        let mut found: Vec<_> = said.then(|| of_fact(scenario, at, fact, &draft.facts)).flatten().into_iter().collect();
        world.apply(scenario, at, fact);
        for (job, message, was) in judged {
            let now = world.ledger.verdict(job, message).filter(|now| Some(*now) != was);
            found.extend(now.and_then(|now| of_verdict(job, message, now, &draft.facts)));
        }
        remarks.extend(found.into_iter().map(|(topic, sentence)| Remark { topic, sentence, lane }));
    }
    remarks
}

/// The message whose fate a fact may decide.
fn subject(fact: &Fact) -> Option<MessageId> {
    match *fact {
        Fact::Refused { message, .. } | Fact::Throttled { message, .. } => Some(message),
        Fact::Accepted { parcel, from: Source::DeadLetter(..), .. }
        | Fact::Removed { parcel, .. }
        | Fact::Finished { parcel, .. }
        | Fact::Released { parcel, .. }
        | Fact::Passed { parcel, .. } => Some(parcel.message),
        _ => None,
    }
}

fn of_errand(scenario: &Scenario, Errand { producer, message, leg }: Errand) -> Remark {
    let sender = scenario.producer(producer);
    let (name, caller) = (sender.label.as_str(), sender.caller.as_deref().unwrap_or_default());
    let (topic, sentence) = match leg {
        Leg::Call => (Topic::Call, say!("{} called {}.", caller, name)),
        Leg::Write => (Topic::Row, say!("{} wrote the row for {}.", name, message)),
        Leg::Reply => (Topic::Reply, say!("{} got 200 OK, without waiting for any job.", caller)),
    };
    Remark { topic, sentence, lane: None }
}

fn of_verdict(job: JobId, message: MessageId, verdict: Verdict, beat: &[Fact]) -> Option<(Topic, Sentence)> {
    let cause = verdict.cause?;
    let taker = beat.iter().find_map(|fact| match *fact {
        Fact::Removed { parcel, why: Removal::Deleted(by), .. } if parcel.message == message => {
            Some(say!("{} deleted the only copy of {}", by.job, message))
        }
        Fact::Passed { parcel, why: Move::Commit(by), .. } if parcel.message == message => {
            Some(say!("{} moved the cursor they share past {}", by.job, message))
        }
        _ => None,
    });
    let reason = match cause {
        _ if cause.fate() == Fate::Pending => return None,
        _ if cause.fate() == Fate::Duplicated => {
            let times = u64::from(verdict.effects);
            return Some((
                Topic::Repeat(cause),
                say!("{} handled {} again. That makes {} times.", job, message, times),
            ));
        }
        _ if cause.fate() == Fate::DeadLettered => {
            return Some((Topic::Loss(cause), say!("{} ran out of tries and became a dead letter.", message)));
        }
        Cause::TakenByOtherJob => taker.unwrap_or_else(|| say!("Another job took {}", message)),
        Cause::Filtered => say!("The filter turned {} away", message),
        Cause::Expired => say!("Retention removed {} unread", message),
        Cause::JoinedLate => say!("{} came before its reader did", message),
        Cause::SkippedByReset => say!("The cursor was reset past {}", message),
        Cause::AckedBeforeWork => say!("{} was acknowledged but never finished", message),
        Cause::SkippedAfterError => say!("{} failed and was skipped", message),
        Cause::Deduplicated => say!("{} was taken for a repeat", message),
        _ => say!("The broker refused {}", message),
    };
    Some((Topic::Loss(cause), say!("{}, so {} will not get it.", reason, job)))
}

fn batch_size(beat: &[Fact], worker: WorkerId) -> u64 {
    beat.iter().filter(|fact| matches!(fact, Fact::Delivered { worker: to, .. } if *to == worker)).count() as u64
}

fn of_fact(scenario: &Scenario, at: Time, fact: &Fact, beat: &[Fact]) -> Option<(Topic, Sentence)> {
    let who = |worker| who(scenario, worker);
    let readers = |group| Sentence::list(members(scenario, group).into_iter().map(Sentence::from).collect());
    Some(match *fact {
        Fact::Sent { producer, message, resend } => {
            let template = if resend { "{} sent {} again." } else { "{} published {}." };
            (Topic::Publish, say!(template, scenario.producer(producer).label.as_str(), message))
        }
        Fact::Accepted { parcel, from: from @ Source::Topic(..), .. } => {
            let copies = beat.iter().filter(|fact| matches!(fact, Fact::Accepted { from: same, .. } if *same == from));
            let queues = counted(copies.count() as u64, "queue", "queues");
            (Topic::Copy, say!("The topic copied {} into {}.", parcel.message, queues))
        }
        Fact::Accepted { parcel, from: Source::Duplicate(_), .. } => {
            (Topic::Return, say!("The queue made a second copy of {}.", parcel.message))
        }
        Fact::Accepted { parcel, from: Source::Redrive(..), .. } => {
            (Topic::Rewind, say!("A redrive put {} back in its queue.", parcel.message))
        }
        Fact::Refused { message, why: Refusal::Deduplicated, .. } => {
            (Topic::Return, say!("The queue dropped {} as a repeat.", message))
        }
        Fact::Delivered { worker, parcel, .. }
            if scenario.job(worker.job).batch > 1 && batch_size(beat, worker) > 1 =>
        {
            (
                Topic::Receive,
                say!(
                    "{} received {} messages at once, from {} on.",
                    who(worker),
                    batch_size(beat, worker),
                    parcel.message
                ),
            )
        }
        Fact::Delivered { worker, parcel, lease_until: Some(until), .. } => (
            Topic::Receive,
            say!("{} received {}, and the queue hid it for {}.", who(worker), parcel.message, until - at),
        ),
        Fact::Delivered { worker, parcel, .. } => {
            (Topic::Receive, say!("{} read {}, which stays where it is.", who(worker), parcel.message))
        }
        Fact::Finished { job, parcel, outcome: Outcome::Effect, .. } if !scenario.job(job).to.is_empty() => {
            (Topic::Finish, say!("{} passed {} on.", job, parcel.message))
        }
        Fact::Finished { job, parcel, outcome, .. } => match outcome {
            Outcome::Effect => (Topic::Finish, say!("{} finished its work on {}.", job, parcel.message)),
            Outcome::Recognised => {
                (Topic::Return, say!("{} recognised {} and did not repeat it.", job, parcel.message))
            }
            Outcome::Threw => (Topic::Failure, say!("{} failed on {}.", job, parcel.message)),
        },
        Fact::Removed { parcel, why: Removal::Deleted(worker), .. } => {
            (Topic::Ack, say!("{} deleted {} from the queue.", who(worker), parcel.message))
        }
        Fact::Removed { parcel, why: Removal::TooOld | Removal::OverSize, .. } => {
            (Topic::Expiry, say!("Retention removed {}. Nobody can read it now.", parcel.message))
        }
        Fact::Released { worker, parcel, why: Release::Unacked } => {
            (Topic::Ack, say!("{} let go of {} without acknowledging it.", who(worker), parcel.message))
        }
        Fact::AckRefused { worker, parcel } => {
            (Topic::Failure, say!("{} acknowledged {} too late, and it did not count.", who(worker), parcel.message))
        }
        Fact::Visible { parcel, holder: Some(_), .. } => {
            (Topic::Return, say!("The timeout ran out, so {} is visible again.", parcel.message))
        }
        Fact::Passed { parcel, why: Move::Commit(worker), .. } => {
            (Topic::Ack, say!("{} moved its cursor past {}.", who(worker), parcel.message))
        }
        Fact::Reopened { group, parcel } => {
            (Topic::Rewind, say!("{} moved the cursor back, to read {} again.", readers(group), parcel.message))
        }
        Fact::Down { worker, why: Absence::Crashed, .. } => {
            let held = beat.iter().find_map(|fact| match *fact {
                Fact::Released { worker: by, parcel, .. } if by == worker => Some(parcel.message),
                _ => None,
            });
            let holding = held.map(|message| say!(" while holding {}", message)).unwrap_or_default();
            (Topic::Crash, say!("{} crashed{}.", who(worker), holding))
        }
        Fact::Down { worker, why: Absence::Stopped, back_at } => {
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
            (Topic::Rebalance, say!("{} must wait while the group deals out its partitions.", readers(group)))
        }
        Fact::Assigned { partition, owner: Some(worker), .. } => {
            (Topic::Back, say!("{} was given partition {}.", who(worker), u64::from(partition)))
        }
        Fact::Changed { .. } => (Topic::Change, say!("A setting changed.")),
        Fact::LeaseExtended { parcel, until, .. } => {
            (Topic::Heartbeat, say!("{} will now stay hidden for {} more.", parcel.message, until - at))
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
        Fact::Polled { job, parcel, throttled: true, .. } => {
            (Topic::Throttle, say!("{} was throttled, so {} used up a receive for nothing.", job, parcel.message))
        }
        Fact::Polled { parcel, .. } => {
            (Topic::Receive, say!("Lambda received {}, and is waiting for the batch to fill.", parcel.message))
        }
        Fact::Invoked { worker } if batch_size(beat, worker) > 0 => (
            Topic::Batch,
            say!("Lambda invoked {} with {}.", worker.job, counted(batch_size(beat, worker), "message", "messages")),
        ),
        Fact::TimedOut { worker } => (Topic::Failure, say!("{} timed out, which fails its whole batch.", worker.job)),

        _ => return None,
    })
}
