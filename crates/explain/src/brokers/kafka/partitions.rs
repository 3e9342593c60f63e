//! Partitions that are added during a run (KAF-8), and those that have yet to get a reader.

use queuescope_core::{BrokerId, Change, Fact, GroupId, JobId, Kafka, MessageCopy, Place, Time};

use crate::run_state::changes_made;
use crate::sentence::{Sentence, say};
use crate::story::StoryBuilder;

pub(super) const ADDED_PARTITION_LESSON: &str = "A group has no cursor in a new partition, so a job that must not miss \
    anything should start from the earliest record.";

/// Adding partitions moves keys, and order holds only within a partition.
pub(super) fn moved_key_note(story: &StoryBuilder, topic: &Kafka, id: BrokerId, partition: u32) -> Option<Sentence> {
    let scenario = story.scenario;
    let (producer, _) = scenario.origin(story.message);
    if scenario.producer(producer).keyless || story.settings.partitions(id) == topic.partitions {
        return None;
    }
    let key = scenario.key(story.message);
    story.past().find_map(|(_, fact)| match fact {
        Fact::Accepted { broker, copy, place: Place::Record { partition: former, .. }, .. }
            if broker == id && former != partition && scenario.key(copy.message) == key =>
        {
            Some(say!(" (before partitions were added, its key “{}” went to partition {})", &key, former))
        }
        _ => None,
    })
}

/// If the group began past the record because its partition was new.
pub(super) fn late_start(
    story: &StoryBuilder,
    topic: &Kafka,
    job: JobId,
    group: GroupId,
    copy: MessageCopy,
) -> Option<Sentence> {
    let partition = story.partition_of(group, copy);
    let added_at = added_while_reading(story, topic, group, partition)?;
    let template =
        "Partition {} had been added {} earlier and {} had no cursor there, so it began at the end, past this record";
    Some(say!(template, partition, story.at - added_at, job))
}

/// Why a partition that is not paused has no reader, if it has none.
pub(super) fn why_unassigned(
    story: &StoryBuilder,
    topic: &Kafka,
    group: GroupId,
    partition: usize,
) -> Option<Sentence> {
    if story.state.cursor(group, partition).owner.is_some() {
        return None;
    }
    let age = added_while_reading(story, topic, group, partition).map(|added_at| story.at - added_at);
    Some(match age {
        Some(age) if age < topic.metadata_refresh && story.waits.rebalancing_since(group).is_none() => {
            let template = "Partition {} was added {} ago, and the group takes {} to refresh its metadata";
            say!(template, partition, age, topic.metadata_refresh)
        }
        _ => "Nobody can read it until the group has dealt out its partitions".into(),
    })
}

/// When the partition was added, if the group was reading the topic by then.
fn added_while_reading(story: &StoryBuilder, topic: &Kafka, group: GroupId, partition: usize) -> Option<Time> {
    if partition < topic.partitions as usize {
        return None;
    }
    let log = story.scenario.groups[group.index()].log;
    let adds_it =
        |change: &Change| matches!(*change, Change::Partitions(id, count) if id == log && count as usize > partition);
    let from_the_start = || story.past().rev();
    let (added_at, _) = from_the_start().find(|(_, fact)| changes_made(story.scenario, fact).iter().any(adds_it))?;
    let mut by_then = from_the_start().take_while(|(at, _)| *at <= added_at);
    by_then.any(|(_, fact)| matches!(fact, Fact::Cursor { group: same, .. } if same == group)).then_some(added_at)
}
