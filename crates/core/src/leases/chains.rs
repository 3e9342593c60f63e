//! Order within a key: a chain of messages for each, which can be entered only at its head.

use super::inbox::{Inbox, State};
use crate::collections::Map;

#[derive(Default)]
pub(super) struct Chains {
    /// The places of each key's first outstanding message, and of its last.
    heads: Map,
    tails: Map,
}

impl Chains {
    pub fn append(&mut self, inbox: &mut Inbox, place: u32) {
        let group = inbox.at(place).group.into();
        inbox.at(place).next = None;
        if let Some(tail) = self.tails.insert(group, place.into()) {
            inbox.at(tail as u32).next = Some(place);
        } else {
            self.heads.insert(group, place.into());
        }
    }

    pub fn is_head(&self, inbox: &mut Inbox, place: u32) -> bool {
        self.heads.get(&u64::from(inbox.at(place).group)) == Some(&place.into())
    }

    /// Takes a message that is about to be settled out of its chain, and returns the new head if that changes.
    pub fn unlink(&mut self, inbox: &mut Inbox, place: u32) -> Option<u32> {
        if !self.is_head(inbox, place) {
            return None;
        }
        let (group, mut next) = (inbox.at(place).group.into(), successor(inbox, place));
        while let Some(settled) = next.filter(|next| inbox.state(*next) == State::Retained) {
            next = successor(inbox, settled);
        }
        if let Some(next) = next {
            self.heads.insert(group, next.into());
        } else {
            self.heads.remove(&group);
            self.tails.remove(&group);
        }
        next
    }
}

/// The next message with the same key that is still kept.
pub(crate) fn successor(inbox: &mut Inbox, place: u32) -> Option<u32> {
    let mut next = inbox.at(place).next?;
    while inbox.state(next) == State::Gone {
        next = inbox.at(next).next?;
    }
    inbox.at(place).next = Some(next);
    Some(next)
}
