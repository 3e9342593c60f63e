//! Splits the facts of one instant into beats.
//!
//! Hops take no simulated time, so a whole journey can share an instant. On screen each hop needs a moment of its
//! own, while things that do not wait for each other, in other lanes above all, should move together.

use queuescope_core::{
    CopyId, DownReason, Fact, GroupId, MessageId, Move, ProducerId, Refusal, Removal, Scenario, Time, WorkerId, Writer,
};

use queuescope_explain::run_state::{Errand, Leg};
use queuescope_explain::topology::Topology;

/// Something that is busy until the beat that moves it is over.
#[derive(Clone, Copy, PartialEq)]
enum Busy {
    Producer(ProducerId),
    Copy(CopyId),
    Cursor(GroupId),
    Working(WorkerId),
    Receiving(WorkerId),
    Releasing(WorkerId),
}

#[derive(Default)]
pub(super) struct Draft {
    pub facts: Vec<Fact>,
    pub errand: Option<Errand>,
}

/// How many of the first facts only set the stage.
pub(crate) fn prelude(facts: &[(Time, Fact)]) -> usize {
    let sets_the_stage = |fact: &Fact| {
        matches!(
            fact,
            Fact::Up { .. }
                | Fact::Down { why: DownReason::NotStarted, .. }
                | Fact::Assigned { .. }
                | Fact::Cursor { why: Move::Joined, .. }
        )
    };
    facts.iter().take_while(|(at, fact)| *at == Time::START && sets_the_stage(fact)).count()
}

/// The lane in which a fact happens; a send or a change belongs to them all.
pub(super) fn lane(scenario: &Scenario, topology: &Topology, fact: &Fact) -> Option<usize> {
    let broker = match *fact {
        Fact::Sent { .. } | Fact::Changed { .. } => return None,
        Fact::Owed { job, .. } | Fact::Polled { job, .. } | Fact::GaveUp { job, .. } | Fact::Reported { job, .. } => {
            scenario.source(job)
        }
        Fact::Accepted { broker, .. }
        | Fact::Refused { broker, .. }
        | Fact::Removed { broker, .. }
        | Fact::Visible { broker, .. }
        | Fact::Throttled { broker, .. }
        | Fact::Resharded { broker, .. }
        | Fact::BackedOff { broker, .. }
        | Fact::Rolled { broker, .. }
        | Fact::Unanswered { broker, .. }
        | Fact::Unsubscribed { broker }
        | Fact::LeaseExtended { broker, .. } => broker,
        Fact::Delivered { worker, .. }
        | Fact::Started { worker, .. }
        | Fact::Finished { worker, .. }
        | Fact::AckRefused { worker, .. }
        | Fact::Released { worker, .. }
        | Fact::Up { worker }
        | Fact::Invoked { worker }
        | Fact::TimedOut { worker }
        | Fact::Down { worker, .. } => scenario.source(worker.job),
        Fact::Rebalancing { group }
        | Fact::Rebalanced { group }
        | Fact::Evicted { group, .. }
        | Fact::Paused { group, .. }
        | Fact::LockRenewed { group, .. }
        | Fact::Unlocked { group, .. }
        | Fact::Assigned { group, .. }
        | Fact::Cursor { group, .. }
        | Fact::Passed { group, .. }
        | Fact::ReadDelayed { group, .. }
        | Fact::Reopened { group, .. } => scenario.groups[group.index()].log,
    };
    Some(topology.lane_of(broker))
}

/// What a fact must wait for, and what it then keeps busy.
fn claims(scenario: &Scenario, fact: &Fact) -> (Vec<Busy>, Option<Busy>) {
    let hands = |worker| vec![Busy::Working(worker), Busy::Receiving(worker)];
    let origin = |from| match from {
        Writer::Topic(_, copy_id) | Writer::Duplicate(copy_id) | Writer::Follower(copy_id) => vec![Busy::Copy(copy_id)],
        _ => Vec::new(),
    };
    match *fact {
        Fact::Sent { producer, .. } => (vec![Busy::Producer(producer)], Some(Busy::Producer(producer))),
        Fact::Accepted { copy, from, .. } => (origin(from), Some(Busy::Copy(copy.id))),
        Fact::Refused { from, .. } => (origin(from), None),
        Fact::Polled { copy, .. } => (vec![Busy::Copy(copy.id)], None),
        Fact::Removed { why: Removal::Deleted(worker), .. }
        | Fact::Cursor { why: Move::Commit(worker), .. }
        | Fact::Passed { why: Move::Commit(worker), .. }
        | Fact::AckRefused { worker, .. } => (hands(worker), None),
        Fact::Removed { copy, .. } | Fact::Visible { copy, .. } | Fact::Unlocked { copy, .. } => {
            (vec![Busy::Copy(copy.id)], Some(Busy::Copy(copy.id)))
        }
        Fact::Cursor { group, .. } => (Vec::new(), Some(Busy::Cursor(group))),
        Fact::Delivered { worker, copy, .. } => {
            let mut waits = vec![Busy::Copy(copy.id), Busy::Working(worker), Busy::Releasing(worker)];
            waits.extend(scenario.group_of(worker.job).map(Busy::Cursor));
            (waits, Some(Busy::Receiving(worker)))
        }
        Fact::Finished { worker, .. } | Fact::Up { worker } | Fact::Down { worker, .. } => {
            (hands(worker), Some(Busy::Working(worker)))
        }
        Fact::Released { worker, .. } => (hands(worker), Some(Busy::Releasing(worker))),
        _ => (Vec::new(), None),
    }
}

/// Facts keep their order within each lane, so a fold over the beats ends where one over the facts would.
pub(super) fn split(scenario: &Scenario, topology: &Topology, facts: &[(Time, Fact)]) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    let mut reached = vec![0; topology.lanes.len()];
    let mut free_from: Vec<(Busy, usize)> = Vec::new();
    for (_, fact) in facts {
        let lanes = lane(scenario, topology, fact).map_or(0..reached.len(), |lane| lane..lane + 1);
        let (waits, holds) = claims(scenario, fact);
        let waiting = free_from.iter().filter(|(busy, _)| waits.contains(busy)).map(|(_, beat)| *beat);
        let beat = waiting.chain(reached[lanes.clone()].iter().copied()).max().unwrap_or(0);
        reached[lanes].fill(beat);
        free_from.extend(holds.map(|busy| (busy, beat + 1)));
        if drafts.len() <= beat {
            drafts.resize_with(beat + 1, Draft::default);
        }
        drafts[beat].facts.push(*fact);
    }
    with_errands(scenario, drafts)
}

/// Surrounds each first send with the call, the row and the reply that its producer draws.
fn with_errands(scenario: &Scenario, drafts: Vec<Draft>) -> Vec<Draft> {
    let mut all = Vec::new();
    for draft in drafts {
        let before = errands(scenario, &draft.facts, &[Leg::Call, Leg::Write]);
        let after = errands(scenario, &draft.facts, &[Leg::Reply]);
        let alone = |errand| Draft { facts: Vec::new(), errand: Some(errand) };
        all.extend(before.into_iter().map(alone).chain([draft]).chain(after.into_iter().map(alone)));
    }
    all
}

pub(super) fn errands(scenario: &Scenario, facts: &[Fact], legs: &[Leg]) -> Vec<Errand> {
    let mut errands = Vec::new();
    let mut add = |producer: ProducerId, message: MessageId| {
        let sender = scenario.producer(producer);
        let drawn = |leg: &&Leg| if **leg == Leg::Write { sender.database } else { sender.caller.is_some() };
        errands.extend(legs.iter().filter(drawn).map(|leg| Errand { producer, message, leg: *leg }));
    };
    for fact in facts {
        if let Fact::Sent { producer, message, resend: false } = *fact {
            add(producer, message);
        }
    }
    errands
}

/// Milliseconds on screen.
pub(super) fn length(draft: &Draft) -> u32 {
    let needs = |fact: &Fact| match fact {
        Fact::Refused { why: Refusal::NotSubscribed | Refusal::Unsubscribed, .. } => 280,
        Fact::Refused { .. } | Fact::Throttled { .. } | Fact::Unanswered { .. } => 1_100,
        Fact::Accepted { from: Writer::Topic(..), .. } => 520,
        Fact::Accepted { .. } => 680,
        Fact::Delivered { .. } => 540,
        Fact::Removed { .. }
        | Fact::Cursor { .. }
        | Fact::Passed { .. }
        | Fact::Down { .. }
        | Fact::AckRefused { .. } => 440,
        Fact::Visible { .. } | Fact::Unlocked { .. } | Fact::Released { .. } | Fact::Started { .. } => 380,
        Fact::Owed { .. } | Fact::Invoked { .. } | Fact::Reported { .. } => 0,
        _ => 240,
    };
    draft.facts.iter().map(needs).max().unwrap_or(if draft.errand.is_some() { 480 } else { 0 })
}
