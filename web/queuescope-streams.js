// Wasm mixes opcodes with operands, which hides the patterns of each from a compressor. The published bundles have
// their code dealt into one stream for each kind, which compresses better. This puts it back.
//
// A dealt file is an empty module with one nameless custom section: the length of each stream, then the streams.

import { PRECISION } from "./queuescope-odds.js";
import { ADDRESS, guesser, isAccess, isGuessed, OFFSET } from "./queuescope-operands.js";

/** The streams. `HEAD` and `TAIL` are the module around its functions' bodies, and `LOCALS` their declarations. */
export const [HEAD, OPCODES, LOCALS, CALLS, BRANCHES, LONGS, FLOATS, OTHERS, TAIL] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
/** The stream that spells the guessed operands. */
export const ANSWERS = 9;
export const STREAMS = 10;
const LENGTHS_AT = 15;

/** Opcodes that wasm lacks: an `i32.const` too wide to guess, bytes to copy from `OTHERS`, and the end of a body. */
export const WIDE = 0xfd;
export const OTHER = 0xfe;
export const END = 0xff;
/** Where Rust puts its static data. */
export const DATA = 1 << 20;
/** `ANSWERS` is in rANS, whose state is kept from this to 256 times as much. */
export const LEAST_STATE = 1 << 22;

/** The stream for the one number that follows an opcode, if it has one that is not guessed. @param {number} opcode */
export function streamFor(opcode) {
  if (opcode === 0x10) return CALLS;
  if (opcode === 0x0c || opcode === 0x0d) return BRANCHES;
  if (opcode === 0x23 || opcode === 0x24) return OTHERS;
  return opcode === 0x42 || opcode === WIDE ? LONGS : undefined;
}

/** A `block`, `loop` or `if`. One that has a result is dealt as `OTHER`. @param {number} opcode */
export const isBlock = (opcode) => opcode >= 0x02 && opcode <= 0x04;

/**
 * @param {Uint8Array} answers
 * @returns {import("./queuescope-odds.js").Settle}
 */
function recall(answers) {
  let [state, at] = [0, 0];
  return (chance) => {
    while (state < LEAST_STATE && at < answers.length) state = (state << 8) | answers[at++];
    const slot = state & ((1 << PRECISION) - 1);
    const share = chance * (state >> PRECISION);
    state = slot < chance ? share + slot : state - share - chance;
    return +(slot < chance);
  };
}

/**
 * The module that was dealt. Any other file, such as one that `trunk serve` built, comes back as it is.
 * @param {Uint8Array} file
 */
export function gather(file) {
  const first = LENGTHS_AT + 4 * STREAMS;
  if (file.length < first || file[8] !== 0) return file;
  const lengths = new DataView(file.buffer, file.byteOffset + LENGTHS_AT);
  const starts = [first];
  for (let stream = 0; stream < STREAMS; stream++) starts.push(starts[stream] + lengths.getUint32(4 * stream, true));
  if (starts[STREAMS] !== file.length) return file;

  const whole = (/** @type {number} */ stream) => file.subarray(starts[stream], starts[stream + 1]);
  const opcodes = whole(OPCODES);
  const operands = guesser(opcodes, recall(whole(ANSWERS)));
  // No opcode brings more than five bytes that are not in the file.
  const module = new Uint8Array(file.length + 5 * opcodes.length);
  const next = Int32Array.from(starts);
  let written = starts[OPCODES] - first;

  const copy = (/** @type {number} */ stream) => (module[written++] = file[next[stream]++]);
  /** @param {number} stream @returns {number} */
  function copyNumber(stream) {
    const byte = copy(stream);
    return byte > 0x7f ? (byte & 0x7f) | (copyNumber(stream) << 7) : byte;
  }

  /** @param {number} at */
  function instruction(at) {
    const opcode = opcodes[at];
    const isConstant = opcode === 0x41 || opcode === OFFSET || opcode === ADDRESS || opcode === WIDE;
    if (opcode !== OTHER) module[written++] = isConstant ? 0x41 : opcode;
    if (isGuessed(opcode)) {
      if (isAccess(opcode)) module[written++] = 0;
      let value = operands.operand(at, 0) + (opcode === ADDRESS ? DATA : 0);
      // A constant is signed, so its last byte has a bit less to spare.
      for (; value > (isConstant ? 0x3f : 0x7f); value >>= 7) module[written++] = value | 0x80;
      module[written++] = value;
      return;
    }
    operands.pass(opcode);
    const stream = streamFor(opcode);
    if (stream) copyNumber(stream);
    else if (isBlock(opcode)) module[written++] = 0x40;
    else if (opcode === 0x43) for (let left = 4; left--; ) copy(FLOATS);
    else if (opcode === OTHER) for (let left = file[next[OTHERS]++]; left > 0; left--) copy(OTHERS);
  }

  module.set(whole(HEAD));
  for (let at = 0, end; (end = opcodes.indexOf(END, at)) >= 0; at++) {
    const start = (written += 3);
    for (let left = 2 * (copyNumber(LOCALS) & 0xffff); left--; ) copyNumber(LOCALS);
    operands.beginBody(end - at);
    while (at < end) instruction(at++);
    const size = written - start;
    module.set([size | 0x80, (size >> 7) | 0x80, size >> 14], start - 3);
  }
  module.set(whole(TAIL), written);
  return module.subarray(0, written + whole(TAIL).length);
}
