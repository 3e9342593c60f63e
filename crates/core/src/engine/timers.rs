//! The clock's alarms. Each has a fixed seat in a tournament tree, so it can be moved or cancelled and none goes stale.

use alloc::vec;
use alloc::vec::Vec;

use crate::Time;

macro_rules! alarms {
    ($($(#[$doc:meta])* $kind:ident,)*) => {
        /// Alarms for one instant ring in this order, and within a kind in order of declaration.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Alarm {
            $($(#[$doc])* $kind,)*
        }

        const KINDS: [Alarm; [$(Alarm::$kind),*].len()] = [$(Alarm::$kind),*];
    };
}

alarms! {
    /// The scenario's next event.
    Event,
    /// A worker starts, or comes back.
    Return,
    WorkEnd,
    /// A worker renews its leases or, on a log, commits in the background.
    Heartbeat,
    /// A producer's next message.
    Publish,
    /// A producer makes its write calls to one broker.
    Flush,
    /// Kafka's client sends again what got no answer, or a new share group starts.
    Retry,
    /// A broker's retention. This is the one alarm that does not keep a run going.
    Ageing,
    /// A queue's next lease or delay ends.
    Reveal,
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

/// An alarm is its time, kind and index in one number, so the least is the next.
const UNSET: u128 = u128::MAX;

pub(super) struct Timers {
    tree: Vec<u128>,
    first_leaf: [usize; KINDS.len()],
    /// How many alarms are set, ageing aside.
    pub pressing: usize,
}

impl Timers {
    pub fn new(count: impl Fn(Alarm) -> usize) -> Self {
        let mut end = KINDS.into_iter().map(&count).sum();
        let first_leaf = KINDS.map(|kind| {
            end += count(kind);
            end - count(kind)
        });
        Self { tree: vec![UNSET; end], first_leaf, pressing: 0 }
    }

    /// Most calls change nothing, and end here.
    #[inline]
    pub fn set(&mut self, kind: Alarm, index: usize, at: Option<Time>) {
        let alarm = at.map_or(UNSET, |at| u128::from(at.0) << 64 | (kind as u128) << 32 | index as u128);
        let leaf = self.first_leaf[kind as usize] + index;
        if self.tree[leaf] != alarm {
            self.replace(kind, leaf, alarm);
        }
    }

    fn replace(&mut self, kind: Alarm, mut node: usize, mut least: u128) {
        if kind != Alarm::Ageing {
            self.pressing = self.pressing + usize::from(least != UNSET) - usize::from(self.tree[node] != UNSET);
        }
        while self.tree[node] != least {
            self.tree[node] = least;
            if node == 1 {
                break;
            }
            least = least.min(self.tree[node ^ 1]);
            node /= 2;
        }
    }

    pub fn next(&self) -> Option<(Time, Alarm, usize)> {
        let least = Some(self.tree[1]).filter(|least| *least != UNSET)?;
        Some((Time((least >> 64) as u64), KINDS[(least >> 32) as u32 as usize], least as u32 as usize))
    }
}
