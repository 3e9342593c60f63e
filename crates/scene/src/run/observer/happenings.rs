//! Which happenings a fact amounts to.

use queuescope_core::{
    DownReason, Fact, GroupId, JobId, MessageId, Move, Node, Outcome, Release, Removal, Scenario, Time, WorkerId,
    Writer,
};
use queuescope_explain::narration::message_of;
use queuescope_explain::run_state::RunState;
use queuescope_format::notes::Happening;

/// A crash or a failure changes why other messages wait. Only the newest are looked at: if any wait, those do.
const NEWEST_MESSAGES: usize = 64;

/// A happening, and what it happened to.
#[derive(Clone, Copy)]
pub(super) struct Event {
    pub happening: Happening,
    pub actor: Option<Node>,
    pub message: Option<MessageId>,
}

/// Turns the facts of one run, in order, into events.
pub(super) struct Events<'a> {
    scenario: &'a Scenario,
    /// What a dying worker has just let go of. The facts say so before they say that it is down.
    dropped: Vec<(WorkerId, MessageId)>,
    dropped_at: Time,
}

/// Whom a fact happened to.
#[derive(Clone, Copy)]
enum Whom {
    Node(Node),
    /// A job, and those that run inside it.
    Host(JobId),
    Group(GroupId),
    Nobody,
}

impl<'a> Events<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, dropped: Vec::new(), dropped_at: Time::START }
    }

    /// The fact must have been applied to `state`. A fate is reported again with each later fact about its message.
    pub fn of(&mut self, at: Time, fact: &Fact, state: &RunState, report: &mut dyn FnMut(Event)) {
        let message = message_of(fact);
        if at > self.dropped_at {
            self.dropped.clear();
        }
        if let Some((whom, happenings)) = classify(self.scenario, at, fact) {
            for &happening in happenings {
                self.each_actor(whom, &mut |actor| {
                    for (_, held) in self.dropped.iter().filter(|(worker, _)| is_crash_of(fact, *worker)) {
                        report(Event { happening, actor, message: Some(*held) });
                    }
                    report(Event { happening, actor, message });
                });
            }
        }
        if let Some(message) = message {
            self.scenario.job_ids().for_each(|job| report_verdict(job, message, state, report));
        }
        if let Fact::Down { worker, .. }
        | Fact::Released { worker, why: Release::Failed, .. }
        | Fact::Finished { worker, outcome: Outcome::Threw, .. } = *fact
        {
            for job in self.scenario.job_ids().filter(|job| self.scenario.host(*job) == worker.job) {
                let owed = &state.jobs[job.index()].owed;
                let newest = &owed[owed.len().saturating_sub(NEWEST_MESSAGES)..];
                newest.iter().for_each(|message| report_verdict(job, *message, state, report));
            }
        }
        if let Fact::Released { worker, copy, why: Release::Crashed } = *fact {
            self.dropped.push((worker, copy.message));
            self.dropped_at = at;
        }
    }

    fn each_actor(&self, whom: Whom, visit: &mut dyn FnMut(Option<Node>)) {
        let scenario = self.scenario;
        let mut visit_jobs = |is_meant: &dyn Fn(JobId) -> bool| {
            scenario.job_ids().filter(|job| is_meant(*job)).for_each(|job| visit(Some(Node::Job(job))));
        };
        match whom {
            Whom::Host(host) => visit_jobs(&|job| scenario.host(job) == host),
            Whom::Group(group) => visit_jobs(&|job| scenario.group_of(job) == Some(group)),
            Whom::Node(node) => visit(Some(node)),
            Whom::Nobody => visit(None),
        }
    }
}

fn is_crash_of(fact: &Fact, crashed: WorkerId) -> bool {
    matches!(*fact, Fact::Down { worker, why: DownReason::Crashed, .. } if worker == crashed)
}

fn report_verdict(job: JobId, message: MessageId, state: &RunState, report: &mut dyn FnMut(Event)) {
    let Some(verdict) = state.ledger.verdict(job, message) else { return };
    let happenings = [
        Some(Happening::Fate(verdict.fate())),
        verdict.cause.map(Happening::Cause),
        state.ledger.is_out_of_order(job, message).then_some(Happening::OutOfOrder),
    ];
    for happening in happenings.into_iter().flatten() {
        report(Event { happening, actor: Some(Node::Job(job)), message: Some(message) });
    }
}

/// What the fact is in itself, whatever it does to a message's fate.
fn classify(scenario: &Scenario, at: Time, fact: &Fact) -> Option<(Whom, &'static [Happening])> {
    use Happening::*;
    let of_broker = |broker| Whom::Node(Node::Broker(broker));
    let of_worker = |worker: WorkerId| Whom::Host(worker.job);
    Some(match *fact {
        Fact::Sent { producer, resend, .. } => {
            (Whom::Node(Node::Producer(producer)), if resend { &[Resent] } else { &[Published] })
        }
        Fact::Unanswered { from: Writer::Producer(producer), .. } => (Whom::Node(Node::Producer(producer)), &[Resent]),
        Fact::Accepted { broker, from: Writer::Redrive(..), .. } => (of_broker(broker), &[Accepted, Redriven]),
        Fact::Accepted { broker, from, .. } if !from.is_redelivery() => (of_broker(broker), &[Accepted]),
        Fact::Refused { broker, .. } => (of_broker(broker), &[Refused]),
        Fact::Throttled { broker, .. } => (of_broker(broker), &[Throttled]),
        Fact::Removed { broker, why: Removal::TooOld | Removal::OverSize, .. } => (of_broker(broker), &[Removed]),
        Fact::Resharded { broker, .. } => (of_broker(broker), &[Resharded]),
        Fact::LeaseExtended { broker, .. } => (of_broker(broker), &[Heartbeat]),
        Fact::LockRenewed { group, .. } => (of_broker(scenario.groups[group.index()].log), &[Heartbeat]),

        Fact::Delivered { worker, attempt: ..=1, .. } => (of_worker(worker), &[Delivered]),
        Fact::Delivered { worker, .. } => (of_worker(worker), &[Delivered, Redelivered]),
        Fact::Removed { why: Removal::Deleted(worker), .. } | Fact::Passed { why: Move::Commit(worker), .. } => {
            (of_worker(worker), &[Acked])
        }
        Fact::Finished { job, outcome: Outcome::Threw, .. } => (Whom::Node(Node::Job(job)), &[Failed]),
        Fact::Finished { job, outcome: Outcome::Recognised, .. } => (Whom::Node(Node::Job(job)), &[Recognised]),
        Fact::Visible { holder: Some(worker), .. } | Fact::Unlocked { holder: worker, expired: true, .. } => {
            (of_worker(worker), &[Returned])
        }
        Fact::TimedOut { worker } => (of_worker(worker), &[TimedOut]),
        Fact::Down { worker, why: DownReason::Crashed, .. } => (of_worker(worker), &[Crashed]),
        Fact::Down { worker, why: DownReason::Stopped, .. } => (of_worker(worker), &[Stopped]),
        Fact::Up { worker } if at > Time::START => (of_worker(worker), &[Back]),
        Fact::Evicted { worker, .. } => (of_worker(worker), &[Evicted]),

        Fact::ReadDelayed { group, .. } => (Whom::Group(group), &[ReadDelayed]),
        Fact::Rebalancing { group } => (Whom::Group(group), &[Rebalancing]),
        Fact::Rebalanced { group } => (Whom::Group(group), &[Rebalanced]),
        Fact::Reopened { group, .. } => (Whom::Group(group), &[Rewound]),
        Fact::Changed { .. } => (Whom::Nobody, &[Changed]),
        _ => return None,
    })
}
