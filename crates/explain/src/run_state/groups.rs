//! Where each group stands in its log: cursors, positions, owners and a share group's locks.

use queuescope_core::{Fact, GroupId, MessageCopy, Move, Release, Scenario, Time, WorkerId};

use super::{Hidden, RunState, grow_to};

#[derive(Default)]
pub struct GroupState {
    /// Whether a rebalance is under way. Only the cursors say which partitions it has paused.
    pub rebalancing: bool,
    /// By partition.
    pub cursors: Vec<Cursor>,
    /// For a share group, the state of each record, by partition and offset.
    pub record_states: Vec<Vec<RecordState>>,
    /// In a snapshot, the offset of the first of those in each partition.
    pub(super) first_offsets: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The committed offset or, in a share group, that of the oldest unfinished record.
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
    pub fn record_states(&self, group: GroupId, partition: usize) -> &[RecordState] {
        self.groups[group.index()].record_states.get(partition).map_or(&[], Vec::as_slice)
    }

    pub fn record_state(&self, group: GroupId, partition: usize, offset: usize) -> RecordState {
        let first = self.groups[group.index()].first_offsets.get(partition).copied().unwrap_or(0);
        self.record_states(group, partition).get(offset.wrapping_sub(first)).copied().unwrap_or_default()
    }

    fn cursor_mut(&mut self, group: GroupId, partition: u32) -> &mut Cursor {
        grow_to(&mut self.groups[group.index()].cursors, partition as usize)
    }

    pub(super) fn update_groups(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::Rebalancing { group } => self.groups[group.index()].rebalancing = true,
            Fact::Rebalanced { group } => self.groups[group.index()].rebalancing = false,
            Fact::Paused { group, partition, .. } => {
                self.cursor_mut(group, partition).paused_since.get_or_insert(at);
            }
            Fact::Assigned { group, partition, owner } => {
                let cursor = self.cursor_mut(group, partition);
                cursor.owner = owner;
                cursor.position = cursor.offset.unwrap_or(0);
                if owner.is_some() {
                    cursor.paused_since = None;
                }
            }
            Fact::Cursor { group, partition, offset, why } => {
                let cursor = self.cursor_mut(group, partition);
                let offset = offset as usize;
                cursor.offset = Some(offset);
                // A commit may lag behind the reading. Any other move takes the reading with it.
                cursor.position = if matches!(why, Move::Commit(_)) { cursor.position.max(offset) } else { offset };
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

    fn follow_record(&mut self, scenario: &Scenario, at: Time, fact: &Fact, group: GroupId, copy: MessageCopy) {
        let settings = &scenario.groups[group.index()];
        let Some((partition, offset)) = self.broker(settings.log).locate(copy.id) else { return };
        if settings.share().is_some() {
            grow_to(grow_to(&mut self.groups[group.index()].record_states, partition), offset).update(at, fact);
        } else {
            self.cursor_mut(group, partition as u32).follow(offset, fact);
        }
    }
}

impl Cursor {
    /// The fact is about the record at `offset`.
    fn follow(&mut self, offset: usize, fact: &Fact) {
        match *fact {
            Fact::Delivered { .. } => self.position = self.position.max(offset + 1),
            // The job seeks back to what failed, unless the partition is no longer its own.
            Fact::Released { worker, .. } if self.owner.is_none_or(|owner| owner == worker) => {
                self.position = self.position.min(offset);
            }
            _ => {}
        }
    }
}

impl RecordState {
    fn update(&mut self, at: Time, fact: &Fact) {
        *self = match (*fact, *self) {
            (Fact::Delivered { worker, lease_until: Some(until), .. }, _)
            | (Fact::LockRenewed { until, .. }, Self::Locked(worker, _)) => {
                Self::Locked(worker, Hidden { from: at, until })
            }
            (Fact::GaveUp { .. }, _) | (Fact::Passed { .. }, Self::GivenUp) => Self::GivenUp,
            (Fact::Passed { why: Move::Commit(_), .. }, _) => Self::Finished,
            (Fact::Unlocked { .. } | Fact::Reopened { .. } | Fact::Passed { .. }, _) => Self::Open,
            _ => return,
        };
    }
}
