//! Committed offsets that expire (KAF-17, KAF-18).

use queuescope_core::{Ack, Fact, GroupId, JobId, Kafka, Move, Protocol, Time};

use crate::sentence::{Sentence, say};
use crate::story::{CursorMove, StoryBuilder};

pub(super) const EXPIRY_LESSON: &str = "An empty group’s offsets expire even while the records remain, so they must be \
    kept for longer than the longest outage.";

/// The arithmetic, if the offset that the group committed at `last_move` has expired since.
pub(super) fn expiry(
    story: &StoryBuilder,
    topic: &Kafka,
    job: JobId,
    group: GroupId,
    last_move: CursorMove,
) -> Option<Sentence> {
    let emptied_at =
        story.last_time(|fact| matches!(fact, Fact::Assigned { group: same, owner: None, .. } if same == group))?;
    // An automatic commit of an offset that has not moved leaves no fact.
    let is_automatic = matches!(story.scenario.job(job).ack, Ack::Auto | Ack::Background);
    let was_committed =
        is_automatic || last_move.at == Time::START || matches!(last_move.why, Move::Commit(_) | Move::Rewind);
    let counts_from_commit = story.scenario.groups[group.index()].protocol == Protocol::Consumer && !is_automatic;
    let (template, idle_for) = if counts_from_commit {
        ("its last commit was {} old; offsets are kept for {}", story.at - last_move.at)
    } else {
        ("the group had been empty for {}; offsets are kept for {}", story.at - emptied_at)
    };
    (was_committed && idle_for >= topic.offset_retention).then(|| say!(template, idle_for, topic.offset_retention))
}
