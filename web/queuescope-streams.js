// Wasm mixes opcodes with operands, which hides the patterns of each from a compressor. The published bundles have
// their code dealt into one stream for each kind, which compresses better. This puts it back.
//
// A dealt file is the module that web/guesser builds, with one nameless custom section: the length of each stream,
// then the streams.

/** The streams. `HEAD` and `TAIL` are the module around its functions' bodies, and `LOCALS` their declarations. */
export const [HEAD, OPCODES, LOCALS, BRANCHES, LONGS, FLOATS, OTHERS, TAIL] = [0, 1, 2, 3, 4, 5, 6, 7];
/** The stream that spells the guessed operands. */
export const ANSWERS = 8;
export const STREAMS = 9;

/** Opcodes that wasm lacks, for an `i32.const` that points into static data, is added or subtracted, or is large. */
export const ADDRESS = 0x1f;
export const OFFSET = 0x27;
export const WIDE = 0xfd;
/** And for bytes to copy from `OTHERS`, and the end of a body. */
export const OTHER = 0xfe;
export const END = 0xff;
/** Where Rust puts its static data. */
export const DATA = 1 << 20;

/** A load or a store. @param {number} opcode */
export const isAccess = (opcode) => opcode >= 0x28 && opcode <= 0x3e;

/** Whether its operand is the guesser's. @param {number} opcode */
export const isGuessed = (opcode) =>
  opcode === 0x10 || (opcode >= ADDRESS && opcode <= 0x22) || (opcode >= OFFSET && opcode <= 0x3e) || opcode === 0x41;

/** The stream for the one number that follows an opcode, if it has one that is not guessed. @param {number} opcode */
export function streamFor(opcode) {
  if (opcode === 0x0c || opcode === 0x0d) return BRANCHES;
  if (opcode === 0x23 || opcode === 0x24) return OTHERS;
  return opcode === 0x42 || opcode === WIDE ? LONGS : undefined;
}

/** A `block`, `loop` or `if`. One that has a result is dealt as `OTHER`. @param {number} opcode */
export const isBlock = (opcode) => opcode >= 0x02 && opcode <= 0x04;

/**
 * Starts a guesser, which is good for one run, on these opcodes.
 * @param {WebAssembly.Module} guesser
 * @param {Uint8Array} opcodes
 */
export async function prepare(guesser, opcodes) {
  /** @type {any} */
  const exports = (await WebAssembly.instantiate(guesser)).exports;
  const { buffer } = exports.memory;
  new Uint8Array(buffer).set(opcodes, exports.opcodes.value);
  return { exports, buffer, operands: new Uint16Array(buffer, exports.operands.value) };
}

/**
 * @param {Uint8Array[]} streams
 * @param {Uint16Array} operands The guessed ones, by their opcode's position.
 * @param {number} room
 */
function assemble(streams, operands, room) {
  const module = new Uint8Array(room);
  const opcodes = streams[OPCODES];
  const read = new Int32Array(STREAMS);
  let written = streams[HEAD].length;

  const copy = (/** @type {number} */ stream) => (module[written++] = streams[stream][read[stream]++]);
  /** @param {number} stream @returns {number} */
  function copyNumber(stream) {
    const byte = copy(stream);
    return byte > 0x7f ? (byte & 0x7f) | (copyNumber(stream) << 7) : byte;
  }

  /** @param {number} at Where the body's opcodes start. @returns {number} Where the next one's do. */
  function body(at) {
    const start = (written += 3);
    for (let left = 2 * (copyNumber(LOCALS) & 0xffff); left--; ) copyNumber(LOCALS);
    for (let opcode; (opcode = opcodes[at] ?? END) !== END; at++) {
      const isConstant = opcode === 0x41 || opcode === OFFSET || opcode === ADDRESS || opcode === WIDE;
      const stream = streamFor(opcode);
      if (opcode !== OTHER) module[written++] = isConstant ? 0x41 : opcode;
      if (isGuessed(opcode)) {
        if (isAccess(opcode)) module[written++] = 0;
        let value = operands[at] + (opcode === ADDRESS ? DATA : 0);
        // A constant is signed, so its last byte has a bit less to spare.
        for (; value > (isConstant ? 0x3f : 0x7f); value >>= 7) module[written++] = value | 0x80;
        module[written++] = value;
      } else if (stream) while (copy(stream) > 0x7f);
      else if (isBlock(opcode)) module[written++] = 0x40;
      else if (opcode === 0x43) for (let left = 4; left--; ) copy(FLOATS);
      else if (opcode === OTHER) for (let left = streams[OTHERS][read[OTHERS]++]; left > 0; left--) copy(OTHERS);
    }
    const size = written - start;
    module.set([size | 0x80, (size >> 7) | 0x80, size >> 14], start - 3);
    return at + 1;
  }

  module.set(streams[HEAD]);
  for (let at = 0; at < opcodes.length; ) at = body(at);
  module.set(streams[TAIL], written);
  return module.subarray(0, written + streams[TAIL].length);
}

/**
 * The module that was dealt. Any other, such as one that `trunk serve` built, is only compiled.
 * @param {Uint8Array} file
 */
export async function gather(file) {
  const guesser = await WebAssembly.compile(/** @type {BufferSource} */ (file));
  const [section] = WebAssembly.Module.customSections(guesser, "");
  if (!section) return guesser;
  let end = 4 * STREAMS;
  const streams = Array.from({ length: STREAMS }, (_, stream) => {
    const length = new DataView(section).getUint32(4 * stream, true);
    return new Uint8Array(section, (end += length) - length, length);
  });

  const opcodes = streams[OPCODES];
  const { exports, buffer, operands } = await prepare(guesser, opcodes);
  new Uint8Array(buffer).set(streams[ANSWERS], exports.answers.value);
  exports.guess(opcodes.length, false);
  // No opcode brings more than five bytes that are not in the file.
  return assemble(streams, operands, file.length + 5 * opcodes.length);
}
