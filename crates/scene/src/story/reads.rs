//! What workers and their groups did with the message.

use queuescope_core::{
    Absence, Ack, Cause, Eviction, Fact, GroupId, Input, JobId, Move, Outcome, Parcel, Release, System, Time, WorkerId,
};

use super::route::share;
use super::teller::{Kind, Teller};
use crate::cast::{group_of, members};
use crate::sentence::{Sentence, say, who};

impl Teller<'_> {
    pub fn tell_read(&mut self, fact: &Fact) {
        match *fact {
            Fact::Delivered { worker, parcel, .. }
            | Fact::Finished { worker, parcel, .. }
            | Fact::Released { worker, parcel, .. }
            | Fact::AckRefused { worker, parcel }
            | Fact::Visible { holder: Some(worker), parcel, .. }
                if parcel.message == self.message && self.touches(worker.job) =>
            {
                self.tell_deed(worker, parcel, fact)
            }
            Fact::Passed { group, parcel, .. } | Fact::Reopened { group, parcel } if parcel.message == self.message => {
                let reader = self.route.jobs.iter().find(|job| group_of(self.scenario, **job) == Some(group));
                if let Some(job) = reader {
                    self.tell_move(self.scenario.host(*job), group, parcel, fact);
                }
            }
            _ => {}
        }
    }

    fn tell_deed(&mut self, worker: WorkerId, parcel: Parcel, fact: &Fact) {
        match *fact {
            Fact::Delivered { attempt, lease_until, .. } => self.delivered(worker, parcel, attempt, lease_until),
            Fact::Finished { job, outcome, .. } => self.finished(worker, job, outcome),
            Fact::Released { why, .. } => self.released(worker, parcel, why),
            Fact::AckRefused { .. } => {
                let deed = say!("tried to {}, but was too late", self.ack_words(worker));
                self.did(worker, deed);
            }
            _ => self.timed_out(worker, parcel),
        }
    }

    fn on_log(&self, worker: WorkerId) -> bool {
        group_of(self.scenario, worker.job).is_some()
    }

    /// Whether SNS invokes the worker's function.
    fn is_event(&self, worker: WorkerId) -> bool {
        self.scenario.broker(self.scenario.source(worker.job)).is_internal()
    }

    /// Whether Lambda's last word on the parcel was to give up, which says it all.
    fn was_given_up(&self, worker: WorkerId, parcel: Parcel) -> bool {
        let latest = self.last(&|fact| matches!(*fact, Fact::GaveUp { job, parcel: same, .. } | Fact::Delivered { worker: WorkerId { job, .. }, parcel: same, .. } if job == worker.job && same == parcel));
        matches!(latest, Some((_, Fact::GaveUp { .. })))
    }

    fn ack_words(&self, worker: WorkerId) -> &'static str {
        if self.on_log(worker) { "move the cursor past it" } else { "delete it" }
    }

    /// A job on the route that still wants what this worker has taken from their common queue or cursor.
    fn rival(&self, worker: WorkerId) -> Option<JobId> {
        let scenario = self.scenario;
        let is_rival = |job: JobId| scenario.host(job) != worker.job && share(scenario, job, worker.job);
        self.route.jobs.iter().copied().find(|job| is_rival(*job) && self.effects(*job) == 0)
    }

    fn delivered(&mut self, worker: WorkerId, parcel: Parcel, attempt: u32, lease_until: Option<Time>) {
        let (name, rival) = (who(self.scenario, worker), self.rival(worker));
        let again = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, parcel: same, .. } if by == worker && same == parcel);
        let again = if attempt > 1 && self.last(&again).is_some() { " again" } else { "" };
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
                say!("{} asked {}. The queue handed it over{} and hid it for {}", name, when, again, until - self.at)
            }
            (Some(until), None) => say!("{} received it{}, and the queue hid it for {}", name, again, until - self.at),
            (None, Some(_)) => say!("The group had given its partition to {}, which read it{}", name, again),
            (None, None) => say!("{} read it{}", name, again),
        };
        self.note(Kind::Delivery, Some(worker), words);
        if lease_until.is_none() && !self.uncommitted.contains(&(worker, parcel)) {
            self.uncommitted.push((worker, parcel));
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

    fn received(&self, worker: WorkerId, parcel: Parcel) -> Time {
        let test = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, parcel: same, .. } if by == worker && same == parcel);
        self.last(&test).map_or(self.at, |(at, _)| at)
    }

    /// How this worker's latest delivery of the parcel has turned out so far.
    fn outcome(&self, worker: WorkerId, parcel: Parcel) -> Option<Outcome> {
        let test = |fact: &Fact| matches!(*fact, Fact::Delivered { worker: by, parcel: same, .. } | Fact::Finished { worker: by, parcel: same, .. } if by == worker && same == parcel);
        match self.last(&test) {
            Some((_, Fact::Finished { outcome, .. })) => Some(outcome),
            _ => None,
        }
    }

    pub fn acknowledged(&mut self, worker: WorkerId, parcel: Parcel) {
        if self.was_given_up(worker, parcel) {
            return;
        }
        let on_log = self.on_log(worker);
        let mut deed: Sentence = if on_log { "moved the cursor past it" } else { "deleted it" }.into();
        let mut cause = None;
        if self.rival(worker).is_some() {
            cause = Some(Cause::TakenByOtherJob);
            let queue = self.scenario.source(worker.job);
            deed.append(match group_of(self.scenario, worker.job) {
                Some(group) => {
                    let id = self.scenario.groups[group.index()].name.as_str();
                    say!(". {} have the same group id, “{}”, so there was only one cursor", self.readers(group), id)
                }
                None if self.copies.iter().filter(|(broker, _)| *broker == queue).count() > 1 => Sentence::default(),
                None => ". There was only one copy".into(),
            });
        } else if self.is_wanted_by(worker.job) {
            match self.outcome(worker, parcel) {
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

    fn released(&mut self, worker: WorkerId, parcel: Parcel, why: Release) {
        let (outcome, ack) = (self.outcome(worker, parcel), self.ack_words(worker));
        let (cause, deed) = match why {
            Release::Done | Release::Skipped => return,
            Release::Failed if self.was_given_up(worker, parcel) => return,
            Release::Unacked => (Cause::NeverAcked, say!("did not {}", ack)),
            Release::Failed if outcome == Some(Outcome::Threw) => (Cause::BatchRetried, "left it to come again".into()),
            Release::Failed => (Cause::BatchRetried, say!("left it to come again, because {}", self.spoiler(worker))),
            Release::Crashed => {
                let held = self.at - self.received(worker, parcel);
                let deed = match outcome {
                    Some(Outcome::Effect) if self.ahead(worker.job, parcel).is_some() => {
                        say!("crashed before it could {}", ack)
                    }
                    _ => say!("crashed after holding it for {}", held),
                };
                self.uncommitted.retain(|read| *read != (worker, parcel));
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

    fn spoiler(&self, worker: WorkerId) -> Sentence {
        if let Some(words) = self.time_out(worker) {
            return words;
        }
        match self
            .last(&|fact| matches!(*fact, Fact::Finished { worker: by, outcome: Outcome::Threw, .. } if by == worker))
        {
            Some((_, Fact::Finished { parcel, .. })) => say!("{} failed in the same batch", parcel.message),
            _ => "its batch failed".into(),
        }
    }

    /// "the work took 12 s", up to the worker's letting go of the parcel.
    fn work(&self, worker: WorkerId, parcel: Parcel) -> Sentence {
        let start = self.received(worker, parcel);
        let work = if self.scenario.job(worker.job).batch > 1 { "its batch" } else { "the work" };
        match self.next(
            &|fact| matches!(*fact, Fact::Released { worker: by, parcel: same, .. } if by == worker && same == parcel),
        ) {
            Some(end) => say!("{} took {}", work, end - start),
            None => say!("{} was not done", work),
        }
    }

    fn timed_out(&mut self, worker: WorkerId, parcel: Parcel) {
        if self.is_event(worker) {
            return;
        }
        // The lease began at a receive, which for Lambda is its pollers' and not the worker's.
        let leased = |fact: &Fact| matches!(*fact, Fact::Delivered { parcel: same, .. } | Fact::Polled { parcel: same, .. } if same == parcel);
        let hidden = self.at - self.last(&leased).map_or(self.at, |(at, _)| at);
        if self.world.seat(worker).is_some_and(|seat| seat.hands.contains(&parcel)) {
            let template = "The timeout ran out while {} still had it: {}; the queue hid it for {}";
            self.say(say!(template, who(self.scenario, worker), self.work(worker, parcel), hidden))
                .blame(Cause::LeaseExpired);
        } else {
            self.say(say!("Nobody had deleted it after {}, so the queue showed it again", hidden));
        }
    }

    fn readers(&self, group: GroupId) -> Sentence {
        Sentence::list(members(self.scenario, group).into_iter().map(Sentence::from).collect())
    }

    fn tell_move(&mut self, job: JobId, group: GroupId, parcel: Parcel, fact: &Fact) {
        let (cause, words) = match *fact {
            Fact::Passed { why, .. } => {
                self.uncommitted.retain(|(by, read)| *read != parcel || !share(self.scenario, by.job, job));
                match why {
                    Move::Commit(worker) => return self.acknowledged(worker, parcel),
                    Move::Joined => {
                        let template =
                            "{} had no cursor, so it began at the end of the log. The record was {} old by then";
                        (Cause::JoinedLate, say!(template, job, self.at - self.born(parcel)))
                    }
                    Move::Reset => {
                        let template = "{}’s cursor {}, so it jumped to the end of the log, past this record";
                        (Cause::SkippedByReset, say!(template, job, self.why_reset(group, parcel)))
                    }
                    Move::Rewind => (Cause::SkippedByReset, say!("Someone moved {}’s cursor forward, past it", job)),
                }
            }
            _ => match self.last(&|fact| matches!(*fact, Fact::Cursor { group: same, .. } if same == group)) {
                Some((_, Fact::Cursor { why: Move::Commit(worker), .. })) => {
                    (Cause::BatchRetried, say!("{} moved the cursor back, because {}", job, self.spoiler(worker)))
                }
                _ => (Cause::Replayed, say!("{}’s cursor was moved back to before it", job)),
            },
        };
        self.say(words).blame(cause);
    }

    /// KAF-16, KAF-17.
    fn why_reset(&self, group: GroupId, parcel: Parcel) -> &'static str {
        let log = self.world.store(self.scenario.groups[group.index()].log);
        let (index, record) = log.record(parcel.copy).unwrap_or_default();
        let before = |fact: &Fact| matches!(*fact, Fact::Cursor { group: same, partition, offset, .. } if same == group && partition as usize == index && offset as usize <= record);
        match self.last(&before) {
            Some((_, Fact::Cursor { offset, .. })) if (offset as usize) < log.partitions[index].start => {
                "pointed at what retention had removed"
            }
            _ => "had not been committed",
        }
    }

    fn is_shard_of(&self, parcel: Parcel, worker: WorkerId, shard: u32) -> bool {
        let source = self.scenario.source(worker.job);
        matches!(self.scenario.broker(source).system, System::Kinesis(_))
            && self.world.store(source).record(parcel.copy).is_some_and(|(index, _)| index == shard as usize)
    }

    /// Until the cursor passes a record, whatever upsets its reader or the group can bring it back.
    pub fn tell_upset(&mut self, fact: &Fact) {
        for nth in 0..self.uncommitted.len() {
            let (worker, parcel) = self.uncommitted[nth];
            let Input::Log(consumer) = &self.scenario.job(worker.job).input else { continue };
            let name = || who(self.scenario, worker);
            let last_held = self.world.seat(worker).and_then(|seat| seat.hands.back().copied());
            let (cause, words) = match *fact {
                Fact::Down { worker: by, why: Absence::Crashed, .. } if by == worker => {
                    self.uncommitted.remove(nth);
                    let words = say!("{} crashed before it had moved the cursor past it", who(self.scenario, worker));
                    self.say(words).blame(Cause::CrashBeforeAck);
                    return self.note_crash(worker);
                }
                Fact::Evicted { worker: by, why: Eviction::PollTooLate, .. } if by == worker => {
                    let work = self.work(worker, last_held.unwrap_or(parcel));
                    let template = "The group dropped {} as too slow: {}; it allows {} between polls";
                    (
                        Cause::LeaseExpired,
                        say!(template, name(), work, self.in_force.max_poll_interval(worker.job, consumer)),
                    )
                }
                Fact::Evicted { worker: by, .. } if by == worker => {
                    (Cause::Rebalance, say!("The group stopped waiting for {}, and took its partitions", name()))
                }
                Fact::Assigned { group, partition, owner: Some(heir) }
                    if group == consumer.group && heir != worker && self.is_shard_of(parcel, worker, partition) =>
                {
                    (
                        Cause::Rebalance,
                        say!("Its shard passed to {} before the cursor had moved past it", who(self.scenario, heir)),
                    )
                }
                Fact::Rebalancing { group } if group == consumer.group => {
                    (Cause::Rebalance, say!("The group began to rebalance before the cursor had moved past it"))
                }
                Fact::Cursor { group, why: Move::Rewind, partition: 0, .. } if group == consumer.group => {
                    (Cause::Replayed, say!("{}’s cursor was moved before the work was committed", worker.job))
                }
                _ => continue,
            };
            self.say(words).blame(cause);
            return;
        }
    }
}
