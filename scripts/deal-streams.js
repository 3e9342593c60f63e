// Deals the code of each wasm file in dist/ into the streams that web/queuescope-streams.js describes.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as format from "../web/queuescope-streams.js";
import { CODE, readCode, unsigned } from "./read-code.js";

/** @import { Body, Instruction } from "./read-code.js" */

const { HEAD, OPCODES, LOCALS, FLOATS, OTHERS, TAIL, ANSWERS, STREAMS } = format;
const { ADDRESS, OFFSET, WIDE, OTHER, END, DATA, isGuessed } = format;

// As in web/guesser.
const [PRECISION, LEAST_STATE, NUMBER_LIMIT, MOST_INSTRUCTIONS] = [12, 1 << 22, 1 << 15, 1 << 20];

if (!process.env.QUEUESCOPE_GUESSER) throw new Error("QUEUESCOPE_GUESSER is not set: run `cargo xtask build`");
const GUESSER = readFileSync(process.env.QUEUESCOPE_GUESSER);

/** LEB128 of a fixed length. @param {number} value @param {number} length */
const padded = (value, length) =>
  Array.from({ length }, (_, at) => ((value >>> (7 * at)) & 0x7f) | (at < length - 1 ? 0x80 : 0));

/**
 * The opcode that stands for an instruction in the stream of opcodes.
 * @param {Instruction} instruction
 * @param {Instruction | undefined} next
 */
function opcodeFor({ bytes, operand = -1 }, next) {
  const [opcode] = bytes;
  const fits = operand >= 0 && operand < NUMBER_LIMIT;
  if (opcode === 0x41) {
    if (operand >= DATA && operand < DATA + 0x10000) return ADDRESS;
    // What is added or subtracted is nearly always an offset.
    return !fits ? WIDE : next?.bytes[0] === 0x6a || next?.bytes[0] === 0x6b ? OFFSET : opcode;
  }
  if (isGuessed(opcode)) return fits ? opcode : OTHER;
  if (format.isBlock(opcode)) return bytes[1] === 0x40 ? opcode : OTHER;
  return bytes.length === 1 || opcode === 0x43 || format.streamFor(opcode) ? opcode : OTHER;
}

/**
 * The stream of answers that spells these operands.
 * @param {Uint8Array} opcodes
 * @param {Map<number, number>} operands By their opcode's position.
 */
async function spell(opcodes, operands) {
  if (opcodes.length > MOST_INSTRUCTIONS) throw new Error(`web/guesser has no room for ${opcodes.length} instructions`);
  const guesser = await format.prepare(await WebAssembly.compile(GUESSER), opcodes);
  for (const [at, operand] of operands) guesser.operands[at] = operand;
  const count = guesser.exports.guess(opcodes.length, true);
  const questions = new Uint16Array(guesser.buffer, guesser.exports.questions.value, count);

  // rANS is read in the opposite order to that in which it is written.
  const bytes = [];
  let state = LEAST_STATE;
  for (const question of questions.reverse()) {
    const chance = question >> 1;
    const [start, width] = question & 1 ? [0, chance] : [chance, (1 << PRECISION) - chance];
    for (; state >= ((LEAST_STATE >> PRECISION) << 8) * width; state >>= 8) bytes.push(state & 0xff);
    state = (Math.floor(state / width) << PRECISION) + (state % width) + start;
  }
  for (let left = 4; left--; state >>= 8) bytes.push(state & 0xff);
  return bytes.reverse();
}

/** @param {Body[]} bodies */
async function dealBodies(bodies) {
  /** @type {number[][]} */
  const streams = Array.from({ length: STREAMS }, () => []);
  const operands = new Map();
  for (const { locals, instructions } of bodies) {
    streams[LOCALS].push(...locals);
    instructions.forEach((instruction, at) => {
      const { bytes, operand = 0 } = instruction;
      const opcode = opcodeFor(instruction, instructions[at + 1]);
      if (opcode === OTHER) {
        for (let from = 0; from < bytes.length; from += 255) {
          const piece = bytes.slice(from, from + 255);
          streams[OPCODES].push(OTHER);
          streams[OTHERS].push(piece.length, ...piece);
        }
        return;
      }
      const stream = opcode === 0x43 ? FLOATS : format.streamFor(opcode);
      if (stream) streams[stream].push(...bytes.slice(1));
      if (isGuessed(opcode)) operands.set(streams[OPCODES].length, opcode === ADDRESS ? operand - DATA : operand);
      streams[OPCODES].push(opcode);
    });
    streams[OPCODES].push(END);
  }
  streams[ANSWERS] = await spell(Uint8Array.from(streams[OPCODES]), operands);
  return streams;
}

/**
 * The dealt file, and the module that it must gather into.
 * @param {Uint8Array} built
 */
async function deal(built) {
  const { head, bodies, tail } = readCode(built);
  const count = unsigned(bodies.length);
  const code = bodies.flatMap(({ locals, instructions }) => {
    const body = [...locals, ...instructions.flatMap(({ bytes }) => bytes)];
    return [...padded(body.length, 3), ...body];
  });
  const streams = await dealBodies(bodies);
  streams[HEAD] = [...head, CODE, ...unsigned(count.length + code.length), ...count];
  streams[TAIL] = [...tail];

  const lengths = Buffer.alloc(4 * STREAMS);
  streams.forEach((stream, index) => lengths.writeUInt32LE(stream.length, 4 * index));
  const section = Buffer.concat([Buffer.of(0), lengths, ...streams.map((stream) => Buffer.from(stream))]);
  return {
    dealt: Buffer.concat([GUESSER, Buffer.of(0, ...unsigned(section.length)), section]),
    module: Buffer.from([...streams[HEAD], ...code, ...tail]),
  };
}

for (const name of readdirSync("dist").filter((name) => name.endsWith(".wasm"))) {
  const file = `dist/${name}`;
  const { dealt, module } = await deal(readFileSync(file));
  if (!WebAssembly.validate(module)) throw new Error(`${file} is not valid once its locals are numbered anew`);
  const gathered = await format.gather(dealt);
  if (!(gathered instanceof Uint8Array && module.equals(gathered))) throw new Error(`${file} does not come back whole`);
  writeFileSync(file, dealt);
}
