//! A Kinesis stream as a scenario declares it.

use crate::brokers::Vendor;
use crate::{Capabilities, Duration, Ordering, Partitions, Product, Resizing, Shape};

#[derive(Clone, Debug, PartialEq)]
pub struct Kinesis {
    pub shards: u32,
    pub retention: Duration,
}

impl Vendor for Kinesis {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            product: Some(Product { rank: 40, name: "Kinesis" }),
            retention: Some(self.retention),
            // KIN-12: a shard is read only after its parents.
            ordering: Ordering::ByPartition { across_resizes: true },
            partitions: Some(Partitions {
                field: "shards",
                count: self.shards,
                initial: 'S',
                resizing: Resizing::Replaces,
                write_quota: true,
                segment: None,
                consumer_groups: false,
            }),
            ..Capabilities::of(Shape::Log, super::LARGEST_MESSAGE)
        }
    }
}
