//! What Lambda did with the message: polling for it, invoking a function, timing that out, and giving up.

use queuescope_core::{Fact, GiveUpReason, JobId, Lambda, MessageCopy, WorkerId};

use crate::sentence::{Sentence, say};
use crate::story::{StepKind, StoryBuilder};

/// Adds the step for a fact that concerns the story, and returns true, if the fact is Lambda's to tell.
pub(crate) fn tell(story: &mut StoryBuilder, fact: &Fact) -> bool {
    let (Fact::Polled { job, .. } | Fact::GaveUp { job, .. } | Fact::Delivered { worker: WorkerId { job, .. }, .. }) =
        *fact
    else {
        return false;
    };
    let scenario = story.scenario;
    let Some(function) = &scenario.job(job).lambda else { return false };
    match *fact {
        Fact::Polled { throttled: false, .. } => {
            story.add_step("Lambda’s pollers received it, and waited for the batch to fill".into());
        }
        Fact::Polled { throttled: true, lease_until, .. } => {
            let template =
                "Lambda’s pollers received it, but {} was throttled: it may run {} at once. The queue hid it for {}";
            story.add_step(say!(template, job, function.concurrency(), lease_until - story.at));
        }
        Fact::GaveUp { copy, why, .. } => tell_giving_up(story, job, function, copy, why),
        // A topic invokes the function through a queue of Lambda's own, which a story does not mention.
        Fact::Delivered { worker, attempt, .. } if scenario.broker(scenario.source(job)).is_internal() => {
            let words = say!("Lambda invoked {} with it{}", story.who(worker), if attempt > 1 { " again" } else { "" });
            story.add_step_of(StepKind::Delivery, Some(worker), words);
        }
        _ => return false,
    }
    true
}

fn tell_giving_up(story: &mut StoryBuilder, job: JobId, function: &Lambda, copy: MessageCopy, why: GiveUpReason) {
    let reason = match why {
        GiveUpReason::RetriesUsedUp => {
            let limit = function.max_retries.unwrap_or(0);
            say!("it had been tried {}; the limit on retries is {}", story.tries_by(copy, job), limit)
        }
        GiveUpReason::TooOld => {
            say!(
                "it was {} old; the limit on a batch’s age is {}",
                story.age(copy),
                function.max_age.unwrap_or_default()
            )
        }
    };
    let notice = function.on_failure.map(|destination| say!(", and told {}", story.label(destination)));
    story.add_step(say!("Lambda gave up on it{}: {}", notice, reason)).blame_giving_up();
}

/// "the invocation timed out after 3 s", if that is what has ended this worker's latest batch.
pub(crate) fn timeout_words(story: &StoryBuilder, worker: WorkerId) -> Option<Sentence> {
    let (invoked, timed_out) = (Fact::Invoked { worker }, Fact::TimedOut { worker });
    let (_, latest) = story.past().find(|(_, fact)| *fact == invoked || *fact == timed_out)?;
    if latest != timed_out {
        return None;
    }
    let began = story.last_time(|fact| fact == invoked)?;
    Some(say!("the invocation timed out after {}", story.at - began).citing("timeout"))
}
