//! A fingerprint of a history. Every integer is widened to 64 bits, so word size and byte order do not matter.

use core::hash::Hasher;

use crate::luck::Luck;

#[derive(Default)]
pub(crate) struct Digest(u64);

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
