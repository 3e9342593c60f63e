//! A sentence for each beat, from its facts and from the verdicts that they changed.

use queuescope_core::{Cause, Fact, Fate, JobId, MessageId, Move, Removal, Scenario, Time, Verdict, Writer};

use super::MarkKind;
use super::beats::{self, Draft};
use super::wording::of_fact;
use queuescope_explain::run_state::{Errand, Leg, RunState};
use queuescope_explain::sentence::{Sentence, say};
use queuescope_explain::topology::{Topology, is_subscription};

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
pub(super) fn chief(topology: &Topology, mut remarks: Vec<Remark>) -> Option<Remark> {
    let topic = remarks.iter().map(|remark| remark.topic).max()?;
    remarks.retain(|remark| remark.topic == topic);
    let mut first = remarks.swap_remove(0);
    let alone = |lane: &usize| topology.lanes.len() > 1 && remarks.iter().all(|other| other.lane == Some(*lane));
    if let Some(lane) = first.lane.filter(alone) {
        first.sentence = say!("{} — {}", topology.lanes[lane].title.as_str(), first.sentence);
    }
    Some(first)
}

/// Plays a beat on `world` and remarks on it. Without `routine`, only on publishes and trouble.
pub(super) fn watch(
    scenario: &Scenario,
    topology: &Topology,
    state: &mut RunState,
    at: Time,
    draft: &Draft,
    routine: bool,
) -> Vec<Remark> {
    let mut remarks = Vec::new();
    if let Some(errand) = draft.errand {
        state.run_errand(errand);
        remarks.extend(routine.then(|| of_errand(scenario, errand)));
    }
    for fact in &draft.facts {
        let lane = beats::lane(scenario, topology, fact);
        let judged = lane.zip(subject(fact)).map_or(Vec::new(), |(lane, message)| {
            topology.lanes[lane].jobs.iter().map(|job| (*job, message, state.ledger.verdict(*job, message))).collect()
        });
        let said = routine || matches!(fact, Fact::Sent { .. } | Fact::Down { .. });
        let mut found: Vec<_> = said.then(|| of_fact(scenario, at, fact, &draft.facts)).flatten().into_iter().collect();
        state.apply(scenario, at, fact);
        for (job, message, was) in judged {
            let now = state.ledger.verdict(job, message).filter(|now| Some(*now) != was);
            found.extend(now.and_then(|now| of_verdict(scenario, job, message, now, &draft.facts)));
        }
        remarks.extend(found.into_iter().map(|(topic, sentence)| Remark { topic, sentence, lane }));
    }
    remarks
}

/// The message whose fate a fact may decide.
fn subject(fact: &Fact) -> Option<MessageId> {
    match *fact {
        Fact::Refused { message, .. } | Fact::Throttled { message, .. } => Some(message),
        Fact::Accepted { copy, from: Writer::DeadLetter(..), .. }
        | Fact::Removed { copy, .. }
        | Fact::Finished { copy, .. }
        | Fact::Released { copy, .. }
        | Fact::GaveUp { copy, .. }
        | Fact::Passed { copy, .. } => Some(copy.message),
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

pub(super) fn of_verdict(
    scenario: &Scenario,
    job: JobId,
    message: MessageId,
    verdict: Verdict,
    beat: &[Fact],
) -> Option<(Topic, Sentence)> {
    let cause = verdict.cause?;
    let taker = beat.iter().find_map(|fact| match *fact {
        Fact::Removed { copy, why: Removal::Deleted(by), .. } if copy.message == message => {
            let acked = is_subscription(scenario, scenario.source(by.job));
            Some(say!("{} {} the only copy of {}", by.job, if acked { "acknowledged" } else { "deleted" }, message))
        }
        Fact::Passed { copy, why: Move::Commit(by), .. } if copy.message == message => {
            let shared = scenario.share_of(by.job).is_some();
            let template =
                if shared { "{} accepted {} for the group" } else { "{} moved the cursor they share past {}" };
            Some(say!(template, by.job, message))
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
