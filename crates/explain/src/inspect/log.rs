//! The pages of Kafka topics and Kinesis streams.

use queuescope_core::{BrokerId, GroupId, Kafka, Kinesis, MessageCopy, Partitioner, Time};
use queuescope_format::words;

use super::Page;
use crate::sentence::{Sentence, counted, say, who};
use crate::topology::{groups_on, members};

impl Page<'_> {
    pub fn log(&mut self, id: BrokerId, log: &Kafka) -> &'static str {
        let partitions = self.in_force.partitions(id, log.partitions);
        self.set("Partitions", u64::from(partitions).into());
        self.set("Retention", log.retention.map_or("for ever".into(), Sentence::from));
        if let Some(bytes) = log.retention_bytes {
            self.set("Retention by size", say!("{} a partition", words::size(bytes)));
        }
        if log.partitioner == Partitioner::Librdkafka {
            self.set("Partitioner", "librdkafka’s".into());
        }
        self.set("Idempotent producers", if log.idempotence { "yes" } else { "no" }.into());
        self.set_chance("Lost writes", log.lost_write_rate);
        self.set_chance("Lost acks", log.lost_ack_rate);
        if log.metadata_refresh.0 > 0 {
            self.set("Metadata refresh", log.metadata_refresh.into());
        }
        self.set("Offset retention", log.offset_retention.into());
        self.rows(id, "Partition", partitions as usize);
        "Kafka topic"
    }

    pub fn stream(&mut self, id: BrokerId, stream: &Kinesis) -> &'static str {
        let store = self.world.store(id);
        let open = if store.open.is_empty() { 0..stream.shards as usize } else { store.open.clone() };
        self.set("Open shards", (open.len() as u64).into());
        self.set("Each takes", "1,000 records and 1 MiB a second".into());
        self.set("Retention", stream.retention.into());
        self.set("Records throttled", words::count(store.throttled).into());
        self.rows(id, "Shard", open.end);
        "Kinesis stream"
    }

    fn rows(&mut self, id: BrokerId, noun: &str, count: usize) {
        let (store, groups) = (self.world.store(id), groups_on(self.scenario, id));
        self.head("Holds", store.stored() as u64, "record", "records");
        for index in 0..count {
            let (start, records) = store.partitions.get(index).map_or((0, &[][..]), |part| (part.start, &part.records));
            let name = |offset: usize| Sentence::from(records[offset].0.message);
            let held = match records.len() - start {
                0 => "nothing".into(),
                1..=6 => Sentence::list((start..records.len()).map(name).collect()),
                count => say!("{} records, from {} to {}", count as u64, name(start), name(records.len() - 1)),
            };
            self.line(say!(
                "{} {} {} {}",
                noun,
                index as u64,
                if index < store.open.start { "is closed, and holds" } else { "holds" },
                held
            ));
            for group in &groups {
                if self.scenario.groups[group.index()].share().is_some() {
                    self.share_rows(*group, &records[start..]);
                    continue;
                }
                let cursor = self.world.cursor(*group, index);
                let place = match cursor.offset {
                    None => "has no cursor yet".into(),
                    Some(offset) if offset < start => "has its cursor at a record that is gone".into(),
                    Some(offset) if offset >= records.len() => "is up to date".into(),
                    Some(offset) => {
                        say!("has its cursor at {}, {} behind", name(offset), (records.len() - offset) as u64)
                    }
                };
                let owner =
                    match (self.standing.pause(*group, index), cursor.owner, &members(self.scenario, *group)[..]) {
                        (Some(pause), ..) => {
                            say!(
                                "paused for {}, last read by {}",
                                self.now - pause.since,
                                who(self.scenario, pause.last_reader)
                            )
                        }
                        (_, Some(worker), _) => who(self.scenario, worker),
                        (_, None, [job]) => (*job).into(),
                        _ => "with no reader".into(),
                    };
                self.line(say!("Group “{}” ({}) {}", self.scenario.groups[group.index()].name.as_str(), owner, place));
            }
        }
    }

    /// A share group has no owner and no one cursor: each of a partition's `records` stands alone.
    fn share_rows(&mut self, group: GroupId, records: &[(MessageCopy, Time)]) {
        let states = records.iter().map(|(copy, _)| (copy.message, self.standing.shared(group, *copy)));
        let open: Vec<_> = states.filter(|(_, state)| !state.finished).collect();
        let progress = match open.len() as u64 {
            0 => "is up to date".into(),
            count => say!("has {} to finish", counted(count, "record", "records")),
        };
        self.line(say!("Share group “{}” {}", self.scenario.groups[group.index()].name.as_str(), progress));
        for (message, state) in open {
            if let Some((holder, until)) = state.lock {
                let (name, delivery) = (who(self.scenario, holder), u64::from(state.deliveries));
                self.line(say!(
                    "{} is locked to {} for another {}, on delivery {}",
                    message,
                    name,
                    until - self.now,
                    delivery
                ));
            }
        }
    }
}
