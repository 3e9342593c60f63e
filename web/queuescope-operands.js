// Guesses the locals, offsets and constants of wasm code, which brotli does badly, from the opcodes around them and
// the operands so far. Each becomes a few yes-or-no questions. Unpacking takes as long as there are questions, so what
// they would hardly shrink, such as calls, is left to brotli.

import { hash, learner, NUMBER_LIMIT, shared } from "./queuescope-odds.js";

/** Opcodes that wasm lacks, for an `i32.const` that points into static data and one that is added or subtracted. */
export const ADDRESS = 0x1f;
export const OFFSET = 0x27;

/** @param {number} opcode */
export const isLocal = (opcode) => opcode >= 0x20 && opcode <= 0x22;
/** A load or a store. @param {number} opcode */
export const isAccess = (opcode) => opcode >= 0x28 && opcode <= 0x3e;
/** @param {number} opcode */
export const isGuessed = (opcode) => (opcode >= ADDRESS && opcode <= 0x22) || (opcode >= OFFSET && opcode <= 0x41);

const RECENT_LOCALS = 12;
const NOT_A_LOCAL = NUMBER_LIMIT - 1;

/**
 * Each function below takes the true operand, which only the packer knows, and gives the one that `settle` spells.
 * The first argument of a question numbers its kind, and small constants keep contexts apart.
 * @param {Uint8Array} opcodes
 * @param {import("./queuescope-odds.js").Settle} settle
 */
export function guesser(opcodes, settle) {
  const { ask, askNumber, own, beginBody } = learner(settle);
  /** The opcode with the next one, and then with more and more of its neighbours. */
  let [pair, trio, near, wide] = [0, 0, 0, 0];
  /** Roughly, which local each value on wasm's stack came from. */
  const stack = new Int16Array(256);
  let top = 0;

  /** The body's locals, the last used first. */
  const recent = new Int16Array(NUMBER_LIMIT);
  const lastUse = new Int32Array(NUMBER_LIMIT);
  let [seen, unused, lastLocal, lastRank] = [0, 0, 0, 0];

  /** @param {number} opcode @param {number} truth */
  function local(opcode, truth) {
    const writes = +(opcode !== 0x20);
    const bias = hash(trio, 1);
    const habit = shared(wide, lastRank);
    const sequel = own(lastLocal, opcode);
    const role = own(trio, 1);
    const isNew = +(truth === unused);
    let value = -1;
    let rank = 0;
    if (writes && ask(2, isNew, bias + 15, shared(near, 16), habit + 15, role + unused, own(opcode, 2))) {
      value = unused;
      rank = 15;
    }
    while (value < 0 && rank < seen && rank < RECENT_LOCALS) {
      const guess = recent[rank];
      const isRight = +(guess === truth);
      const reuse = shared(lastUse[guess], trio) + (rank < 3 ? rank : 3);
      if (ask(writes, isRight, bias + rank, habit + rank, sequel + guess, role + guess, reuse)) value = guess;
      else rank++;
    }
    if (value < 0) {
      value =
        !writes && ask(3, isNew, rank, shared(near, 17), habit + 14, own(opcode, 3), own(unused, 4))
          ? unused
          : askNumber(4, truth, unused, own(0, 5), own(lastLocal, opcode + 8), own(trio, 6), own(opcode, 7));
    }

    let place = 0;
    while (place < seen && recent[place] !== value) place++;
    if (place === seen) seen++;
    for (; place; place--) recent[place] = recent[place - 1];
    recent[0] = lastLocal = value;
    lastUse[value] = trio;
    lastRank = rank;
    if (value >= unused) unused = value + 1;
    top -= writes;
    if (opcode !== 0x21) stack[++top & 255] = value;
    return value;
  }

  /** The last offset from each local. */
  const offsets = new Int16Array(NUMBER_LIMIT);
  /** The offset that last followed two others. */
  const sequels = new Int16Array(1 << 16);
  const guesses = new Int32Array(4);
  let [lastOffset, olderOffset, stride, offsetRanks, lastNumber] = [0, 0, 0, 0, 0];

  /** @param {number} opcode @param {number} truth */
  function offset(opcode, truth) {
    const stores = +(opcode >= 0x36);
    const base = stack[(top - stores) & 255];
    stack[top & 255] = NOT_A_LOCAL;
    top -= 2 * stores;
    const before = offsets[base];
    const slot = hash(hash(lastOffset, olderOffset), trio) & 0xffff;
    const size = opcode === 0x29 || opcode === 0x37 ? 8 : 4;
    guesses[0] = sequels[slot];
    guesses[1] = before + stride;
    guesses[2] = before - size;
    guesses[3] = before + size;

    const bias = hash(pair, 5);
    const habit = shared(offsetRanks, pair);
    const field = own(base, 8);
    const sequel = shared(lastOffset, opcode);
    const idiom = shared(near, 18);
    let value = -1;
    let rank = 0;
    while (value < 0 && rank < 4) {
      const guess = guesses[rank];
      let agreeing = 0;
      for (let other = 4; other--; ) agreeing += agreeing + +(guesses[other] === guess);
      const isOpen = guess >= 0 && guess < NUMBER_LIMIT && !(agreeing & ((1 << rank) - 1));
      const isRight = +(guess === truth);
      if (isOpen && ask(6, isRight, bias + agreeing, habit + agreeing, field + guess, sequel + guess, idiom + guess)) {
        value = guess;
      } else rank++;
    }
    if (value < 0) {
      value = askNumber(7, truth, opcode, own(base, 9), shared(near, 19), shared(before, ~opcode), own(0, 10));
    }

    offsetRanks = ((offsetRanks << 4) | rank) & 0xff;
    stride = value - before;
    olderOffset = lastOffset;
    return (sequels[slot] = offsets[base] = lastOffset = lastNumber = value);
  }

  let [lastAddress, lastConstant] = [0, 0];

  /** Texts are often used in the order in which they are stored. @param {number} truth */
  function address(truth) {
    const from = lastAddress;
    const step = truth - from;
    const follows = +(step >= 0 && step < 256);
    if (ask(9, follows, pair, shared(wide, 20), own(0, 11), shared(from, 21), shared(lastNumber, 22))) {
      return from + askNumber(10, step, 0, shared(lastConstant, 23), shared(near, 24), own(0, 12), shared(from, 25));
    }
    const sequel = shared(lastNumber, 28);
    const page = askNumber(12, truth >> 8, 0, own(0, 13), shared(near, 26), shared(from >> 8, 27), sequel);
    const idiom = shared(near, ~page);
    return (page << 8) | askNumber(14, truth & 255, 0, shared(page, 29), idiom, shared(from, ~page), own(page, 14));
  }

  /** @param {number} truth */
  const constant = (truth) =>
    askNumber(16, truth, pair, shared(wide, 30), shared(trio, lastNumber), shared(lastConstant, pair), own(pair, 15));

  return {
    /** @param {number} instructions */
    beginBody(instructions) {
      beginBody(instructions);
      offsets.fill(0, 0, unused);
      seen = unused = 0;
    },

    /** Follows an instruction that has nothing to guess. @param {number} opcode */
    pass(opcode) {
      const takesTwo = opcode >= 0x46 && opcode <= 0xa6 && opcode !== 0x50;
      const takesNone = (opcode >= 0x42 && opcode <= 0x44) || opcode === 0x23;
      if (takesTwo) stack[--top & 255] = NOT_A_LOCAL;
      else if (takesNone || opcode === 0x10) stack[++top & 255] = NOT_A_LOCAL;
      else if (opcode === 0x04 || opcode === 0x0d) top--;
    },

    /** @param {number} at Which opcode's. @param {number} truth */
    operand(at, truth) {
      const opcode = opcodes[at];
      pair = opcode | (opcodes[at + 1] << 8);
      trio = pair | (opcodes[at - 1] << 16);
      near = hash(trio, opcodes[at + 2]);
      wide = hash(near, opcodes[at - 2] | (opcodes[at - 3] << 8) | (opcodes[at + 3] << 16));
      if (isLocal(opcode)) return local(opcode, truth);
      if (opcode === OFFSET || isAccess(opcode)) return offset(opcode, truth);
      stack[++top & 255] = NOT_A_LOCAL;
      return (lastNumber = opcode === ADDRESS ? (lastAddress = address(truth)) : (lastConstant = constant(truth)));
    },
  };
}
