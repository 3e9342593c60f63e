//! What messages are waiting on: back-offs, share groups' locks, paused partitions and expired subscriptions.
//!
//! Only stories and the inspector ask, so this is kept out of the [`RunState`](super::RunState) that every frame needs.

use queuescope_core::{BrokerId, Fact, GroupId, MessageCopy, Scenario, Time, WorkerId};

use super::grow_to;

#[derive(Default)]
pub(crate) struct Waits {
    /// For each copy, when its back-off ends.
    backoffs: Vec<Time>,
    /// For each broker, when it expired.
    expiries: Vec<Option<Time>>,
    groups: Vec<GroupWaits>,
}

#[derive(Default)]
struct GroupWaits {
    rebalancing_since: Option<Time>,
    /// For each partition.
    pauses: Vec<Option<Pause>>,
    /// For each copy, if this is a share group.
    records: Vec<SharedRecord>,
}

/// A partition that nobody is reading.
#[derive(Clone, Copy)]
pub(crate) struct Pause {
    pub since: Time,
    pub last_reader: WorkerId,
}

/// What a share group has made of one record.
#[derive(Clone, Copy, Default)]
pub(crate) struct SharedRecord {
    pub finished: bool,
    pub deliveries: u32,
    pub lock: Option<Lock>,
}

#[derive(Clone, Copy)]
pub(crate) struct Lock {
    pub holder: WorkerId,
    pub until: Time,
}

impl Waits {
    pub fn apply(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        let is_share_group = |group: GroupId| scenario.groups[group.index()].share().is_some();
        match *fact {
            Fact::BackedOff { copy, until, .. } => *grow_to(&mut self.backoffs, copy.id.index()) = until,
            Fact::Unsubscribed { broker } => *grow_to(&mut self.expiries, broker.index()) = Some(at),
            Fact::Rebalancing { group } => self.group_mut(group).rebalancing_since = Some(at),
            Fact::Rebalanced { group } => self.group_mut(group).rebalancing_since = None,
            Fact::Paused { group, partition, worker } => {
                *self.pause_mut(group, partition) = Some(Pause { since: at, last_reader: worker });
            }
            Fact::Assigned { group, partition, owner: Some(_) } => *self.pause_mut(group, partition) = None,
            Fact::Delivered { worker, copy, attempt, lease_until: Some(until) } => {
                if let Some(group) = scenario.group_of(worker.job) {
                    let lock = Some(Lock { holder: worker, until });
                    *self.record_mut(group, copy) = SharedRecord { finished: false, deliveries: attempt, lock };
                }
            }
            Fact::LockRenewed { group, copy, until } => {
                if let Some(lock) = &mut self.record_mut(group, copy).lock {
                    lock.until = until;
                }
            }
            Fact::Unlocked { group, copy, .. } => self.record_mut(group, copy).lock = None,
            Fact::Passed { group, copy, .. } if is_share_group(group) => {
                *self.record_mut(group, copy) = SharedRecord { finished: true, ..SharedRecord::default() };
            }
            Fact::Reopened { group, copy } if is_share_group(group) => {
                *self.record_mut(group, copy) = SharedRecord::default();
            }
            _ => {}
        }
    }

    /// `None` unless the copy is backing off at `now`.
    pub fn backoff_end(&self, copy: MessageCopy, now: Time) -> Option<Time> {
        self.backoffs.get(copy.id.index()).copied().filter(|end| *end > now)
    }

    pub fn expired_at(&self, subscription: BrokerId) -> Option<Time> {
        *self.expiries.get(subscription.index())?
    }

    pub fn rebalancing_since(&self, group: GroupId) -> Option<Time> {
        self.groups.get(group.index())?.rebalancing_since
    }

    pub fn pause(&self, group: GroupId, partition: usize) -> Option<Pause> {
        *self.groups.get(group.index())?.pauses.get(partition)?
    }

    pub fn shared_record(&self, group: GroupId, copy: MessageCopy) -> SharedRecord {
        let record = self.groups.get(group.index()).and_then(|group| group.records.get(copy.id.index()));
        record.copied().unwrap_or_default()
    }

    fn group_mut(&mut self, group: GroupId) -> &mut GroupWaits {
        grow_to(&mut self.groups, group.index())
    }

    fn pause_mut(&mut self, group: GroupId, partition: u32) -> &mut Option<Pause> {
        grow_to(&mut self.group_mut(group).pauses, partition as usize)
    }

    fn record_mut(&mut self, group: GroupId, copy: MessageCopy) -> &mut SharedRecord {
        grow_to(&mut self.group_mut(group).records, copy.id.index())
    }
}
