//! What each job is owed, and what its workers are doing.

use std::collections::VecDeque;

use queuescope_core::{DownReason, Fact, JobId, MessageCopy, MessageId, Move, Removal, Scenario, Time, WorkerId};

use super::{RunState, grow_to, weight};

#[derive(Default)]
pub struct JobState {
    /// Every worker that it has had so far. Empty for a job that runs inside another.
    pub workers: Vec<WorkerState>,
    /// In the order they came to be owed.
    pub owed: Vec<MessageId>,
    /// In records, as weights count.
    pub acks: u64,
}

#[derive(Default)]
pub struct WorkerState {
    /// If it is down: why, and when it is due back.
    pub down: Option<(DownReason, Option<Time>)>,
    /// What it has received and not let go of, oldest first.
    pub held: VecDeque<MessageCopy>,
    pub task: Option<Task>,
}

/// The work that a worker began last.
#[derive(Clone, Copy)]
pub struct Task {
    /// The worker's own, or one that runs inside it.
    pub job: JobId,
    pub copy: MessageCopy,
    pub from: Time,
    pub until: Time,
}

impl RunState {
    /// `None` for a worker that no fact has mentioned yet.
    pub fn worker(&self, worker: WorkerId) -> Option<&WorkerState> {
        self.jobs[worker.job.index()].workers.get(usize::from(worker.ordinal))
    }

    pub fn workers_of(&self, job: JobId) -> impl Iterator<Item = (WorkerId, &WorkerState)> {
        (0..).zip(&self.jobs[job.index()].workers).map(move |(ordinal, state)| (WorkerId { job, ordinal }, state))
    }

    fn worker_mut(&mut self, worker: WorkerId) -> &mut WorkerState {
        grow_to(&mut self.jobs[worker.job.index()].workers, usize::from(worker.ordinal))
    }

    pub(super) fn update_jobs(&mut self, scenario: &Scenario, at: Time, fact: &Fact) {
        match *fact {
            Fact::Owed { job, message } => self.jobs[job.index()].owed.push(message),
            Fact::Removed { copy, why: Removal::Deleted(worker), .. }
            | Fact::Passed { copy, why: Move::Commit(worker), .. } => {
                self.jobs[worker.job.index()].acks += weight(scenario, copy.message);
            }
            Fact::Delivered { worker, copy, .. } => self.worker_mut(worker).held.push_back(copy),
            Fact::Started { worker, job, copy, until } => {
                self.worker_mut(worker).task = Some(Task { job, copy, from: at, until });
            }
            Fact::Released { worker, copy, .. } => {
                let worker = self.worker_mut(worker);
                if let Some(index) = worker.held.iter().position(|held| *held == copy) {
                    worker.held.remove(index);
                }
                worker.task.take_if(|task| task.copy == copy);
            }
            Fact::Up { worker } => self.worker_mut(worker).down = None,
            Fact::Down { worker, why, back_at } => self.worker_mut(worker).down = Some((why, back_at)),
            _ => {}
        }
    }
}
