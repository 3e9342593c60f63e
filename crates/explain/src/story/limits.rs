//! What quotas and Lambda did with the message: throttling it, timing it out and giving up on it.

use queuescope_core::{BrokerId, Cause, Fact, GiveUpReason, JobId, MessageCopy, System, Time, WorkerId, Writer};

use super::teller::StoryBuilder;
use crate::sentence::{Sentence, say};

impl StoryBuilder<'_> {
    pub fn tell_limit(&mut self, fact: &Fact) {
        match *fact {
            Fact::Throttled { broker, message, from, partition, retry_at }
                if message == self.message && self.route.brokers.contains(&broker) =>
            {
                self.throttled(broker, from, partition, retry_at)
            }
            Fact::Polled { job, copy, lease_until, throttled } if self.is_about(job, copy) => {
                let words = match self.scenario.job(job).lambda.as_ref().filter(|_| throttled) {
                    Some(lambda) => say!(
                        "Lambda’s pollers received it, but {} was throttled: it may run {} at once. The queue hid it for {}",
                        job,
                        u64::from(lambda.concurrency()),
                        lease_until - self.at
                    ),
                    None => say!("Lambda’s pollers received it, and waited for the batch to fill"),
                };
                self.say(words);
            }
            Fact::GaveUp { job, copy, why } if self.is_about(job, copy) => self.gave_up(job, copy, why),
            _ => {}
        }
    }

    fn is_about(&self, job: JobId, copy: MessageCopy) -> bool {
        copy.message == self.message && self.touches(job)
    }

    fn throttled(&mut self, broker: BrokerId, from: Writer, partition: u32, retry_at: Option<Time>) {
        // KIN-3, SNS-8, FIFO-13
        let limit = match self.scenario.broker(broker).system {
            System::Kinesis(_) => {
                say!("shard {} had used up its 1,000 records or 1 MiB a second", u64::from(partition))
            }
            System::Sns(_) => "it had used up its 3,000 messages a second".into(),
            _ => "it had used up its 300 sends a second".into(),
        };
        let next = retry_at.map_or("There was no retry left".into(), |at| say!("A retry was due in {}", at - self.at));
        let line =
            self.say(say!("{} sent it, and {} refused it: {}. {}", self.writer(from), self.place(broker), limit, next));
        line.blame(Cause::WriteRejected);
    }

    fn gave_up(&mut self, job: JobId, copy: MessageCopy, why: GiveUpReason) {
        if let Some(share) = self.scenario.share_of(job) {
            return self.archived(job, copy, share);
        }
        let Some(lambda) = &self.scenario.job(job).lambda else { return };
        let reason = match why {
            GiveUpReason::RetriesUsedUp => {
                let retries = u64::from(lambda.max_retries.unwrap_or(0));
                say!("it had been tried {}; the limit on retries is {}", self.tries(copy, Some(job)), retries)
            }
            GiveUpReason::TooOld => {
                say!(
                    "it was {} old; the limit on a batch’s age is {}",
                    self.at - self.born(copy),
                    lambda.max_age.unwrap_or_default()
                )
            }
        };
        let told = lambda.on_failure.map(|to| say!(", and told {}", self.scenario.broker(to).label.as_str()));
        let line = self.say(say!("Lambda gave up on it{}: {}", told.unwrap_or_default(), reason));
        line.blame(Cause::SkippedAfterError).blame(Cause::HandlerFailed).blame(Cause::ReceivesUsedUp);
    }

    /// "the invocation timed out after 3 s", if that is what has just ended this worker's batch.
    pub fn time_out(&self, worker: WorkerId) -> Option<Sentence> {
        let about =
            |fact: &Fact| matches!(*fact, Fact::Invoked { worker: by } | Fact::TimedOut { worker: by } if by == worker);
        let (_, Fact::TimedOut { .. }) = self.last(&about)? else { return None };
        let (began, _) = self.last(&|fact| *fact == Fact::Invoked { worker })?;
        Some(say!("the invocation timed out after {}", self.at - began))
    }
}
