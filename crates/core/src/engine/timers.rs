//! The clock's timers. Each has a fixed seat, so it can be moved or cancelled.
//!
//! Most are put off or cancelled many times before they could fire. That changes only their seat: the heap learns of it
//! when their old time comes up.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;

use crate::Time;

macro_rules! timers {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        /// Alarms for one instant fire in this order, and within a kind in order of declaration.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Timer {
            $($(#[$doc])* $kind,)*
        }

        const KINDS: [Timer; [$(Timer::$kind),*].len()] = [$(Timer::$kind),*];
    };
}

timers! {
    /// The scenario's next event.
    Event,
    /// A worker starts, or comes back.
    WorkerUp,
    WorkEnd,
    /// A worker renews its leases or, on a log, commits in the background.
    Heartbeat,
    /// A producer's next message.
    Publish,
    /// A producer makes its write calls to one broker.
    Flush,
    /// Kafka's client sends again what got no answer, or a new share group starts.
    Retry,
    /// A broker's retention. This is the one timer that does not keep a run going.
    Retention,
    /// A queue's next lease or delay ends.
    LeaseExpiry,
    /// A worker has gone too long without polling its log, or an invocation times out.
    PollDeadline,
    /// A group's session ends, or its rebalance moves on.
    Coordinate,
    /// A queue serves an idle worker.
    Receive,
    /// A worker polls its log.
    Poll,
    /// A job reads its stream, or Lambda's pollers act.
    Dispatch,
}

/// A time and a seat in one number, so the least is the next.
type Key = u128;
const UNSET: Key = Key::MAX;
const AT_HAND: usize = 8;

#[derive(Clone, Copy)]
struct Seat {
    /// What stands for it in the heap or `at_hand`. No later than `due`.
    queued: Key,
    due: Option<Time>,
    kind: Timer,
    index: u32,
}

pub(super) struct Timers {
    seats: Vec<Seat>,
    first_seat: [usize; KINDS.len()],
    heap: BinaryHeap<Reverse<Key>>,
    /// A few keys, latest first, that are spared the heap. A small system never needs more.
    at_hand: [Key; AT_HAND],
    at_hand_count: usize,
    /// How many timers are set, ageing aside.
    pub pressing: usize,
}

fn key(at: Time, seat: usize) -> Key {
    Key::from(at.0) << 64 | seat as Key
}

impl Timers {
    pub fn new(count: impl Fn(Timer) -> usize) -> Self {
        let (mut seats, mut first_seat) = (Vec::new(), [0; KINDS.len()]);
        for kind in KINDS {
            first_seat[kind as usize] = seats.len();
            seats.extend((0..count(kind) as u32).map(|index| Seat { queued: UNSET, due: None, kind, index }));
        }
        Self { seats, first_seat, heap: BinaryHeap::new(), at_hand: [UNSET; AT_HAND], at_hand_count: 0, pressing: 0 }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub fn set(&mut self, kind: Timer, index: usize, at: Option<Time>) {
        let number = self.first_seat[kind as usize] + index;
        let seat = &mut self.seats[number];
        let was_set = mem::replace(&mut seat.due, at).is_some();
        if kind != Timer::Retention {
            self.pressing = self.pressing + usize::from(at.is_some()) - usize::from(was_set);
        }
        if let Some(key) = at.map(|at| key(at, number)).filter(|key| *key < seat.queued) {
            seat.queued = key;
            self.queue(key);
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    fn queue(&mut self, key: Key) {
        let mut place = self.at_hand_count;
        if place >= AT_HAND {
            return self.make_room_for(key);
        }
        while place > 0 && self.at_hand[place - 1] < key {
            self.at_hand[place] = self.at_hand[place - 1];
            place -= 1;
        }
        self.at_hand[place] = key;
        self.at_hand_count += 1;
    }

    #[inline(never)]
    fn make_room_for(&mut self, key: Key) {
        self.heap.push(Reverse(self.at_hand[0].max(key)));
        if key < self.at_hand[0] {
            self.at_hand.copy_within(1.., 0);
            self.at_hand_count -= 1;
            self.queue(key);
        }
    }

    /// Takes the next timer, which is then no longer set.
    #[cfg_attr(for_speed, inline(always))]
    pub fn take_next(&mut self) -> Option<(Time, Timer, usize)> {
        loop {
            let nearest = *self.at_hand.get(self.at_hand_count.wrapping_sub(1)).unwrap_or(&UNSET);
            let least = match self.heap.peek() {
                Some(Reverse(top)) if *top < nearest => self.heap.pop()?.0,
                _ => {
                    self.at_hand_count = self.at_hand_count.checked_sub(1)?;
                    nearest
                }
            };
            let seat = &mut self.seats[least as usize];
            if seat.queued != least {
                continue;
            }
            seat.queued = UNSET;
            let Some(at) = seat.due else { continue };
            if at.0 == (least >> 64) as u64 {
                seat.due = None;
                self.pressing -= usize::from(seat.kind != Timer::Retention);
                return Some((at, seat.kind, seat.index as usize));
            }
            let later = key(at, least as usize);
            seat.queued = later;
            self.heap.push(Reverse(later));
        }
    }
}
