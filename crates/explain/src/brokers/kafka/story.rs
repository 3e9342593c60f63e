//! Kafka's part in a story. Each mechanism is told by its own module.

use queuescope_core::{BrokerId, Fact, GroupId, JobId, Kafka, MessageCopy, Removal, Scenario};
use queuescope_format::words;

use super::{offsets, partitions, rebalances, retries, share};
use crate::sentence::{Sentence, say};
use crate::story::{CursorMove, Delivery, DraftStep, StoryBuilder, VendorSteps};

impl VendorSteps for Kafka {
    fn tell(&self, story: &mut StoryBuilder, id: BrokerId, fact: &Fact) -> bool {
        match *fact {
            Fact::Unanswered { from, why, retry_at, .. } => retries::tell_unanswered(story, self, from, why, retry_at),
            Fact::Removed { copy, why: why @ Removal::OverSize, .. } if story.waiting_reader(id, copy).is_some() => {
                let limit = words::size(self.retention_bytes.unwrap_or(0));
                story
                    .add_expiry(id, copy, say!("its partition had outgrown the limit of {}", limit))
                    .blame(why.cause());
            }
            Fact::Assigned { group, partition, owner: Some(owner) } => {
                rebalances::tell_resumption(story, group, partition as usize, owner);
            }
            Fact::AckRefused { worker, copy } => {
                return rebalances::tell_commit_in_round(story, Delivery { worker, copy });
            }
            Fact::Unlocked { holder: worker, copy, expired: true, .. } => {
                share::tell_lock_expiry(story, Delivery { worker, copy });
            }
            Fact::Unlocked { holder: worker, copy, expired: false, .. } => {
                share::tell_early_unlock(story, Delivery { worker, copy });
            }
            Fact::GaveUp { job, copy, .. } => match story.scenario.share_of(job) {
                Some(group) => share::tell_delivery_limit(story, group, job, copy),
                None => return false,
            },
            _ => return false,
        }
        true
    }

    fn names_partitions(&self, story: &StoryBuilder, id: BrokerId) -> bool {
        story.settings.partitions(id) > 1
    }

    fn retry_note(&self, story: &StoryBuilder, id: BrokerId, partition: u32) -> Option<Sentence> {
        retries::retry_note(story, id, partition)
    }

    fn partition_note(&self, story: &StoryBuilder, id: BrokerId, partition: u32) -> Option<Sentence> {
        partitions::moved_key_note(story, self, id, partition)
    }

    /// KAF-48.
    fn late_ack_rule(&self, scenario: &Scenario, job: JobId) -> Option<&'static str> {
        scenario.share_of(job).map(|_| "it had lost the lock")
    }

    fn late_start(
        &self,
        story: &StoryBuilder,
        job: JobId,
        group: GroupId,
        copy: MessageCopy,
    ) -> Option<(Sentence, Option<&'static str>)> {
        if story.has_cursor(job) {
            let words = partitions::late_start(story, self, job, group, copy)?;
            Some((words, Some(partitions::ADDED_PARTITION_LESSON)))
        } else {
            let template = "{}’s share group was new, so it began at the end of the log. The record was {} old by then";
            Some((say!(template, job, story.age(copy)), None))
        }
    }

    fn cursor_expiry(
        &self,
        story: &StoryBuilder,
        job: JobId,
        group: GroupId,
        last_move: CursorMove,
    ) -> Option<(Sentence, &'static str)> {
        Some((offsets::expiry(story, self, job, group, last_move)?, offsets::EXPIRY_LESSON))
    }

    fn interruption(&self, story: &StoryBuilder, read: Delivery, fact: &Fact) -> Option<DraftStep> {
        rebalances::interruption(story, read, fact)
    }

    fn why_withheld(&self, story: &StoryBuilder, job: JobId, copy: MessageCopy) -> Option<Sentence> {
        let group = story.scenario.group_of(job)?;
        if !story.has_cursor(job) {
            return share::why_withheld(story, group, copy);
        }
        let partition = story.partition_of(group, copy);
        let reason = match story.waits.pause(group, partition) {
            Some(pause) => rebalances::why_paused(story, group, partition, pause)?,
            None => partitions::why_unassigned(story, self, group, partition)?,
        };
        Some(if story.hides_cursor(job) { say!("The broker is not ready to hand it to {} yet", job) } else { reason })
    }
}
