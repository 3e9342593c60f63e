//! Live changes in order of time: each must be one that the vendor would allow after those before it.

use queuescope_core::{Change, Duration, Input, System, Time};

use super::lambda::check_timeout;
use super::{Builder, within};
use crate::error::{Checked, Error};
use crate::limits;

const CURSORS: &str = "partitions times their readers";

impl Builder<'_> {
    /// Each change comes with its time and the path of its event's `set`.
    pub(super) fn check_changes(&mut self, changes: &[(Time, Change, String)]) -> Checked<()> {
        let (mut sizes, mut leases) = (Vec::new(), Vec::new());
        for broker in &self.scenario.brokers {
            let (size, lease) = match &broker.system {
                System::Kafka(log) => (log.partitions, None),
                System::Kinesis(stream) => (stream.shards, None),
                System::Sqs(queue) => (0, (!queue.internal).then_some(queue.visibility_timeout)),
                _ => (0, None),
            };
            sizes.push(size);
            leases.push(lease);
        }
        let mut partitions: u64 = sizes.iter().map(|size| u64::from(*size)).sum();
        let mut workers: u64 = self.scenario.jobs.iter().map(|job| u64::from(job.workers)).sum();
        let (mut readers, mut cursors) = (vec![0; sizes.len()], 0);
        for (id, entry) in self.scenario.job_ids().zip(&self.names.jobs) {
            let log = self.scenario.source(id).index();
            let lanes = if entry.has("inside") { 0 } else { entry.amount("parallelization") };
            readers[log] += lanes;
            cursors += lanes * u64::from(sizes[log]);
            within(cursors, limits::CURSORS, CURSORS, &entry.path_of("from"))?;
        }

        for (nth, (at, change, path)) in changes.iter().enumerate() {
            match *change {
                Change::Workers(job, count) => {
                    let seats = &mut self.seats[job.index()];
                    workers += u64::from(count.saturating_sub(*seats));
                    *seats = count.max(*seats);
                    within(workers, limits::WORKERS, "workers", path)?;
                }
                Change::Partitions(log, count) => {
                    let before = std::mem::replace(&mut sizes[log.index()], count);
                    let added = if let System::Kinesis(_) = self.scenario.broker(log).system {
                        let today =
                            changes[..nth].iter().rev().take_while(|(then, ..)| *at - *then < Duration::days(1));
                        let calls =
                            today.filter(|(_, other, _)| matches!(other, Change::Partitions(same, _) if *same == log));
                        check_reshard(before, count, calls.count(), path)?;
                        count
                    } else if count < before {
                        // KAF-8
                        let predicate = format!("lowers a topic's partitions from {before} to {count}");
                        return Err(
                            Error::at(path, &predicate).hint("Kafka can add partitions, but never remove them.")
                        );
                    } else {
                        count - before
                    };
                    partitions += u64::from(added);
                    cursors += u64::from(added) * readers[log.index()];
                    within(partitions, limits::PARTITIONS, "partitions", path)?;
                    within(cursors, limits::CURSORS, CURSORS, path)?;
                }
                Change::Timeout(job, length) => {
                    if let Input::Queue(queue) = self.scenario.job(job).input {
                        leases[queue.index()].map_or(Ok(()), |lease| check_timeout(length, lease, path))?;
                    }
                }
                // SQS does not look at who reads a queue, so it allows any.
                Change::VisibilityTimeout(queue, length) => leases[queue.index()] = Some(length),
                _ => {}
            }
        }
        Ok(())
    }
}

/// KIN-11.
fn check_reshard(before: u32, count: u32, calls_today: usize, path: &str) -> Checked<()> {
    if count > 2 * before || 2 * count < before {
        let hint = format!("One step can go to between {} and {}. Take several.", before.div_ceil(2), 2 * before);
        return Err(Error::at(path, &format!("takes a stream from {before} to {count} shards")).hint(&hint));
    }
    if calls_today >= 10 {
        return Err(Error::at(path, "is the eleventh resharding within 24 h").hint("Kinesis allows ten."));
    }
    Ok(())
}
