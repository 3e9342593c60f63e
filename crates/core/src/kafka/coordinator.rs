//! Who is in a classic consumer group, and which partitions each has: eager rebalancing with the range assignor.

use alloc::string::String;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

use super::Log;
use super::consumer::Member;
use super::cursors::Cursor;
use crate::collections::Line;
use crate::journal::Journal;
use crate::{Ack, Consumer, Duration, Eviction, Fact, GroupId, Time, WorkerId};

/// KAF-10.
const HEARTBEAT: Duration = Duration::seconds(3);
/// KAF-30.
const INITIAL_DELAY: Duration = Duration::seconds(3);
/// KAF-18.
const OFFSET_RETENTION: Duration = Duration::days(7);
const OFFSET_CHECK: Duration = Duration::minutes(10);

pub(crate) struct ConsumerGroup {
    id: GroupId,
    /// Everyone who may ever join.
    pub(super) members: Vec<Member>,
    pub(super) cursors: Vec<Cursor>,
    /// Members in the assignor's order.
    ranking: Vec<usize>,
    /// How many the coordinator believes to be in the group, and how many of them wait for an assignment.
    enrolled: u32,
    joining: u32,
    /// When the sessions of silent members end.
    sessions: Line,
    round: Option<Round>,
    empty_since: Time,
    /// Members with a new reason to poll.
    pub woken: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Outside,
    Joining,
    Reading,
    /// A static member that keeps its partitions without reading them, until its session ends if it is silent.
    Away(Option<Time>),
}

/// A rebalance under way.
struct Round {
    deadline: Time,
    /// KAF-30: a group that was empty waits for more members, and again if any came.
    gather_until: Option<Time>,
    newcomers: bool,
}

impl ConsumerGroup {
    pub fn new(id: GroupId) -> Self {
        Self {
            id,
            members: Vec::new(),
            cursors: Vec::new(),
            ranking: Vec::new(),
            enrolled: 0,
            joining: 0,
            sessions: Line::default(),
            round: None,
            empty_since: Time::START,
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

    /// Begins the run with `founders` already assigned, and committed at the log's start.
    pub fn found(&mut self, founders: &[usize], log: &Log, journal: &mut Journal) {
        self.notice_partitions(log, journal);
        if founders.is_empty() {
            return;
        }
        founders.iter().for_each(|member| self.members[*member].standing = Standing::Joining);
        self.enrolled = founders.len() as u32;
        self.cursors.iter_mut().for_each(|cursor| cursor.committed = Some(0));
        self.assign(log, journal);
    }

    /// KAF-8, KAF-20.
    pub fn notice_partitions(&mut self, log: &Log, journal: &mut Journal) {
        let added = self.cursors.len() as u32..log.partition_count();
        if !added.is_empty() && self.enrolled > 0 {
            self.rebalance(journal);
        }
        self.cursors.extend(added.map(|partition| Cursor::new(self.id, partition)));
    }

    pub(super) fn join(&mut self, member: usize, log: &Log, journal: &mut Journal) {
        let (now, was_empty) = (journal.now, self.enrolled == 0);
        let before = mem::replace(&mut self.members[member].standing, Standing::Joining);
        if matches!(before, Standing::Away(_)) && self.round.is_none() {
            // KAF-35: back in time, a static member gets its partitions again with no rebalance.
            for partition in self.members[member].partitions.clone() {
                journal.note(Fact::Assigned { group: self.id, partition, owner: Some(self.worker(member)) });
            }
            return self.start_reading(member, log, journal);
        }
        self.joining += 1;
        if before != Standing::Outside {
            return;
        }
        self.enrolled += 1;
        if was_empty && now >= Time::START.tick_from(OFFSET_CHECK, self.empty_since + OFFSET_RETENTION) {
            self.cursors.iter_mut().for_each(|cursor| cursor.committed = None);
        }
        self.rebalance(journal);
        if let Some(round) = &mut self.round {
            round.newcomers = !was_empty;
            if was_empty {
                round.gather_until = Some(round.deadline.min(now + INITIAL_DELAY));
            }
        }
    }

    /// KAF-21: a clean close commits and leaves. KAF-35: a static member does not leave.
    pub fn close(&mut self, member: usize, log: &Log, journal: &mut Journal) {
        self.commit_positions(member, log, journal);
        self.leave(member, journal);
    }

    /// KAF-21: nobody knows of a crash until the session ends. KAF-26: a dynamic member returns as a stranger.
    pub fn fall_silent(&mut self, index: usize, now: Time) {
        let member = &mut self.members[index];
        if matches!(member.standing, Standing::Outside | Standing::Away(Some(_))) {
            return;
        }
        let session_end = member.since.tick_before(HEARTBEAT, now) + member.settings.session_timeout;
        self.sessions.push(session_end.0, index as u32);
        self.joining -= u32::from(member.standing == Standing::Joining);
        if member.settings.static_members {
            member.standing = Standing::Away(Some(session_end));
        } else {
            member.standing = Standing::Outside;
            member.ghosts += 1;
        }
    }

    /// KAF-22: the client leaves by itself, while its handler carries on.
    pub fn poll_too_late(&mut self, member: usize, journal: &mut Journal) {
        if self.members[member].standing != Standing::Outside {
            self.note_eviction(member, Eviction::PollTooLate, journal);
            self.leave(member, journal);
        }
    }

    /// When [`ConsumerGroup::coordinate`] next has something to do.
    pub fn next_duty(&mut self) -> Option<Time> {
        let session = self.next_session().map(|(end, _)| end);
        let round = self.round.as_ref().map(|round| match round.gather_until {
            Some(until) => until,
            None if self.joining == self.enrolled => Time::START,
            None => round.deadline,
        });
        session.into_iter().chain(round).min()
    }

    pub fn coordinate(&mut self, log: &Log, journal: &mut Journal) {
        let (now, enrolled) = (journal.now, self.enrolled);
        while let Some((_, index)) = self.next_session().filter(|(end, _)| *end <= now) {
            self.sessions.pop();
            let member = &mut self.members[index];
            if member.settings.static_members {
                member.standing = Standing::Outside;
            } else {
                member.ghosts -= 1;
            }
            self.enrolled -= 1;
            self.note_eviction(index, Eviction::SessionTimeout, journal);
        }
        if self.enrolled < enrolled {
            self.regroup(journal);
        }
        let Some(round) = &mut self.round else { return };
        if round.gather_until.is_some_and(|until| until <= now) {
            round.gather_until = mem::take(&mut round.newcomers).then(|| round.deadline.min(now + INITIAL_DELAY));
        }
        if now >= round.deadline || (round.gather_until.is_none() && self.joining == self.enrolled) {
            self.drop_stragglers(journal);
            self.assign(log, journal);
        }
    }

    fn next_session(&mut self) -> Option<(Time, usize)> {
        let stands = |end, member| {
            let member: &Member = &self.members[member as usize];
            member.ghosts > 0 || member.standing == Standing::Away(Some(Time(end)))
        };
        self.sessions.first_valid(stands).map(|(end, member)| (Time(end), member as usize))
    }

    fn leave(&mut self, index: usize, journal: &mut Journal) {
        let member = &mut self.members[index];
        if member.settings.static_members {
            self.fall_silent(index, journal.now);
        } else if member.standing != Standing::Outside {
            self.joining -= u32::from(member.standing == Standing::Joining);
            member.standing = Standing::Outside;
            self.enrolled -= 1;
            self.regroup(journal);
        }
    }

    /// After a departure, those who remain share out the partitions again.
    fn regroup(&mut self, journal: &mut Journal) {
        if self.enrolled > 0 {
            self.rebalance(journal);
        } else {
            self.vacate(journal);
        }
    }

    fn vacate(&mut self, journal: &mut Journal) {
        (self.round, self.empty_since) = (None, journal.now);
        for (partition, cursor) in (0..).zip(&mut self.cursors) {
            cursor.owner = None;
            journal.note(Fact::Assigned { group: self.id, partition, owner: None });
        }
    }

    /// KAF-25: each member hears of it at its next heartbeat.
    fn rebalance(&mut self, journal: &mut Journal) {
        if self.round.is_some() {
            return;
        }
        // A rebalance looks at every member, even those that are down and leave no facts.
        journal.steps += self.members.len() as u64;
        let mut patience = Duration::ZERO;
        for (index, member) in self.members.iter_mut().enumerate() {
            if member.standing != Standing::Outside || member.ghosts > 0 {
                patience = patience.max(member.settings.max_poll_interval);
            }
            if member.standing == Standing::Reading {
                member.hears_at = Some(member.since.tick_after(HEARTBEAT, journal.now));
                self.woken.push(index);
            }
        }
        self.round = Some(Round { deadline: journal.now + patience, gather_until: None, newcomers: false });
        journal.note(Fact::Rebalancing { group: self.id });
    }

    /// KAF-25: dynamic members that have not rejoined are dropped. Static ones stay, in an old generation.
    fn drop_stragglers(&mut self, journal: &mut Journal) {
        for index in 0..self.members.len() {
            let member = &mut self.members[index];
            let mut dropped = mem::take(&mut member.ghosts);
            if member.standing == Standing::Reading {
                let stays = member.settings.static_members;
                member.standing = if stays { Standing::Away(None) } else { Standing::Outside };
                dropped += u32::from(!stays);
                self.woken.push(index);
            }
            if dropped > 0 {
                self.enrolled -= dropped;
                self.note_eviction(index, Eviction::RejoinTooLate, journal);
            }
        }
        self.sessions.clear();
        for (index, member) in (0..).zip(&self.members) {
            if let Standing::Away(Some(session_end)) = member.standing {
                self.sessions.push(session_end.0, index);
            }
        }
    }

    fn assign(&mut self, log: &Log, journal: &mut Journal) {
        if self.enrolled == 0 {
            return self.vacate(journal);
        }
        (self.round, self.joining) = (None, 0);
        let mut nth = 0;
        for rank in 0..self.ranking.len() {
            let index = self.ranking[rank];
            let member = &mut self.members[index];
            if member.standing == Standing::Outside {
                continue;
            }
            member.partitions = range_share(self.cursors.len() as u32, self.enrolled, nth);
            nth += 1;
            for partition in member.partitions.clone() {
                self.cursors[partition as usize].owner = Some(index);
                journal.note(Fact::Assigned { group: self.id, partition, owner: Some(member.worker) });
            }
            if member.standing == Standing::Joining {
                self.start_reading(index, log, journal);
            }
        }
    }

    /// A rewind counts as a commit, so the offsets of an empty group are kept from then.
    pub(super) fn keep_offsets(&mut self, now: Time) {
        self.empty_since = now;
    }

    fn note_eviction(&self, member: usize, why: Eviction, journal: &mut Journal) {
        journal.note(Fact::Evicted { group: self.id, worker: self.worker(member), why });
    }
}

/// KAF-32: consecutive runs, and the first members get one more.
fn range_share(partitions: u32, members: u32, nth: u32) -> Range<u32> {
    let start = |nth: u32| nth * (partitions / members) + nth.min(partitions % members);
    start(nth)..start(nth + 1)
}
