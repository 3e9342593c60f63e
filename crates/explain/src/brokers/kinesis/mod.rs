//! Amazon Kinesis Data Streams.

use queuescope_core::{Fact, Kinesis, Scenario, Time};

use super::{AckWords, Product, Vendor, Vocabulary};
use crate::narration::{Remark, Subject};
use crate::sentence::{counted, group_members, say};

const VOCABULARY: Vocabulary = Vocabulary {
    partition_noun: "shard",
    partition_prefix: "S",
    product: Some(Product { rank: 40, name: "Kinesis" }),
    noun: "the stream",
    ack: AckWords::CURSOR,
    ..Vocabulary::NEUTRAL
};

impl Vendor for Kinesis {
    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn narrate(&self, scenario: &Scenario, at: Time, fact: &Fact) -> Option<Remark> {
        Some(match *fact {
            Fact::ReadDelayed { group, until, .. } => {
                let readers = group_members(scenario, group);
                Subject::Throttle.remark(say!("{} hit the shard’s read limit, and must wait {}.", readers, until - at))
            }
            Fact::Resharded { count, .. } => {
                let shards = counted(count.into(), "new shard", "new shards");
                Subject::Rebalance.remark(say!("New records now go to {}. The old ones stay where they are.", shards))
            }
            _ => return None,
        })
    }
}
