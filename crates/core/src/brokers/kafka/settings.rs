//! A Kafka topic as a scenario declares it.

use crate::brokers::Vendor;
use crate::{Capabilities, Duration, Ordering, Partitions, Prices, Product, RandomFault, Rate, Resizing, Shape};

pub(crate) const SHARE_GROUP: Product = Product { rank: 11, name: "share group" };

#[derive(Clone, Debug, PartialEq)]
pub struct Kafka {
    pub partitions: u32,
    /// `None` keeps records for ever.
    pub retention: Option<Duration>,
    pub retention_bytes: Option<u64>,
    pub segment: Duration,
    pub segment_bytes: u64,
    pub retention_check: Duration,
    pub partitioner: Partitioner,
    /// How long classic consumers take to notice added partitions.
    pub metadata_refresh: Duration,
    pub offset_retention: Duration,
    /// Whether producers number their writes, so that a retry neither repeats nor reorders (KAF-9).
    pub idempotence: bool,
    pub lost_write_rate: Rate,
    pub lost_ack_rate: Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Partitioner {
    Java,
    Librdkafka,
}

impl Vendor for Kafka {
    fn capabilities(&self) -> Capabilities {
        // librdkafka takes an empty key for none, and then picks a partition at random.
        let scatters = self.partitioner == Partitioner::Librdkafka;
        Capabilities {
            product: Some(Product { rank: 10, name: "Kafka" }),
            retention: self.retention,
            ordering: Ordering::ByPartition { across_resizes: false },
            partitions: Some(Partitions {
                field: "partitions",
                count: self.partitions,
                initial: 'P',
                resizing: Resizing::Adds,
                write_quota: false,
                segment: Some(self.segment),
                consumer_groups: true,
            }),
            uses_chance: self.lost_ack_rate.is_possible() || self.lost_write_rate.is_possible() || scatters,
            random_faults: &[RandomFault::LostAck, RandomFault::LostWrite],
            ..Capabilities::of(Shape::Log, super::LARGEST_MESSAGE)
        }
    }

    fn is_priced(&self, prices: &Prices) -> bool {
        prices.kafka_cluster_hour > 0
    }
}
