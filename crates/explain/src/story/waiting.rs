//! The last step of a pending message's story: what it is waiting for now.

use queuescope_core::{Cause, DownReason, Fact, GroupId, JobId, MessageCopy, Outcome, System, Time, WorkerId};

use super::dialect::Dialect;
use super::teller::StoryBuilder;
use crate::sentence::{Sentence, counted, say, who};

impl StoryBuilder<'_> {
    pub fn tell_wait(&mut self, cause: Cause, now: Time) {
        self.at = self.at.max(now);
        let words = if cause == Cause::JobDown { self.absence() } else { None };
        let words = words.or_else(|| {
            let mut jobs = self.route.jobs.iter().filter(|job| self.effects(**job) == 0);
            jobs.find_map(|job| {
                let mut copies = self.copies.iter().filter(|(broker, _)| *broker == self.scenario.source(*job));
                copies.find_map(|(_, copy)| self.wait(*job, *copy, cause))
            })
        });
        self.say(words.unwrap_or_else(|| say!("It is on its way to {}", self.job))).blame(cause);
    }

    /// The copies that the job must get through before this one. `None` if it has this one no longer to come.
    pub fn ahead(&self, job: JobId, copy: MessageCopy) -> Option<Vec<MessageCopy>> {
        let (scenario, source) = (self.scenario, self.scenario.source(job));
        let store = self.world.store(source);
        let mut ahead = Vec::new();
        if let Some(group) = scenario.group_of(job) {
            if scenario.share_of(job).is_some() {
                return self.unfinished_before(group, copy);
            }
            let (index, offset) = store.record(copy.id)?;
            let partition = &store.partitions[index];
            let cursor = self.world.cursor(group, index).offset.unwrap_or(0).max(partition.start);
            ahead.extend(partition.records.get(cursor..offset)?.iter().map(|(copy, _)| *copy));
        } else {
            ahead.extend(store.inbox.iter().take(store.slot(copy.id)?).map(|letter| letter.copy));
        }
        Some(ahead)
    }

    fn absence(&self) -> Option<Sentence> {
        let mut hosts = self.route.jobs.iter().map(|job| self.scenario.host(*job));
        let host = hosts.find(|host| self.is_down(*host) && self.is_wanted_by(*host))?;
        let (mut back, mut started) = (None::<Time>, true);
        for seat in &self.world.jobs[host.index()].seats {
            let (why, at) = seat.away?;
            started &= why != DownReason::NotStarted;
            back = at.map(|at| at.min(back.unwrap_or(at))).or(back);
        }
        let length = self.at - self.down_since[host.index()].unwrap_or(self.at);
        Some(match back {
            Some(back) if !started => say!("{} does not start for another {}", host, back - self.at),
            Some(back) => say!("{} has been down for {}, and is due back in {}", host, length, back - self.at),
            None => say!("{} has been down for {}, with no time set for its return", host, length),
        })
    }

    /// `None` if the job is not waiting for this copy.
    fn wait(&self, job: JobId, copy: MessageCopy, cause: Cause) -> Option<Sentence> {
        let mut ahead = self.ahead(job, copy);
        let (key, dialect) = (self.scenario.key(copy.message), self.dialect(job));
        let by_key = self.scenario.broker(self.scenario.source(job)).keeps_key_order();
        let mut of_key = ahead.clone().filter(|_| by_key).unwrap_or_default();
        of_key.retain(|other| self.scenario.key(other.message) == key);
        let waits_for_key = dialect == Dialect::Subscription && !of_key.is_empty();
        let queued = counted(of_key.len() as u64, "message", "messages");
        if cause == Cause::Blocked && by_key {
            // FIFO-5, PUB-12: only its own key holds it up.
            ahead = ahead.and(Some(of_key));
        }
        if let (Cause::Blocked, Some(ahead @ [first, ..])) = (cause, ahead.as_deref()) {
            // A cursor that is committed late can lag behind the record that fails.
            let threw = |fact: &Fact| matches!(*fact, Fact::Finished { copy, worker, outcome: Outcome::Threw, .. } if self.touches(worker.job) && ahead.contains(&copy));
            let blocker = match self.last(&threw) {
                Some((_, Fact::Finished { copy, .. })) => copy,
                _ => *first,
            };
            let tries = self.tries(blocker, Some(job));
            let stuck = if waits_for_key {
                say!("Its ordering key “{}” is", key)
            } else {
                "Order is kept, so it is".into()
            };
            return Some(say!("{} stuck behind {}, which has been tried {}", stuck, blocker.message, tries));
        }
        let state = match self.in_hand(copy).or_else(|| ahead.as_ref().and_then(|_| self.withheld(job, copy))) {
            Some(state) => state,
            None if waits_for_key => {
                say!("It has {} ahead of it under the ordering key “{}”, which one worker has at a time", queued, key)
            }
            None => self.in_line(job, ahead?.len() as u64),
        };
        Some(match cause {
            Cause::Retrying => {
                say!("It has been handed out {}, so far in vain. {}", self.tries(copy, Some(job)), state)
            }
            _ => state,
        })
    }

    fn in_hand(&self, copy: MessageCopy) -> Option<Sentence> {
        for job in self.scenario.job_ids().filter(|job| self.touches(*job)) {
            for (seat, state) in (0..).zip(&self.world.jobs[job.index()].seats) {
                if !state.hands.contains(&copy) {
                    continue;
                }
                let worker = WorkerId { job, seat };
                let name = who(self.scenario, worker);
                let latest = |fact: &Fact| matches!(*fact, Fact::Started { worker: by, copy: same, .. } | Fact::Delivered { worker: by, copy: same, .. } if by == worker && same == copy);
                return Some(match self.last(&latest) {
                    Some((_, Fact::Started { job: doer, until, .. })) if until > self.at => {
                        let name = if doer == job { name } else { doer.into() };
                        say!("{} is working on it, with {} to go", name, until - self.at)
                    }
                    _ => say!("{} has it in hand", name),
                });
            }
        }
        None
    }

    /// What would keep the copy even from an idle worker.
    fn withheld(&self, job: JobId, copy: MessageCopy) -> Option<Sentence> {
        let (store, dialect) = (self.world.store(self.scenario.source(job)), self.dialect(job));
        if let Some(end) = self.standing.backoff_end(copy, self.at) {
            return Some(say!("The subscription will back off for another {}", end - self.at));
        }
        let Some(group) = self.scenario.group_of(job) else {
            let left = store.inbox[store.slot(copy.id)?].hidden?.until - self.at;
            return Some(match dialect {
                Dialect::Subscription => say!("Its ack deadline runs out in {}", left),
                _ => say!("The queue will hide it for another {}", left),
            });
        };
        let (partition, _) = store.record(copy.id)?;
        match (dialect, &self.scenario.broker(self.scenario.source(job)).system) {
            (Dialect::Share, _) => self.share_wait(group, copy),
            (_, System::Kinesis(_)) => self.shard_wait(self.scenario.host(job), group, partition),
            (Dialect::Sketch, _) => {
                self.stoppage(group, partition).map(|_| say!("The broker is not ready to hand it to {} yet", job))
            }
            _ => self.stoppage(group, partition),
        }
    }

    fn shard_wait(&self, host: JobId, group: GroupId, shard: usize) -> Option<Sentence> {
        let cursor = self.world.cursor(group, shard);
        match cursor.owner {
            _ if cursor.delayed_until > self.at => {
                Some(say!("The shard’s read limit holds {} back for another {}", host, cursor.delayed_until - self.at))
            }
            Some(owner) if self.world.seat(owner).is_some_and(|seat| seat.away.is_some()) => {
                Some(say!("Its shard still belongs to {}, which is down", who(self.scenario, owner)))
            }
            None if self.scenario.job(host).lambda.is_none() => {
                Some("Its shard cannot be read until its parents have been".into())
            }
            _ => None,
        }
    }

    fn in_line(&self, job: JobId, ahead: u64) -> Sentence {
        let (host, queued) = (self.scenario.host(job), counted(ahead, "message", "messages"));
        let workers = self.world.jobs[host.index()].seats.iter().filter(|seat| seat.away.is_none()).count() as u64;
        let source = self.scenario.source(job);
        let partitions = match &self.scenario.broker(source).system {
            System::Kafka(log) => u64::from(self.in_force.partitions(source, log.partitions)),
            _ => 1,
        };
        match self.dialect(job) {
            _ if ahead == 0 => say!("It is next in line for {}", host),
            Dialect::Share if partitions > 1 => {
                let template = "It has {} ahead of it in its partition, and {} has {} for {} partitions";
                say!(template, queued, host, counted(workers, "worker", "workers"), partitions)
            }
            Dialect::Log => {
                say!("It has {} ahead of it in its partition, for which {} can use only 1 worker", queued, host)
            }
            _ => say!("It has {} ahead of it, and {} has {}", queued, host, counted(workers, "worker", "workers")),
        }
    }
}
