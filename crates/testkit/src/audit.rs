//! What is true of every history, checked without the engine's help.

use std::collections::{HashMap, HashSet};

use queuescope_core::{
    Broker, CopyId, Fact, Fate, GroupId, JobId, JobReport, Ledger, MessageId, Place, Recording, Removal, Scenario,
    Sink, Source, System, Time, Verb, WorkerId,
};

use crate::order::Order;

pub fn audit(scenario: &Scenario, recording: &Recording) {
    assert!(recording.facts.is_sorted_by_key(|(at, _)| *at), "time runs backwards");
    let (mut world, mut order) = (World::default(), Order::default());
    for (at, fact) in &recording.facts {
        world.see(scenario, *at, fact);
        assert!(order.allows(scenario, *at, fact), "{fact:?} is out of turn at {at:?}");
    }
    let stored: u64 = recording.report.brokers.iter().map(|broker| broker.stored).sum();
    // What Pub/Sub retains for a seek is stored, but is nobody's copy.
    let retains = |broker: &Broker| {
        matches!(&broker.system, System::PubsubSubscription(it) if it.replayable_for.0 > 0)
            || matches!(&broker.system, System::Pubsub(topic) if topic.retention.0 > 0)
    };
    let copies = world.stored.len() as u64;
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
struct World {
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

impl World {
    fn see(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        let on_kafka =
            |group: GroupId| matches!(scenario.broker(scenario.groups[group.index()].log).system, System::Kafka(_));
        let sound = match *fact {
            Fact::Owed { job, message } => self.owed.insert((job, message)),
            Fact::Accepted { place: Place::Passing, .. } => true,
            Fact::Accepted { parcel, place, .. } => {
                if let Place::Inbox { visible_at } = place
                    && visible_at > at
                {
                    self.hidden_until.insert(parcel.copy, visible_at);
                }
                if let Place::Record { partition, .. } = place {
                    self.partitions.insert(parcel.copy, partition);
                }
                self.stored.insert(parcel.copy)
            }
            Fact::Removed { parcel, .. } => self.stored.remove(&parcel.copy),
            Fact::Visible { parcel, .. } => self.hidden_until.remove(&parcel.copy) == Some(at),
            Fact::LeaseExtended { parcel, until, .. } => {
                self.hidden_until.insert(parcel.copy, until);
                self.stored.contains(&parcel.copy) && until >= at
            }
            Fact::BackedOff { parcel, until, .. } => self.hidden_until.insert(parcel.copy, until) == Some(at),
            Fact::LockRenewed { group, parcel, until } => self.locks.insert((group, parcel.copy), until).is_some(),
            Fact::Unlocked { group, parcel, expired, .. } => {
                self.locks.remove(&(group, parcel.copy)).is_some_and(|until| until == at || !expired)
            }
            Fact::Assigned { group, partition, owner: Some(owner) } if on_kafka(group) => {
                self.readers.insert((group, partition), owner).is_none()
            }
            Fact::Paused { group, partition, worker } => self.readers.remove(&(group, partition)) == Some(worker),
            Fact::Delivered { worker, parcel, lease_until, .. }
                if scenario.group_of(worker.job).is_some_and(on_kafka) =>
            {
                let group = scenario.group_of(worker.job).unwrap();
                let entitled = match lease_until {
                    Some(until) => self.locks.insert((group, parcel.copy), until).is_none(),
                    None => self.readers.get(&(group, self.partitions[&parcel.copy])) == Some(&worker),
                };
                let present = self.up.contains(&worker) && self.stored.contains(&parcel.copy);
                entitled && present && self.held.insert((worker, parcel.copy))
            }
            Fact::Delivered { worker, parcel, lease_until, .. } => {
                let polled = self.polled.remove(&parcel.copy);
                let was_free =
                    polled || lease_until.is_none_or(|until| self.hidden_until.insert(parcel.copy, until).is_none());
                let present = self.up.contains(&worker) && (polled || self.stored.contains(&parcel.copy));
                was_free && present && self.held.insert((worker, parcel.copy))
            }
            Fact::Polled { parcel, lease_until, throttled, .. } => {
                let gathered =
                    if throttled { self.polled.remove(&parcel.copy) } else { !self.polled.insert(parcel.copy) };
                gathered || self.hidden_until.insert(parcel.copy, lease_until).is_none()
            }
            Fact::Started { worker, parcel, until, .. } => {
                self.held.contains(&(worker, parcel.copy))
                    && self.working.insert((worker, parcel.copy), until).is_none()
            }
            Fact::Finished { worker, parcel, .. } => self.working.remove(&(worker, parcel.copy)) == Some(at),
            Fact::Released { worker, parcel, .. } => {
                self.working.remove(&(worker, parcel.copy));
                self.held.remove(&(worker, parcel.copy))
            }
            Fact::Passed { group, parcel, .. } | Fact::Reopened { group, parcel } => {
                self.locks.remove(&(group, parcel.copy));
                self.stored.contains(&parcel.copy)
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
            .any(|(_, fact)| matches!(fact, Fact::Reopened { .. } | Fact::Accepted { from: Source::Follower(_), .. }));
    let (mut ledger, mut lost, mut rerouted) = (Ledger::new(scenario), HashSet::new(), HashSet::new());
    let mut forwarded = HashSet::new();
    for (at, fact) in &recording.facts {
        ledger.record(*at, fact);
        let Some(message) = subject(fact) else { continue };
        // A dead letter's route, or a repeat upstream, is one that nobody could count on.
        match *fact {
            Fact::Removed { why: Removal::DeadLettered, .. } | Fact::Reported { .. } => rerouted.insert(message),
            Fact::Finished { job, .. } if forwarded.contains(&(job, message)) => rerouted.insert(message),
            Fact::Accepted { from: Source::Job(job, _), .. }
            | Fact::Refused { from: Source::Job(job, _), .. }
            | Fact::Throttled { from: Source::Job(job, _), .. } => forwarded.insert((job, message)),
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
        Fact::Accepted { parcel, .. }
        | Fact::Removed { parcel, .. }
        | Fact::Delivered { parcel, .. }
        | Fact::Finished { parcel, .. }
        | Fact::Polled { parcel, .. }
        | Fact::Released { parcel, .. }
        | Fact::Passed { parcel, .. } => Some(parcel.message),
        _ => None,
    }
}
