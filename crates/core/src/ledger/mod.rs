//! Judges what became of each message, from the facts alone.
//!
//! For each job and message it counts effects and open *routes*: writes on their way, copies that the job may yet be
//! given, and deliveries that its workers hold. A route opens before the one that leads to it closes, so the verdict is
//! sound after any fact. A message with no effect is pending while it has a route, and missed once it has none.

mod blockers;
mod causes;
mod fold;
mod judge;
mod plan;
mod pollers;
mod repeats;
mod state;

use alloc::sync::Arc;

use crate::catalog::Catalog;
use crate::{Fact, JobId, MessageId, Scenario, Sink, Time};
use plan::Plan;
use state::LedgerState;

/// The one place where a message's fate, and the cause of it, are decided.
///
/// Give it the facts of one run of its scenario through [`Sink::record`], from the first and in order. Only lanes that
/// share no broker or job may be interleaved differently. Between any two facts it can be asked for a
/// [`verdict`](Ledger::verdict) or a [`tally`](Ledger::tally), which is how a page shows fates at its playhead. A clone
/// carries on by itself. The facts of another scenario may make it panic.
#[derive(Clone)]
pub struct Ledger {
    plan: Arc<Plan>,
    state: LedgerState,
}

impl Ledger {
    pub fn new(scenario: &Scenario) -> Self {
        Self::with_catalog(scenario, Catalog::new(scenario))
    }

    pub(crate) fn with_catalog(scenario: &Scenario, catalog: Catalog) -> Self {
        Self { plan: Arc::new(Plan::new(scenario, catalog)), state: LedgerState::new(scenario) }
    }

    /// How many distinct messages have been sent.
    pub fn published(&self) -> u64 {
        self.state.published.into()
    }

    pub(crate) fn deliveries(&self) -> u64 {
        self.state.jobs.iter().map(|job| job.deliveries).sum()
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

impl Sink for Ledger {
    fn record(&mut self, _: Time, fact: &Fact) {
        self.apply(fact);
    }
}
