//! The records of one shard that go to a handler in order, a batch at a time, and what follows when a batch fails.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::{Lambda, Time};

/// LAM-5: a shard has one batcher, or with a parallelization factor several, and a key keeps to one.
#[derive(Default)]
pub(super) struct Batcher {
    /// Offsets that have been read and not yet dealt with, the batch in hand included.
    pub waiting: VecDeque<u32>,
    /// Batches that are out or are to be tried again. They cover the front of `waiting`, the last of these first.
    batches: Vec<Attempt>,
    pub busy: bool,
    pub retry_at: Time,
    /// LAM-2: the batching window opens when the last invocation ends.
    pub window_opened: Time,
    pub window_ends: Option<Time>,
}

#[derive(Clone, Copy)]
struct Attempt {
    length: usize,
    deliveries: u32,
    retries: u32,
}

impl Batcher {
    pub fn new(now: Time) -> Self {
        Self { window_opened: now, ..Self::default() }
    }

    pub fn is_retrying(&self) -> bool {
        !self.batches.is_empty()
    }

    /// Forgets everything. A batch that is out stays out, but no longer stands for any record.
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.batches.clear();
        self.window_ends = None;
    }

    /// How many records at the front make the next batch.
    pub fn next_length(&self, most: usize) -> usize {
        self.batches.last().map_or(self.waiting.len().min(most), |batch| batch.length)
    }

    /// Marks the next batch as out, and says which delivery of it this is.
    pub fn hand_out(&mut self, length: usize) -> u32 {
        let batch = self.batches.pop().unwrap_or(Attempt { length, deliveries: 0, retries: 0 });
        self.batches.push(Attempt { deliveries: batch.deliveries + 1, ..batch });
        (self.busy, self.window_ends) = (true, None);
        batch.deliveries + 1
    }

    pub fn pop(&mut self) -> Option<u32> {
        if let Some(batch) = self.batches.last_mut() {
            batch.length -= 1;
        }
        self.batches.pop_if(|batch| batch.length == 0);
        self.waiting.pop_front()
    }

    /// Takes the batch back. LAM-10: all from its first failure on is tried again. Returns how many to give up on.
    pub fn take_back(&mut self, first_failure: Option<u32>, lambda: Option<&Lambda>) -> usize {
        self.busy = false;
        let length = self.batches.last().map_or(0, |batch| batch.length);
        let succeeded = self
            .waiting
            .iter()
            .take(length)
            .take_while(|offset| first_failure.is_none_or(|first| **offset < first))
            .count();
        for _ in 0..succeeded {
            self.pop();
        }
        let (Some(lambda), Some(batch)) = (lambda.filter(|_| succeeded < length), self.batches.last_mut()) else {
            return 0;
        };
        if lambda.bisect && batch.length > 1 {
            // LAM-8: splitting uses no retry. LAM-10: a reported failure has split the batch already.
            if succeeded == 0 {
                let first_half = Attempt { length: batch.length.div_ceil(2), ..*batch };
                batch.length -= first_half.length;
                self.batches.push(first_half);
            }
            return 0;
        }
        // LAM-7, LAM-9
        batch.retries += 1;
        if lambda.max_retries.is_some_and(|most| batch.retries > most) { batch.length } else { 0 }
    }
}
