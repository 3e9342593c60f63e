//! Guesses the locals, offsets, constants and callees in wasm code, which brotli does badly, so that only the surprises
//! are downloaded. `scripts/deal-streams.js` packs with it, and `web/queuescope-streams.js` unpacks.
//!
//! Every published bundle carries a copy. It has no allocator and no glue: JavaScript reads and writes the statics.

mod odds;
mod operands;
mod record;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

use operands::Guesser;
use record::Record;

/// The most instructions that a bundle may have.
const ROOM: usize = 1 << 20;
/// The opcode that ends a function's body.
const END: u8 = 0xFF;

/// In: each instruction's opcode.
#[expect(unsafe_code)]
#[unsafe(export_name = "opcodes")]
static OPCODES: [AtomicU8; ROOM] = [const { AtomicU8::new(0) }; ROOM];

/// Each instruction's operand, if it is one to guess: in when packing, and out when unpacking.
#[expect(unsafe_code)]
#[unsafe(export_name = "operands")]
static OPERANDS: [AtomicU16; ROOM] = [const { AtomicU16::new(0) }; ROOM];

fn opcode(at: usize) -> u32 {
    OPCODES[at % ROOM].load(Relaxed).into()
}

/// Goes through `count` instructions. When packing, it gives the number of questions that it has recorded.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn guess(count: usize, packing: bool) -> usize {
    let mut guesser = Guesser::new(Record::new(packing));
    let mut start = 0;
    for end in (0..count).filter(|at| opcode(*at) == END.into()) {
        guesser.body(start..end);
        start = end + 1;
    }
    guesser.questions()
}
