//! Which member of a share group can be given which record.
//!
//! KAF-46: members share a partition only where they outnumber the partitions. So both are dealt round as many *slices*
//! as there are of the fewer, and a member takes the oldest record on its own slice.

use alloc::vec;
use alloc::vec::Vec;

use crate::WorkerId;
use crate::collections::MinQueue;
use crate::leases::{MessageStore, State};

#[derive(Default)]
pub(super) struct ShareAssignment {
    partitions: Vec<Offers>,
    /// The workers that are up, in order.
    members: Vec<WorkerId>,
    /// Empty from a change of members or partitions until they are next needed.
    slices: Vec<Slice>,
    /// Waiting workers that may have something to take again.
    called: Vec<(u64, u32)>,
}

/// What one partition can hand out.
#[derive(Clone, Default)]
struct Offers {
    places: MinQueue,
    /// The rank that stands for it on its slice. No later than its oldest record's.
    listed: Option<u64>,
}

#[derive(Clone, Default)]
struct Slice {
    partitions: MinQueue,
    /// Its workers that found nothing, longest idle first.
    waiting: MinQueue,
}

impl ShareAssignment {
    pub fn attend(&mut self, worker: WorkerId, up: bool) {
        match (self.members.binary_search(&worker), up) {
            (Err(rank), true) => self.members.insert(rank, worker),
            (Ok(rank), false) => _ = self.members.remove(rank),
            _ => return,
        }
        self.clear_slices();
    }

    /// Makes room for so many partitions, keeping the offers of the first `kept`.
    pub fn reset(&mut self, kept: usize, partitions: usize) {
        self.partitions.truncate(kept);
        self.partitions.resize(partitions, Offers::default());
        self.clear_slices();
    }

    fn clear_slices(&mut self) {
        for mut slice in self.slices.drain(..) {
            self.called.extend(core::iter::from_fn(|| slice.waiting.pop()));
        }
    }

    /// Offers the record at this place, if it is visible.
    pub fn offer(&mut self, place: u32, store: &mut MessageStore) {
        if store.state(place) == State::Visible {
            let (partition, rank) = (store.at(place).group, store.at(place).copy.id.0.into());
            self.partitions[partition as usize].places.push(rank, place);
            self.list(partition, rank);
        }
    }

    fn list(&mut self, partition: u32, rank: u64) {
        let Some(slice) = (partition as usize).checked_rem(self.slices.len()) else { return };
        let (slice, listed) = (&mut self.slices[slice], &mut self.partitions[partition as usize].listed);
        if listed.is_none_or(|listed| rank < listed) {
            *listed = Some(rank);
            slice.partitions.push(rank, partition);
            self.called.extend(slice.waiting.pop());
        }
    }

    /// The worker's slice. Laying the slices out looks at every member and partition, which adds to `steps`.
    pub fn slice_of(&mut self, worker: WorkerId, steps: &mut u64) -> usize {
        if self.slices.is_empty() {
            *steps += (self.members.len() + self.partitions.len()) as u64;
            self.slices = vec![Slice::default(); self.members.len().min(self.partitions.len()).max(1)];
            for partition in 0..self.partitions.len() {
                self.partitions[partition].listed = None;
                if let Some((rank, _)) = self.partitions[partition].places.peek() {
                    self.list(partition as u32, rank);
                }
            }
        }
        self.members.partition_point(|member| *member < worker) % self.slices.len()
    }

    /// The place of the oldest record on the slice.
    pub fn oldest(&mut self, slice: usize, store: &MessageStore) -> Option<u32> {
        let line = &mut self.slices[slice].partitions;
        loop {
            let (rank, partition) = line.peek()?;
            let offers = &mut self.partitions[partition as usize];
            let oldest = offers.places.first_valid(|_, place| store.state(place) == State::Visible);
            if let Some((_, place)) = oldest.filter(|(oldest, _)| *oldest == rank) {
                return Some(place);
            }
            line.pop();
            if offers.listed == Some(rank) {
                offers.listed = oldest.map(|(rank, _)| rank);
                offers.listed.inspect(|rank| line.push(*rank, partition));
            }
        }
    }

    /// Keeps a worker's place in line until its slice has a record.
    pub fn seat(&mut self, slice: usize, (since, worker): (u64, u32)) {
        self.slices[slice].waiting.push(since, worker);
    }

    /// A worker has had its turn, so the next may take whatever is left.
    pub fn call_next(&mut self, slice: usize, store: &MessageStore) {
        if self.oldest(slice, store).is_some() {
            self.called.extend(self.slices[slice].waiting.pop());
        }
    }

    pub fn recall(&mut self, idle: &mut MinQueue) {
        self.called.drain(..).for_each(|(since, worker)| idle.push(since, worker));
    }
}
