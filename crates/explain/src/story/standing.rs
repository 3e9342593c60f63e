//! The waits that a run's facts imply: back-offs, share groups' locks, paused partitions and deleted subscriptions.

use queuescope_core::{BrokerId, Fact, GroupId, MessageCopy, Scenario, Time, WorkerId};

#[derive(Default)]
pub(crate) struct Standing {
    /// For each copy, when its back-off ends.
    backoffs: Vec<Time>,
    deletions: Vec<Option<Time>>,
    groups: Vec<Group>,
}

#[derive(Clone, Default)]
struct Group {
    rebalancing_since: Option<Time>,
    pauses: Vec<Option<Pause>>,
    /// For each copy, if this is a share group.
    records: Vec<SharedRecord>,
}

#[derive(Clone, Copy)]
pub(crate) struct Pause {
    pub since: Time,
    pub last_reader: WorkerId,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SharedRecord {
    pub finished: bool,
    pub deliveries: u32,
    pub lock: Option<(WorkerId, Time)>,
}

fn reach<T: Default + Clone>(list: &mut Vec<T>, index: usize) -> &mut T {
    list.resize(list.len().max(index + 1), T::default());
    &mut list[index]
}

impl Standing {
    pub fn update(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::BackedOff { copy, until, .. } => *reach(&mut self.backoffs, copy.id.index()) = until,
            Fact::Unsubscribed { broker } => *reach(&mut self.deletions, broker.index()) = Some(at),
            Fact::Rebalancing { group } => self.group(group).rebalancing_since = Some(at),
            Fact::Rebalanced { group } => self.group(group).rebalancing_since = None,
            Fact::Paused { group, partition, worker } => {
                *reach(&mut self.group(group).pauses, partition as usize) =
                    Some(Pause { since: at, last_reader: worker })
            }
            Fact::Assigned { group, partition, owner: Some(_) } => {
                *reach(&mut self.group(group).pauses, partition as usize) = None
            }
            Fact::Delivered { worker, copy, attempt, lease_until: Some(until) } => {
                if let Some(group) = scenario.group_of(worker.job) {
                    let lock = Some((worker, until));
                    *self.record(group, copy) = SharedRecord { finished: false, deliveries: attempt, lock };
                }
            }
            Fact::LockRenewed { group, copy, until } => {
                self.record(group, copy).lock.iter_mut().for_each(|(_, end)| *end = until)
            }
            Fact::Unlocked { group, copy, .. } => self.record(group, copy).lock = None,
            Fact::Passed { group, copy, .. } | Fact::Reopened { group, copy }
                if scenario.groups[group.index()].share().is_some() =>
            {
                let finished = matches!(fact, Fact::Passed { .. });
                *self.record(group, copy) = SharedRecord { finished, ..SharedRecord::default() }
            }
            _ => {}
        }
    }

    pub fn backoff_end(&self, copy: MessageCopy, now: Time) -> Option<Time> {
        self.backoffs.get(copy.id.index()).copied().filter(|end| *end > now)
    }

    pub fn deleted_at(&self, subscription: BrokerId) -> Option<Time> {
        *self.deletions.get(subscription.index())?
    }

    pub fn rebalancing_since(&self, group: GroupId) -> Option<Time> {
        self.groups.get(group.index())?.rebalancing_since
    }

    pub fn pause(&self, group: GroupId, partition: usize) -> Option<Pause> {
        *self.groups.get(group.index())?.pauses.get(partition)?
    }

    pub fn shared(&self, group: GroupId, copy: MessageCopy) -> SharedRecord {
        let record = self.groups.get(group.index()).and_then(|group| group.records.get(copy.id.index()));
        record.copied().unwrap_or_default()
    }

    fn group(&mut self, group: GroupId) -> &mut Group {
        reach(&mut self.groups, group.index())
    }

    fn record(&mut self, group: GroupId, copy: MessageCopy) -> &mut SharedRecord {
        reach(&mut self.group(group).records, copy.id.index())
    }
}
