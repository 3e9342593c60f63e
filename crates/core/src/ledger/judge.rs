//! From the state to a fate and its cause.

use core::ops::Range;

use super::{Entry, Ledger, obstacle_key};
use crate::{Cause, Fate, JobId, JobReport, MessageId, Verdict, WorkerId};

/// Of the reasons to be pending, the first that fits counts.
const WAITS: [Cause; 4] = [Cause::JobDown, Cause::Retrying, Cause::Blocked, Cause::Backlog];

impl Ledger {
    /// `None` when the job is not owed the message.
    #[cfg_attr(for_speed, inline(always))]
    pub fn verdict(&self, job: JobId, message: MessageId) -> Option<Verdict> {
        let entry = Some(self.state.entry(job, message)).filter(|entry| entry.owed)?;
        let cause = match entry.effects {
            0 => Some(self.why_no_effect(job, message)),
            1 => None,
            _ => entry.cause,
        };
        // A filter may have changed while the message was on its way.
        let unwanted = cause == Some(Cause::Filtered) && !self.plan.jobs[job.index()].wants_all;
        (!unwanted).then_some(Verdict { effects: entry.effects, cause })
    }

    /// Why `job` would miss the message if `by` acknowledged it now, before it has had its effect there.
    pub fn cause_if_acknowledged(&self, job: JobId, message: MessageId, by: WorkerId) -> Cause {
        self.state.cause_if_acknowledged(&self.plan, job, message, by)
    }

    pub fn tally(&self, job: JobId) -> JobReport {
        self.tally_of(job, 0..u32::MAX)
    }

    /// Fates and causes count only these messages. Deliveries, invocations and `out_of_order` are the job's whole.
    pub fn tally_of(&self, job: JobId, messages: Range<u32>) -> JobReport {
        let account = &self.state.accounts[job.index()];
        let mut report =
            JobReport { deliveries: account.deliveries, out_of_order: account.out_of_order, ..JobReport::default() };
        report.invocations = self.plan.jobs[job.index()].lambda.then_some(account.invocations);
        let mut causes = [0; Cause::ALL.len()];
        let messages = messages.start..messages.end.min(account.entries.len() as u32);
        for verdict in messages.filter_map(|message| self.verdict(job, MessageId(message))) {
            report.owed += 1;
            report.effects += u64::from(verdict.effects);
            *match verdict.fate() {
                Fate::Once => &mut report.once,
                Fate::Duplicated => &mut report.duplicated,
                Fate::Missed => &mut report.missed,
                Fate::DeadLettered => &mut report.dead_lettered,
                Fate::Pending => &mut report.pending,
            } += 1;
            if let Some(cause) = verdict.cause {
                causes[cause as usize] += 1;
            }
        }
        report.causes = Cause::ALL.iter().copied().zip(causes).filter(|(_, count)| *count > 0).collect();
        report
    }

    /// Looks at the job itself, and at every job upstream that has not passed the message on.
    fn why_no_effect(&self, job: JobId, message: MessageId) -> Cause {
        let (mut wait, mut loss) = (None, None);
        for &holder in self.plan.jobs[job.index()].upstream.iter().chain([&job]) {
            let entry = self.state.entry(holder, message);
            if entry.effects > 0 {
                continue;
            }
            if entry.routes > 0 {
                let fits = [self.is_down(job) || self.is_down(holder), entry.failed, self.is_blocked(holder, &entry)];
                let rank = fits.iter().position(|fits| *fits).unwrap_or(fits.len());
                wait = Some(rank.min(wait.unwrap_or(rank)));
            } else if let Some(mut cause) = entry.cause {
                let on_queue = !self.plan.jobs[holder.index()].on_log;
                if cause == Cause::ReceivesUsedUp && on_queue && self.state.lineage(entry.copy_id).threw {
                    cause = Cause::HandlerFailed;
                }
                // Being taken by another job upstream is no loss if that job passed it on.
                let telling = holder == job || cause != Cause::TakenByOtherJob;
                loss = loss.max(Some((cause.fate() == Fate::DeadLettered, telling, entry.stamp, cause)));
            }
        }
        wait.map(|rank| WAITS[rank]).or(loss.map(|(.., cause)| cause)).unwrap_or(Cause::Backlog)
    }

    fn is_down(&self, job: JobId) -> bool {
        self.state.accounts[self.plan.jobs[job.index()].host.index()].workers_up == 0
    }

    fn is_blocked(&self, job: JobId, entry: &Entry) -> bool {
        let sequence = self.state.lineage(entry.copy_id).sequence;
        let obstacles = &self.state.obstacles[self.plan.tracker(job)];
        let (Ok(first) | Err(first)) = obstacles.binary_search(&obstacle_key(sequence, 0));
        obstacles.get(first).is_some_and(|key| *key < obstacle_key(sequence, entry.copy_id))
    }
}
