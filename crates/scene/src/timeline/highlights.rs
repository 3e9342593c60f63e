//! What a sampled run has to tell at each still: marks for the scrubber, and each kind of trouble the first time.

use std::ops::Range;

use queuescope_core::{Cause, DownReason, Fact, Fate, JobId, MessageId, Scenario, Time};

use super::narration::{Topic, of_verdict};
use super::wording::of_fact;
use super::{MarkKind, Score};
use queuescope_explain::run_state::RunState;
use queuescope_explain::sentence::{Sentence, say};

const KINDS: [MarkKind; 4] = [MarkKind::Publish, MarkKind::Crash, MarkKind::Loss, MarkKind::Repeat];

/// All that is new since the still before.
#[derive(Default)]
pub(crate) struct Highlights {
    /// A bit for each kind.
    marks: u8,
    pub(super) remark: Option<(Topic, Sentence)>,
}

impl Highlights {
    pub fn has_remark(&self) -> bool {
        self.remark.is_some()
    }

    /// Takes over the marks of a still that is dropped.
    pub fn absorb(&mut self, earlier: &Highlights) {
        self.marks |= earlier.marks;
    }

    pub(super) fn marks(&self) -> Vec<MarkKind> {
        KINDS.into_iter().filter(|kind| self.marks >> *kind as u8 & 1 == 1).collect()
    }

    fn mark(&mut self, kind: MarkKind, happened: bool) {
        self.marks |= u8::from(happened) << kind as u8;
    }
}

#[derive(Default)]
pub(crate) struct HighlightTracker {
    news: Highlights,
    told: Vec<Topic>,
}

impl HighlightTracker {
    pub fn has_remark(&self) -> bool {
        self.news.has_remark()
    }

    pub fn hear(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        let (topic, kind) = match fact {
            Fact::Sent { .. } => (Topic::Publish, MarkKind::Publish),
            Fact::Down { why: DownReason::Crashed, .. } => (Topic::Crash, MarkKind::Crash),
            Fact::Down { why: DownReason::Stopped, .. } => (Topic::Outage, MarkKind::Crash),
            _ => return,
        };
        self.news.mark(kind, true);
        if self.would_tell(topic) {
            self.news.remark = match fact {
                // It may stay on show for thousands of messages more.
                Fact::Sent { producer, .. } => {
                    Some((topic, say!("{} has begun to publish.", scenario.producer(*producer).label.as_str())))
                }
                _ => of_fact(scenario, at, fact, &[]),
            };
        }
    }

    /// `cause` holds for the job and one of these messages.
    pub fn look_into(&mut self, scenario: &Scenario, state: &RunState, job: JobId, messages: Range<u32>, cause: Cause) {
        let topic = if cause.fate() == Fate::Duplicated { Topic::Repeat(cause) } else { Topic::Loss(cause) };
        if cause.fate() != Fate::Pending && self.would_tell(topic) {
            self.news.remark = messages.map(MessageId).find_map(|message| {
                let verdict = state.ledger.verdict(job, message).filter(|verdict| verdict.cause == Some(cause))?;
                of_verdict(scenario, job, message, verdict, &[])
            });
        }
    }

    /// Closes the stretch between two stills with these scores.
    pub fn news(&mut self, before: &[Score], after: &[Score]) -> Highlights {
        for (was, now) in before.iter().zip(after) {
            self.news.mark(MarkKind::Loss, now.missed + now.dead > was.missed + was.dead);
            self.news.mark(MarkKind::Repeat, now.repeats() > was.repeats());
        }
        self.told.extend(self.news.remark.as_ref().map(|(topic, _)| *topic));
        std::mem::take(&mut self.news)
    }

    fn would_tell(&self, topic: Topic) -> bool {
        !self.told.contains(&topic) && self.news.remark.as_ref().is_none_or(|(other, _)| topic > *other)
    }
}
