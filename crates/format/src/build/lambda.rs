//! Lambda jobs: their settings, their defaults, and the mappings that AWS would refuse.

use queuescope_core::{Ack, Broker, BrokerId, Duration, Input, Job, Lambda, Node, Rate, Sqs, System};

use super::fit::Reads;
use super::{Builder, Wanted};
use crate::entry::Entry;
use crate::error::{Checked, Error};
use crate::words;

pub(super) fn is_lambda(job: &Entry<'_>) -> bool {
    job.text("runtime") == "lambda"
}

/// Whether it has no input but the topics that it subscribes to.
pub(super) fn is_invoked_by_sns(job: &Entry<'_>) -> bool {
    is_lambda(job) && !job.has("from") && !job.has("inside")
}

impl Builder<'_> {
    /// Lambda's queues of events come after the declared brokers, one for each function that SNS invokes.
    pub(super) fn add_event_queues(&mut self) {
        for job in self.names.jobs.iter().filter(|job| is_invoked_by_sns(job)) {
            let queue = Sqs {
                fifo: false,
                // Longer than any invocation, so that only Lambda decides when an event is tried again.
                visibility_timeout: job.duration("timeout") + Duration::seconds(30),
                retention: job.optional("max_record_age").map_or(Duration::hours(6), Duration),
                delay: Duration::ZERO,
                dead_letter: None,
                duplicate_rate: Rate(0),
                reorder_rate: Rate(0),
                stale_deletes: true,
                quotas: false,
                internal: true,
            };
            // No name that a user can write has a slash.
            let (name, label) = (format!("{}/events", job.name), "Lambda’s queue".into());
            self.scenario.brokers.push(Broker { name, label, system: System::Sqs(queue) });
        }
    }

    pub(super) fn event_queue(&self, job: &str) -> Option<BrokerId> {
        let nth = self.names.jobs.iter().filter(|job| is_invoked_by_sns(job)).position(|other| other.name == job)?;
        Some(BrokerId((self.names.brokers.len() + nth) as u16))
    }

    pub(super) fn make_lambda(&mut self, entry: &Entry<'_>, node: Node, job: &mut Job, reads: Reads) -> Checked<()> {
        let on_failure = self.on_failure(entry, node, Wanted::Destination)?;
        if on_failure.is_some_and(|to| self.names.brokers[to.index()].flag("fifo")) {
            return Err(entry.error("on_failure", "cannot be FIFO").hint("Lambda reports only to standard ones."));
        }
        let count = |key| entry.optional(key).map(|count| count as u32);
        let lambda = Lambda {
            timeout: entry.duration("timeout"),
            window: entry.duration("batch_window"),
            parallelization: entry.amount("parallelization") as u32,
            partial_batch: entry.flag("partial_batch"),
            max_retries: count("max_retries").or((reads == Reads::Events).then_some(2)),
            bisect: entry.flag("bisect"),
            max_age: entry.optional("max_record_age").map(Duration),
            on_failure,
            reserved_concurrency: count("reserved_concurrency"),
            max_concurrency: count("max_concurrency"),
            memory: (entry.amount("memory") >> 20) as u32,
        };
        // LAM-1
        if !entry.has("batch") && reads != Reads::Events {
            job.batch = if reads == Reads::Stream { 100 } else { 10 };
        }
        job.ack = Ack::AfterBatch;
        self.check_mapping(entry, job, &lambda, reads)?;
        job.lambda = Some(lambda);
        Ok(())
    }

    fn check_mapping(&self, entry: &Entry<'_>, job: &Job, lambda: &Lambda, reads: Reads) -> Checked<()> {
        let queue = match (&job.input, reads) {
            (Input::Queue(id), Reads::Queue) => match &self.scenario.broker(*id).system {
                System::Sqs(queue) => Some(queue),
                _ => None,
            },
            _ => None,
        };
        let (fifo, events) = (queue.is_some_and(|queue| queue.fifo), reads == Reads::Events);
        let short_window = queue.is_some() && lambda.window < Duration::seconds(1);
        let rules = [
            (
                events && job.batch > 1,
                "batch",
                "must be 1 when SNS invokes the function",
                "Subscribe a queue to batch.",
            ),
            (
                events && lambda.max_retries > Some(2),
                "max_retries",
                "must be from 0 to 2 when SNS invokes the function",
                "Subscribe a queue for more.",
            ),
            (
                events && lambda.max_age > Some(Duration::hours(6)),
                "max_record_age",
                "must be at most 6 h when SNS invokes the function",
                "Subscribe a queue for longer.",
            ),
            (fifo && job.batch > 10, "batch", "must be from 1 to 10 on a FIFO queue", "Lower it."),
            (fifo && lambda.window > Duration::ZERO, "batch_window", "does not apply to a FIFO queue", "Remove it."),
            (
                short_window && job.batch > 10,
                "batch",
                "can be over 10 on a queue only with a `batch_window`",
                "Add one of 1s or more.",
            ),
        ];
        if let Some((_, key, predicate, hint)) = rules.iter().find(|(broken, ..)| *broken) {
            return Err(entry.error(key, predicate).hint(hint));
        }
        queue.map_or(Ok(()), |queue| check_timeout(lambda.timeout, queue.visibility_timeout, &entry.path_of("timeout")))
    }
}

/// LAM-13.
pub(super) fn check_timeout(timeout: Duration, visibility_timeout: Duration, path: &str) -> Checked<()> {
    if timeout <= visibility_timeout {
        return Ok(());
    }
    let (function, queue) = (words::duration(timeout), words::duration(visibility_timeout));
    let predicate =
        format!("gives a function a timeout of {function}, longer than its queue's visibility timeout of {queue}");
    Err(Error::at(path, &predicate)
        .hint("Lambda refuses that. AWS advises a visibility timeout of six times the function's."))
}
