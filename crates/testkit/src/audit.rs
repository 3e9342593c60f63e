//! What is true of every history, checked without the engine's help.

use std::collections::{HashMap, HashSet};

use queuescope_core::{
    Broker, CopyId, Fact, Fate, GroupId, JobId, JobReport, Ledger, MessageId, Place, Recording, Removal, Scenario,
    Sink, System, Time, Verb, WorkerId, Writer,
};

use crate::order::Order;

pub fn audit(scenario: &Scenario, recording: &Recording) {
    assert!(recording.facts.is_sorted_by_key(|(at, _)| *at), "time runs backwards");
    let (mut state, mut order) = (Auditor::default(), Order::default());
    for (at, fact) in &recording.facts {
        state.see(scenario, *at, fact);
        assert!(order.allows(scenario, *at, fact), "{fact:?} is out of turn at {at:?}");
    }
    let stored: u64 = recording.report.brokers.iter().map(|broker| broker.stored).sum();
    // What Pub/Sub retains for a seek is stored, but is nobody's copy.
    let retains = |broker: &Broker| {
        matches!(&broker.system, System::PubsubSubscription(it) if it.replayable_for.0 > 0)
            || matches!(&broker.system, System::Pubsub(topic) if topic.retention.0 > 0)
    };
    let copies = state.stored.len() as u64;
    assert!(stored == copies || (stored > copies && scenario.brokers.iter().any(retains)));
    recording.report.jobs.iter().for_each(assert_balanced);
    audit_prefixes(scenario, recording);
}

pub fn assert_balanced(job: &JobReport) {
    assert_eq!(job.once + job.duplicated + job.missed + job.dead_lettered + job.pending, job.owed);
    assert_eq!(job.causes.iter().map(|(_, count)| count).sum::<u64>(), job.owed - job.once);
    assert!(job.effects >= job.once + 2 * job.duplicated && job.effects <= job.deliveries);
}

#[derive(Default)]
struct Auditor {
    up: HashSet<WorkerId>,
    held: HashSet<(WorkerId, CopyId)>,
    working: HashMap<(WorkerId, CopyId), Time>,
    stored: HashSet<CopyId>,
    /// Received by Lambda, and waiting for an invocation.
    polled: HashSet<CopyId>,
    hidden_until: HashMap<CopyId, Time>,
    owed: HashSet<(JobId, MessageId)>,
    locks: HashMap<(GroupId, CopyId), Time>,
    readers: HashMap<(GroupId, u32), WorkerId>,
    partitions: HashMap<CopyId, u32>,
}

impl Auditor {
    fn see(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        let on_kafka =
            |group: GroupId| matches!(scenario.broker(scenario.groups[group.index()].log).system, System::Kafka(_));
        let sound = match *fact {
            Fact::Owed { job, message } => self.owed.insert((job, message)),
            Fact::Accepted { place: Place::Passing, .. } => true,
            Fact::Accepted { copy, place, .. } => {
                if let Place::Inbox { visible_at } = place
                    && visible_at > at
                {
                    self.hidden_until.insert(copy.id, visible_at);
                }
                if let Place::Record { partition, .. } = place {
                    self.partitions.insert(copy.id, partition);
                }
                self.stored.insert(copy.id)
            }
            Fact::Removed { copy, .. } => self.stored.remove(&copy.id),
            Fact::Visible { copy, .. } => self.hidden_until.remove(&copy.id) == Some(at),
            Fact::LeaseExtended { copy, until, .. } => {
                self.hidden_until.insert(copy.id, until);
                self.stored.contains(&copy.id) && until >= at
            }
            Fact::BackedOff { copy, until, .. } => self.hidden_until.insert(copy.id, until) == Some(at),
            Fact::LockRenewed { group, copy, until } => self.locks.insert((group, copy.id), until).is_some(),
            Fact::Unlocked { group, copy, expired, .. } => {
                self.locks.remove(&(group, copy.id)).is_some_and(|until| until == at || !expired)
            }
            Fact::Assigned { group, partition, owner: Some(owner) } if on_kafka(group) => {
                self.readers.insert((group, partition), owner).is_none()
            }
            Fact::Paused { group, partition, worker } => self.readers.remove(&(group, partition)) == Some(worker),
            Fact::Delivered { worker, copy, lease_until, .. }
                if scenario.group_of(worker.job).is_some_and(on_kafka) =>
            {
                let group = scenario.group_of(worker.job).unwrap();
                let entitled = match lease_until {
                    Some(until) => self.locks.insert((group, copy.id), until).is_none(),
                    None => self.readers.get(&(group, self.partitions[&copy.id])) == Some(&worker),
                };
                let present = self.up.contains(&worker) && self.stored.contains(&copy.id);
                entitled && present && self.held.insert((worker, copy.id))
            }
            Fact::Delivered { worker, copy, lease_until, .. } => {
                let polled = self.polled.remove(&copy.id);
                let was_free =
                    polled || lease_until.is_none_or(|until| self.hidden_until.insert(copy.id, until).is_none());
                let present = self.up.contains(&worker) && (polled || self.stored.contains(&copy.id));
                was_free && present && self.held.insert((worker, copy.id))
            }
            Fact::Polled { copy, lease_until, throttled, .. } => {
                let gathered = if throttled { self.polled.remove(&copy.id) } else { !self.polled.insert(copy.id) };
                gathered || self.hidden_until.insert(copy.id, lease_until).is_none()
            }
            Fact::Started { worker, copy, until, .. } => {
                self.held.contains(&(worker, copy.id)) && self.working.insert((worker, copy.id), until).is_none()
            }
            Fact::Finished { worker, copy, .. } => self.working.remove(&(worker, copy.id)) == Some(at),
            Fact::Released { worker, copy, .. } => {
                self.working.remove(&(worker, copy.id));
                self.held.remove(&(worker, copy.id))
            }
            Fact::Passed { group, copy, .. } | Fact::Reopened { group, copy } => {
                self.locks.remove(&(group, copy.id));
                self.stored.contains(&copy.id)
            }
            Fact::Up { worker } => self.up.insert(worker),
            Fact::Down { worker, back_at, .. } => {
                self.up.remove(&worker);
                self.held.iter().all(|(holder, _)| *holder != worker) && back_at.is_none_or(|back| back >= at)
            }
            _ => true,
        };
        assert!(sound, "{fact:?} cannot happen at {at:?}");
    }
}

/// The ledger never flickers: a message given up for lost stays lost, unless something brings it back.
fn audit_prefixes(scenario: &Scenario, recording: &Recording) {
    let mends = |verb: &Verb| matches!(verb, Verb::Resend(_) | Verb::Rewind { .. } | Verb::Redrive(_));
    let second_chances = scenario.events.iter().any(|event| mends(&event.verb))
        || recording
            .facts
            .iter()
            .any(|(_, fact)| matches!(fact, Fact::Reopened { .. } | Fact::Accepted { from: Writer::Follower(_), .. }));
    let (mut ledger, mut lost, mut rerouted) = (Ledger::new(scenario), HashSet::new(), HashSet::new());
    let mut forwarded = HashSet::new();
    for (at, fact) in &recording.facts {
        ledger.record(*at, fact);
        let Some(message) = subject(fact) else { continue };
        // A dead letter's route, or a repeat upstream, is one that nobody could count on.
        match *fact {
            Fact::Removed { why: Removal::DeadLettered, .. } | Fact::Reported { .. } => rerouted.insert(message),
            Fact::Finished { job, .. } if forwarded.contains(&(job, message)) => rerouted.insert(message),
            Fact::Accepted { from: Writer::Job(job, _), .. }
            | Fact::Refused { from: Writer::Job(job, _), .. }
            | Fact::Throttled { from: Writer::Job(job, _), .. } => forwarded.insert((job, message)),
            _ => false,
        };
        for job in scenario.job_ids() {
            let fate = ledger.verdict(job, message).map(|verdict| verdict.fate());
            if fate == Some(Fate::Missed) {
                lost.insert((job, message));
            } else if !second_chances && !rerouted.contains(&message) {
                assert!(!lost.contains(&(job, message)), "{message:?} was missed by {job:?} until {fact:?}");
            }
        }
    }
    let billed = |job: JobId| JobReport { bill: recording.report.jobs[job.index()].bill, ..ledger.tally(job) };
    let tallies: Vec<_> = scenario.job_ids().map(billed).collect();
    assert_eq!(tallies, recording.report.jobs);
}

fn subject(fact: &Fact) -> Option<MessageId> {
    match *fact {
        Fact::Throttled { message, .. }
        | Fact::Reported { message, .. }
        | Fact::Sent { message, .. }
        | Fact::Owed { message, .. }
        | Fact::Refused { message, .. } => Some(message),
        Fact::Accepted { copy, .. }
        | Fact::Removed { copy, .. }
        | Fact::Delivered { copy, .. }
        | Fact::Finished { copy, .. }
        | Fact::Polled { copy, .. }
        | Fact::Released { copy, .. }
        | Fact::Passed { copy, .. } => Some(copy.message),
        _ => None,
    }
}
