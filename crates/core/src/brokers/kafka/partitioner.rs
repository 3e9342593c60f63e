//! Which partition a key goes to.

use crate::Partitioner;

impl Partitioner {
    /// KAF-4, KAF-6.
    pub fn partition(self, key: &str, partitions: u32) -> u32 {
        let hash = match self {
            Partitioner::Java => murmur2(key.as_bytes()) & 0x7fff_ffff,
            Partitioner::Librdkafka => crc32fast::hash(key.as_bytes()),
        };
        hash % partitions.max(1)
    }
}

/// KAF-5: MurmurHash2 with Kafka's seed, over little-endian words.
fn murmur2(bytes: &[u8]) -> u32 {
    const M: u32 = 0x5bd1_e995;
    let mut hash = 0x9747_b28c ^ bytes.len() as u32;
    for chunk in bytes.chunks(4) {
        let word = chunk.iter().rfold(0, |word, byte| word << 8 | u32::from(*byte));
        hash = if chunk.len() == 4 {
            let word = word.wrapping_mul(M);
            hash.wrapping_mul(M) ^ (word ^ word >> 24).wrapping_mul(M)
        } else {
            (hash ^ word).wrapping_mul(M)
        };
    }
    hash = (hash ^ hash >> 13).wrapping_mul(M);
    hash ^ hash >> 15
}
