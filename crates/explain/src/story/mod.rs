//! Why one message met its fate with one job: the facts that touched it, in words, with the deciding one marked.

mod causes;
mod cursors;
pub(crate) mod dialect;
pub(crate) use crate::brokers::sns::filter;
pub(crate) mod fixes;
mod fold;
pub(crate) mod in_force;
mod limits;
mod pubsub;
mod reads;
mod rebalances;
mod retries;
mod route;
mod share;
pub(crate) mod standing;
mod teller;
mod waiting;
mod writes;

use queuescope_core::{Cause, Fact, Fate, JobId, MessageId, Time, Verdict};
use queuescope_format::Figure;

use crate::causes::lesson;
use crate::run_state::RunState;
use crate::sentence::{Sentence, say};
use crate::topology::Topology;
pub use fixes::{Fix, fixes};
use teller::{Kind, Line, StoryBuilder};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    pub title: Sentence,
    pub verdict: Verdict,
    pub steps: Vec<Step>,
    pub lesson: Sentence,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub at: Time,
    pub sentence: Sentence,
    /// True of exactly one step, if the verdict has a cause.
    pub deciding: bool,
}

/// `facts` is the run up to `now`. `None` if the job is not owed the message by then.
pub fn story(figure: &Figure, facts: &[(Time, Fact)], now: Time, job: JobId, message: MessageId) -> Option<Story> {
    let mut teller = StoryBuilder::new(&figure.scenario, facts, job, message);
    teller.imagined = is_imagined(figure, job);
    teller.tell_all();
    let verdict = teller.world.ledger.verdict(job, message)?;
    match verdict.cause {
        Some(cause) if cause.fate() == Fate::Pending => teller.tell_wait(cause, now),
        _ => while teller.lines.pop_if(|line| line.kind == Kind::Outage).is_some() {},
    }
    let deciding = verdict.cause.map(|cause| deciding(&teller.lines, cause));
    if let Some(Cause::JoinedLate | Cause::AckedBeforeWork | Cause::SkippedAfterError | Cause::SkippedByReset) =
        verdict.cause
    {
        teller.tell_vain_seek(now);
    }
    let special = deciding.and_then(|index| teller.lines.get(index)?.lesson);
    let lesson = special.or(verdict.cause.map(lesson));
    let lesson = lesson.unwrap_or("The work was done exactly once, so there is nothing to fix.").into();
    Some(Story { title: title(job, message, verdict), verdict, steps: fold::steps(teller.lines, deciding), lesson })
}

fn is_imagined(figure: &Figure, job: JobId) -> bool {
    figure.lanes.iter().any(|lane| lane.imagined) && {
        let topology = Topology::new(figure, &RunState::new(&figure.scenario));
        topology.lanes[topology.lane_of(figure.scenario.source(job))].imagined
    }
}

fn title(job: JobId, message: MessageId, verdict: Verdict) -> Sentence {
    match verdict.fate() {
        Fate::Once => say!("How did {} get {}?", job, message),
        Fate::Duplicated if verdict.effects == 2 => say!("Why did {} handle {} twice?", job, message),
        Fate::Duplicated => say!("Why did {} handle {} {} times?", job, message, u64::from(verdict.effects)),
        Fate::Missed => match verdict.cause {
            Some(Cause::AckedBeforeWork | Cause::SkippedAfterError) => say!("Why did {} lose {}?", job, message),
            _ => say!("Why did {} never get {}?", job, message),
        },
        Fate::DeadLettered => say!("Why did {} become a dead letter for {}?", message, job),
        Fate::Pending => say!("Why has {} not handled {} yet?", job, message),
    }
}

/// A loss is decided by the last line to blame, and a repeat by the first since the delivery that had the first effect.
fn deciding(lines: &[Line], cause: Cause) -> usize {
    let (mut since, mut end) = (None, lines.len());
    if cause.fate() == Fate::Duplicated {
        end = lines.iter().position(|line| line.kind == Kind::SecondEffect).map_or(end, |at| at + 1);
        since = lines.iter().position(|line| line.kind == Kind::FirstEffect).and_then(|first| {
            lines[..first].iter().rposition(|line| line.kind == Kind::Delivery && line.by == lines[first].by)
        });
    }
    let mut found = None;
    for (at, line) in lines[..end].iter().enumerate() {
        if line.explains(cause) {
            found = Some(at);
            if since.is_some_and(|since| at > since) {
                break;
            }
        }
    }
    found.unwrap_or(end.saturating_sub(1))
}
