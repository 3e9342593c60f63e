//! Getting each partition from the member that has it to the one that the assignor chose.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::group::MemberState;
use super::{ConsumerGroup, Log, Subscribed};
use crate::journal::Journal;
use crate::{Fact, Protocol, Time};

impl ConsumerGroup {
    /// Deals the partitions. A member that was waiting takes its own at once; one that is reading, when it learns.
    pub(super) fn assign(&mut self, log: &Log, journal: &mut Journal) {
        let (now, classic, heartbeat) = (journal.now, self.protocol != Protocol::Consumer, self.heartbeat());
        let mut order = self.ranking.clone();
        order.retain(|member| self.members[*member].state != MemberState::Outside);
        for &index in &order {
            self.members[index].incoming.clear();
            if classic && self.members[index].state != MemberState::Reading {
                self.clear_ownership(index);
            }
        }
        let mut misplaced = 0;
        for (partition, target) in (0..).zip(self.target_owners(&order)) {
            let cursor = &mut self.cursors[partition as usize];
            let moves = cursor.owner != target;
            // KAF-27: the first round only takes a partition away.
            cursor.target = target.filter(|_| !(classic && moves && cursor.owner.is_some()));
            cursor.free_at = Time::START;
            if let Some(target) = cursor.target.filter(|_| moves) {
                self.members[target].incoming.push(partition);
            }
            misplaced += usize::from(moves);
        }
        self.misplaced = self.misplaced.and(Some(misplaced));
        for index in order {
            let member = &mut self.members[index];
            match member.state {
                MemberState::Joining => self.resume(index, log, journal),
                MemberState::Reading => {
                    if classic {
                        member.begin_generation(now);
                    }
                    member.hands_over_at = Some(if classic { now } else { member.since.tick_after(heartbeat, now) });
                    self.woken.push(index);
                }
                _ => {}
            }
        }
        self.count_arrivals(0, journal);
    }

    /// For each partition, the member that is meant to have it.
    fn target_owners(&self, order: &[usize]) -> Vec<Option<usize>> {
        let mut rank_of = vec![None; self.members.len()];
        order.iter().enumerate().for_each(|(rank, member)| rank_of[*member] = Some(rank));
        let mut owners: Vec<_> = self.cursors.iter().map(|cursor| rank_of[cursor.target?]).collect();
        let members: Vec<_> = (0..order.len()).collect();
        self.assignor.assign(&mut [Subscribed { members: &members, owners: &mut owners }]);
        owners.iter_mut().for_each(|owner| *owner = owner.map(|rank| order[rank]));
        owners
    }

    /// KAF-25: a member that was not reading starts from the committed offsets, even in partitions it had before.
    pub(super) fn resume(&mut self, index: usize, log: &Log, journal: &mut Journal) {
        self.members[index].start_reading(journal.now);
        for partition in mem::take(&mut self.members[index].partitions) {
            self.take(index, partition, log, journal);
        }
        self.hand_over(index, log, journal);
        self.woken.push(index);
    }

    /// KAF-27, KAF-28: within a poll, a member commits and lets go of what must move, and takes what is free for it.
    pub(super) fn hand_over(&mut self, index: usize, log: &Log, journal: &mut Journal) {
        let (now, mut released, mut arrivals) = (journal.now, false, 0);
        self.members[index].hands_over_at = None;
        for partition in mem::take(&mut self.members[index].partitions) {
            let cursor = &mut self.cursors[partition as usize];
            if let Some(offset) = cursor.refused.take() {
                cursor.commit(offset, self.members[index].worker, log, journal);
            }
            if cursor.target == Some(index) {
                self.members[index].partitions.push(partition);
            } else {
                self.commit_positions(index, log, journal);
                self.release(index, partition, journal);
                released = true;
            }
        }
        for partition in mem::take(&mut self.members[index].incoming) {
            let (member, cursor) = (&mut self.members[index], &self.cursors[partition as usize]);
            if cursor.owner.is_none() && cursor.free_at <= now {
                self.take(index, partition, log, journal);
                arrivals += 1;
                continue;
            }
            member.incoming.push(partition);
            if cursor.owner.is_none() {
                member.hand_over_by(cursor.free_at);
            }
        }
        self.count_arrivals(arrivals, journal);
        if released && self.protocol == Protocol::Cooperative {
            self.open_round(journal);
            self.enter_round(index);
        }
    }

    /// KAF-28: the next owner learns at its own next heartbeat that the partition is free.
    fn release(&mut self, index: usize, partition: u32, journal: &mut Journal) {
        self.pause(index, partition, journal);
        let (heartbeat, cursor) = (self.heartbeat(), &mut self.cursors[partition as usize]);
        cursor.owner = None;
        if let Some(target) = cursor.target {
            cursor.free_at = self.members[target].since.tick_after(heartbeat, journal.now);
            self.members[target].hand_over_by(cursor.free_at);
            self.woken.extend((!self.members[target].is_crashed).then_some(target));
        }
    }

    fn take(&mut self, index: usize, partition: u32, log: &Log, journal: &mut Journal) {
        let (member, cursor) = (&mut self.members[index], &mut self.cursors[partition as usize]);
        member.partitions.push(partition);
        cursor.owner = Some(index);
        journal.record(Fact::Assigned { group: self.id, partition, owner: Some(member.worker) });
        if cursor.resume(member.settings.from_earliest, log, journal) {
            self.mark_uncommitted(index, partition);
        }
        self.offer(partition, log);
    }

    fn count_arrivals(&mut self, arrivals: usize, journal: &mut Journal) {
        self.misplaced = self.misplaced.map(|count| count - arrivals);
        if self.misplaced.take_if(|count| *count == 0).is_some() {
            journal.record(Fact::Rebalanced { group: self.id });
        }
    }

    /// The member stops reading, and takes no more part in the round. Its partitions are still its own.
    pub(super) fn stop_reading(&mut self, index: usize, state: MemberState, journal: &mut Journal) {
        let member = &mut self.members[index];
        self.joined -= u32::from(mem::take(&mut member.joined));
        if mem::replace(&mut member.state, state) == MemberState::Reading {
            for partition in member.partitions.clone() {
                self.pause(index, partition, journal);
            }
        }
    }

    fn pause(&mut self, index: usize, partition: u32, journal: &mut Journal) {
        let member = &self.members[index];
        if member.commits_by_itself() {
            // It has been committing all along, even offsets that had not moved.
            self.cursors[partition as usize].committed_at = journal.now;
        }
        journal.record(Fact::Paused { group: self.id, partition, worker: member.worker });
    }

    pub(super) fn clear_ownership(&mut self, index: usize) {
        for partition in self.members[index].partitions.drain(..) {
            self.cursors[partition as usize].owner = None;
        }
    }
}
