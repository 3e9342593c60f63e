//! Which member of a share group can be given which record.
//!
//! KAF-46: members share a partition only where they outnumber the partitions. So both are dealt round as many *desks*
//! as there are of the fewer, and a member takes the oldest record on its own desk.

use alloc::vec;
use alloc::vec::Vec;

use crate::WorkerId;
use crate::collections::Line;
use crate::leases::{Inbox, State};

#[derive(Default)]
pub(super) struct ShareAssignment {
    partitions: Vec<Offers>,
    /// The workers that are up, in order.
    members: Vec<WorkerId>,
    /// Empty from a change of members or partitions until they are next needed.
    desks: Vec<Desk>,
    /// Waiting workers that may have something to take again.
    called: Vec<(u64, u32)>,
}

/// What one partition can hand out.
#[derive(Clone, Default)]
struct Offers {
    places: Line,
    /// The rank that stands for it on its desk. No later than its oldest record's.
    listed: Option<u64>,
}

#[derive(Clone, Default)]
struct Desk {
    partitions: Line,
    /// Its workers that found nothing, longest idle first.
    waiting: Line,
}

impl ShareAssignment {
    pub fn attend(&mut self, worker: WorkerId, up: bool) {
        match (self.members.binary_search(&worker), up) {
            (Err(rank), true) => self.members.insert(rank, worker),
            (Ok(rank), false) => _ = self.members.remove(rank),
            _ => return,
        }
        self.clear_desks();
    }

    /// Makes room for so many partitions, keeping the offers of the first `kept`.
    pub fn reset(&mut self, kept: usize, partitions: usize) {
        self.partitions.truncate(kept);
        self.partitions.resize(partitions, Offers::default());
        self.clear_desks();
    }

    fn clear_desks(&mut self) {
        for mut desk in self.desks.drain(..) {
            self.called.extend(core::iter::from_fn(|| desk.waiting.pop()));
        }
    }

    /// Offers the record at this place, if it is visible.
    pub fn offer(&mut self, place: u32, inbox: &mut Inbox) {
        if inbox.state(place) == State::Visible {
            let (partition, rank) = (inbox.at(place).group, inbox.at(place).copy.id.0.into());
            self.partitions[partition as usize].places.push(rank, place);
            self.list(partition, rank);
        }
    }

    fn list(&mut self, partition: u32, rank: u64) {
        let Some(desk) = (partition as usize).checked_rem(self.desks.len()) else { return };
        let (desk, listed) = (&mut self.desks[desk], &mut self.partitions[partition as usize].listed);
        if listed.is_none_or(|listed| rank < listed) {
            *listed = Some(rank);
            desk.partitions.push(rank, partition);
            self.called.extend(desk.waiting.pop());
        }
    }

    /// The worker's desk. Laying the desks out looks at every member and partition, which adds to `steps`.
    pub fn desk_of(&mut self, worker: WorkerId, steps: &mut u64) -> usize {
        if self.desks.is_empty() {
            *steps += (self.members.len() + self.partitions.len()) as u64;
            self.desks = vec![Desk::default(); self.members.len().min(self.partitions.len()).max(1)];
            for partition in 0..self.partitions.len() {
                self.partitions[partition].listed = None;
                if let Some((rank, _)) = self.partitions[partition].places.peek() {
                    self.list(partition as u32, rank);
                }
            }
        }
        self.members.partition_point(|member| *member < worker) % self.desks.len()
    }

    /// The place of the oldest record on the desk.
    pub fn oldest(&mut self, desk: usize, inbox: &Inbox) -> Option<u32> {
        let line = &mut self.desks[desk].partitions;
        loop {
            let (rank, partition) = line.peek()?;
            let offers = &mut self.partitions[partition as usize];
            let oldest = offers.places.first_valid(|_, place| inbox.state(place) == State::Visible);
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

    /// Keeps a worker's place in line until its desk has a record.
    pub fn seat(&mut self, desk: usize, (since, worker): (u64, u32)) {
        self.desks[desk].waiting.push(since, worker);
    }

    /// A worker has had its turn, so the next may take whatever is left.
    pub fn call_next(&mut self, desk: usize, inbox: &Inbox) {
        if self.oldest(desk, inbox).is_some() {
            self.called.extend(self.desks[desk].waiting.pop());
        }
    }

    pub fn recall(&mut self, idle: &mut Line) {
        self.called.drain(..).for_each(|(since, worker)| idle.push(since, worker));
    }
}
