//! What a FIFO queue adds: deduplication, and a chain of messages for each group.

use super::inbox::{Inbox, State};
use crate::collections::{Line, Map};
use crate::{Duration, Time};

const DEDUP_WINDOW: Duration = Duration::minutes(5);

#[derive(Default)]
pub(crate) struct Dedup {
    recent_ids: Map,
    window_ends: Line,
}

#[derive(Default)]
pub(super) struct Fifo {
    pub recent: Dedup,
    /// The places of each group's first and last message.
    heads: Map,
    tails: Map,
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

impl Fifo {
    pub fn append(&mut self, inbox: &mut Inbox, place: u32) {
        let group = inbox.at(place).group.into();
        if let Some(tail) = self.tails.insert(group, place.into()) {
            inbox.at(tail as u32).next = Some(place);
        } else {
            self.heads.insert(group, place.into());
        }
    }

    pub fn is_head(&self, inbox: &mut Inbox, place: u32) -> bool {
        self.heads.get(&u64::from(inbox.at(place).group)) == Some(&place.into())
    }

    /// Takes a message that is about to go out of its group, and returns the new head if that changes.
    pub fn unlink(&mut self, inbox: &mut Inbox, place: u32) -> Option<u32> {
        if !self.is_head(inbox, place) {
            return None;
        }
        let (group, next) = (inbox.at(place).group.into(), successor(inbox, place));
        if let Some(next) = next {
            self.heads.insert(group, next.into());
        } else {
            self.heads.remove(&group);
            self.tails.remove(&group);
        }
        next
    }
}

/// The next message of the same group that is still in the queue.
pub(super) fn successor(inbox: &mut Inbox, place: u32) -> Option<u32> {
    let mut next = inbox.at(place).next?;
    while inbox.state(next) == State::Gone {
        next = inbox.at(next).next?;
    }
    inbox.at(place).next = Some(next);
    Some(next)
}
