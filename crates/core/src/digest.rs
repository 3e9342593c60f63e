//! A fingerprint of a history. Every integer is widened to 64 bits, so word size and byte order do not matter.

use core::hash::{Hash, Hasher};

use crate::luck::Luck;
use crate::{Fact, Parcel, Time, WorkerId};

#[derive(Default)]
pub(crate) struct Digest(u64);

impl Digest {
    /// The facts that every message makes are packed into few words. The first has the kind in its top byte, where no
    /// other fact has anything.
    #[cfg_attr(for_speed, inline(always))]
    pub fn add(&mut self, at: Time, fact: &Fact) {
        let head = |kind: u64, high: u16, low: u32| kind << 56 | u64::from(high) << 32 | u64::from(low);
        let who = |worker: WorkerId| u32::from(worker.job.0) << 16 | u32::from(worker.seat);
        let what = |parcel: Parcel| u64::from(parcel.message.0) << 32 | u64::from(parcel.copy.0);
        let mut words = |words: &[u64]| words.iter().for_each(|word| self.write_u64(*word));
        match *fact {
            Fact::Sent { producer, message, resend } => words(&[head(1 + u64::from(resend), producer.0, message.0)]),
            Fact::Owed { job, message } => words(&[head(3, job.0, message.0)]),
            Fact::Accepted { broker, parcel, from, place } => {
                words(&[head(4, broker.0, 0), what(parcel)]);
                (from, place).hash(self);
            }
            Fact::Removed { broker, parcel, why } => {
                words(&[head(5, broker.0, 0), what(parcel)]);
                why.hash(self);
            }
            Fact::Delivered { worker, parcel, attempt, lease_until } => {
                words(&[head(6, 0, who(worker)), what(parcel), attempt.into(), lease_until.map_or(0, |at| at.0)])
            }
            Fact::Started { worker, job, parcel, until } => {
                words(&[head(7, job.0, who(worker)), what(parcel), until.0])
            }
            Fact::Finished { worker, job, parcel, outcome } => {
                words(&[head(16 + outcome as u64, job.0, who(worker)), what(parcel)])
            }
            Fact::Released { worker, parcel, why } => words(&[head(8, why as u16, who(worker)), what(parcel)]),
            _ => fact.hash(self),
        }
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
        self.0 = (self.0.rotate_left(26) ^ !word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    widen!(write_u8(u8), write_u16(u16), write_u32(u32), write_usize(usize), write_isize(isize));

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u8(*byte));
    }

    fn finish(&self) -> u64 {
        Luck(self.0).with(0).0
    }
}
