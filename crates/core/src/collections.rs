//! The few containers that everything here shares: each further kind would add to the page's download.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::BuildHasherDefault;

use crate::Time;
use crate::digest::Digest;

/// Never iterate over one: its order differs between platforms.
pub(crate) type Map = hashbrown::HashMap<u64, u64, BuildHasherDefault<Digest>>;

/// The element at `index`, after growing the list to reach it.
pub(crate) fn reach<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index >= list.len() {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}

/// A priority queue of `(rank, item)`, lowest first, that costs no more than a plain queue while entries come in order.
#[derive(Clone, Default)]
pub(crate) struct Line {
    in_order: VecDeque<(u64, u32)>,
    latecomers: BinaryHeap<Reverse<(u64, u32)>>,
}

impl Line {
    pub fn push(&mut self, rank: u64, item: u32) {
        if self.in_order.back().is_none_or(|last| *last <= (rank, item)) {
            self.in_order.push_back((rank, item));
        } else {
            self.latecomers.push(Reverse((rank, item)));
        }
    }

    pub fn peek(&self) -> Option<(u64, u32)> {
        match (self.in_order.front(), self.latecomers.peek()) {
            (Some(first), Some(Reverse(late))) => Some(*first.min(late)),
            (first, late) => first.copied().or(late.map(|late| late.0)),
        }
    }

    pub fn pop(&mut self) -> Option<(u64, u32)> {
        let lowest = self.peek()?;
        if self.in_order.front() == Some(&lowest) {
            self.in_order.pop_front();
        } else {
            self.latecomers.pop();
        }
        Some(lowest)
    }

    pub fn len(&self) -> usize {
        self.in_order.len() + self.latecomers.len()
    }

    pub fn clear(&mut self) {
        self.in_order.clear();
        self.latecomers.clear();
    }

    /// The first entry that still holds. Entries are never withdrawn, so those before it are dropped here.
    pub fn first_valid(&mut self, holds: impl Fn(u64, u32) -> bool) -> Option<(u64, u32)> {
        while self.peek().is_some_and(|(rank, item)| !holds(rank, item)) {
            self.pop();
        }
        self.peek()
    }

    /// For a line that is ranked by time.
    pub fn next_time(&self) -> Option<Time> {
        self.peek().map(|(rank, _)| Time(rank))
    }

    pub fn pop_due(&mut self, now: Time) -> Option<(Time, u32)> {
        self.next_time().filter(|due| *due <= now)?;
        self.pop().map(|(rank, item)| (Time(rank), item))
    }
}
