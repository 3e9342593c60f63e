//! How FIFO queues and topics recognise a repeated send.

use crate::collections::{MinQueue, Set};
use crate::{Duration, Time};

const WINDOW: Duration = Duration::minutes(5);

#[derive(Default)]
pub(crate) struct Dedup {
    recent_ids: Set<u32>,
    window_ends: MinQueue<(Time, u32)>,
}

impl Dedup {
    /// FIFO-2, FIFO-4: the window covers the whole queue, outlives a delete, and is not restarted by a repeat.
    pub fn is_repeat(&mut self, dedup_id: u32, now: Time) -> bool {
        while let Some((_, id)) = self.window_ends.pop_due(now) {
            self.recent_ids.remove(&id);
        }
        let is_new = self.recent_ids.insert(dedup_id);
        if is_new {
            // Within an instant sends come before expiries, so the window includes its last instant.
            self.window_ends.push((now + WINDOW + Duration::INSTANT, dedup_id));
        }
        !is_new
    }
}
