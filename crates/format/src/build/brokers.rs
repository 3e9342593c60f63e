//! Queues, topics and logs.

use queuescope_core::{
    Broker, BrokerId, DeadLetter, Duration, Kafka, Kinesis, Node, Partitioner, Sns, Sqs, Subscription, System,
};

use super::lambda::is_lambda;
use super::names::kind;
use super::{Builder, Wanted, filter, within};
use crate::entry::Entry;
use crate::error::{Checked, Error};
use crate::limits;

impl Builder<'_> {
    pub(super) fn add_brokers(&mut self) -> Checked<()> {
        let mut partitions = 0;
        for (at, entry) in self.names.brokers.clone().iter().enumerate() {
            let node = Node::Broker(BrokerId(at as u16));
            let system = match kind(entry) {
                "sqs" => System::Sqs(self.queue(entry, node)?),
                "sns" => System::Sns(self.topic(entry, node)?),
                "pubsub" => System::Pubsub(self.pubsub(entry, node)),
                "subscription" => System::PubsubSubscription(self.subscription(entry, node)?),
                "kinesis" => {
                    partitions += entry.amount("shards");
                    within(partitions, limits::PARTITIONS, "partitions and shards", &entry.path_of("shards"))?;
                    System::Kinesis(Kinesis {
                        shards: entry.amount("shards") as u32,
                        retention: entry.duration("retention"),
                    })
                }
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
            dead_letter: self.dead_letter(entry, node, "max_receives", Wanted::Queue)?,
            duplicate_rate: entry.rate("duplicate_rate"),
            reorder_rate: entry.rate("reorder_rate"),
            stale_deletes: entry.text("stale_delete") == "deletes",
            quotas: self.quotas(entry),
            internal: false,
        })
    }

    fn quotas(&self, broker: &Entry<'_>) -> bool {
        if broker.has("quotas") { broker } else { &self.top }.flag("quotas")
    }

    /// `limit` is the key that says after how many deliveries.
    pub(super) fn dead_letter(
        &mut self,
        entry: &Entry<'_>,
        node: Node,
        limit: &str,
        wanted: Wanted,
    ) -> Checked<Option<DeadLetter>> {
        if !entry.has("dead_letter") {
            let hint = "Name where such messages go, as in dead_letter = \"orders-dlq\".";
            entry.refuse(limit, "without `dead_letter`").map_err(|error| error.hint(hint))?;
            return Ok(None);
        }
        let target = self.names.find_enabled(entry, "dead_letter", wanted)?;
        // SQS-15
        if wanted == Wanted::Queue && self.names.entry(target).flag("fifo") != entry.flag("fifo") {
            let hint = "Make both queues FIFO, or neither.";
            return Err(entry.error("dead_letter", "must name a queue of the same type").hint(hint));
        }
        self.connect(node, target, entry.path_of("dead_letter"));
        let Node::Broker(queue) = target else { return Ok(None) };
        Ok(Some(DeadLetter { queue, max_receives: entry.amount(limit) as u32 }))
    }

    fn topic(&mut self, topic: &Entry<'_>, node: Node) -> Checked<Sns> {
        let (fifo, mut subscriptions) = (topic.flag("fifo"), Vec::new());
        for entry in topic.all("subscriptions") {
            let target = self.names.find(entry.name, &entry.path, Wanted::Subscriber).map_err(Error::on_key)?;
            let Some(target) = target.filter(|_| entry.enabled()) else { continue };
            let queue = self
                .subscriber(target, fifo)
                .map_err(|(predicate, hint)| Error::at(&entry.path, predicate).hint(hint).on_key())?;
            if matches!(target, Node::Job(_)) {
                entry.refuse("raw", "to Lambda, which always gets the envelope")?;
            }
            let filter = filter::read(entry.get("filter"), &entry, &entry.path_of("filter"))?;
            subscriptions.push(Subscription {
                queue,
                filter,
                created_at: entry.time("created_at"),
                raw: entry.flag("raw"),
            });
            // SNS-8
            if fifo && subscriptions.len() > 100 {
                return Err(Error::at(&entry.path, "is past the 100 subscriptions of a FIFO topic")
                    .hint("Remove some.")
                    .on_key());
            }
            self.connect(node, target, entry.path);
        }
        Ok(Sns { fifo, quotas: self.quotas(topic), subscriptions })
    }

    /// The queue that takes a subscriber's copies, or why it cannot subscribe and what to do (SNS-9).
    fn subscriber(&self, target: Node, fifo: bool) -> Result<BrokerId, (&'static str, &'static str)> {
        let (entry, use_a_queue) = (self.names.entry(target), "Subscribe a queue, and let the job read that.");
        match target {
            Node::Broker(_) if entry.flag("fifo") && !fifo => Err((
                "subscribes a FIFO queue to a standard topic, which SNS refuses",
                "Use a standard queue, or a FIFO topic.",
            )),
            Node::Broker(queue) => Ok(queue),
            _ if !is_lambda(entry) => Err(("subscribes a job that is not a Lambda function", use_a_queue)),
            _ if fifo => Err(("subscribes a function to a FIFO topic, which SNS refuses", use_a_queue)),
            _ => self
                .event_queue(entry.name)
                .ok_or(("subscribes a function that has another input", "Remove its `from`.")),
        }
    }
}

fn log(entry: &Entry<'_>) -> Kafka {
    let java = entry.text("partitioner") == "java";
    Kafka {
        partitions: entry.amount("partitions") as u32,
        retention: entry.optional("retention").map(Duration),
        retention_bytes: entry.optional("retention_bytes"),
        segment: entry.duration("segment"),
        segment_bytes: entry.amount("segment_bytes"),
        retention_check: entry.duration("retention_check"),
        partitioner: if java { Partitioner::Java } else { Partitioner::Librdkafka },
        metadata_refresh: entry.duration("metadata_refresh"),
        offset_retention: entry.duration("offset_retention"),
        // KAF-2
        idempotence: if entry.has("idempotence") { entry.flag("idempotence") } else { java },
        lost_write_rate: entry.rate("lost_write_rate"),
        lost_ack_rate: entry.rate("lost_ack_rate"),
    }
}
