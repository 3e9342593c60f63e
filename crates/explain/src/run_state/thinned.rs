//! A copy of a world with only what a picture shows: every count, and the few messages that are in view.

use std::collections::VecDeque;
use std::rc::Rc;

use queuescope_core::{JobId, Ledger, MessageId, Scenario, Time, Verdict};
use queuescope_format::Series;

use super::{BrokerState, GroupState, JobState, Partition, RunState, WorkerState};

/// More than a tray or a row of a log has room for.
const IN_VIEW: usize = 64;
/// At least as many partitions as are given a row.
const ROWS: usize = 8;
/// A job that is owed more shows a bar, and names only its first few.
const MOST_CELLS: usize = 256;

/// What a thinned world can no longer work out.
#[derive(Default)]
pub struct Precomputed {
    /// For each job, of the messages that it still lists as owed.
    verdicts: Vec<Vec<Option<Verdict>>>,
    /// The records that each series counts, and when the oldest arrived.
    pub backlogs: Vec<(Series, (u64, Option<Time>))>,
}

impl RunState {
    pub fn verdict(&self, job: JobId, message: MessageId) -> Option<Verdict> {
        match self.kept.verdicts.get(job.index()) {
            Some(verdicts) => verdicts[self.jobs[job.index()].owed.iter().position(|owed| *owed == message)?],
            None => self.ledger.verdict(job, message),
        }
    }

    /// The copy, and about how many items it holds.
    pub fn thinned(&self, scenario: &Scenario, blank: &Rc<Ledger>) -> (RunState, usize) {
        let (mut brokers, mut groups, mut jobs, mut kept) =
            (Vec::new(), Vec::new(), Vec::new(), Precomputed::default());
        let mut items = 0;
        for (id, store) in self.brokers.iter().enumerate() {
            let mut partitions = Vec::new();
            for (index, partition) in store.partitions.iter().enumerate() {
                let mut wanted = Vec::new();
                if index < ROWS {
                    wanted = vec![partition.start, partition.end().saturating_sub(IN_VIEW)];
                    for (group, readers) in scenario.groups.iter().zip(&self.groups) {
                        if group.log.index() == id {
                            wanted.push(readers.cursors.get(index).and_then(|cursor| cursor.offset).unwrap_or(0));
                        }
                    }
                }
                items += 2 + wanted.len() * IN_VIEW / 4;
                partitions.push(partition.thinned(&wanted));
            }
            let inbox: VecDeque<_> = store.inbox.iter().take(IN_VIEW).copied().collect();
            items += 8 + inbox.len();
            let (left_out, open) = (store.inbox.len() - inbox.len(), store.open.clone());
            brokers.push(BrokerState { inbox, left_out, partitions, open, places: Vec::new(), ..*store });
        }
        for (group, readers) in scenario.groups.iter().zip(&self.groups) {
            let mut thin = GroupState {
                rebalancing: readers.rebalancing,
                cursors: readers.cursors.clone(),
                ..GroupState::default()
            };
            for (claims, partition) in readers.claims.iter().zip(&self.store(group.log).partitions).take(ROWS) {
                let first = partition.end().saturating_sub(IN_VIEW);
                thin.claims_from.push(first);
                thin.claims.push(claims.get(first..).unwrap_or_default().to_vec());
            }
            items += thin.cursors.len() + thin.claims.len() * IN_VIEW / 2;
            groups.push(thin);
        }
        for id in scenario.job_ids() {
            let crew = self.jobs[id.index()].thinned();
            kept.verdicts.push(crew.owed.iter().map(|message| self.ledger.verdict(id, *message)).collect());
            items += 8 + crew.seats.iter().map(|seat| 2 + seat.hands.len() / 8).sum::<usize>() + crew.owed.len() / 4;
            jobs.push(crew);
        }
        let (ledger, bill, producers) = (blank.clone(), self.bill.clone(), self.producers.clone());
        (RunState { ledger, bill, producers, brokers, groups, jobs, kept }, items)
    }
}

impl Partition {
    /// Keeps a row of records from each of the `wanted` offsets.
    fn thinned(&self, wanted: &[usize]) -> Self {
        let mut thin = Self { start: self.start, quota: self.quota, ..Self::default() };
        let mut next = 0;
        while let Some(from) = wanted.iter().filter(|from| **from + IN_VIEW > next).min() {
            for offset in next.max(*from)..self.end().min(from + IN_VIEW) {
                thin.offsets.push(offset);
                thin.records.push(self.records[offset]);
            }
            next = from + IN_VIEW;
        }
        if !wanted.is_empty() {
            thin.segments = self.segments[self.segments.len().saturating_sub(IN_VIEW)..].to_vec();
        }
        thin.offsets.push(self.end());
        thin
    }
}

impl JobState {
    fn thinned(&self) -> Self {
        let listed = if self.owed.len() > MOST_CELLS { IN_VIEW } else { self.owed.len() };
        // The card counts what the fullest hands hold.
        let mut fullest = self.seats.iter().map(|seat| seat.hands.len()).max();
        let seats = self.seats.iter().map(|seat| {
            let held = fullest.take_if(|most| *most == seat.hands.len()).unwrap_or(listed);
            WorkerState { hands: seat.hands.iter().take(held).copied().collect(), ..*seat }
        });
        Self { seats: seats.collect(), owed: self.owed[..listed].to_vec(), acks: self.acks }
    }
}
