//! A fingerprint of a history. Every integer is widened to 64 bits, so word size and byte order do not matter.

use core::hash::{Hash, Hasher};

use crate::rng::KeyedRng;
use crate::{Fact, MessageCopy, Place, Removal, Time, WorkerId, Writer};

pub(crate) struct Digest(u64);

/// From zero, leading zeros would count for nothing.
impl Default for Digest {
    fn default() -> Self {
        Self(u64::MAX)
    }
}

impl Digest {
    /// The facts that every message makes are packed into few words. The first has their kind in its top byte, where
    /// no other fact has anything.
    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, at: Time, fact: &Fact) {
        let head = |kind: u64, high: u16, low: u32| kind << 56 | u64::from(high) << 32 | u64::from(low);
        // Not in memory's order: one wide read of fields that were just written apart would stall the processor.
        let who = |worker: WorkerId| u32::from(worker.job.0) << 16 | u32::from(worker.seat);
        let what = |copy: MessageCopy| u64::from(copy.message.0) << 32 | u64::from(copy.id.0);
        let (head, subject, time) = match *fact {
            Fact::Sent { producer, message, resend } => {
                (head(1 + u64::from(resend), producer.0, message.0), None, None)
            }
            Fact::Owed { job, message } => (head(3, job.0, message.0), None, None),
            Fact::Accepted { broker, copy, from: Writer::Producer(from), place: Place::Inbox { visible_at } } => {
                (head(4, broker.0, from.0.into()), Some(copy), Some(visible_at))
            }
            Fact::Removed { broker, copy, why: Removal::Deleted(worker) } => {
                (head(5, broker.0, who(worker)), Some(copy), None)
            }
            Fact::Delivered { worker, copy, attempt: 1, lease_until } => {
                (head(6, 0, who(worker)), Some(copy), lease_until)
            }
            Fact::Started { worker, job, copy, until } => (head(7, job.0, who(worker)), Some(copy), Some(until)),
            Fact::Released { worker, copy, why } => (head(8, why as u16, who(worker)), Some(copy), None),
            Fact::Finished { worker, job, copy, outcome } => {
                (head(9 + outcome as u64, job.0, who(worker)), Some(copy), None)
            }
            _ => return (fact, at).hash(self),
        };
        self.write_u64(head);
        subject.inspect(|copy| self.write_u64(what(*copy)));
        time.inspect(|time| self.write_u64(time.0));
        self.write_u64(at.0);
    }
}

macro_rules! widen {
    ($($method:ident($integer:ty)),*) => {$(
        fn $method(&mut self, word: $integer) {
            self.write_u64(word as u64);
        }
    )*};
}

impl Hasher for Digest {
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    widen!(write_u8(u8), write_u16(u16), write_u32(u32), write_usize(usize), write_isize(isize));

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u8(*byte));
    }

    fn finish(&self) -> u64 {
        KeyedRng(self.0).with(0).0
    }
}
