//! Which of a job's settings go with what it reads.

use queuescope_core::{Ack, Job};

use super::lambda::is_lambda;
use crate::entry::Entry;
use crate::error::{Checked, quoted};
use crate::fields::Only;

/// Where a job's messages come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reads {
    Host,
    Queue,
    Subscription,
    Topic,
    /// A Kafka topic, in a share group.
    Shared,
    Stream,
    /// SNS invokes it.
    Events,
}

/// Why a field that is `only` for some jobs does not apply to this one.
pub fn misfit(only: Only, reads: Reads, lambda: bool) -> Option<&'static str> {
    use Only::*;
    Some(match (only, reads) {
        (All, _) => return None,
        (_, Reads::Host) => "to a job inside another, which uses its host's workers",
        (Workers | Leases, _) if lambda => "to Lambda, which starts its own workers and acknowledges whole batches",
        (HasFailureDestination, Reads::Shared) | (Subscriptions, Reads::Subscription) | (Shares, Reads::Shared) => {
            return None;
        }
        (Lambda | Mappings | QueueMappings | StreamMappings | Retriers, _) if !lambda => "without runtime = \"lambda\"",
        (HasFailureDestination, _) if !lambda => "without runtime = \"lambda\" or protocol = \"share\"",
        (Subscriptions, _) => "unless the job reads a Pub/Sub subscription",
        (Shares, _) => "without protocol = \"share\"",
        (Leases, Reads::Topic) => "to a job that reads a Kafka topic, which has no leases outside a share group",
        (Leases | QueueMappings, Reads::Stream) => "to a job that reads a stream: it is for queues",
        (Cursors | Members, Reads::Shared) => "to a share group, whose workers lock single records",
        (Logs | Cursors, Reads::Queue) => "to a job that reads a queue: it is for Kafka and Kinesis",
        (Logs | Cursors | Kafka | Members, Reads::Subscription) => "to a job that reads Pub/Sub",
        (Kafka | Members, Reads::Queue) => "to a job that reads a queue: it is for Kafka",
        (Kafka | Members, Reads::Stream) => "to a job that reads a stream: it is for Kafka",
        (Retriers | HasFailureDestination, Reads::Queue) => {
            "on a queue, whose own `max_receives` and `dead_letter` decide that"
        }
        (Logs | Cursors | Kafka | Members | Streams | Mappings | QueueMappings | StreamMappings, Reads::Events) => {
            "when SNS invokes the function"
        }
        (Streams | StreamMappings, _) if reads != Reads::Stream => "unless the job reads a Kinesis stream",
        _ => return None,
    })
}

/// Refuses what does not go with the job's input.
pub(super) fn check_fit(entry: &Entry<'_>, job: &Job, reads: Reads) -> Checked<()> {
    let lambda = is_lambda(entry);
    if lambda && matches!(reads, Reads::Topic | Reads::Shared | Reads::Subscription) {
        let hint = "Use workers: a run that guessed at it would mislead you.";
        return Err(entry.error("runtime", "asks for Lambda on Kafka or Pub/Sub, which is not modelled").hint(hint));
    }
    for field in entry.section.fields {
        misfit(field.only, reads, lambda).map_or(Ok(()), |reason| entry.refuse(field.name, reason))?;
    }
    if entry.flag("enhanced_fan_out") {
        entry.refuse("poll_every", "with `enhanced_fan_out`, which does not poll")?;
    }
    match reads {
        Reads::Shared if job.ack == Ack::Background => {
            Err(entry.error("ack", "cannot be `background` in a share group").hint("Its implicit mode is `auto`."))
        }
        Reads::Queue | Reads::Stream | Reads::Subscription if matches!(job.ack, Ack::Auto | Ack::Background) => {
            let hint = "Here, choose from: after, after-batch, before, never.";
            Err(entry.error("ack", &format!("can be {} only on Kafka", quoted(entry.text("ack")))).hint(hint))
        }
        // SQS-3
        Reads::Queue if job.batch > 10 && !lambda => {
            Err(entry.error("batch", "must be from 1 to 10 on a queue").hint("SQS hands over at most 10 at a time."))
        }
        // KIN-8, LAM-1
        Reads::Queue | Reads::Stream if job.batch > 10_000 => {
            Err(entry.error("batch", "must be from 1 to 10,000").hint("AWS hands over no more at a time."))
        }
        _ => Ok(()),
    }
}
