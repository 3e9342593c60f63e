//! The facts that come of Lambda's pollers, and of its or a share group's giving up.

use super::Books;
use super::plan::Plan;
use crate::collections::reach;
use crate::{Cause, JobId, MessageId, Parcel};

impl Books {
    /// What waits for its batch to fill will be delivered whatever becomes of its copy, so it is a route of its own.
    pub(super) fn polled(&mut self, plan: &Plan, job: JobId, parcel: Parcel, throttled: bool) {
        let household = &plan.jobs[job.index()].household;
        reach(&mut self.copies, parcel.copy.index()).threw = false;
        if throttled {
            household.iter().for_each(|job| self.entry_mut(*job, parcel.message).failed = true);
            self.take_from_pollers(plan, job, parcel);
        } else {
            *self.accounts[job.index()].gathered.entry(parcel.copy.0.into()).or_insert(0) += 1;
            self.open(household, parcel.message);
        }
    }

    pub(super) fn take_from_pollers(&mut self, plan: &Plan, job: JobId, parcel: Parcel) {
        let (gathered, copy) = (&mut self.accounts[job.index()].gathered, parcel.copy.0.into());
        let Some(times) = gathered.remove(&copy) else { return };
        if times > 1 {
            gathered.insert(copy, times - 1);
        }
        plan.jobs[job.index()].household.iter().for_each(|job| _ = self.close(*job, parcel.message, None));
    }

    /// A log's readers share its copies, so whether the last delivery threw is taken from the job's own entry.
    pub(super) fn gave_up(&mut self, plan: &Plan, job: JobId, message: MessageId) {
        let host = &plan.jobs[job.index()];
        let cause = match self.entry(job, message).excuse {
            _ if !host.keeps_failures => Cause::SkippedAfterError,
            Some(Cause::SkippedAfterError) if host.on_log => Cause::HandlerFailed,
            _ => Cause::ReceivesUsedUp,
        };
        host.household.iter().for_each(|job| self.entry_mut(*job, message).excuse = Some(cause));
    }
}
