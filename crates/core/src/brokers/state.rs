//! A broker during a run, as the engine sees it: by how it is written to and read, whoever makes it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::kafka::{Log, Producers, ShareGroup};
use super::kinesis::Stream;
use crate::catalog::Catalog;
use crate::journal::Journal;
use crate::leases::{LeasedQueue, Transfer};
use crate::rng::KeyedRng;
use crate::{BrokerId, Filter, MessageCopy, MessageId, Refusal, Scenario, Time, Writer};

/// Any vendor can supply a queue or a topic. The other three are the ways of reading a log that the engine knows.
// An explicit tag is quicker to read than one that the compiler folds into a field.
#[repr(u8)]
pub(crate) enum BrokerState<'a> {
    Queue(Box<dyn Queue + 'a>),
    Topic(Box<dyn Topic + 'a>),
    /// Read by consumer groups and share groups.
    Log(Log<'a>, Box<Producers<'a>>),
    /// Read by workers that lease its shards, and by Lambda.
    Stream(Stream<'a>),
    /// No scenario declares one as a broker, but workers read it as they would a queue.
    ShareGroup(Box<ShareGroup>),
}

impl<'a> BrokerState<'a> {
    #[inline]
    pub fn leased_queue(&mut self) -> Option<&mut (dyn LeasedQueue + 'a)> {
        match self {
            Self::Queue(queue) => Some(&mut **queue),
            Self::ShareGroup(group) => Some(&mut **group),
            Self::Topic(_) | Self::Log(..) | Self::Stream(_) => None,
        }
    }
}

/// What a vendor is given to make a broker's state.
pub(crate) struct Context<'a> {
    pub id: BrokerId,
    pub scenario: &'a Scenario,
    pub catalog: Catalog,
    /// Equal for brokers whose readers have the same role, so that compared lanes suffer the same random faults.
    pub rng: KeyedRng,
}

/// One message on its way into a broker. It is no larger than the broker allows.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub message: MessageId,
    pub from: Writer,
    /// How many records the message stands for.
    pub records: u32,
    /// How many messages share its call, itself included.
    pub call_size: u32,
}

/// A write met a quota, and the broker recorded nothing.
pub(crate) struct Throttled {
    /// 0 for a broker that has none.
    pub partition: u32,
}

/// A broker that is written to, and leases what it holds to workers.
pub(crate) trait Queue: LeasedQueue {
    /// Records that it accepted the message or refused it, unless it is throttled.
    fn send(&mut self, write: Write, journal: &mut Journal) -> Result<(), Throttled>;

    /// Whether the queue's own filter lets the message in.
    fn admits(&self, _: MessageId) -> bool {
        true
    }

    /// Takes a message over from another queue, along with its history. If it cannot, it returns false and is sent the
    /// message in the ordinary way.
    ///
    /// One that takes a message over records its `Fact::Removed` from the other queue. So a vendor that keeps this
    /// default must record that fact itself, when it gives a dead letter up.
    fn take_over(&mut self, _: &Transfer, _: &mut Journal) -> bool {
        false
    }

    /// Gives up its dead letters, each addressed to the queue that it came from.
    fn redrive(&mut self) -> Vec<Transfer> {
        Vec::new()
    }

    /// Counts what was published before `to` as acknowledged, and brings back what it has kept from then on.
    fn seek(&mut self, _to: Time, _: &mut Journal) {}

    /// Called whenever one of its workers comes up or goes down.
    fn set_has_consumers(&mut self, _has_consumers: bool, _now: Time) {}

    /// How many acknowledged messages it keeps.
    fn retained(&self, _now: Time) -> u64 {
        0
    }
}

/// A broker that copies. The engine writes what it accepts to each of its subscribers in turn, which are known here by
/// their places in [`Broker::subscribers`](crate::Broker::subscribers).
pub(crate) trait Topic {
    /// Returns the copy that it accepted, or `None` if it recorded a refusal.
    fn publish(&mut self, write: Write, journal: &mut Journal) -> Result<Option<MessageCopy>, Throttled>;

    /// Whether the topic's filter for its nth subscriber lets the message through.
    fn admits(&self, _nth: usize, _: MessageId) -> bool {
        true
    }

    /// Why its nth subscriber gets no copy, if the topic is what decides that.
    fn refusal(&self, _nth: usize, _: MessageId, _now: Time) -> Option<Refusal> {
        None
    }

    fn set_filter(&mut self, _subscriber: BrokerId, _: Option<&Filter>) {}

    /// How many messages it keeps.
    fn retained(&mut self, _now: Time) -> u64 {
        0
    }
}
