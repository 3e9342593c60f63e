//! A copy of a world with only what a picture shows: every count, and the few messages that are in view.

use queuescope_core::{JobId, MessageId, Scenario, Time, Verdict};
use queuescope_format::Series;

use super::{Crew, Partition, Readers, Seat, Store, World};

/// More than a tray or a row of a log has room for.
const IN_VIEW: usize = 64;
/// At least as many partitions as are given a row.
const ROWS: usize = 8;
/// A job that is owed more shows a bar, and names only its first few.
const MOST_CELLS: usize = 256;

/// What a thinned world can no longer work out.
#[derive(Clone, Default)]
pub struct Kept {
    /// For each job, of the messages that it still lists as owed.
    verdicts: Vec<Vec<Option<Verdict>>>,
    /// The records that each series counts, and when the oldest arrived.
    pub backlogs: Vec<(Series, (u64, Option<Time>))>,
}

impl World {
    pub fn verdict(&self, job: JobId, message: MessageId) -> Option<Verdict> {
        match self.kept.verdicts.get(job.index()) {
            Some(verdicts) => verdicts[self.jobs[job.index()].owed.iter().position(|owed| *owed == message)?],
            None => self.ledger.verdict(job, message),
        }
    }

    /// The copy, which can take no more facts, and about how many items it holds. `blank` is the world before any.
    pub fn thinned(&self, scenario: &Scenario, blank: &World) -> (World, usize) {
        let mut thin = World { bill: self.bill.clone(), producers: self.producers.clone(), ..blank.clone() };
        let mut items = 0;
        for (id, (store, thin)) in self.brokers.iter().zip(&mut thin.brokers).enumerate() {
            let groups = || scenario.groups.iter().zip(&self.groups).filter(|(group, _)| group.log.index() == id);
            let partitions = store.partitions.iter().enumerate().map(|(index, partition)| {
                let cursors = groups().filter_map(|(_, readers)| readers.cursors.get(index)?.offset);
                partition.thinned((index < ROWS).then(|| cursors.collect()))
            });
            *thin = Store {
                inbox: store.inbox.iter().take(IN_VIEW).copied().collect(),
                left_out: store.inbox.len().saturating_sub(IN_VIEW),
                partitions: partitions.collect(),
                open: store.open.clone(),
                places: Vec::new(),
                ..*store
            };
            items += thin.inbox.len() + thin.partitions.iter().map(|it| 2 + it.records.len() / 2).sum::<usize>() + 8;
        }
        for ((group, readers), thin) in scenario.groups.iter().zip(&self.groups).zip(&mut thin.groups) {
            *thin =
                Readers { rebalancing: readers.rebalancing, cursors: readers.cursors.clone(), ..Readers::default() };
            for (claims, partition) in readers.claims.iter().zip(&self.store(group.log).partitions).take(ROWS) {
                let first = partition.end().saturating_sub(IN_VIEW);
                thin.claims_from.push(first);
                thin.claims.push(claims.get(first..).unwrap_or_default().to_vec());
            }
            items += thin.cursors.len() + thin.claims.len() * IN_VIEW / 2;
        }
        for (id, crew) in scenario.job_ids().zip(&self.jobs) {
            let crew = crew.thinned();
            thin.kept.verdicts.push(crew.owed.iter().map(|message| self.ledger.verdict(id, *message)).collect());
            items += crew.seats.iter().map(|seat| 2 + seat.hands.len() / 8).sum::<usize>() + crew.owed.len() / 4 + 8;
            thin.jobs[id.index()] = crew;
        }
        (thin, items)
    }
}

impl Partition {
    /// A partition with a row keeps its newest records, and those that its `cursors` come to next.
    fn thinned(&self, cursors: Option<Vec<usize>>) -> Self {
        let mut thin = Self { start: self.start, quota: self.quota, ..Self::default() };
        if let Some(mut wanted) = cursors {
            wanted.extend([self.start, self.end().saturating_sub(IN_VIEW)]);
            let mut next = 0;
            while let Some(from) = wanted.iter().copied().min() {
                wanted.retain(|offset| *offset != from);
                for offset in from.max(next)..self.end().min(from + IN_VIEW) {
                    thin.offsets.push(offset);
                    thin.records.push(self.records[offset]);
                }
                next = from + IN_VIEW;
            }
            thin.segments = self.segments[self.segments.len().saturating_sub(IN_VIEW)..].to_vec();
        }
        thin.offsets.push(self.end());
        thin
    }
}

impl Crew {
    fn thinned(&self) -> Self {
        let listed = if self.owed.len() > MOST_CELLS { IN_VIEW } else { self.owed.len() };
        // The card counts what the fullest hands hold.
        let mut fullest = self.seats.iter().map(|seat| seat.hands.len()).max();
        let seats = self.seats.iter().map(|seat| {
            let held = fullest.take_if(|most| *most == seat.hands.len()).unwrap_or(listed);
            Seat { hands: seat.hands.iter().take(held).copied().collect(), ..*seat }
        });
        Self { seats: seats.collect(), owed: self.owed[..listed].to_vec(), acks: self.acks }
    }
}
