//! What crashes, evictions and rebalances did to the record's partition.

use queuescope_core::{
    Cause, Consumer, DownReason, Eviction, Fact, GroupId, Input, JobId, MessageCopy, Move, Protocol, System, WorkerId,
};

use super::dialect::Dialect;
use super::teller::{Kind, StoryBuilder};
use crate::sentence::{Sentence, say, who};
use crate::topology::members;

impl StoryBuilder<'_> {
    /// Until the cursor passes a record, whatever upsets its reader or the group can bring it back.
    pub fn tell_upset(&mut self, fact: &Fact) {
        for nth in 0..self.uncommitted.len() {
            let (worker, copy) = self.uncommitted[nth];
            let Input::Log(consumer) = &self.scenario.job(worker.job).input else { continue };
            if matches!(*fact, Fact::Down { worker: by, why: DownReason::Crashed, .. } if by == worker) {
                self.uncommitted.remove(nth);
                let deed = self.dialect(worker.job).acknowledged();
                self.say(say!("{} crashed before it had {}", who(self.scenario, worker), deed))
                    .blame(Cause::CrashBeforeAck);
                return self.note_crash(worker);
            }
            let Some((cause, mut words)) = self.upset(worker, copy, consumer, fact) else { continue };
            if self.dialect(worker.job) == Dialect::Sketch {
                let Some(cause) = cause else { continue };
                let reason = if cause == Cause::LeaseExpired { ", which was too slow" } else { "" };
                words = say!("The broker took it back from {}{}", who(self.scenario, worker), reason);
            }
            let line = self.say(words);
            cause.map(|cause| line.blame(cause));
            return;
        }
    }

    fn upset(
        &self,
        worker: WorkerId,
        copy: MessageCopy,
        consumer: &Consumer,
        fact: &Fact,
    ) -> Option<(Option<Cause>, Sentence)> {
        let (name, group) = (|| who(self.scenario, worker), consumer.group);
        let settings = &self.scenario.groups[group.index()];
        let is_own = |partition: u32| partition as usize == self.partition_of(group, copy);
        Some(match *fact {
            Fact::Evicted { worker: by, why: Eviction::PollTooLate, .. } if by == worker => {
                let last_held = self.world.seat(worker).and_then(|seat| seat.hands.back().copied());
                let work = self.work(worker, last_held.unwrap_or(copy));
                let template = "The group dropped {} as too slow: {}; it allows {} between polls";
                let allowed = self.in_force.max_poll_interval(worker.job, consumer);
                (Some(Cause::LeaseExpired), say!(template, name(), work, allowed))
            }
            Fact::Evicted { worker: by, why, .. } if by == worker && self.loses(worker, group, copy) => {
                let reason = match (why, self.standing.rebalancing_since(group)) {
                    (Eviction::RejoinTooLate, Some(since)) => {
                        say!("it had not rejoined {} into a rebalance", self.at - since)
                    }
                    _ => say!("its session of {} had run out", self.in_force.session_timeout(worker.job, consumer)),
                };
                let template = "The group stopped waiting for {}, and took its partitions: {}";
                (Some(Cause::Rebalance), say!(template, name(), reason))
            }
            Fact::Paused { worker: by, partition, .. } if by == worker && is_own(partition) => {
                let evicted = self.last(&|fact| matches!(*fact, Fact::Evicted { worker: by, .. } if by == worker));
                if evicted.is_some_and(|(at, _)| at == self.at) {
                    return None;
                }
                let template = "{} lost partition {} before the cursor had moved past it";
                (Some(Cause::Rebalance), say!(template, name(), u64::from(partition)))
            }
            Fact::Assigned { group: same, partition, owner: Some(heir) }
                if same == group
                    && heir != worker
                    && matches!(self.scenario.broker(settings.log).system, System::Kinesis(_))
                    && is_own(partition) =>
            {
                let template = "Its shard passed to {} before the cursor had moved past it";
                (Some(Cause::Rebalance), say!(template, who(self.scenario, heir)))
            }
            // Its start takes nothing away, and is no news to a member that has lost the partition already.
            Fact::Rebalancing { group: same }
                if same == group && settings.protocol != Protocol::Consumer && self.reads(worker, group, copy) =>
            {
                (None, say!("{} began before the cursor had moved past it", rebalance(settings.protocol)))
            }
            Fact::Cursor { group: same, why: Move::Rewind, partition: 0, .. } if same == group => {
                (Some(Cause::Replayed), say!("{}’s cursor was moved before the work was committed", worker.job))
            }
            _ => return None,
        })
    }

    /// KAF-23: a cooperative member keeps its partitions through a round, but cannot commit once it has rejoined.
    pub fn is_mid_round(&self, worker: WorkerId, copy: MessageCopy) -> bool {
        self.scenario.group_of(worker.job).is_some_and(|group| {
            self.scenario.groups[group.index()].protocol == Protocol::Cooperative
                && self.standing.rebalancing_since(group).is_some()
                && self.reads(worker, group, copy)
        })
    }

    fn reads(&self, worker: WorkerId, group: GroupId, copy: MessageCopy) -> bool {
        let partition = self.partition_of(group, copy);
        self.world.cursor(group, partition).owner == Some(worker) && self.standing.pause(group, partition).is_none()
    }

    /// KAF-26: an eviction may be that of the worker's crashed former self, which costs the living one nothing.
    fn loses(&self, worker: WorkerId, group: GroupId, copy: MessageCopy) -> bool {
        let partition = self.partition_of(group, copy);
        self.standing.pause(group, partition).is_some_and(|pause| pause.last_reader == worker)
            || self.next(&|fact| *fact == Fact::Paused { group, partition: partition as u32, worker }) == Some(self.at)
    }

    /// The end of a pause that the record had to sit through.
    pub fn resumed(&mut self, job: JobId, group: GroupId, partition: usize, owner: WorkerId) {
        let (log, pause) = (self.scenario.source(job), self.standing.pause(group, partition));
        let Some(pause) = pause.filter(|_| self.dialect(job) == Dialect::Log) else { return };
        let waits = |(broker, copy): &(_, MessageCopy)| {
            *broker == log && self.partition_of(group, *copy) == partition && self.ahead(job, *copy).is_some()
        };
        let no_news = owner == pause.last_reader
            && (self.at == pause.since || self.uncommitted.iter().any(|(by, _)| *by == owner));
        if no_news || !self.copies.iter().any(waits) {
            return;
        }
        let (name, partition) = (who(self.scenario, owner), partition as u64);
        let mut words = match self.standing.rebalancing_since(group) {
            Some(_) => {
                let protocol = self.scenario.groups[group.index()].protocol;
                say!("{} gave partition {} to {}", rebalance(protocol), partition, name)
            }
            None => say!("{}, a static member, got partition {} back with no rebalance", name, partition),
        };
        if self.at > pause.since {
            words.append(say!(", after a pause of {}", self.at - pause.since));
        }
        // Of many in a row, only the last decides who reads it.
        self.lines.pop_if(|line| line.kind == Kind::Resumption);
        self.note(Kind::Resumption, None, words);
    }

    /// Why nobody is reading this partition of a Kafka topic, if nobody is.
    pub fn stoppage(&self, group: GroupId, partition: usize) -> Option<Sentence> {
        let (settings, rebalancing) = (&self.scenario.groups[group.index()], self.standing.rebalancing_since(group));
        let System::Kafka(topic) = &self.scenario.broker(settings.log).system else { return None };
        let Some(pause) = self.standing.pause(group, partition) else {
            return match self.added_under(group, partition) {
                _ if self.world.cursor(group, partition).owner.is_some() => None,
                Some(added) if rebalancing.is_none() && self.at - added < topic.metadata_refresh => Some(say!(
                    "Partition {} was added {} ago, and the group takes {} to refresh its metadata",
                    partition as u64,
                    self.at - added,
                    topic.metadata_refresh
                )),
                _ => Some("Nobody can read it until the group has dealt out its partitions".into()),
            };
        };
        let worker = pause.last_reader;
        let Input::Log(consumer) = &self.scenario.job(worker.job).input else { return None };
        let since = || self.past().iter().rev().take_while(|(at, _)| *at >= pause.since);
        let crashed = since().any(|(at, fact)| {
            *at == pause.since
                && matches!(*fact, Fact::Down { worker: by, why: DownReason::Crashed, .. } if by == worker)
        });
        let dropped = since().any(
            |(_, fact)| matches!(*fact, Fact::Evicted { worker: by, why, .. } if by == worker && why != Eviction::PollTooLate),
        );
        let reason = match settings.protocol {
            _ if !dropped && (crashed || (consumer.static_members && rebalancing.is_none())) => say!(
                "{} {}, and stays its owner for a session timeout of {}",
                who(self.scenario, worker),
                if crashed { "crashed" } else { "is away" },
                self.in_force.session_timeout(worker.job, consumer)
            ),
            _ if rebalancing.is_none() && self.world.seat(worker).is_some_and(|seat| !seat.hands.is_empty()) => {
                say!(
                    "{} was dropped from the group, and rejoins only when its work is done",
                    who(self.scenario, worker)
                )
            }
            _ if rebalancing.is_none() => "the group has no members".into(),
            Protocol::Eager => {
                say!("an eager rebalance hands out no partition until every member has rejoined{}", self.busy(group))
            }
            Protocol::Cooperative => say!(
                "a cooperative rebalance pauses only what moves, until every member has rejoined{}",
                self.busy(group)
            ),
            _ => "under KIP-848 its next owner hears of it at a heartbeat, and takes it at the next poll".into(),
        };
        Some(say!("Partition {} has been paused for {}: {}", partition as u64, self.at - pause.since, reason))
    }

    /// KAF-26: a member rejoins only when it polls.
    fn busy(&self, group: GroupId) -> Sentence {
        let began = self.standing.rebalancing_since(group);
        for job in members(self.scenario, group) {
            for (seat, state) in (0..).zip(&self.world.jobs[job.index()].seats) {
                let worker = WorkerId { job, seat };
                if let Some(held) = state.hands.front().filter(|held| Some(self.received(worker, **held)) <= began) {
                    return say!(", and {} is still busy with {}", who(self.scenario, worker), held.message);
                }
            }
        }
        Sentence::default()
    }
}

fn rebalance(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Cooperative => "A cooperative rebalance",
        Protocol::Consumer => "A KIP-848 rebalance",
        _ => "An eager rebalance",
    }
}
