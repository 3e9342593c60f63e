//! What workers did with the message.

use queuescope_core::{Ack, Cause, Fact, GroupId, JobId, MessageCopy, Outcome, Release, Time, WorkerId};

use super::dialect::Dialect;
use super::route::share;
use super::teller::{Kind, StoryBuilder};
use crate::sentence::{Sentence, say, who};
use crate::topology::members;

impl StoryBuilder<'_> {
    pub fn tell_read(&mut self, fact: &Fact) {
        match *fact {
            Fact::Delivered { worker, copy, .. }
            | Fact::Finished { worker, copy, .. }
            | Fact::Released { worker, copy, .. }
            | Fact::AckRefused { worker, copy }
            | Fact::Visible { holder: Some(worker), copy, .. }
            | Fact::BackedOff { holder: worker, copy, .. }
            | Fact::Unlocked { holder: worker, copy, .. }
                if copy.message == self.message && self.touches(worker.job) =>
            {
                self.tell_deed(worker, copy, fact)
            }
            Fact::Passed { group, copy, why } if copy.message == self.message => {
                self.reader(group).into_iter().for_each(|job| self.passed(job, group, copy, why))
            }
            Fact::Reopened { group, copy } if copy.message == self.message => {
                self.reader(group).into_iter().for_each(|job| self.reopened(job, group, copy))
            }
            Fact::Assigned { group, partition, owner: Some(owner) } => {
                self.reader(group).into_iter().for_each(|job| self.resumed(job, group, partition as usize, owner))
            }
            _ => {}
        }
    }

    /// The group's member on the route, if it has one.
    fn reader(&self, group: GroupId) -> Option<JobId> {
        let job = self.route.jobs.iter().find(|job| self.scenario.group_of(**job) == Some(group))?;
        Some(self.scenario.host(*job))
    }

    fn tell_deed(&mut self, worker: WorkerId, copy: MessageCopy, fact: &Fact) {
        match *fact {
            Fact::Delivered { attempt, lease_until, .. } => self.delivered(worker, copy, attempt, lease_until),
            Fact::Finished { job, outcome, .. } => self.finished(worker, job, outcome),
            Fact::Released { why, .. } => self.released(worker, copy, why),
            Fact::AckRefused { .. } => self.too_late(worker, copy),
            Fact::Unlocked { expired, .. } => self.unlocked(worker, copy, expired),
            Fact::BackedOff { until, .. } => self.missed_deadline(worker, copy, Some(until - self.at)),
            _ if self.dialect(worker.job) == Dialect::Subscription => self.missed_deadline(worker, copy, None),
            _ => self.timed_out(worker, copy),
        }
    }

    /// PUB-3, PUB-14, KAF-48.
    fn too_late(&mut self, worker: WorkerId, copy: MessageCopy) {
        let dialect = self.dialect(worker.job);
        if self.is_mid_round(worker, copy) {
            self.did(
                worker,
                say!("tried to {}, but could not until the rebalance round was over", dialect.acknowledge()),
            );
            return;
        }
        let rule = match self.pubsub(self.scenario.source(worker.job)) {
            Some(subscription) if subscription.exactly_once => ": exactly-once delivery refuses a late ack",
            Some(_) => ": the subscription ignored the ack",
            None if dialect == Dialect::Share => ": it had lost the lock",
            None => "",
        };
        let by = self.overdue(worker, copy).filter(|_| !rule.is_empty()).map(|by| say!("{} ", by));
        self.did(
            worker,
            say!("tried to {}, but was {}too late{}", dialect.acknowledge(), by.unwrap_or_default(), rule),
        );
    }

    /// Whether SNS invokes the worker's function.
    fn is_event(&self, worker: WorkerId) -> bool {
        self.scenario.broker(self.scenario.source(worker.job)).is_internal()
    }

    /// Whether the last word on the copy was to give up, which says it all.
    fn was_given_up(&self, worker: WorkerId, copy: MessageCopy) -> bool {
        let latest = self.last(&|fact| matches!(*fact, Fact::GaveUp { job, copy: same, .. } | Fact::Delivered { worker: WorkerId { job, .. }, copy: same, .. } if job == worker.job && same == copy));
        matches!(latest, Some((_, Fact::GaveUp { .. })))
    }

    /// A job on the route that still wants what this worker has taken from their common queue or cursor.
    fn rival(&self, worker: WorkerId) -> Option<JobId> {
        let scenario = self.scenario;
        let is_rival = |job: JobId| scenario.host(job) != worker.job && share(scenario, job, worker.job);
        self.route.jobs.iter().copied().find(|job| is_rival(*job) && self.effects(*job) == 0)
    }

    fn delivered(&mut self, worker: WorkerId, copy: MessageCopy, attempt: u32, lease_until: Option<Time>) {
        let (name, rival) = (who(self.scenario, worker), self.rival(worker));
        let again = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, copy: same, .. } if by == worker && same == copy);
        let again = if attempt > 1 && self.last(&again).is_some() { " again" } else { "" };
        let dialect = self.dialect(worker.job);
        let [lease, handover] = dialect.lease();
        let words = match (lease_until, rival) {
            _ if self.is_event(worker) => {
                say!("Lambda invoked {} with it{}", name, if attempt > 1 { " again" } else { "" })
            }
            (Some(until), Some(rival)) => {
                let when = if self.is_down(self.scenario.host(rival)) {
                    say!("while {} was down", rival)
                } else {
                    "first".into()
                };
                say!("{} asked {}. {}", name, when, say!(handover, again, until - self.at))
            }
            (Some(until), None) => say!("{} received it{}{}", name, again, say!(lease, until - self.at)),
            (None, _) if dialect == Dialect::Sketch => say!("{} received it{}", name, again),
            (None, Some(_)) => say!("The group had given its partition to {}, which read it{}", name, again),
            (None, None) => say!("{} read it{}", name, again),
        };
        self.note(Kind::Delivery, Some(worker), words);
        if lease_until.is_none() && !self.uncommitted.contains(&(worker, copy)) {
            self.uncommitted.push((worker, copy));
        }
    }

    fn finished(&mut self, worker: WorkerId, job: JobId, outcome: Outcome) {
        let effects = self.effects(job);
        let (mut kind, mut cause) = (Kind::Plain, None);
        let deed = match (outcome, effects) {
            (Outcome::Effect, _) => {
                if job == self.job && effects < 2 {
                    kind = if effects == 0 { Kind::FirstEffect } else { Kind::SecondEffect };
                }
                ["finished its work", "did the work a second time", "did the work yet again"][effects.min(2) as usize]
                    .into()
            }
            (Outcome::Threw, _) => {
                cause = Some(Cause::SkippedAfterError);
                "failed on it".into()
            }
            (Outcome::Recognised, 0) => {
                cause = Some(Cause::Deduplicated);
                let id = self.id(self.message, |producer| &producer.operation_ids);
                say!("took it for a repeat of the operation “{}”", id)
            }
            (Outcome::Recognised, _) => "recognised it as done".into(),
        };
        let name = who(self.scenario, worker);
        let words =
            if job == worker.job { say!("{} {}", name, deed) } else { say!("{}, inside {}, {}", job, name, deed) };
        let line = self.note(kind, Some(worker), words);
        cause.map(|cause| line.blame(cause));
        self.finishing = (job == worker.job).then_some(worker);
    }

    pub fn received(&self, worker: WorkerId, copy: MessageCopy) -> Time {
        let test = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, copy: same, .. } if by == worker && same == copy);
        self.last(&test).map_or(self.at, |(at, _)| at)
    }

    /// How this worker's latest delivery of the copy has turned out so far.
    fn outcome(&self, worker: WorkerId, copy: MessageCopy) -> Option<Outcome> {
        let test = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, copy: same, .. } | Fact::Finished { worker: by, copy: same, .. } if by == worker && same == copy);
        match self.last(&test) {
            Some((_, Fact::Finished { outcome, .. })) => Some(outcome),
            _ => None,
        }
    }

    pub fn acknowledged(&mut self, worker: WorkerId, copy: MessageCopy) {
        if self.was_given_up(worker, copy) {
            return;
        }
        let dialect = self.dialect(worker.job);
        let mut deed: Sentence = dialect.acknowledged().into();
        let overdue = self.overdue(worker, copy).filter(|_| dialect == Dialect::Subscription);
        if let Some(by) = overdue.filter(|_| self.outcome(worker, copy) != Some(Outcome::Threw)) {
            deed.append(say!(" {} late, which the subscription allowed", by));
        }
        let mut cause = None;
        if self.rival(worker).is_some() {
            cause = Some(Cause::TakenByOtherJob);
            let queue = self.scenario.source(worker.job);
            deed.append(match self.scenario.group_of(worker.job) {
                Some(_) if dialect == Dialect::Sketch => Sentence::default(),
                Some(group) => {
                    let id = self.scenario.groups[group.index()].name.as_str();
                    let result = if dialect == Dialect::Share {
                        "it was done for them all"
                    } else {
                        "there was only one cursor"
                    };
                    say!(". {} have the same group id, “{}”, so {}", self.readers(group), id, result)
                }
                None if self.copies.iter().filter(|(broker, _)| *broker == queue).count() > 1 => Sentence::default(),
                None => ". There was only one copy".into(),
            });
        } else if self.is_wanted_by(worker.job) {
            match self.outcome(worker, copy) {
                Some(Outcome::Threw) => deed.append(" anyway".into()),
                Some(Outcome::Recognised) => {}
                // A job inside it failed, and was allowed to.
                Some(Outcome::Effect) if self.scenario.job(worker.job).ack != Ack::Background => {}
                _ => {
                    cause = Some(Cause::AckedBeforeWork);
                    deed.append(" before the work was done".into());
                }
            }
        }
        let line = self.did(worker, deed);
        cause.map(|cause| line.blame(cause));
    }

    fn released(&mut self, worker: WorkerId, copy: MessageCopy, why: Release) {
        let (outcome, dialect) = (self.outcome(worker, copy), self.dialect(worker.job));
        let (ack, releases) =
            (dialect.acknowledge(), dialect == Dialect::Share && self.overdue(worker, copy).is_none());
        let left = if releases { "released it" } else { "left it to come again" };
        let (cause, deed) = match why {
            Release::Done | Release::Skipped => return,
            Release::Failed if self.was_given_up(worker, copy) => return,
            Release::Unacked => (Cause::NeverAcked, say!("did not {}", ack)),
            Release::Failed if outcome == Some(Outcome::Threw) => (Cause::BatchRetried, left.into()),
            Release::Failed => (Cause::BatchRetried, say!("{}, because {}", left, self.spoiler(worker))),
            Release::Crashed => {
                let held = self.at - self.received(worker, copy);
                let deed = match outcome {
                    Some(Outcome::Effect) if self.ahead(worker.job, copy).is_some() => {
                        say!("crashed before it could {}", ack)
                    }
                    _ => say!("crashed after holding it for {}", held),
                };
                self.uncommitted.retain(|read| *read != (worker, copy));
                (Cause::CrashBeforeAck, deed)
            }
        };
        let repeats =
            self.route.jobs.iter().any(|job| self.scenario.host(*job) == worker.job && self.effects(*job) > 0);
        let line = self.did(worker, deed);
        if repeats {
            line.blame(cause);
        }
        if why == Release::Crashed {
            self.note_crash(worker);
        }
    }

    pub fn spoiler(&self, worker: WorkerId) -> Sentence {
        if let Some(words) = self.time_out(worker) {
            return words;
        }
        match self
            .last(&|fact| matches!(*fact, Fact::Finished { worker: by, outcome: Outcome::Threw, .. } if by == worker))
        {
            Some((_, Fact::Finished { copy, .. })) => say!("{} failed in the same batch", copy.message),
            _ => "its batch failed".into(),
        }
    }

    /// "the work took 12 s", up to the worker's letting go of the copy.
    pub fn work(&self, worker: WorkerId, copy: MessageCopy) -> Sentence {
        let start = self.received(worker, copy);
        let work = if self.scenario.job(worker.job).batch > 1 { "its batch" } else { "the work" };
        match self.next(
            &|fact| matches!(*fact, Fact::Released { worker: by, copy: same, .. } if by == worker && same == copy),
        ) {
            Some(end) => say!("{} took {}", work, end - start),
            None => say!("{} was not done", work),
        }
    }

    /// As `work`, but of this copy alone, whose lease also runs while it waits its turn in a batch.
    pub fn lease_use(&self, worker: WorkerId, copy: MessageCopy) -> Sentence {
        let job = self.scenario.job(worker.job);
        if job.batch == 1 || job.ack == Ack::AfterBatch {
            return self.work(worker, copy);
        }
        let received = self.received(worker, copy);
        let starts = |fact: &Fact| matches!(*fact, Fact::Started { worker: by, job, copy: same, .. } if by == worker && job == by.job && same == copy);
        let ends = |fact: &Fact| matches!(*fact, Fact::Released { worker: by, copy: same, .. } if by == worker && same == copy);
        let end = self.next(&ends);
        let begun = self.last(&starts).map(|(at, _)| at).filter(|at| *at >= received);
        let Some(start) = begun.or(self.next(&starts).filter(|start| end.is_none_or(|end| *start < end))) else {
            return "it was waiting its turn in the batch".into();
        };
        let work = end.map_or("the work was not done".into(), |end| say!("the work took {}", end - start));
        if start > received { say!("it waited {} in the batch, and {}", start - received, work) } else { work }
    }

    fn timed_out(&mut self, worker: WorkerId, copy: MessageCopy) {
        if self.is_event(worker) {
            return;
        }
        // The lease began at a receive, which for Lambda is its pollers' and not the worker's.
        let leased = |fact: &Fact| matches!(*fact, Fact::Delivered { copy: same, .. } | Fact::Polled { copy: same, .. } if same == copy);
        let hidden = self.at - self.last(&leased).map_or(self.at, |(at, _)| at);
        if self.holds(worker, copy) {
            let template = "The timeout ran out while {} still had it: {}; the queue hid it for {}";
            self.say(say!(template, who(self.scenario, worker), self.lease_use(worker, copy), hidden))
                .blame(Cause::LeaseExpired);
        } else {
            self.say(say!("Nobody had deleted it after {}, so the queue showed it again", hidden));
        }
    }

    fn readers(&self, group: GroupId) -> Sentence {
        Sentence::list(members(self.scenario, group).into_iter().map(Sentence::from).collect())
    }
}
