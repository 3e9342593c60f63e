//! Where each group stands in its log: cursors, positions, owners and a share group's locks.

use queuescope_core::{Fact, GroupId, MessageCopy, Move, Release, Scenario, Time, WorkerId};

use super::{Hidden, RunState, grow_to};

#[derive(Default)]
pub struct GroupState {
    /// The group is dealing its partitions. Only the cursors say which of them wait meanwhile.
    pub rebalancing: bool,
    pub cursors: Vec<Cursor>,
    /// A share group's, by partition and offset.
    pub claims: Vec<Vec<RecordState>>,
    /// In a thinned world, the offset of each partition's first claim.
    pub(super) claims_from: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub offset: Option<usize>,
    /// The offset after the last record handed out (KAF-11). A share group has none.
    pub position: usize,
    /// While it is paused, the worker that read it last.
    pub owner: Option<WorkerId>,
    pub paused_since: Option<Time>,
    /// Until when its next read is held back.
    pub delayed_until: Time,
}

/// What a share group has made of one record.
#[derive(Clone, Copy, Default)]
pub enum RecordState {
    #[default]
    Open,
    Locked(WorkerId, Hidden),
    Finished,
    GivenUp,
}

impl RunState {
    pub fn cursor(&self, group: GroupId, partition: usize) -> Cursor {
        self.groups[group.index()].cursors.get(partition).copied().unwrap_or_default()
    }

    /// By offset, as far as the last record that the share group has touched.
    pub fn claims(&self, group: GroupId, partition: usize) -> &[RecordState] {
        self.groups[group.index()].claims.get(partition).map_or(&[], Vec::as_slice)
    }

    pub fn claim(&self, group: GroupId, partition: usize, offset: usize) -> RecordState {
        let first = self.groups[group.index()].claims_from.get(partition).copied().unwrap_or(0);
        self.claims(group, partition).get(offset.wrapping_sub(first)).copied().unwrap_or_default()
    }

    fn cursor_mut(&mut self, group: GroupId, partition: u32) -> &mut Cursor {
        grow_to(&mut self.groups[group.index()].cursors, partition as usize)
    }

    pub(super) fn follow_readers(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::Rebalancing { group } => self.groups[group.index()].rebalancing = true,
            Fact::Rebalanced { group } => self.groups[group.index()].rebalancing = false,
            Fact::Paused { group, partition, .. } => {
                self.cursor_mut(group, partition).paused_since.get_or_insert(at);
            }
            Fact::Assigned { group, partition, owner } => {
                let cursor = self.cursor_mut(group, partition);
                (cursor.owner, cursor.position) = (owner, cursor.offset.unwrap_or(0));
                cursor.paused_since.take_if(|_| owner.is_some());
            }
            Fact::Cursor { group, partition, offset, why } => {
                let cursor = self.cursor_mut(group, partition);
                let read = if let Move::Commit(_) = why { cursor.position } else { 0 };
                (cursor.offset, cursor.position) = (Some(offset as usize), read.max(offset as usize));
            }
            Fact::ReadDelayed { group, partition, until } => self.cursor_mut(group, partition).delayed_until = until,
            Fact::Delivered { worker: WorkerId { job, .. }, copy, .. }
            | Fact::Released { worker: WorkerId { job, .. }, copy, why: Release::Failed }
            | Fact::GaveUp { job, copy, .. } => {
                if let Some(group) = scenario.group_of(job) {
                    self.follow_record(scenario, at, fact, group, copy);
                }
            }
            Fact::LockRenewed { group, copy, .. }
            | Fact::Unlocked { group, copy, .. }
            | Fact::Passed { group, copy, .. }
            | Fact::Reopened { group, copy } => self.follow_record(scenario, at, fact, group, copy),
            _ => {}
        }
    }

    fn follow_record(&mut self, scenario: &Scenario, from: Time, fact: &Fact, group: GroupId, copy: MessageCopy) {
        let settings = &scenario.groups[group.index()];
        let Some((partition, offset)) = self.store(settings.log).record(copy.id) else { return };
        if settings.share().is_none() {
            let cursor = self.cursor_mut(group, partition as u32);
            cursor.position = match *fact {
                Fact::Delivered { .. } => cursor.position.max(offset + 1),
                // The job seeks back to what failed, unless the partition is no longer its own.
                Fact::Released { worker, .. } if cursor.owner.is_none_or(|owner| owner == worker) => {
                    cursor.position.min(offset)
                }
                _ => return,
            };
            return;
        }
        let claim = grow_to(grow_to(&mut self.groups[group.index()].claims, partition), offset);
        *claim = match (*fact, *claim) {
            (Fact::Delivered { worker, lease_until: Some(until), .. }, _)
            | (Fact::LockRenewed { until, .. }, RecordState::Locked(worker, _)) => {
                RecordState::Locked(worker, Hidden { from, until })
            }
            (Fact::Unlocked { .. } | Fact::Reopened { .. }, _) => RecordState::Open,
            (Fact::GaveUp { .. }, _) | (Fact::Passed { .. }, RecordState::GivenUp) => RecordState::GivenUp,
            (Fact::Passed { why: Move::Commit(_), .. }, _) => RecordState::Finished,
            (Fact::Passed { .. }, _) => RecordState::Open,
            _ => return,
        };
    }
}
