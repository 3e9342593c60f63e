//! The queue workload as a bare loop over a heap of events: about the least that a simulator of it can do.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use queuescope_peers::{CRASH_ONE_IN, EVERY, MESSAGES, RESTART_AFTER, VISIBILITY_TIMEOUT, WORK, WORKERS, report};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Restart,
    WorkEnd(u32),
    Publish(u32),
    LeaseEnd(u32),
}

fn main() {
    let (mut effects, mut deleted) = (vec![0; MESSAGES as usize], vec![false; MESSAGES as usize]);
    let (mut visible, mut idle, mut rng) = (VecDeque::new(), WORKERS, fastrand::Rng::with_seed(1));
    let mut events = BinaryHeap::from([Reverse((0, Event::Publish(0)))]);
    while let Some(Reverse((now, event))) = events.pop() {
        let mut after = |delay: u64, event| events.push(Reverse((now + delay, event)));
        match event {
            Event::Restart => idle += 1,
            Event::WorkEnd(message) => {
                effects[message as usize] += 1;
                if rng.u32(..CRASH_ONE_IN) == 0 {
                    after(RESTART_AFTER, Event::Restart);
                } else {
                    deleted[message as usize] = true;
                    idle += 1;
                }
            }
            Event::Publish(message) => {
                visible.push_back(message);
                if message + 1 < MESSAGES {
                    after(EVERY, Event::Publish(message + 1));
                }
            }
            Event::LeaseEnd(message) if deleted[message as usize] => {}
            Event::LeaseEnd(message) => visible.push_front(message),
        }
        while idle > 0
            && let Some(message) = visible.pop_front()
        {
            idle -= 1;
            after(WORK, Event::WorkEnd(message));
            after(VISIBILITY_TIMEOUT, Event::LeaseEnd(message));
        }
    }
    report(&effects);
}
