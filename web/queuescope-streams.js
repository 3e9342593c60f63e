// Wasm mixes opcodes with operands, which hides the patterns of each from a compressor. The published bundles have
// their code dealt into one stream for each kind, which compresses better. This puts it back.
//
// A dealt file is an empty module with one nameless custom section: the length of each stream, then the streams.

/** The streams. `HEAD` and `TAIL` are the module before and after its code. */
export const [HEAD, OPCODES, LOCALS, OFFSETS, CONSTANTS, LONGS, CALLS, BRANCHES, TAIL] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
export const STREAMS = 9;
export const LENGTHS_AT = 15;

/**
 * The stream for the number that follows an opcode, or `undefined` if what follows is dealt like an opcode.
 * Taking some other byte for an opcode costs a little compression and loses nothing.
 * @param {number} opcode
 * @param {number | undefined} next The opcode after that number.
 */
export function streamFor(opcode, next) {
  if (opcode >= 0x20 && opcode <= 0x22) return LOCALS;
  // A constant that is added or subtracted is nearly always an offset.
  if (opcode === 0x41) return next === 0x6a || next === 0x6b ? OFFSETS : CONSTANTS;
  if (opcode === 0x42) return LONGS;
  if (opcode === 0x10) return CALLS;
  if (opcode === 0x0c || opcode === 0x0d) return BRANCHES;
  return isAccess(opcode) ? OFFSETS : undefined;
}

/** A load or a store, whose alignment comes before its offset and stays with the opcode. @param {number} opcode */
export const isAccess = (opcode) => opcode >= 0x28 && opcode <= 0x3e;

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

  const module = new Uint8Array(file.length - first);
  const at = [...starts];
  let written = starts[OPCODES] - first;
  const take = (/** @type {number} */ stream) => (module[written++] = file[at[stream]++]);
  const left = (/** @type {number} */ stream) => at[stream] < starts[stream + 1];
  module.set(file.subarray(first, starts[OPCODES]));
  while (left(OPCODES)) {
    const opcode = take(OPCODES);
    if (isAccess(opcode) && left(OPCODES)) take(OPCODES);
    const stream = streamFor(opcode, left(OPCODES) ? file[at[OPCODES]] : undefined);
    if (stream !== undefined) while (left(stream) && take(stream) > 0x7f);
  }
  module.set(file.subarray(starts[TAIL]), module.length - (file.length - starts[TAIL]));
  return module;
}
