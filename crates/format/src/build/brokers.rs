//! Queues, topics and logs.

use queuescope_core::{
    Broker, BrokerId, DeadLetter, Duration, Kafka, Node, Partitioner, Sns, Sqs, Subscription, System,
};

use super::{Builder, Wanted, filter, within};
use crate::entry::Entry;
use crate::error::{Checked, Error};
use crate::limits;
use crate::path::split;

impl Builder<'_> {
    pub(super) fn add_brokers(&mut self) -> Checked<()> {
        let mut partitions = 0;
        for (at, entry) in self.names.brokers.clone().iter().enumerate() {
            let node = Node::Broker(BrokerId(at as u16));
            let system = match split(&entry.path).0 {
                "sqs" => System::Sqs(self.queue(entry, node)?),
                "sns" => System::Sns(self.topic(entry, node)?),
                _ => {
                    partitions += entry.amount("partitions");
                    within(partitions, limits::PARTITIONS, "partitions", &entry.path_of("partitions"))?;
                    System::Kafka(log(entry))
                }
            };
            self.scenario.brokers.push(Broker { name: entry.name.into(), label: entry.label("label"), system });
        }
        Ok(())
    }

    fn queue(&mut self, entry: &Entry<'_>, node: Node) -> Checked<Sqs> {
        let fifo = entry.flag("fifo");
        for key in ["duplicate_rate", "reorder_rate", "stale_delete"] {
            if fifo && entry.optional(key) != Some(0) {
                entry.refuse(key, "to a FIFO queue")?;
            }
        }
        Ok(Sqs {
            fifo,
            visibility_timeout: entry.duration("visibility_timeout"),
            retention: entry.duration("retention"),
            delay: entry.duration("delay"),
            dead_letter: self.dead_letter(entry, node)?,
            duplicate_rate: entry.rate("duplicate_rate"),
            reorder_rate: entry.rate("reorder_rate"),
            stale_deletes: entry.text("stale_delete") == "deletes",
        })
    }

    fn dead_letter(&mut self, entry: &Entry<'_>, node: Node) -> Checked<Option<DeadLetter>> {
        if !entry.has("dead_letter") {
            let hint = "Name the queue that gets such messages, as in dead_letter = \"orders-dlq\".";
            entry.refuse("max_receives", "without `dead_letter`").map_err(|error| error.hint(hint))?;
            return Ok(None);
        }
        let target = self.names.find_enabled(entry, "dead_letter", Wanted::Queue)?;
        // SQS-15
        if self.names.entry(target).flag("fifo") != entry.flag("fifo") {
            let hint = "Make both queues FIFO, or neither.";
            return Err(entry.error("dead_letter", "must name a queue of the same type").hint(hint));
        }
        self.connect(node, target, entry.path_of("dead_letter"));
        let Node::Broker(queue) = target else { return Ok(None) };
        Ok(Some(DeadLetter { queue, max_receives: entry.amount("max_receives") as u32 }))
    }

    fn topic(&mut self, topic: &Entry<'_>, node: Node) -> Checked<Sns> {
        let mut subscriptions = Vec::new();
        for entry in topic.all("subscriptions") {
            if self.names.jobs.iter().any(|job| job.name == entry.name) {
                let hint = "Subscribe a queue, and let the job read that.";
                return Err(Error::unsupported(&entry.path, "a Lambda subscriber").hint(hint).on_key());
            }
            let target = self.names.find(entry.name, &entry.path, Wanted::Queue).map_err(Error::on_key)?;
            let Some(target @ Node::Broker(queue)) = target.filter(|_| entry.enabled()) else { continue };
            // SNS-9
            if self.names.entry(target).flag("fifo") {
                let predicate = "subscribes a FIFO queue to a standard topic, which SNS refuses";
                return Err(Error::at(&entry.path, predicate).hint("Use a standard queue.").on_key());
            }
            let filter = filter::read(entry.get("filter"), &entry, &entry.path_of("filter"))?;
            subscriptions.push(Subscription { queue, filter, created_at: entry.time("created_at") });
            self.connect(node, target, entry.path);
        }
        Ok(Sns { subscriptions })
    }
}

fn log(entry: &Entry<'_>) -> Kafka {
    Kafka {
        partitions: entry.amount("partitions") as u32,
        retention: entry.optional("retention").map(Duration),
        retention_bytes: entry.optional("retention_bytes"),
        segment: entry.duration("segment"),
        segment_bytes: entry.amount("segment_bytes"),
        retention_check: entry.duration("retention_check"),
        partitioner: if entry.text("partitioner") == "java" { Partitioner::Java } else { Partitioner::Librdkafka },
    }
}
