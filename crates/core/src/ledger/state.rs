//! All that the ledger keeps as facts come in.

use alloc::vec;
use alloc::vec::Vec;

use super::blockers::Blockers;
use crate::collections::{Map, get_or_grow, with_capacity_for};
use crate::{Cause, CopyId, Fate, Group, JobId, MessageCopy, MessageId, Move, Scenario, WorkerId};

/// A reading of the ledger's own clock, which orders events. Times would not do, since many facts share one.
pub(super) type Tick = u32;

#[derive(Clone)]
pub(super) struct LedgerState {
    /// Each message's place in the order of sending, from 1.
    pub send_order: Vec<u32>,
    pub published: u32,
    pub copies: Vec<CopyState>,
    pub jobs: Vec<JobState>,
    pub groups: Vec<GroupState>,
    /// For each broker, and then for each group.
    pub blockers: Vec<Blockers>,
    /// How many entries have an open route and no effect.
    pub waiting: u64,
    pub clock: Tick,
}

#[derive(Clone, Default)]
pub(super) struct JobState {
    /// For each message.
    pub entries: Vec<Entry>,
    workers: Vec<WorkerState>,
    pub workers_up: u32,
    pub deliveries: u64,
    pub invocations: u64,
    pub out_of_order: u64,
    /// For each message, whether it is one of those. A run that keeps order leaves this empty.
    pub overtaken: Vec<bool>,
    /// For each key, the latest place in the order of sending that has had its effect.
    pub latest_by_key: Map<u32, u32>,
    /// The copies that a function's pollers hold for a batch, and how many times over.
    pub gathered: Map<CopyId, u32>,
}

/// One job and one message. There can be many millions, so three fields change their meaning with the first effect.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub effects: u32,
    pub open_routes: u32,
    /// With no effect, what closed the last route. With one, what would be to blame for a second. With more, what was.
    pub cause: Option<Cause>,
    /// With no effect, the copy that waits or was dead-lettered. Otherwise the one that had the first effect.
    pub copy: CopyId,
    /// With no effect, when the last route closed. Otherwise when the delivery that had the first effect began.
    pub tick: Tick,
    /// The ordinal of the worker that had the first effect, and whether it still holds that delivery.
    pub first_worker: u16,
    pub still_held: bool,
    pub owed: bool,
    /// A delivery of its own threw or crashed.
    pub failed: bool,
    /// A rewind reopened it while a worker held it.
    pub rewound: bool,
    /// Why the latest delivery had no effect, in case it is acknowledged all the same.
    pub skipped_because: Option<Cause>,
}

/// One copy: where it is, and how it came about.
#[derive(Clone, Copy, Default)]
pub(super) struct CopyState {
    /// A hash that is equal for copies that came through the same brokers and jobs.
    pub path: u32,
    /// What made this an extra copy on that path.
    pub repeat_cause: Option<Cause>,
    /// Its partition or FIFO group.
    pub sequence: u32,
    pub offset: u32,
    /// Who had its latest delivery, and whether that threw.
    pub holder: Option<WorkerId>,
    pub threw: bool,
    pub removed: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct WorkerState {
    pub up: bool,
    pub last_receive: Tick,
    pub last_crash: Tick,
    pub last_late_poll: Tick,
    pub last_seek_back: Tick,
    /// Its present batch can no longer be committed.
    pub cannot_commit: bool,
}

#[derive(Clone)]
pub(super) struct GroupState {
    pub cursors: Vec<u64>,
    /// For a share group, whether it has finished each copy.
    finished: Option<Vec<bool>>,
    pub last_move: Option<Move>,
    pub last_rewind: Tick,
}

impl GroupState {
    fn new(group: &Group) -> Self {
        Self { cursors: Vec::new(), finished: group.share().map(|_| Vec::new()), last_move: None, last_rewind: 0 }
    }

    pub fn set_finished(&mut self, copy: MessageCopy, is_finished: bool) {
        if let Some(finished) = &mut self.finished {
            *get_or_grow(finished, copy.id.index()) = is_finished;
        }
    }
}

impl LedgerState {
    pub fn new(scenario: &Scenario) -> Self {
        let messages = scenario.message_count() as usize;
        let job = |_| JobState { entries: with_capacity_for(messages), ..JobState::default() };
        Self {
            send_order: with_capacity_for(messages),
            published: 0,
            copies: with_capacity_for(messages * scenario.brokers.len()),
            jobs: scenario.job_ids().map(job).collect(),
            groups: scenario.groups.iter().map(GroupState::new).collect(),
            blockers: vec![Blockers::default(); scenario.brokers.len() + scenario.groups.len()],
            waiting: 0,
            clock: 0,
        }
    }

    pub fn entry(&self, job: JobId, message: MessageId) -> Entry {
        self.jobs[job.index()].entries.get(message.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn entry_mut(&mut self, job: JobId, message: MessageId) -> &mut Entry {
        get_or_grow(&mut self.jobs[job.index()].entries, message.index())
    }

    pub fn copy(&self, id: CopyId) -> CopyState {
        self.copies.get(id.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn copy_mut(&mut self, id: CopyId) -> &mut CopyState {
        get_or_grow(&mut self.copies, id.index())
    }

    #[inline]
    pub fn worker(&mut self, worker: WorkerId) -> &mut WorkerState {
        get_or_grow(&mut self.jobs[worker.job.index()].workers, worker.index())
    }

    pub fn tick(&mut self) -> Tick {
        self.clock += 1;
        self.clock
    }

    /// Whether the group has yet to get past the record.
    pub fn is_unfinished(&self, group: &GroupState, copy: MessageCopy) -> bool {
        if let Some(finished) = &group.finished {
            return finished.get(copy.id.index()) != Some(&true);
        }
        let CopyState { sequence: partition, offset, .. } = self.copy(copy.id);
        group.cursors.get(partition as usize).is_none_or(|cursor| *cursor <= offset.into())
    }

    #[inline(always)]
    pub fn open_routes(&mut self, jobs: &[JobId], message: MessageId) {
        for &job in jobs {
            self.open_route(job, message);
        }
    }

    #[inline]
    pub fn open_route(&mut self, job: JobId, message: MessageId) -> &mut Entry {
        let entry = get_or_grow(&mut self.jobs[job.index()].entries, message.index());
        self.waiting += u64::from(entry.open_routes == 0 && entry.effects == 0);
        entry.open_routes += 1;
        entry
    }

    pub fn close_routes(&mut self, jobs: &[JobId], message: MessageId, cause: Option<Cause>) {
        for &job in jobs {
            self.close_route(job, message, cause);
        }
    }

    /// `cause` is why the message is missed, if this was its last chance. A delivery that ends has none, as what becomes
    /// of its copy decides.
    #[inline(always)]
    pub fn close_route(&mut self, job: JobId, message: MessageId, cause: Option<Cause>) -> &mut Entry {
        let now = self.tick();
        let entry = get_or_grow(&mut self.jobs[job.index()].entries, message.index());
        let was_last = entry.open_routes == 1;
        entry.open_routes = entry.open_routes.saturating_sub(1);
        if entry.effects == 0 {
            // A dead letter can still be redriven, which matters more than the loss of another copy.
            let is_dead_letter = entry.cause.is_some_and(|earlier| earlier.fate() == Fate::DeadLettered);
            if cause.is_some() && !is_dead_letter {
                entry.cause = cause;
                entry.tick = now;
            }
            self.waiting -= u64::from(was_last);
        }
        entry
    }
}
