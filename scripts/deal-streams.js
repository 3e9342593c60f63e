// Deals the code of each wasm file in dist/ into the streams that web/queuescope-streams.js describes.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { NUMBER_LIMIT, PRECISION } from "../web/queuescope-odds.js";
import { ADDRESS, guesser, isGuessed, OFFSET } from "../web/queuescope-operands.js";
import * as format from "../web/queuescope-streams.js";
import { CODE, readCode, unsigned } from "./read-code.js";

/** @import { Body, Instruction } from "./read-code.js" */

const { ANSWERS, DATA, END, FLOATS, HEAD, LEAST_STATE, LOCALS, OPCODES, OTHER, OTHERS, STREAMS, TAIL, WIDE } = format;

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
    if (operand >= DATA && operand < 2 * DATA) return ADDRESS;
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
function spell(opcodes, operands) {
  /** @type {[number, number][]} */
  const questions = [];
  const guessing = guesser(opcodes, (chance, truth) => (questions.push([chance, truth]), truth));
  for (let at = 0, end; (end = opcodes.indexOf(END, at)) >= 0; at++) {
    for (guessing.beginBody(end - at); at < end; at++) {
      const operand = operands.get(at);
      if (operand === undefined) guessing.pass(opcodes[at]);
      else guessing.operand(at, operand);
    }
  }

  // rANS is read in the opposite order to that in which it is written.
  const bytes = [];
  let state = LEAST_STATE;
  for (const [chance, answer] of questions.reverse()) {
    const [start, width] = answer ? [0, chance] : [chance, (1 << PRECISION) - chance];
    for (; state >= ((LEAST_STATE >> PRECISION) << 8) * width; state >>= 8) bytes.push(state & 0xff);
    state = (Math.floor(state / width) << PRECISION) + (state % width) + start;
  }
  for (; state; state >>= 8) bytes.push(state & 0xff);
  return bytes.reverse();
}

/** @param {Body[]} bodies */
function dealBodies(bodies) {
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
  streams[ANSWERS] = spell(Uint8Array.from(streams[OPCODES]), operands);
  return streams;
}

/**
 * The dealt file, and the module that it must gather into.
 * @param {Uint8Array} built
 */
function deal(built) {
  const { head, bodies, tail } = readCode(built);
  const count = unsigned(bodies.length);
  const code = bodies.flatMap(({ locals, instructions }) => {
    const body = [...locals, ...instructions.flatMap(({ bytes }) => bytes)];
    return [...padded(body.length, 3), ...body];
  });
  const streams = dealBodies(bodies);
  streams[HEAD] = [...head, CODE, ...unsigned(count.length + code.length), ...count];
  streams[TAIL] = [...tail];

  const lengths = Buffer.alloc(4 * STREAMS);
  streams.forEach((stream, index) => lengths.writeUInt32LE(stream.length, 4 * index));
  const section = Buffer.concat([Buffer.of(0), lengths, ...streams.map((stream) => Buffer.from(stream))]);
  return {
    // The size is padded so that the lengths are always in the same place.
    dealt: Buffer.concat([built.subarray(0, 8), Buffer.of(0, ...padded(section.length, 5)), section]),
    module: Buffer.from([...streams[HEAD], ...code, ...tail]),
  };
}

for (const name of readdirSync("dist").filter((name) => name.endsWith(".wasm"))) {
  const file = `dist/${name}`;
  const { dealt, module } = deal(readFileSync(file));
  if (!WebAssembly.validate(module)) throw new Error(`${file} is not valid once its locals are numbered anew`);
  if (!module.equals(format.gather(dealt))) throw new Error(`${file} does not come back as it was dealt`);
  writeFileSync(file, dealt);
}
