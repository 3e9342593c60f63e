// Deals the code of each wasm file in dist/ into the streams that web/queuescope-streams.js describes.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gather, HEAD, isAccess, OPCODES, streamFor, STREAMS, TAIL } from "../web/queuescope-streams.js";

const CODE_SECTION = 10;

/**
 * Where the LEB128 number at `start` ends.
 * @param {Uint8Array} bytes
 * @param {number} start
 */
function endOfNumber(bytes, start) {
  let end = start;
  while (end < bytes.length && bytes[end++] > 0x7f);
  return end;
}

/**
 * @param {Uint8Array} module
 * @returns {[number, number]} Where the code starts and ends.
 */
function findCode(module) {
  for (let at = 8; at < module.length; ) {
    const start = endOfNumber(module, at + 1);
    const end = start + module.subarray(at + 1, start).reduceRight((size, byte) => size * 0x80 + (byte & 0x7f), 0);
    if (module[at] === CODE_SECTION) return [start, end];
    at = end;
  }
  throw new Error("the module has no code");
}

/** @param {Uint8Array} module */
function deal(module) {
  const [start, end] = findCode(module);
  const code = module.subarray(start, end);
  /** @type {number[][]} */
  const streams = Array.from({ length: STREAMS }, () => []);
  streams[HEAD] = [...module.subarray(0, start)];
  streams[TAIL] = [...module.subarray(end)];
  for (let at = 0; at < code.length; ) {
    const opcode = code[at];
    const operand = at + (isAccess(opcode) ? 2 : 1);
    const after = endOfNumber(code, operand);
    const stream = streamFor(opcode, code[after]);
    streams[OPCODES].push(...code.subarray(at, operand));
    if (stream !== undefined) streams[stream].push(...code.subarray(operand, after));
    at = stream === undefined ? operand : after;
  }

  const lengths = Buffer.alloc(4 * STREAMS);
  streams.forEach((stream, index) => lengths.writeUInt32LE(stream.length, 4 * index));
  const section = Buffer.concat([Buffer.of(0), lengths, ...streams.map((stream) => Buffer.from(stream))]);
  // Padded to five bytes, so that the lengths are always in the same place.
  const size = [0, 7, 14, 21, 28].map((shift) => ((section.length >>> shift) & 0x7f) | (shift < 28 ? 0x80 : 0));
  return Buffer.concat([module.subarray(0, 8), Buffer.of(0, ...size), section]);
}

for (const name of readdirSync("dist").filter((name) => name.endsWith(".wasm"))) {
  const file = `dist/${name}`;
  const module = readFileSync(file);
  const dealt = deal(module);
  if (!module.equals(gather(dealt))) throw new Error(`${file} does not come back as it was`);
  writeFileSync(file, dealt);
}
