//! Workers coming and going.

use alloc::vec::Vec;
use core::ops::Range;

use super::Engine;
use super::batch::Batch;
use super::lambda::Pollers;
use super::timers::Timer;
use crate::brokers::kinesis::Claim;
use crate::collections::MinQueue;
use crate::delivery::SHORTEST_RETRY;
use crate::{BrokerId, DownReason, Duration, Fact, GroupId, JobId, Time, WorkerId};

/// A job's workers.
#[derive(Default)]
pub(super) struct WorkerPool {
    /// Its places in the engine's list of workers, of which the first `wanted` are in use.
    pub seats: Range<usize>,
    pub wanted: usize,
    /// The jobs that these workers run, in turn, on each message.
    pub stages: Vec<JobId>,
    /// How many are up, and how many of those mean to stay.
    pub up: u32,
    pub present: u32,
    /// The rest is Lambda's: its idle environments, its invocations under way, and how long one may take.
    pub free: MinQueue,
    pub running: u32,
    pub timeout: Duration,
    pub pollers: Pollers,
}

pub(super) struct Worker {
    pub id: WorkerId,
    pub feed: Feed,
    presence: Presence,
    pub idle_since: Time,
    pub received_at: Time,
    pub batch: Batch,
    /// The part of a stream that its batch came from.
    pub claim: Option<Claim>,
}

#[derive(Clone, Copy)]
pub(super) enum Feed {
    /// The broker_state of a queue, a subscription or a share group.
    Queue(BrokerId),
    Log {
        group: GroupId,
        member: usize,
    },
    Stream,
    /// Lambda's pollers, on this queue.
    Pollers(BrokerId),
}

/// An absence comes with the time of return, if there is one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Up,
    /// Finishing what it holds.
    Leaving(DownReason, Option<Time>),
    Down(DownReason, Option<Time>),
}

impl Worker {
    pub fn new(id: WorkerId, feed: Feed) -> Self {
        let presence = Presence::Down(DownReason::Retired, None);
        Self {
            id,
            feed,
            presence,
            idle_since: Time::START,
            received_at: Time::START,
            batch: Batch::default(),
            claim: None,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.presence == Presence::Up && self.batch.is_empty()
    }
}

impl Engine<'_> {
    pub(super) fn index_of(&self, worker: WorkerId) -> usize {
        self.pools[worker.job.index()].seats.start + usize::from(worker.seat)
    }

    pub(super) fn scale(&mut self, job: JobId, workers: u16) {
        let (pool, start_at) = (&mut self.pools[job.index()], self.scenario.job(job).start_at);
        let (first, before) = (pool.seats.start, pool.wanted);
        pool.wanted = pool.seats.len().min(workers.into());
        let wanted = pool.wanted;
        for index in first + before..first + wanted {
            if self.journal.now < start_at && self.workers[index].batch.is_empty() {
                self.go_down(index, DownReason::NotStarted, Some(start_at));
            } else {
                self.bring_up(index);
            }
        }
        for index in first + wanted..first + before {
            match self.workers[index].presence {
                Presence::Down(..) => self.go_down(index, DownReason::Retired, None),
                _ => self.stop(index, DownReason::Retired, None),
            }
        }
    }

    pub(super) fn bring_up(&mut self, index: usize) {
        if let Presence::Down(..) = self.attend(index, Presence::Up) {
            self.journal.record(Fact::Up { worker: self.workers[index].id });
            self.set_timer(Timer::WorkerUp, index, None);
            if let Worker { id, feed: Feed::Queue(broker_state), .. } = self.workers[index] {
                self.announce(id, broker_state, true);
            }
            self.await_work(index);
        }
    }

    /// A `crash` or `stop` event. It can lengthen an absence that has begun, but not cut one short.
    pub(super) fn take_down(&mut self, index: usize, why: DownReason, back_at: Option<Time>) {
        match self.workers[index].presence {
            Presence::Down(earlier, planned) => {
                let back_at = back_at.map(|at| planned.map_or(at, |planned| planned.max(at)));
                if back_at != planned {
                    self.go_down(index, if earlier == DownReason::NotStarted { earlier } else { why }, back_at);
                }
            }
            _ if why == DownReason::Crashed => self.crash(index, back_at),
            _ => self.stop(index, why, back_at),
        }
    }

    pub(super) fn crash_at_work(&mut self, index: usize) {
        let worker = &self.workers[index];
        let job = self.scenario.job(worker.id.job);
        // Lambda replaces a dead environment at once.
        let mut back_at = self.journal.now + if job.lambda.is_some() { Duration::ZERO } else { job.restart_after };
        if let Feed::Log { .. } | Feed::Stream = worker.feed {
            // No lease holds the record back, so the worker's return is the retry.
            back_at = back_at.max(worker.received_at + SHORTEST_RETRY);
        }
        let back_at = match worker.presence {
            Presence::Leaving(_, planned) => planned.map(|planned| planned.max(back_at)),
            _ => Some(back_at),
        };
        self.crash(index, back_at);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn after_batch(&mut self, index: usize) {
        let Presence::Leaving(why, back_at) = self.workers[index].presence else { return self.await_work(index) };
        if let Feed::Log { group, member } = self.workers[index].feed {
            self.with_group(group, |group, log, journal| group.close(member, log, journal));
        }
        self.go_down(index, why, back_at);
    }

    fn stop(&mut self, index: usize, why: DownReason, back_at: Option<Time>) {
        self.attend(index, Presence::Leaving(why, back_at));
        if self.workers[index].batch.is_empty() {
            self.after_batch(index);
        }
    }

    fn crash(&mut self, index: usize, back_at: Option<Time>) {
        self.drop_batch(index);
        self.go_down(index, DownReason::Crashed, back_at);
        if let Feed::Log { group, member } = self.workers[index].feed {
            self.with_group(group, |group, _, journal| group.stop_heartbeats(member, journal));
        }
    }

    fn go_down(&mut self, index: usize, why: DownReason, back_at: Option<Time>) {
        let back_at = back_at.map(|at| at.max(self.journal.now));
        self.attend(index, Presence::Down(why, back_at));
        self.journal.record(Fact::Down { worker: self.workers[index].id, why, back_at });
        for timer in [Timer::WorkEnd, Timer::Heartbeat, Timer::Poll] {
            self.set_timer(timer, index, None);
        }
        self.set_timer(Timer::WorkerUp, index, back_at);
        let Worker { id, feed, .. } = self.workers[index];
        match feed {
            Feed::Stream => self.withdraw_seat(id, why),
            Feed::Pollers(_) => self.schedule_pollers(id.job),
            Feed::Queue(broker_state) => self.announce(id, broker_state, false),
            Feed::Log { .. } => {}
        }
    }

    /// Returns the presence that it replaces.
    fn attend(&mut self, index: usize, presence: Presence) -> Presence {
        let worker = &mut self.workers[index];
        let (was, pool) = (core::mem::replace(&mut worker.presence, presence), &mut self.pools[worker.id.job.index()]);
        pool.present = pool.present + u32::from(presence == Presence::Up) - u32::from(was == Presence::Up);
        let [was_up, is_up] = [was, presence].map(|it| u32::from(!matches!(it, Presence::Down(..))));
        pool.up = pool.up + is_up - was_up;
        was
    }
}
