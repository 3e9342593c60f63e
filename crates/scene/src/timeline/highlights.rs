//! What a sampled run has to tell at each snapshot: marks for the scrubber, and each kind of trouble the first time.

use std::collections::BTreeSet;
use std::mem;
use std::ops::Range;

use queuescope_core::{Cause, DownReason, Fact, Fate, JobId, MessageId, Scenario, Time};
use queuescope_explain::narration::{Remark, Subject, of_fact, of_verdict};
use queuescope_explain::run_state::RunState;

use super::MarkKind;
use super::remarks::of_first_publish;
use crate::score::Score;

/// What is new since the previous snapshot.
#[derive(Default)]
pub(crate) struct Highlights {
    pub marks: BTreeSet<MarkKind>,
    pub remark: Option<Remark>,
}

impl Highlights {
    /// From a snapshot that is dropped.
    pub fn inherit_marks(&mut self, dropped: &Highlights) {
        self.marks.extend(&dropped.marks);
    }
}

/// Gathers the highlights for the next snapshot.
#[derive(Default)]
pub(crate) struct HighlightTracker {
    next: Highlights,
    already_told: Vec<Subject>,
}

impl HighlightTracker {
    pub fn has_remark(&self) -> bool {
        self.next.remark.is_some()
    }

    pub fn note_fact(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        let subject = match fact {
            Fact::Sent { .. } => Subject::Publish,
            Fact::Down { why: DownReason::Crashed, .. } => Subject::Crash,
            Fact::Down { why: DownReason::Stopped, .. } => Subject::Outage,
            _ => return,
        };
        self.next.marks.extend(MarkKind::of(subject));
        if !self.is_worth_telling(subject) {
            return;
        }
        self.next.remark = match fact {
            Fact::Sent { producer, .. } => Some(of_first_publish(scenario, *producer)),
            _ => of_fact(scenario, at, fact, &[]),
        };
    }

    /// `cause` holds for the job and at least one of these messages.
    pub fn note_cause(
        &mut self,
        scenario: &Scenario,
        state: &RunState,
        job: JobId,
        messages: Range<u32>,
        cause: Cause,
    ) {
        let subject = match cause.fate() {
            Fate::Once | Fate::Pending => return,
            Fate::Duplicated => Subject::Repeat(cause),
            Fate::Missed | Fate::DeadLettered => Subject::Loss(cause),
        };
        if self.is_worth_telling(subject) {
            self.next.remark = messages.map(MessageId).find_map(|message| {
                let verdict = state.ledger.verdict(job, message).filter(|verdict| verdict.cause == Some(cause))?;
                of_verdict(scenario, job, message, verdict, &[])
            });
        }
    }

    /// The highlights between two snapshots, given each job's score at both.
    pub fn take(&mut self, before: &[Score], after: &[Score]) -> Highlights {
        for (before, after) in before.iter().zip(after) {
            if after.lost() > before.lost() {
                self.next.marks.insert(MarkKind::Loss);
            }
            if after.repeats() > before.repeats() {
                self.next.marks.insert(MarkKind::Repeat);
            }
        }
        self.already_told.extend(self.next.remark.as_ref().map(|remark| remark.subject));
        mem::take(&mut self.next)
    }

    fn is_worth_telling(&self, subject: Subject) -> bool {
        !self.already_told.contains(&subject) && self.next.remark.as_ref().is_none_or(|other| subject > other.subject)
    }
}
