//! What a share group did with the record: unlocking it, and giving up on it.

use queuescope_core::{Cause, Fact, GroupId, JobId, MessageCopy, Release, Share, WorkerId};
use queuescope_format::words;

use super::causes::special;
use super::teller::StoryBuilder;
use crate::sentence::{Sentence, say, who};

/// KAF-52.
const IN_FLIGHT: usize = 2_000;

impl StoryBuilder<'_> {
    /// KAF-48, KAF-51. A release after a throw has been told with the throw.
    pub fn unlocked(&mut self, worker: WorkerId, copy: MessageCopy, expired: bool) {
        let (name, held) = (who(self.scenario, worker), self.at - self.received(worker, copy));
        let released = |fact: &Fact| matches!(*fact, Fact::Released { worker: by, copy: same, .. } if by == worker && same == copy);
        if expired && self.holds(worker, copy) {
            let renewal =
                self.scenario.job(worker.job).heartbeat.map(|every| say!(", and is renewed only every {}", every));
            let template = "The lock ran out while {} still had it: {}; the lock lasts {}{}";
            self.say(say!(template, name, self.lease_use(worker, copy), held, renewal.unwrap_or_default()))
                .blame(Cause::LeaseExpired);
        } else if expired {
            self.say(say!("Nobody had accepted it after {}, so its lock ran out", held));
        } else if let Some((_, Fact::Released { why: Release::Crashed, .. })) = self.last(&released) {
            self.say(say!("The broker saw {}’s connection drop, and released it without waiting for the lock", name));
        }
    }

    /// KAF-49, KAF-50.
    pub fn archived(&mut self, job: JobId, copy: MessageCopy, share: Share) {
        let (deed, lesson) = match share.on_failure {
            Some(to) => (say!("copied it to {}", self.scenario.broker(to).label.as_str()), special::DEAD_LETTER_TOPIC),
            None => ("archived it".into(), special::DELIVERY_LIMIT),
        };
        let template = "The share group gave up and {}: it had been delivered {}; the limit is {}";
        let line = self.say(say!(template, deed, self.tries(copy, Some(job)), u64::from(share.max_attempts)));
        line.blame(Cause::SkippedAfterError).blame(Cause::HandlerFailed).blame(Cause::ReceivesUsedUp).teach(lesson);
    }

    /// The older records of its partition that the group has not finished. `None` if it has finished this one.
    pub fn unfinished_before(&self, group: GroupId, copy: MessageCopy) -> Option<Vec<MessageCopy>> {
        let log = self.world.store(self.scenario.groups[group.index()].log);
        let (index, offset) = log.record(copy.id)?;
        let is_open = |record: &MessageCopy| !self.standing.shared(group, *record).finished;
        let older = log.partitions[index].records.get(log.partitions[index].start..offset)?;
        is_open(&copy).then(|| older.iter().map(|(record, _)| *record).filter(is_open).collect())
    }

    /// What keeps the group from handing the record out, other than its workers being busy.
    pub fn share_wait(&self, group: GroupId, copy: MessageCopy) -> Option<Sentence> {
        if let Some((holder, until)) = self.standing.shared(group, copy).lock {
            return Some(say!("It is locked to {} for another {}", who(self.scenario, holder), until - self.at));
        }
        let log = self.world.store(self.scenario.groups[group.index()].log);
        let (partition, offset) = log.record(copy.id)?;
        if self.world.cursor(group, 0).offset.is_none() {
            return Some("The share group is new, and has yet to be assigned its partitions".into());
        }
        let oldest = self.world.cursor(group, partition).offset.filter(|oldest| offset >= oldest + IN_FLIGHT)?;
        let template = "It is {} offsets past {}, the oldest unfinished record; a share group hands out only 2,000";
        Some(say!(
            template,
            words::count((offset - oldest) as u64),
            log.partitions[partition].records[oldest].0.message
        ))
    }
}
