//! The facts that come of Lambda's pollers, and of its or a share group's giving up.

use super::LedgerState;
use super::plan::Plan;
use crate::collections::get_or_grow;
use crate::{Cause, JobId, MessageCopy, MessageId};

impl LedgerState {
    /// What waits for its batch to fill will be delivered whatever becomes of its copy, so it is a route of its own.
    pub(super) fn polled(&mut self, plan: &Plan, job: JobId, copy: MessageCopy, throttled: bool) {
        let hosted_jobs = &plan.jobs[job.index()].hosted_jobs;
        get_or_grow(&mut self.copies, copy.id.index()).threw = false;
        if throttled {
            hosted_jobs.iter().for_each(|job| self.entry_mut(*job, copy.message).failed = true);
            self.take_from_pollers(plan, job, copy);
        } else {
            *self.accounts[job.index()].gathered.entry(copy.id.0.into()).or_insert(0) += 1;
            self.open(hosted_jobs, copy.message);
        }
    }

    pub(super) fn take_from_pollers(&mut self, plan: &Plan, job: JobId, copy: MessageCopy) {
        let (gathered, copy_id) = (&mut self.accounts[job.index()].gathered, copy.id.0.into());
        let Some(times) = gathered.remove(&copy_id) else { return };
        if times > 1 {
            gathered.insert(copy_id, times - 1);
        }
        plan.jobs[job.index()].hosted_jobs.iter().for_each(|job| _ = self.close(*job, copy.message, None));
    }

    /// A log's readers share its copies, so whether the last delivery threw is taken from the job's own entry.
    pub(super) fn gave_up(&mut self, plan: &Plan, job: JobId, message: MessageId) {
        let host = &plan.jobs[job.index()];
        let cause = match self.entry(job, message).excuse {
            _ if !host.keeps_failures => Cause::SkippedAfterError,
            Some(Cause::SkippedAfterError) if host.on_log => Cause::HandlerFailed,
            _ => Cause::ReceivesUsedUp,
        };
        host.hosted_jobs.iter().for_each(|job| self.entry_mut(*job, message).excuse = Some(cause));
    }
}
