//! The few containers that everything here shares: each further kind would add to the page's download.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::hash::BuildHasherDefault;

use crate::Time;
use crate::digest::Digest;

const SHORT: usize = 256;
const LONG: usize = 1 << 19;

/// Never iterate over one: its order differs between platforms.
pub(crate) type Map = hashbrown::HashMap<u64, u64, BuildHasherDefault<Digest>>;

/// An empty list that can [`get_or_grow`] so many elements without moving.
pub(crate) fn with_room<T>(elements: usize) -> Vec<T> {
    Vec::with_capacity(elements + if elements < SHORT { 0 } else { SHORT })
}

/// The element at `index`, after growing the list to reach it. A long list grows by more, to do so less often.
#[inline]
pub(crate) fn get_or_grow<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if index < list.len() { &mut list[index] } else { grow(list, index) }
}

#[cold]
#[inline(never)]
fn grow<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    let length = index + 1 + if index < SHORT { 0 } else { SHORT };
    if length > list.capacity() {
        list.reserve_exact(length + growth(length) - list.len());
    }
    list.resize(length, T::default());
    &mut list[index]
}

#[cfg_attr(for_speed, inline(always))]
pub(crate) fn enqueue<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == queue.capacity() {
        widen(queue);
    }
    queue.push_back(item);
}

#[cold]
fn widen<T>(queue: &mut VecDeque<T>) {
    queue.reserve_exact(growth(queue.len()));
}

/// A long list grows by an eighth, as doubling it would reserve gigabytes that are never used. Wasm cannot grow a block
/// in place, and would keep every one that was outgrown.
fn growth(length: usize) -> usize {
    if length < LONG || cfg!(target_family = "wasm") { length.max(4) } else { length / 8 }
}

/// A priority queue of `(rank, item)`, lowest first, that costs no more than a plain queue while entries come in order.
#[derive(Clone, Default)]
pub(crate) struct MinQueue {
    /// Apart from the rest, since most lines are looked at often and hold one entry or none.
    first: Option<(u64, u32)>,
    in_order: VecDeque<(u64, u32)>,
    latecomers: BinaryHeap<Reverse<(u64, u32)>>,
}

impl MinQueue {
    #[inline]
    pub fn push(&mut self, rank: u64, item: u32) {
        match self.first {
            None => self.first = Some((rank, item)),
            Some(first) => self.push_beside(first, (rank, item)),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn push_beside(&mut self, first: (u64, u32), entry: (u64, u32)) {
        if entry < first {
            self.first = Some(entry);
            self.in_order.push_front(first);
        } else if self.in_order.back().is_none_or(|last| *last <= entry) {
            enqueue(&mut self.in_order, entry);
        } else {
            self.push_late(entry);
        }
    }

    fn push_late(&mut self, entry: (u64, u32)) {
        if self.latecomers.len() == self.latecomers.capacity() {
            self.latecomers.reserve_exact(growth(self.latecomers.len()));
        }
        self.latecomers.push(Reverse(entry));
    }

    pub fn peek(&self) -> Option<(u64, u32)> {
        self.first
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn pop(&mut self) -> Option<(u64, u32)> {
        let (rank, item) = self.first?;
        if self.latecomers.is_empty() {
            self.first = self.in_order.pop_front();
        } else {
            self.promote_either();
        }
        Some((rank, item))
    }

    fn promote_either(&mut self) {
        self.first = match (self.in_order.front(), self.latecomers.peek()) {
            (Some(front), Some(Reverse(late))) if front <= late => self.in_order.pop_front(),
            _ => self.latecomers.pop().map(|late| late.0),
        };
    }

    pub fn len(&self) -> usize {
        usize::from(self.first.is_some()) + self.in_order.len() + self.latecomers.len()
    }

    pub fn clear(&mut self) {
        self.first = None;
        self.in_order.clear();
        self.latecomers.clear();
    }

    /// The first entry that still holds. Entries are never withdrawn, so those before it are dropped here.
    #[cfg_attr(for_speed, inline(always))]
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
