//! Who is in a consumer group: joining, leaving, and being found dead.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::Log;
use super::consumer::Member;
use super::cursors::Cursor;
use super::rounds::Round;
use crate::collections::MinQueue;
use crate::journal::Journal;
use crate::{Ack, Assignor, Consumer, Duration, Eviction, Fact, Group, GroupId, Protocol, Time, WorkerId};

/// KAF-18.
const OFFSET_CHECK: Duration = Duration::minutes(10);

pub(crate) struct ConsumerGroup {
    pub(super) id: GroupId,
    pub(super) protocol: Protocol,
    pub(super) assignor: Assignor,
    /// Everyone who may ever join, and then the crashed_selves of those that crashed.
    pub(super) members: Vec<Member>,
    pub(super) cursors: Vec<Cursor>,
    /// Members in the assignor's order.
    pub(super) ranking: Vec<usize>,
    /// How many the coordinator believes to be in the group, and how many of them have joined the round under way.
    pub(super) member_count: u32,
    pub(super) joined: u32,
    /// When the sessions of silent members end.
    sessions: MinQueue,
    pub(super) round: Option<Round>,
    /// During a rebalance, how many partitions have yet to reach the members that are meant to have them.
    pub(super) misplaced: Option<usize>,
    empty_since: Time,
    /// When the members will notice that partitions were added.
    refresh_at: Option<Time>,
    /// Members with a new reason to poll.
    pub woken: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MemberState {
    Outside,
    /// Waiting for a round to end, with nothing to read meanwhile.
    Joining,
    Reading,
    /// It keeps its partitions without reading them, until its session ends if it is silent.
    Away(Option<Time>),
}

impl ConsumerGroup {
    pub fn new(id: GroupId, settings: &Group) -> Self {
        Self {
            id,
            protocol: settings.protocol,
            assignor: settings.assignor,
            members: Vec::new(),
            cursors: Vec::new(),
            ranking: Vec::new(),
            member_count: 0,
            joined: 0,
            sessions: MinQueue::default(),
            round: None,
            misplaced: None,
            empty_since: Time::START,
            refresh_at: None,
            woken: Vec::new(),
        }
    }

    /// Returns the number by which the member is known from here on.
    pub fn add_member(&mut self, name: String, worker: WorkerId, settings: &Consumer, ack: Ack) -> usize {
        let (index, member) = (self.members.len(), Member::new(name, worker, settings, ack));
        let rank = self.ranking.partition_point(|other| self.members[*other].rank() < member.rank());
        self.ranking.insert(rank, index);
        self.members.push(member);
        index
    }

    pub fn worker(&self, member: usize) -> WorkerId {
        self.members[member].worker
    }

    pub fn settings(&mut self, member: usize) -> &mut Consumer {
        &mut self.members[member].settings
    }

    /// KAF-10, KAF-29.
    pub(super) fn heartbeat(&self) -> Duration {
        Duration::seconds(if self.protocol == Protocol::Consumer { 5 } else { 3 })
    }

    /// Begins the run with `initial_members` already assigned, and committed at the log's start.
    pub fn start_with(&mut self, initial_members: &[usize], log: &Log, journal: &mut Journal) {
        self.learn_partitions(log);
        if initial_members.is_empty() {
            return;
        }
        initial_members.iter().for_each(|member| self.members[*member].state = MemberState::Joining);
        self.member_count = initial_members.len() as u32;
        self.cursors.iter_mut().for_each(|cursor| cursor.committed = Some(0));
        self.assign(log, journal);
    }

    /// KAF-8: classic members notice when they next refresh their metadata. Under KIP-848 the broker knows at once.
    pub fn expect_partitions(&mut self, log: &Log, now: Time) {
        let delay = if self.protocol == Protocol::Consumer { Duration::ZERO } else { log.settings.metadata_refresh };
        self.refresh_at.get_or_insert(now + delay);
    }

    /// Returns whether there were any new ones.
    fn learn_partitions(&mut self, log: &Log) -> bool {
        let added = self.cursors.len() as u32..log.partition_count();
        self.refresh_at = None;
        self.cursors.extend(added.clone().map(|partition| Cursor::new(self.id, partition)));
        !added.is_empty()
    }

    /// A member that is outside the group, or away from it, polls.
    pub(super) fn join(&mut self, index: usize, log: &Log, journal: &mut Journal) {
        let (now, was_empty) = (journal.now, self.member_count == 0);
        let before = mem::replace(&mut self.members[index].state, MemberState::Joining);
        if before != MemberState::Outside {
            // KAF-35: back in time, a static member gets its partitions again with no rebalance.
            return if self.round.is_some() { self.enter_round(index) } else { self.resume(index, log, journal) };
        }
        self.member_count += 1;
        self.learn_partitions(log);
        if was_empty {
            self.expire_offsets(log, now);
        }
        if self.protocol == Protocol::Consumer {
            return self.rebalance(log, journal);
        }
        self.open_round(journal);
        self.enter_round(index);
        self.await_newcomers(was_empty, now);
    }

    /// KAF-18: only an empty group's offsets expire, counting from when it emptied or, under KIP-848, last committed.
    fn expire_offsets(&mut self, log: &Log, now: Time) {
        for cursor in &mut self.cursors {
            let since = if self.protocol == Protocol::Consumer { cursor.committed_at } else { self.empty_since };
            let overdue_at = (since + log.settings.offset_retention).max(self.empty_since);
            cursor.committed.take_if(|_| now >= Time::START.tick_from(OFFSET_CHECK, overdue_at));
        }
    }

    /// KAF-21: a clean close commits and leaves. KAF-35: a static member does not leave.
    pub fn close(&mut self, member: usize, log: &Log, journal: &mut Journal) {
        self.commit_positions(member, log, journal);
        self.leave(member, log, journal);
    }

    /// KAF-21: nobody knows of a crash until the session ends.
    pub fn stop_heartbeats(&mut self, mut index: usize, journal: &mut Journal) {
        let member = &self.members[index];
        if matches!(member.state, MemberState::Outside | MemberState::Away(Some(_))) {
            return;
        }
        let session_end = member.since.tick_before(self.heartbeat(), journal.now) + member.settings.session_timeout;
        self.stop_reading(index, MemberState::Outside, journal);
        if !self.members[index].settings.static_members {
            index = self.leave_crashed_self(index);
        }
        self.members[index].state = MemberState::Away(Some(session_end));
        self.sessions.push(session_end.0, index as u32);
    }

    /// KAF-26: a dynamic member returns as a stranger, so its old self stays in the group as another member.
    fn leave_crashed_self(&mut self, index: usize) -> usize {
        let member = &self.members[index];
        let spent = member
            .crashed_selves
            .iter()
            .find(|crashed_self| self.members[**crashed_self].state == MemberState::Outside)
            .copied();
        let (name, worker, settings) = (member.name.clone(), member.worker, member.settings.clone());
        let crashed_self = spent.unwrap_or_else(|| self.add_member(name, worker, &settings, Ack::Never));
        let member = &mut self.members[index];
        member.crashed_selves.extend(spent.is_none().then_some(crashed_self));
        let (partitions, incoming) = (mem::take(&mut member.partitions), mem::take(&mut member.incoming));
        for partition in partitions.iter().chain(&incoming) {
            let cursor = &mut self.cursors[*partition as usize];
            for claim in [&mut cursor.owner, &mut cursor.target] {
                *claim = claim.map(|member| if member == index { crashed_self } else { member });
            }
        }
        let member = &mut self.members[crashed_self];
        (member.settings, member.partitions, member.is_crashed) = (settings, partitions, true);
        crashed_self
    }

    /// KAF-22: the client leaves by itself, while its handler carries on.
    pub fn poll_too_late(&mut self, member: usize, log: &Log, journal: &mut Journal) {
        if self.members[member].state != MemberState::Outside {
            self.note_eviction(member, Eviction::PollTooLate, journal);
            self.leave(member, log, journal);
        }
    }

    /// When [`ConsumerGroup::coordinate`] next has something to do.
    #[cfg_attr(for_speed, inline(always))]
    pub fn next_step(&mut self) -> Option<Time> {
        let session = self.next_session().map(|(end, _)| end);
        [session, self.next_round_step(), self.refresh_at].into_iter().flatten().min()
    }

    pub fn coordinate(&mut self, log: &Log, journal: &mut Journal) {
        let (now, member_count) = (journal.now, self.member_count);
        while let Some((_, index)) = self.next_session().filter(|(end, _)| *end <= now) {
            self.note_eviction(index, Eviction::SessionTimeout, journal);
            self.remove_member(index, journal);
        }
        let grown = self.refresh_at.is_some_and(|at| at <= now) && self.learn_partitions(log);
        if self.member_count < member_count || (grown && self.member_count > 0) {
            self.rebalance(log, journal);
        }
        self.advance_round(log, journal);
    }

    #[cfg_attr(for_speed, inline(always))]
    fn next_session(&mut self) -> Option<(Time, usize)> {
        let stands = |end, member| self.members[member as usize].state == MemberState::Away(Some(Time(end)));
        self.sessions.first_valid(stands).map(|(end, member)| (Time(end), member as usize))
    }

    fn leave(&mut self, index: usize, log: &Log, journal: &mut Journal) {
        let member = &self.members[index];
        if member.settings.static_members {
            self.stop_heartbeats(index, journal);
        } else if member.state != MemberState::Outside {
            self.remove_member(index, journal);
            self.rebalance(log, journal);
        }
    }

    pub(super) fn remove_member(&mut self, index: usize, journal: &mut Journal) {
        self.stop_reading(index, MemberState::Outside, journal);
        self.clear_ownership(index);
        self.members[index].incoming.clear();
        self.member_count -= 1;
    }

    /// KAF-20: the members or the partitions have changed.
    fn rebalance(&mut self, log: &Log, journal: &mut Journal) {
        if self.member_count == 0 {
            self.become_empty(journal);
        } else if self.protocol == Protocol::Consumer {
            self.announce_rebalance(journal);
            self.assign(log, journal);
        } else {
            self.open_round(journal);
        }
    }

    pub(super) fn become_empty(&mut self, journal: &mut Journal) {
        (self.round, self.empty_since) = (None, journal.now);
        for (partition, cursor) in (0..).zip(&mut self.cursors) {
            cursor.target = None;
            journal.record(Fact::Assigned { group: self.id, partition, owner: None });
        }
        if self.misplaced.take().is_some() {
            journal.record(Fact::Rebalanced { group: self.id });
        }
    }

    pub(super) fn announce_rebalance(&mut self, journal: &mut Journal) {
        // A rebalance looks at every member and partition, even those that leave no facts.
        journal.steps += (self.members.len() + self.cursors.len()) as u64;
        if self.misplaced.replace(usize::MAX).is_none() {
            journal.record(Fact::Rebalancing { group: self.id });
        }
    }

    /// A rewind counts as a commit, so the offsets of an empty group are kept from then.
    pub(super) fn keep_offsets(&mut self, now: Time) {
        self.empty_since = now;
    }

    pub(super) fn note_eviction(&self, member: usize, why: Eviction, journal: &mut Journal) {
        journal.record(Fact::Evicted { group: self.id, worker: self.worker(member), why });
    }
}
