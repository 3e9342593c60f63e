//! Turns each operand into a few yes-or-no questions, whose contexts are the opcodes around it and the operands so far.
//!
//! Unpacking takes as long as there are questions, so what they would hardly shrink, such as labels, is left to brotli.
//! A question's first argument numbers its kind, and the small constants in contexts only keep them apart.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::odds::{Odds, cell, hash, shared};
use crate::record::Record;
use crate::{OPERANDS, opcode};

const CALL: u32 = 0x10;
const GET: u32 = 0x20;
const SET: u32 = 0x21;
const TEE: u32 = 0x22;
const FIRST_STORE: u32 = 0x36;
const LAST_STORE: u32 = 0x3E;
const CONSTANT: u32 = 0x41;
/// Opcodes that wasm lacks, for an `i32.const` that points into static data and one that is added or subtracted.
const ADDRESS: u32 = 0x1F;
const OFFSET: u32 = 0x27;

const RECENT_LOCALS: u32 = 14;
const NOT_A_LOCAL: u32 = (1 << 15) - 1;

struct Table([AtomicU32; 1 << 15]);

impl Table {
    const fn new() -> Self {
        Self([const { AtomicU32::new(0) }; 1 << 15])
    }

    fn get(&self, at: u32) -> u32 {
        cell(&self.0, at).load(Relaxed)
    }

    fn set(&self, at: u32, value: u32) {
        cell(&self.0, at).store(value, Relaxed);
    }
}

/// Roughly, which local each value on wasm's stack came from.
static STACK: Table = Table::new();
/// The body's locals, the last used first.
static RECENT: Table = Table::new();
/// For each local, the opcodes around its last use, and the last offset from it.
static USES: Table = Table::new();
static OFFSETS: Table = Table::new();
/// The offset that last followed two others.
static SEQUELS: Table = Table::new();

/// An opcode, and then it with more and more of its neighbours.
struct Place {
    opcode: u32,
    pair: u32,
    trio: u32,
    near: u32,
    wide: u32,
}

impl Place {
    fn at(at: usize) -> Self {
        let around = |step: isize| opcode(at.wrapping_add_signed(step));
        let pair = around(0) | around(1) << 8;
        let trio = pair | around(-1) << 16;
        let near = hash(trio, around(2));
        Self { opcode: around(0), pair, trio, near, wide: hash(near, around(-2) | around(-3) << 8 | around(3) << 16) }
    }
}

#[derive(Default)]
struct Last {
    local: u32,
    local_rank: u32,
    offset: u32,
    older_offset: u32,
    stride: u32,
    offset_ranks: u32,
    address: u32,
    constant: u32,
    callee: u32,
    /// Of any kind but a local.
    number: u32,
}

pub struct Guesser {
    odds: Odds,
    last: Last,
    top: u32,
    /// How many locals the body has used, and the first after all of those.
    seen: u32,
    unused: u32,
}

impl Guesser {
    pub fn new(record: Record) -> Self {
        Self { odds: Odds::new(record), last: Last::default(), top: 0, seen: 0, unused: 0 }
    }

    pub fn questions(&self) -> usize {
        self.odds.record.at
    }

    // A browser optimises a function only for its later calls, so the work must not be in one long call.
    #[inline(never)]
    pub fn body(&mut self, instructions: Range<usize>) {
        self.odds.begin_body(instructions.len() as u32);
        (0..self.unused).for_each(|local| OFFSETS.set(local, 0));
        (self.seen, self.unused) = (0, 0);
        for at in instructions {
            let operand = cell(&OPERANDS, at as u32);
            let (place, truth) = (Place::at(at), operand.load(Relaxed).into());
            let (mut value, mut source) = (0, NOT_A_LOCAL);
            let (taken, given) = match place.opcode {
                GET | SET | TEE => {
                    value = self.local(&place, truth);
                    source = value;
                    (u32::from(place.opcode != GET), place.opcode != SET)
                }
                OFFSET..=LAST_STORE => {
                    let stores = place.opcode >= FIRST_STORE;
                    value = self.offset(&place, STACK.get(self.top.wrapping_sub(stores.into())), truth);
                    self.last.number = value;
                    // An `OFFSET` leaves its base for the addition that follows.
                    (if place.opcode == OFFSET { 0 } else { 1 + u32::from(stores) }, !stores)
                }
                ADDRESS | CONSTANT | CALL => {
                    value = match place.opcode {
                        ADDRESS => self.address(&place, truth),
                        CONSTANT => self.constant(&place, truth),
                        _ => self.callee(&place, truth),
                    };
                    self.last.number = value;
                    (0, true)
                }
                // `if` and `br_if`; globals and other constants; and most of what takes two values.
                0x04 | 0x0D => (1, false),
                0x23 | 0x42..=0x44 | 0xFD => (0, true),
                0x46..=0x4F | 0x51..=0xA6 => (2, true),
                _ => (0, false),
            };
            operand.store(value as u16, Relaxed);
            self.top = self.top.wrapping_sub(taken).wrapping_add(given.into());
            if given {
                STACK.set(self.top, source);
            }
        }
    }

    fn local(&mut self, place: &Place, truth: u32) -> u32 {
        let (value, rank) = self.ask_for_local(place, truth);
        let found = (0..self.seen).find(|at| RECENT.get(*at) == value);
        for at in (0..found.unwrap_or(self.seen)).rev() {
            RECENT.set(at + 1, RECENT.get(at));
        }
        RECENT.set(0, value);
        USES.set(value, place.trio);
        self.seen += u32::from(found.is_none());
        self.unused = self.unused.max(value + 1);
        (self.last.local, self.last.local_rank) = (value, rank);
        value
    }

    /// The local, and which guess it was.
    fn ask_for_local(&mut self, &Place { opcode, trio, near, wide, .. }: &Place, truth: u32) -> (u32, u32) {
        let Self { odds, last, seen, unused, .. } = self;
        let (writes, unused, tried) = (opcode != GET, *unused, RECENT_LOCALS.min(*seen));
        let (bias, habit) = (hash(trio, 1), shared(wide, last.local_rank));
        let (sequel, role) = (odds.own(last.local, opcode), odds.own(trio, 1));
        let is_new = |odds: &mut Odds| {
            let contexts = [shared(near, 16), habit + 15, role + unused, odds.own(opcode, 2)];
            odds.ask(2 + u32::from(writes), truth == unused, bias + 15, contexts)
        };
        if writes && is_new(odds) {
            return (unused, 15);
        }
        for rank in 0..tried {
            let guess = RECENT.get(rank);
            let contexts = [habit + rank, sequel + guess, role + guess, shared(USES.get(guess), trio) + rank.min(3)];
            if odds.ask(writes.into(), guess == truth, bias + rank, contexts) {
                return (guess, rank);
            }
        }
        if !writes && is_new(odds) {
            return (unused, tried);
        }
        let contexts = [odds.own(0, 5), odds.own(last.local, opcode + 8), odds.own(trio, 6), odds.own(opcode, 7)];
        (odds.ask_number(4, truth, unused, contexts), tried)
    }

    fn offset(&mut self, &Place { opcode, pair, trio, near, .. }: &Place, base: u32, truth: u32) -> u32 {
        let Self { odds, last, .. } = self;
        let (before, slot) = (OFFSETS.get(base), hash(hash(last.offset, last.older_offset), trio));
        let size = if matches!(opcode, 0x29 | 0x37) { 8 } else { 4 };
        let guesses = [SEQUELS.get(slot), before.wrapping_add(last.stride), before.wrapping_sub(size), before + size];
        let (bias, habit) = (hash(pair, 5), shared(last.offset_ranks, pair));
        let (field, sequel, idiom) = (odds.own(base, 8), shared(last.offset, opcode), shared(near, 18));
        let right = (0..).zip(guesses).find(|&(rank, guess)| {
            let agreeing = guesses.iter().rfold(0, |bits, other| 2 * bits + u32::from(*other == guess));
            guess < 1 << 15 && agreeing.trailing_zeros() == rank && {
                let contexts = [habit + agreeing, field + guess, sequel + guess, idiom + guess];
                odds.ask(6, guess == truth, bias + agreeing, contexts)
            }
        });
        let (rank, value) = right.unwrap_or_else(|| {
            let contexts = [odds.own(base, 9), shared(near, 19), shared(before, !opcode), odds.own(0, 10)];
            (4, odds.ask_number(7, truth, opcode, contexts))
        });
        SEQUELS.set(slot, value);
        OFFSETS.set(base, value);
        last.offset_ranks = (last.offset_ranks << 4 | rank) & 0xFF;
        (last.stride, last.older_offset, last.offset) = (value.wrapping_sub(before), last.offset, value);
        value
    }

    /// Texts are often used in the order in which they are stored.
    fn address(&mut self, &Place { pair, near, .. }: &Place, truth: u32) -> u32 {
        let Self { odds, last, .. } = self;
        let (from, step) = (last.address, truth.wrapping_sub(last.address));
        let contexts = [shared(from, 21), shared(near, 22), shared(last.number, 23), odds.own(0, 11)];
        last.address = if odds.ask(9, step < 256, pair, contexts) {
            from + odds.ask_number(10, step, 0, contexts.map(|context| context + 1))
        } else {
            let page = odds.ask_number(12, truth >> 8, 0, contexts.map(|context| context + 512));
            let contexts = [shared(page, 29), shared(near, !page), shared(from, !page), odds.own(page, 14)];
            page << 8 | odds.ask_number(14, truth & 0xFF, 0, contexts)
        };
        last.address
    }

    fn constant(&mut self, &Place { pair, trio, wide, .. }: &Place, truth: u32) -> u32 {
        let Self { odds, last, .. } = self;
        let contexts = [shared(wide, 30), shared(trio, last.number), shared(last.constant, pair), odds.own(pair, 15)];
        last.constant = odds.ask_number(16, truth, pair, contexts);
        last.constant
    }

    fn callee(&mut self, &Place { trio, wide, .. }: &Place, truth: u32) -> u32 {
        let Self { odds, last, .. } = self;
        let contexts = [shared(wide, 31), shared(trio, last.number), shared(last.callee, 32), odds.own(0, 16)];
        last.callee = odds.ask_number(18, truth, 0, contexts);
        last.callee
    }
}
