//! Brings a stream's batches to a job's workers: those that hold its shards' leases, or Lambda's environments.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::timers::Timer;
use super::{BrokerState, Engine};
use crate::brokers::kinesis::{Reader, Stream};
use crate::collections::get_or_grow;
use crate::journal::Journal;
use crate::{BrokerId, DownReason, Duration, Fact, Input, JobId, Time, WorkerId};

/// KIN-15.
const SHARD_LEASE: Duration = Duration::seconds(10);

pub(super) struct Application<'a> {
    pub reader: Reader<'a>,
    /// For each shard, the seat that holds its lease.
    owners: Vec<Option<u16>>,
    /// For each seat, until when it holds on to its leases. A living worker renews them for ever.
    leased_until: Vec<Time>,
    /// For each seat, the shards that wait for it. All of Lambda's wait at the first.
    lines: Vec<VecDeque<u32>>,
    in_line: Vec<bool>,
    freed: Vec<u16>,
    next_lapse: Option<Time>,
}

impl<'a> Application<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        let (owners, leased_until, lines, in_line, freed) = Default::default();
        Self { reader, owners, leased_until, lines, in_line, freed, next_lapse: None }
    }
}

impl<'a> Engine<'a> {
    /// Acts on a job's reading of its stream, then sets the timer that follows from it.
    pub(super) fn with_application<T: Default>(
        &mut self,
        job: JobId,
        act: impl FnOnce(&mut Application<'a>, &mut Stream, &mut Journal) -> T,
    ) -> T {
        let (Some(application), BrokerState::Stream(stream)) =
            (&mut self.applications[job.index()], &mut self.brokers[self.scenario.source(job).index()])
        else {
            return T::default();
        };
        let outcome = act(application, stream, &mut self.journal);
        self.schedule_application(job);
        outcome
    }

    fn schedule_application(&mut self, job: JobId) {
        let Some(application) = &mut self.applications[job.index()] else { return };
        let reader = &mut application.reader;
        let urgent = reader.needs_assignment || !reader.failure_notices.is_empty() || !application.freed.is_empty();
        let check_by = reader.next_check().map(|(at, _)| at);
        let due =
            if urgent { Some(self.journal.now) } else { check_by.into_iter().chain(application.next_lapse).min() };
        self.set_timer(Timer::Dispatch, job.index(), due);
    }

    /// Something happened to a shard or, without one, to the whole stream.
    pub(super) fn alert_readers(&mut self, stream: BrokerId, shard: Option<u32>) {
        for nth in 0..self.readers[stream.index()].len() {
            self.with_application(self.readers[stream.index()][nth], |application, _, journal| match shard {
                Some(shard) => application.reader.check_by(shard, journal.now),
                None => application.reader.needs_assignment = true,
            });
        }
    }

    pub(super) fn offer_seat(&mut self, worker: WorkerId) {
        let lambda = self.scenario.job(worker.job).lambda.is_some();
        let seat = if lambda { 0 } else { worker.seat };
        self.with_application(worker.job, |application, _, _| {
            let lease = core::mem::replace(get_or_grow(&mut application.leased_until, seat.into()), Time::NEVER);
            application.reader.needs_assignment |= lease != Time::NEVER;
            application.freed.push(seat);
        });
    }

    pub(super) fn withdraw_seat(&mut self, worker: WorkerId, why: DownReason) {
        let lambda = self.scenario.job(worker.job).lambda.is_some();
        if lambda && self.pools[worker.job.index()].present > 0 {
            return;
        }
        let seat = if lambda { 0 } else { worker.seat };
        self.with_application(worker.job, |application, _, journal| {
            let lease = get_or_grow(&mut application.leased_until, seat.into());
            let lingers = if why == DownReason::Crashed && !lambda { SHARD_LEASE } else { Duration::ZERO };
            *lease = (*lease).min(journal.now + lingers);
            application.reader.needs_assignment = true;
            for shard in (0..application.owners.len()).filter(|shard| application.owners[*shard] == Some(seat)) {
                application.reader.restart(shard as u32);
            }
        });
    }

    pub(super) fn read_stream(&mut self, job: JobId) {
        loop {
            self.settle_shards(job);
            let notices = self
                .with_application(job, |application, _, _| core::mem::take(&mut application.reader.failure_notices));
            notices.into_iter().for_each(|copy| self.report_failure(job, copy));
            match self.next_shard(job) {
                Some(shard) => self.serve_shard(job, shard),
                None => return,
            }
        }
    }

    /// A shard that has been waiting for a worker goes before one that has just come due.
    fn next_shard(&mut self, job: JobId) -> Option<u32> {
        let (now, first) = (self.journal.now, self.pools[job.index()].seats.start);
        let lambda = self.scenario.job(job).lambda.is_some();
        let (has_environment, application) =
            (lambda && self.has_environment(job), self.applications[job.index()].as_mut()?);
        while let Some(&seat) = application.freed.last() {
            let is_free = if lambda { has_environment } else { self.workers[first + usize::from(seat)].is_idle() };
            if let Some(shard) = is_free.then(|| get_or_grow(&mut application.lines, seat.into()).pop_front()).flatten()
            {
                application.in_line[shard as usize] = false;
                application.reader.read_now(shard, now);
                application.reader.mark_checked(shard);
                return Some(shard);
            }
            application.freed.pop();
        }
        let due = application.reader.next_check().filter(|(at, _)| *at <= now).map(|(_, shard)| shard);
        due.inspect(|shard| application.reader.mark_checked(*shard)).or_else(|| {
            self.schedule_application(job);
            None
        })
    }

    fn serve_shard(&mut self, job: JobId, shard: u32) {
        let (lambda, pool) = (self.scenario.job(job).lambda.is_some(), &self.pools[job.index()]);
        let owner = self.applications[job.index()].as_ref().and_then(|application| application.owners[shard as usize]);
        let Some(seat) = (if lambda { Some(0).filter(|_| pool.present > 0) } else { owner }) else { return };
        let own = pool.seats.start + usize::from(seat);
        while lambda || self.workers[own].is_idle() {
            let Some(claim) =
                self.with_application(job, |it, stream, journal| it.reader.prepare(shard, stream, journal))
            else {
                return;
            };
            let Some(index) = (if lambda { self.environment(job) } else { Some(own) }) else { break };
            let mut batch = core::mem::take(&mut self.batch);
            self.with_application(job, |it, stream, _| it.reader.hand_out(claim, stream, &mut batch));
            self.batch = batch;
            self.workers[index].claim = Some(claim);
            self.take_batch(index);
            if !lambda {
                return;
            }
        }
        self.with_application(job, |application, _, _| {
            if !core::mem::replace(&mut application.in_line[shard as usize], true) {
                get_or_grow(&mut application.lines, seat.into()).push_back(shard);
            }
        });
    }

    /// KIN-14: deals the shards that can be read among the workers that hold leases, one owner to a shard.
    pub(super) fn settle_shards(&mut self, id: JobId) {
        let (job, present) = (self.scenario.job(id), self.pools[id.index()].present > 0);
        let Input::Log(consumer) = &job.input else { return };
        self.with_application(id, |application, stream, journal| {
            let (now, reader) = (journal.now, &mut application.reader);
            if !reader.needs_assignment && application.next_lapse.is_none_or(|at| at > now) {
                return;
            }
            if present || reader.shard_count() > 0 {
                reader.join(stream, journal);
            }
            let shards = reader.shard_count();
            application.owners.resize(shards as usize, None);
            application.in_line = alloc::vec![false; shards as usize];
            application.lines.iter_mut().for_each(VecDeque::clear);
            let leases = application.leased_until.iter().copied();
            application.next_lapse = leases.filter(|until| now < *until && *until != Time::NEVER).min();

            let holders =
                (0..).zip(&application.leased_until).filter(|(_, until)| now < **until && job.lambda.is_none());
            let mut holders = holders.map(|(seat, _)| seat).cycle();
            for shard in 0..shards {
                let active = reader.is_active(shard, stream);
                let owner = active.then(|| holders.next()).flatten();
                if core::mem::replace(&mut application.owners[shard as usize], owner) != owner {
                    // A worker in the middle of a batch hands the shard over when it has finished.
                    if active && !reader.is_busy(shard) {
                        reader.restart(shard);
                    }
                    let owner = owner.map(|seat| WorkerId { job: id, seat });
                    journal.record(Fact::Assigned { group: consumer.group, partition: shard, owner });
                }
                reader.read_now(shard, now);
            }
            reader.needs_assignment = false;
        });
    }
}
