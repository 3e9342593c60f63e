//! The classic protocol's rounds: nobody is assigned anything until every member has joined again.

use core::mem;

use super::group::MemberState;
use super::{ConsumerGroup, Log};
use crate::journal::Journal;
use crate::{Duration, Eviction, Protocol, Time};

/// KAF-30.
const INITIAL_DELAY: Duration = Duration::seconds(3);

pub(super) struct Round {
    deadline: Time,
    /// KAF-30: a group that was empty waits for more members, and again if any came.
    gather_until: Option<Time>,
    newcomers: bool,
}

impl ConsumerGroup {
    /// KAF-25: each member hears of it at its next heartbeat.
    pub(super) fn open_round(&mut self, journal: &mut Journal) {
        if self.round.is_some() {
            return;
        }
        let (mut rebalance_timeout, heartbeat) = (Duration::ZERO, self.heartbeat_interval());
        for (index, member) in self.members.iter_mut().enumerate() {
            if member.state != MemberState::Outside {
                rebalance_timeout = rebalance_timeout.max(member.settings.max_poll_interval);
            }
            if member.state == MemberState::Reading {
                member.rejoins_at = Some(member.assigned_at.tick_after(heartbeat, journal.now));
                self.woken.push(index);
            }
        }
        self.round = Some(Round { deadline: journal.now + rebalance_timeout, gather_until: None, newcomers: false });
        self.announce_rebalance(journal);
    }

    /// KAF-25: an eager member gives up all its partitions first. KAF-27: a cooperative one reads on.
    pub(super) fn rejoin(&mut self, index: usize, log: &Log, journal: &mut Journal) {
        self.commit_positions(index, log, journal);
        if self.protocol == Protocol::Eager {
            self.stop_reading(index, MemberState::Joining, journal);
        }
        self.enter_round(index);
    }

    pub(super) fn enter_round(&mut self, index: usize) {
        let member = &mut self.members[index];
        member.rejoins_at = None;
        if !member.joined {
            member.joined = true;
            self.joined_count += 1;
        }
    }

    /// The first member of an empty group has joined.
    pub(super) fn start_initial_delay(&mut self, now: Time) {
        if let Some(round) = &mut self.round {
            round.newcomers = false;
            round.gather_until = Some(round.deadline.min(now + INITIAL_DELAY));
        }
    }

    /// Another member has joined, which extends an initial delay that is running.
    pub(super) fn note_newcomer(&mut self) {
        if let Some(round) = &mut self.round {
            round.newcomers = true;
        }
    }

    pub(super) fn next_round_step(&self) -> Option<Time> {
        self.round.as_ref().map(|round| match round.gather_until {
            Some(until) => until,
            // Everyone has joined, so it is due at once.
            None if self.joined_count == self.member_count => Time::START,
            None => round.deadline,
        })
    }

    pub(super) fn advance_round(&mut self, log: &Log, journal: &mut Journal) {
        let Some(round) = &mut self.round else { return };
        let now = journal.now;
        if round.gather_until.is_some_and(|until| until <= now) {
            round.gather_until = mem::take(&mut round.newcomers).then(|| round.deadline.min(now + INITIAL_DELAY));
        }
        if now < round.deadline && (round.gather_until.is_some() || self.joined_count < self.member_count) {
            return;
        }
        self.drop_late_members(journal);
        self.round = None;
        self.joined_count = 0;
        if self.member_count == 0 { self.become_empty(journal) } else { self.assign(log, journal) }
    }

    /// KAF-25: dynamic members that have not rejoined are dropped. Static ones stay, in an old generation.
    fn drop_late_members(&mut self, journal: &mut Journal) {
        for index in 0..self.members.len() {
            let member = &mut self.members[index];
            let had_joined = mem::take(&mut member.joined);
            let late = !had_joined && member.state == MemberState::Reading;
            if late {
                self.woken.push(index);
            }
            if late && member.settings.static_members {
                self.stop_reading(index, MemberState::MissedRound, journal);
            } else if late || (member.is_stale && member.state != MemberState::Outside) {
                self.note_eviction(index, Eviction::RejoinTooLate, journal);
                self.remove_member(index, journal);
            }
        }
    }
}
