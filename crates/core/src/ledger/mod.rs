//! Judges what became of each message, from the facts alone.
//!
//! For each job and message it counts effects and open *routes*: writes on their way, copies that the job may yet be
//! given, and deliveries in its workers' hands. A route opens before the one that leads to it closes, so the verdict is
//! sound after any fact.

mod causes;
mod fold;
mod judge;
mod lambda;
mod plan;
mod repeats;

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use crate::catalog::Catalog;
use crate::collections::{Map, get_or_grow, with_room};
use crate::{Cause, Group, JobId, MessageCopy, MessageId, Move, Scenario, WorkerId};
use plan::Plan;

#[derive(Clone)]
pub struct Ledger {
    plan: Arc<Plan>,
    state: LedgerState,
}

/// All that changes as facts come in.
#[derive(Clone)]
struct LedgerState {
    /// Each message's place in the order of sending, from 1.
    send_order: Vec<u32>,
    published: u32,
    copies: Vec<Lineage>,
    accounts: Vec<Account>,
    groups: Vec<GroupNotes>,
    /// For each broker and then each group, its failed or repeating copies, in order of sequence and copy.
    obstacles: Vec<VecDeque<u64>>,
    /// Entries with an open route and no effect.
    waiting: u64,
    /// Orders the moments that are compared later. Times would not do, since many facts share one.
    clock: u32,
}

/// One job's page.
#[derive(Clone, Default)]
struct Account {
    entries: Vec<Entry>,
    seats: Vec<Seat>,
    workers_up: u32,
    deliveries: u64,
    invocations: u64,
    out_of_order: u64,
    /// For each key, the latest place in the order of sending that has had its effect.
    latest_by_key: Map,
    /// The copies that Lambda's pollers hold for a batch, and how many times over.
    gathered: Map,
}

/// One job and one message. The meaning of `cause`, `copy` and `stamp` turns on the number of effects.
#[derive(Clone, Copy, Default)]
struct Entry {
    effects: u32,
    routes: u32,
    /// None: what closed the last route. One: what will be to blame for a second. More: what was.
    cause: Option<Cause>,
    /// None: the copy that waits, or was dead-lettered. Otherwise the one that had the first effect.
    copy_id: u32,
    /// None: when the last route closed. Otherwise when the first effect's delivery began.
    stamp: u32,
    /// Who had the first effect, and whether that delivery is still in hand.
    seat: u16,
    in_hand: bool,
    owed: bool,
    /// A delivery of its own threw or crashed.
    failed: bool,
    /// A rewind reopened it while a worker had it in hand.
    rewound: bool,
    /// Why the latest delivery had no effect, should it be acknowledged all the same.
    excuse: Option<Cause>,
}

/// One copy: where it is, and how it came about.
#[derive(Clone, Copy, Default)]
struct Lineage {
    /// Equal for copies that came through the same brokers and jobs.
    path: u32,
    /// What made this an extra copy on that path.
    taint: Option<Cause>,
    /// Its partition or FIFO group.
    sequence: u32,
    offset: u32,
    /// Who had its latest delivery, and whether that threw.
    holder: Option<WorkerId>,
    threw: bool,
    removed: bool,
}

/// When, by the ledger's clock, a worker last did each of these.
#[derive(Clone, Copy, Default)]
struct Seat {
    up: bool,
    received: u32,
    crashed: u32,
    polled_late: u32,
    sought_back: u32,
    /// Its present batch can no longer be committed.
    cut_off: bool,
}

#[derive(Clone, Default)]
struct GroupNotes {
    cursors: Vec<u64>,
    /// For a share group, whether it has finished each copy.
    finished: Option<Vec<bool>>,
    last_move: Option<Move>,
    rewound: u32,
}

impl GroupNotes {
    fn new(group: &Group) -> Self {
        Self { finished: group.share().map(|_| Vec::new()), ..Self::default() }
    }

    fn finish(&mut self, copy: MessageCopy, done: bool) {
        if let Some(finished) = &mut self.finished {
            *get_or_grow(finished, copy.id.index()) = done;
        }
    }
}

impl Ledger {
    pub fn new(scenario: &Scenario) -> Self {
        Self::with_catalog(scenario, Catalog::new(scenario))
    }

    pub(crate) fn with_catalog(scenario: &Scenario, catalog: Catalog) -> Self {
        let messages = scenario.message_count() as usize;
        let state = LedgerState {
            send_order: with_room(messages),
            published: 0,
            copies: with_room(messages * scenario.brokers.len()),
            accounts: scenario
                .job_ids()
                .map(|_| Account { entries: with_room(messages), ..Account::default() })
                .collect(),
            groups: scenario.groups.iter().map(GroupNotes::new).collect(),
            obstacles: vec![VecDeque::new(); scenario.brokers.len() + scenario.groups.len()],
            waiting: 0,
            clock: 0,
        };
        Self { plan: Arc::new(Plan::new(scenario, catalog)), state }
    }

    /// How many distinct messages have been sent.
    pub fn published(&self) -> u64 {
        self.state.published.into()
    }

    pub(crate) fn deliveries(&self) -> u64 {
        self.state.accounts.iter().map(|account| account.deliveries).sum()
    }

    pub(crate) fn was_sent(&self, message: MessageId) -> bool {
        self.state.send_order.get(message.index()).is_some_and(|place| *place > 0)
    }

    pub(crate) fn was_owed(&self, job: JobId, message: MessageId) -> bool {
        self.state.entry(job, message).owed
    }

    /// How many messages have yet to reach a job, and still can. Each job counts.
    pub(crate) fn waiting(&self) -> u64 {
        self.state.waiting
    }
}

impl LedgerState {
    fn entry(&self, job: JobId, message: MessageId) -> Entry {
        self.accounts[job.index()].entries.get(message.index()).copied().unwrap_or_default()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn entry_mut(&mut self, job: JobId, message: MessageId) -> &mut Entry {
        get_or_grow(&mut self.accounts[job.index()].entries, message.index())
    }

    fn lineage(&self, copy_id: u32) -> Lineage {
        self.copies.get(copy_id as usize).copied().unwrap_or_default()
    }

    #[cfg_attr(for_speed, inline(always))]
    fn seat(&mut self, worker: WorkerId) -> &mut Seat {
        get_or_grow(&mut self.accounts[worker.job.index()].seats, worker.seat.into())
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }
}

impl Plan {
    /// Which of the obstacle lists is this job's.
    fn tracker(&self, job: JobId) -> usize {
        let job = &self.jobs[job.index()];
        job.group.map_or(job.source.index(), |group| self.brokers.len() + group.index())
    }
}

fn obstacle_key(sequence: u32, copy_id: u32) -> u64 {
    u64::from(sequence) << 32 | u64::from(copy_id)
}
