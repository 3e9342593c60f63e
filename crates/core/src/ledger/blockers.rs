//! Where order is kept, a copy that has failed or is being repeated holds up those behind it.

use alloc::collections::VecDeque;

use super::plan::Plan;
use super::state::LedgerState;
use crate::{CopyId, JobId, MessageCopy};

/// The copies that block one queue or group, sorted by partition or key, and then by age.
#[derive(Clone, Default)]
pub(super) struct Blockers(VecDeque<(u32, CopyId)>);

impl Blockers {
    fn insert(&mut self, sequence: u32, copy: CopyId) {
        if let Err(place) = self.0.binary_search(&(sequence, copy)) {
            self.0.insert(place, (sequence, copy));
        }
    }

    fn remove(&mut self, sequence: u32, copy: CopyId) {
        if let Ok(place) = self.0.binary_search(&(sequence, copy)) {
            self.0.remove(place);
        }
    }

    /// Whether an older copy in the same sequence is a blocker.
    pub fn holds_up(&self, sequence: u32, copy: CopyId) -> bool {
        let first = self.0.partition_point(|(other, _)| *other < sequence);
        self.0.get(first).is_some_and(|oldest| *oldest < (sequence, copy))
    }
}

impl LedgerState {
    /// The copy will come to the job again. That blocks others only where order is kept, and while it is still to be done.
    pub fn add_blocker(&mut self, plan: &Plan, job: JobId, copy: MessageCopy) {
        let (reader, state) = (plan.job(job), self.copy(copy.id));
        let blocks = match reader.cursor_group {
            Some(group) => self.is_unfinished(&self.groups[group.index()], copy),
            None => plan.broker(reader.source).keeps_key_order,
        };
        if blocks && !state.removed {
            self.blockers[plan.blockers_of_job(job)].insert(state.sequence, copy.id);
        }
    }

    /// `list` is from one of the plan's `blockers_of_…` methods.
    #[inline(always)]
    pub fn remove_blocker(&mut self, list: usize, copy: MessageCopy) {
        if !self.blockers[list].0.is_empty() {
            let sequence = self.copy(copy.id).sequence;
            self.blockers[list].remove(sequence, copy.id);
        }
    }
}
