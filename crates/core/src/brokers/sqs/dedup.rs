//! How FIFO queues and topics know a repeated send.

use crate::collections::{Map, MinQueue};
use crate::{Duration, Time};

const DEDUP_WINDOW: Duration = Duration::minutes(5);

#[derive(Default)]
pub(crate) struct Dedup {
    recent_ids: Map,
    window_ends: MinQueue,
}

impl Dedup {
    /// FIFO-2, FIFO-4: the window covers the whole queue, outlives a delete, and is not restarted by a repeat.
    pub fn is_repeat(&mut self, dedup_id: u32, now: Time) -> bool {
        while let Some((_, id)) = self.window_ends.pop_due(now) {
            self.recent_ids.remove(&u64::from(id));
        }
        let repeat = self.recent_ids.insert(dedup_id.into(), 0).is_some();
        if !repeat {
            // Sends come before expiries, so the window still holds at its last instant.
            self.window_ends.push((now + DEDUP_WINDOW + Duration::INSTANT).0, dedup_id);
        }
        repeat
    }
}
