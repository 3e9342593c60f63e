//! How a group's cursor came to pass the record, or to go back before it.

use queuescope_core::{
    Ack, BrokerId, Cause, Change, Fact, GroupId, JobId, MessageCopy, Move, Protocol, System, Time, Verb,
};

use super::causes::special;
use super::dialect::Dialect;
use super::route::share;
use super::teller::StoryBuilder;
use crate::sentence::{Sentence, say};

impl StoryBuilder<'_> {
    pub fn passed(&mut self, job: JobId, group: GroupId, copy: MessageCopy, why: Move) {
        self.uncommitted.retain(|(by, read)| *read != copy || !share(self.scenario, by.job, job));
        let (age, partition) = (self.at - self.born(copy), self.partition_of(group, copy));
        let (cause, words, lesson) = match (why, self.dialect(job)) {
            (Move::Commit(worker), _) => return self.acknowledged(worker, copy),
            (Move::Joined, Dialect::Sketch) => (
                Cause::JoinedLate,
                say!("{} joined {} after it was sent, and got only what came later", job, age),
                None,
            ),
            (_, Dialect::Sketch) => (Cause::SkippedByReset, say!("{} skipped ahead, past it", job), None),
            (Move::Joined, Dialect::Share) => {
                let template =
                    "{}’s share group was new, so it began at the end of the log. The record was {} old by then";
                (Cause::JoinedLate, say!(template, job, age), None)
            }
            (Move::Joined, _) => match self.added_under(group, partition) {
                Some(added) => {
                    let template = "Partition {} had been added {} earlier and {} had no cursor there, so it began at \
                        the end, past this record";
                    let words = say!(template, partition as u64, self.at - added, job);
                    (Cause::JoinedLate, words, Some(special::ADDED_PARTITION))
                }
                None => {
                    let template = "{} had no cursor, so it began at the end of the log. The record was {} old by then";
                    (Cause::JoinedLate, say!(template, job, age), None)
                }
            },
            (Move::Reset, _) => {
                let (reason, sums) = self.why_reset(job, group, partition);
                let lesson = sums.is_some().then_some(special::OFFSET_EXPIRY);
                let template = "{}’s cursor {}, so it jumped to the end of the log, past this record{}";
                (Cause::SkippedByReset, say!(template, job, reason, sums.unwrap_or_default()), lesson)
            }
            (Move::Rewind, _) => (Cause::SkippedByReset, say!("Someone moved {}’s cursor forward, past it", job), None),
        };
        self.say(words).blame(cause).lesson = lesson;
    }

    pub fn reopened(&mut self, job: JobId, group: GroupId, copy: MessageCopy) {
        let moved = self.last(&|fact| matches!(*fact, Fact::Cursor { group: same, .. } if same == group));
        let sketch = self.dialect(job) == Dialect::Sketch;
        let (cause, words, lesson) = match moved {
            Some((_, Fact::Cursor { why: Move::Commit(worker), .. })) => {
                let deed = if sketch { "took back its acknowledgement" } else { "moved the cursor back" };
                (Cause::BatchRetried, say!("{} {}, because {}", job, deed, self.spoiler(worker)), None)
            }
            _ if sketch => (Cause::Replayed, say!("It was replayed for {}", job), None),
            Some((_, Fact::Cursor { why: Move::Reset, .. })) => {
                let (reason, sums) = self.why_reset(job, group, self.partition_of(group, copy));
                let lesson = sums.is_some().then_some(special::OFFSET_EXPIRY);
                let template = "{}’s cursor {}, so it went back to the start of the log{}";
                (Cause::Replayed, say!(template, job, reason, sums.unwrap_or_default()), lesson)
            }
            _ => (Cause::Replayed, say!("{}’s cursor was moved back to before it", job), None),
        };
        self.say(words).blame(cause).lesson = lesson;
    }

    pub fn partition_of(&self, group: GroupId, copy: MessageCopy) -> usize {
        self.world.store(self.scenario.groups[group.index()].log).record(copy.id).unwrap_or_default().0
    }

    /// KAF-8: when the partition was added, if the group was reading the topic by then.
    pub fn added_under(&self, group: GroupId, partition: usize) -> Option<Time> {
        let added = self.added_at(self.scenario.groups[group.index()].log, partition)?;
        let mut before = self.past().iter().take_while(|(at, _)| *at <= added);
        before.any(|(_, fact)| matches!(*fact, Fact::Cursor { group: same, .. } if same == group)).then_some(added)
    }

    fn added_at(&self, log: BrokerId, partition: usize) -> Option<Time> {
        let System::Kafka(topic) = &self.scenario.broker(log).system else { return None };
        let adds = |change: &Change| matches!(*change, Change::Partitions(id, count) if id == log && count as usize > partition);
        let found = self.past().iter().find(|(_, fact)| {
            matches!(*fact, Fact::Changed { event }
                if matches!(&self.scenario.events[event as usize].verb, Verb::Set(changes) if changes.iter().any(adds)))
        });
        found.map(|(at, _)| *at).filter(|_| partition >= topic.partitions as usize)
    }

    /// KAF-16 to KAF-18: what was wrong with the cursor that has just been reset and, if it expired, the arithmetic.
    fn why_reset(&self, job: JobId, group: GroupId, partition: usize) -> (&'static str, Option<Sentence>) {
        let (settings, never) = (&self.scenario.groups[group.index()], ("had not been committed", None));
        let mut moves = self.past().iter().rev().filter(|(_, fact)| {
            matches!(*fact, Fact::Cursor { group: same, partition: index, .. } if same == group && index as usize == partition)
        });
        let Some(&(moved_at, Fact::Cursor { offset, why, .. })) = moves.nth(1) else { return never };
        if (offset as usize) < self.world.store(settings.log).partitions[partition].start {
            return ("pointed at what retention had removed", None);
        }
        let System::Kafka(topic) = &self.scenario.broker(settings.log).system else { return never };
        let emptied = |fact: &Fact| matches!(*fact, Fact::Assigned { group: same, owner: None, .. } if same == group);
        let Some((emptied_at, _)) = self.last(&emptied) else { return never };
        // A commit of an offset that has not moved leaves no fact.
        let automatic = matches!(self.scenario.job(job).ack, Ack::Auto | Ack::Background);
        let committed = automatic || moved_at == Time::START || matches!(why, Move::Commit(_) | Move::Rewind);
        let (template, since) = match settings.protocol {
            Protocol::Consumer if !automatic => (": its last commit was {} old; offsets are kept for {}", moved_at),
            _ => (": the group had been empty for {}; offsets are kept for {}", emptied_at),
        };
        if !committed || self.at - since < topic.offset_retention {
            return never;
        }
        ("had expired", Some(say!(template, self.at - since, topic.offset_retention)))
    }
}
