//! Which member of a share group can be given which record.
//!
//! KAF-46: members share a partition only where they outnumber the partitions. So there are as many *slices* as the
//! smaller of the two counts. Members and partitions each go to the slices in turn, and a member takes the oldest record
//! in its own slice.

use alloc::vec;
use alloc::vec::Vec;
use core::iter;

use crate::collections::MinQueue;
use crate::leases::{IdleWorker, MessageStore, State, Stored};
use crate::{CopyId, WorkerId};

#[derive(Default)]
pub(super) struct ShareAssignment {
    partitions: Vec<Partition>,
    /// The workers that are up, in order.
    members: Vec<WorkerId>,
    /// Empty from a change of members or partitions until they are next needed.
    slices: Vec<Slice>,
    /// Parked workers that may have something to take again.
    unparked: Vec<IdleWorker>,
}

#[derive(Clone, Default)]
struct Partition {
    /// The slots of the records that it can hand out, oldest first.
    available: MinQueue<(CopyId, u32)>,
    /// The key of its current entry in its slice, which is no later than its oldest record.
    listed_as: Option<CopyId>,
}

#[derive(Clone, Default)]
struct Slice {
    /// By their oldest records.
    partitions: MinQueue<(CopyId, u32)>,
    /// Its workers that found nothing.
    parked: MinQueue<IdleWorker>,
}

impl ShareAssignment {
    pub fn add_member(&mut self, worker: WorkerId) {
        if let Err(place) = self.members.binary_search(&worker) {
            self.members.insert(place, worker);
            self.clear_slices();
        }
    }

    pub fn remove_member(&mut self, worker: WorkerId) {
        if let Ok(place) = self.members.binary_search(&worker) {
            self.members.remove(place);
            self.clear_slices();
        }
    }

    pub fn grow_to(&mut self, partitions: usize) {
        self.partitions.resize(partitions, Partition::default());
        self.clear_slices();
    }

    /// Leaves no record available.
    pub fn forget_records(&mut self) {
        self.partitions.fill(Partition::default());
        self.clear_slices();
    }

    fn clear_slices(&mut self) {
        for mut slice in self.slices.drain(..) {
            self.unparked.extend(iter::from_fn(|| slice.parked.pop()));
        }
    }

    /// Lets the record in this slot be handed out, if it is visible.
    pub fn make_available(&mut self, slot: u32, store: &MessageStore) {
        if store.state(slot) == State::Visible {
            let Stored { sequence: partition, copy, .. } = store[slot];
            self.partitions[partition as usize].available.push((copy.id, slot));
            self.list_in_slice(partition, copy.id);
        }
    }

    fn list_in_slice(&mut self, partition: u32, oldest: CopyId) {
        let Some(slice) = (partition as usize).checked_rem(self.slices.len()) else { return };
        let (slice, listed_as) = (&mut self.slices[slice], &mut self.partitions[partition as usize].listed_as);
        if listed_as.is_none_or(|listed_as| oldest < listed_as) {
            *listed_as = Some(oldest);
            slice.partitions.push((oldest, partition));
            self.unparked.extend(slice.parked.pop());
        }
    }

    /// Making the slices afresh looks at every member and partition, which is added to `steps`.
    pub fn slice_of(&mut self, worker: WorkerId, steps: &mut u64) -> usize {
        if self.slices.is_empty() {
            *steps += (self.members.len() + self.partitions.len()) as u64;
            self.slices = vec![Slice::default(); self.members.len().min(self.partitions.len()).max(1)];
            for partition in 0..self.partitions.len() {
                self.partitions[partition].listed_as = None;
                if let Some((oldest, _)) = self.partitions[partition].available.peek() {
                    self.list_in_slice(partition as u32, oldest);
                }
            }
        }
        self.members.partition_point(|member| *member < worker) % self.slices.len()
    }

    /// The slot of the oldest available record in the slice.
    pub fn oldest(&mut self, slice: usize, store: &MessageStore) -> Option<u32> {
        let listed = &mut self.slices[slice].partitions;
        loop {
            let (listed_as, index) = listed.peek()?;
            let partition = &mut self.partitions[index as usize];
            let oldest = partition.available.first_valid(|(_, slot)| store.state(slot) == State::Visible);
            if let Some((copy, slot)) = oldest
                && copy == listed_as
            {
                return Some(slot);
            }
            // The entry is out of date. If it was the partition's current one, the partition is listed anew.
            listed.pop();
            if partition.listed_as == Some(listed_as) {
                partition.listed_as = oldest.map(|(copy, _)| copy);
                if let Some(copy) = partition.listed_as {
                    listed.push((copy, index));
                }
            }
        }
    }

    /// Keeps an idle worker until its slice has a record.
    pub fn park(&mut self, slice: usize, worker: IdleWorker) {
        self.slices[slice].parked.push(worker);
    }

    /// A worker has had its turn, so the next may take whatever is left.
    pub fn unpark_next(&mut self, slice: usize, store: &MessageStore) {
        if self.oldest(slice, store).is_some() {
            self.unparked.extend(self.slices[slice].parked.pop());
        }
    }

    pub fn take_unparked(&mut self) -> impl Iterator<Item = IdleWorker> {
        self.unparked.drain(..)
    }
}
