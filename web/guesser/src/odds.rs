//! Learns the odds of yes-or-no questions from how they were answered in like circumstances, called contexts.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU8, AtomicU16};

use crate::record::{PRECISION, Record};

// More room would pack a little better, but miss the processor's cache.
const SHARED_ROOM: u32 = 1 << 20;
const BODY_ROOM: u32 = 1 << 18;

/// For each context, a 1 and then its last answers, seven at most; 0 if it is new.
static HISTORIES: [AtomicU8; 1 << 21] = [const { AtomicU8::new(0) }; 1 << 21];
/// What each history adds to the logarithm of the odds, for each kind of question and each of its four contexts.
static WEIGHTS: [AtomicI32; 1 << 15] = [const { AtomicI32::new(0) }; 1 << 15];
static BIASES: [AtomicI32; 1 << 15] = [const { AtomicI32::new(0) }; 1 << 15];
/// The logistic function, from -8 to 8.
static CHANCES: [AtomicU16; 4096] = [const { AtomicU16::new(0) }; 4096];

/// Wraps round, which spares a check and its panic.
pub fn cell<T, const N: usize>(table: &[T; N], at: u32) -> &T {
    &table[at as usize % N]
}

pub fn hash(a: u32, b: u32) -> u32 {
    (a.wrapping_mul(0x2C92_77B5) ^ b).wrapping_mul(0x1E37_79B1) >> 8
}

/// A context that the whole module shares. Adding a small number gives another.
pub fn shared(a: u32, b: u32) -> u32 {
    BODY_ROOM + hash(a, b) % SHARED_ROOM
}

pub struct Odds {
    pub record: Record,
    body_mask: u32,
}

impl Odds {
    pub fn new(record: Record) -> Self {
        let mut odds = 1.0 / 2981.0;
        for chance in &CHANCES {
            chance.store((1.0 + 4094.0 * odds / (1.0 + odds)) as u16, Relaxed);
            odds *= 1.003_914_f32;
        }
        Self { record, body_mask: 0 }
    }

    pub fn begin_body(&mut self, instructions: u32) {
        self.body_mask = (16 * instructions).next_power_of_two().min(BODY_ROOM) - 1;
        for at in 0..self.body_mask + 64 {
            cell(&HISTORIES, at).store(0, Relaxed);
        }
    }

    /// Like [`shared`], but forgotten at the end of the function's body.
    pub fn own(&self, a: u32, b: u32) -> u32 {
        hash(a, b) & self.body_mask
    }

    /// `bias` is a context that recurs so often that it has a weight of its own.
    #[inline(never)]
    pub fn ask(&mut self, kind: u32, truth: bool, bias: u32, contexts: [u32; 4]) -> bool {
        let bias = cell(&BIASES, bias);
        let inputs = [0, 1, 2, 3].map(|input| {
            let history = cell(&HISTORIES, contexts[input as usize]);
            let past = u32::from(history.load(Relaxed));
            (history, past, cell(&WEIGHTS, kind << 10 | input << 8 | past))
        });
        let sum = inputs.iter().fold(bias.load(Relaxed), |sum, (.., weight)| sum.wrapping_add(weight.load(Relaxed)));
        let chance = cell(&CHANCES, ((sum >> 8).clamp(-2048, 2047) + 2048) as u32).load(Relaxed);
        let answer = self.record.settle(chance.into(), truth);

        let error = (i32::from(answer) << PRECISION) - i32::from(chance);
        bias.store(bias.load(Relaxed).wrapping_add(3 * error), Relaxed);
        for (history, past, weight) in inputs {
            weight.store(weight.load(Relaxed).wrapping_add(error), Relaxed);
            history.store((past.max(1) << 1 | past & 0x80 | u32::from(answer)) as u8, Relaxed);
        }
        answer
    }

    /// Asks how many binary digits a number has, 15 at most, and then, as the next kind, for those digits.
    #[inline(never)]
    pub fn ask_number(&mut self, kind: u32, truth: u32, bias: u32, contexts: [u32; 4]) -> u32 {
        let bias = hash(bias, kind);
        let mut spell = |kind: u32, truth: u32, digits: u32, first_node: u32| {
            (0..digits).rev().fold(1, |known, digit| {
                let node = first_node + known;
                let answer = self.ask(kind, truth >> digit & 1 == 1, bias + node, contexts.map(|it| it + node));
                2 * known + u32::from(answer)
            })
        };
        match spell(kind, 32 - truth.leading_zeros(), 4, 0) - 16 {
            0 => 0,
            length => spell(kind + 1, truth, length - 1, 16 + (1 << (length - 1))),
        }
    }
}
