//! Order within a key: a chain of messages for each, which can be entered only at its head.

use super::store::{MessageStore, State};
use crate::collections::Map;

#[derive(Default)]
pub(super) struct KeyOrder {
    /// The places of each key's first outstanding message, and of its last.
    heads: Map,
    tails: Map,
}

impl KeyOrder {
    pub fn append(&mut self, store: &mut MessageStore, place: u32) {
        let group = store.at(place).group.into();
        store.at(place).next = None;
        if let Some(tail) = self.tails.insert(group, place.into()) {
            store.at(tail as u32).next = Some(place);
        } else {
            self.heads.insert(group, place.into());
        }
    }

    pub fn is_head(&self, store: &mut MessageStore, place: u32) -> bool {
        self.heads.get(&u64::from(store.at(place).group)) == Some(&place.into())
    }

    /// Takes a message that is about to be settled out of its chain, and returns the new head if that changes.
    pub fn unlink(&mut self, store: &mut MessageStore, place: u32) -> Option<u32> {
        if !self.is_head(store, place) {
            return None;
        }
        let (group, mut next) = (store.at(place).group.into(), successor(store, place));
        while let Some(settled) = next.filter(|next| store.state(*next) == State::Retained) {
            next = successor(store, settled);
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
pub(crate) fn successor(store: &mut MessageStore, place: u32) -> Option<u32> {
    let mut next = store.at(place).next?;
    while store.state(next) == State::Gone {
        next = store.at(next).next?;
    }
    store.at(place).next = Some(next);
    Some(next)
}
