//! The answers to the questions: noted when packing, and read back from rANS when unpacking.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

/// A chance is out of `1 << PRECISION`.
pub const PRECISION: u32 = 12;
/// The state of rANS is kept from this to 256 times as much.
const LEAST_STATE: u32 = 1 << 22;

/// Out, when packing: for each question, twice its chance of a yes, plus 1 if the answer is yes.
#[expect(unsafe_code)]
#[unsafe(export_name = "questions")]
static QUESTIONS: [AtomicU16; 1 << 22] = [const { AtomicU16::new(0) }; 1 << 22];

/// In, when unpacking.
#[expect(unsafe_code)]
#[unsafe(export_name = "answers")]
static ANSWERS: [AtomicU8; 1 << 19] = [const { AtomicU8::new(0) }; 1 << 19];

pub struct Record {
    packing: bool,
    state: u32,
    /// How many questions have been written, or bytes read.
    pub at: usize,
}

impl Record {
    pub fn new(packing: bool) -> Self {
        let mut record = Self { packing, state: 0, at: 0 };
        for _ in 0..if packing { 0 } else { 4 } {
            record.read_byte();
        }
        record
    }

    /// `truth` means something only when packing.
    pub fn settle(&mut self, chance: u32, truth: bool) -> bool {
        if self.packing {
            QUESTIONS[self.at % QUESTIONS.len()].store(2 * chance as u16 + u16::from(truth), Relaxed);
            self.at += 1;
            return truth;
        }
        let (slot, share) = (self.state % (1 << PRECISION), chance * (self.state >> PRECISION));
        self.state = if slot < chance { share + slot } else { self.state - share - chance };
        // Twice is enough, and a loop would never end on a damaged file.
        for _ in 0..2 {
            if self.state < LEAST_STATE {
                self.read_byte();
            }
        }
        slot < chance
    }

    fn read_byte(&mut self) {
        self.state = self.state << 8 | u32::from(ANSWERS[self.at % ANSWERS.len()].load(Relaxed));
        self.at += 1;
    }
}
