//! What every broker hands to a worker.

use crate::{Duration, MessageCopy, Time};

/// A retry comes at least this long after the attempt before it, so that no loop can stop the clock.
pub(crate) const SHORTEST_RETRY: Duration = Duration::millis(1);

#[derive(Clone, Copy)]
pub(crate) struct Delivery {
    pub copy: MessageCopy,
    pub attempt: u32,
    pub lease_until: Option<Time>,
    /// The partition or FIFO group within which order is promised.
    pub sequence: Option<u32>,
    pub receipt: Receipt,
}

/// What the worker shows the broker when it comes back about a delivery.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    /// Where the broker keeps the message.
    pub place: u32,
    /// Tells this receipt from one that has superseded it.
    pub epoch: u32,
}
