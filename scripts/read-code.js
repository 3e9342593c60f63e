// Reads a wasm module's code as instructions, and spells it in the way that compresses best.

import { isAccess } from "../web/queuescope-streams.js";

export const [TYPES, FUNCTIONS, CODE] = [1, 3, 10];

/**
 * @typedef {object} Instruction
 * @property {number[]} bytes All of it, from the opcode on.
 * @property {number} [operand] Its local, offset, callee, label or 32-bit constant.
 *
 * @typedef {{ locals: number[], instructions: Instruction[] }} Body `locals` is the bytes that declare them.
 */

/** LEB128. @param {number} value @returns {number[]} */
export const unsigned = (value) => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)]);

const isLocal = (/** @type {number} */ opcode) => opcode >= 0x20 && opcode <= 0x22;

export class Reader {
  at = 8;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  byte() {
    if (this.at >= this.bytes.length) throw new Error("the module is cut short");
    return this.bytes[this.at++];
  }

  number(signed = false) {
    let [value, scale, byte] = [0, 1, 0x80];
    for (; byte > 0x7f; scale *= 0x80) value += ((byte = this.byte()) & 0x7f) * scale;
    return signed && byte & 0x40 ? value - scale : value;
  }

  /** @template T @param {(index: number) => T} item */
  list(item) {
    return Array.from({ length: this.number() }, (_, index) => item(index));
  }

  valueType() {
    const type = this.byte();
    if (type < 0x6f || type > 0x7f) throw new Error(`byte ${this.at - 1} is an unknown type, 0x${type.toString(16)}`);
    return type;
  }

  /** @returns {Instruction} */
  instruction() {
    const [start, opcode] = [this.at, this.byte()];
    if (isAccess(opcode)) {
      // Alignment is only a hint, and 0 promises nothing.
      const [, operand] = [this.number(), this.number()];
      return { bytes: [opcode, 0, ...unsigned(operand)], operand };
    }
    const hasOperand = isLocal(opcode) || [0x0c, 0x0d, 0x10, 0x41].includes(opcode);
    const operand = hasOperand ? this.number(opcode === 0x41) : void this.#skipImmediates(opcode);
    return { bytes: [...this.bytes.subarray(start, this.at)], operand };
  }

  /** @param {number} opcode */
  #skipImmediates(opcode) {
    const numbers = (/** @type {number} */ count) => Array.from({ length: count }, () => this.number());
    const unknown = () => new Error(`byte ${this.at - 1} is in an unknown instruction, 0x${opcode.toString(16)}`);
    if ([0x02, 0x03, 0x04, 0x23, 0x24, 0x25, 0x26, 0x3f, 0x40, 0x42, 0xd0, 0xd2].includes(opcode)) numbers(1);
    else if (opcode === 0x0e) numbers(this.number() + 1);
    else if (opcode === 0x11) numbers(2);
    else if (opcode === 0x1c) numbers(this.number());
    else if (opcode === 0x43) this.at += 4;
    else if (opcode === 0x44) this.at += 8;
    else if (opcode === 0xfc) {
      const count = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1][this.number()];
      if (count === undefined) throw unknown();
      numbers(count);
    } else if (![0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b, 0xd1].includes(opcode) && (opcode < 0x45 || opcode > 0xc4)) {
      throw unknown();
    }
  }

  /**
   * Locals are numbered anew in the order of their first use, so that a new one is always the next.
   * @param {number} parameters
   * @returns {Body}
   */
  body(parameters) {
    const end = this.number() + this.at;
    const types = this.list(() => Array(this.number()).fill(this.valueType())).flat();
    const order = Array.from({ length: parameters }, (_, index) => index);
    const instructions = [];
    while (this.at < end) {
      const instruction = this.instruction();
      const { bytes, operand = 0 } = instruction;
      if (isLocal(bytes[0])) {
        const index = order.includes(operand) ? order.indexOf(operand) : order.push(operand) - 1;
        instructions.push({ bytes: [bytes[0], ...unsigned(index)], operand: index });
      } else {
        instructions.push(instruction);
      }
    }
    return { locals: declare(order.slice(parameters).map((local) => types[local - parameters])), instructions };
  }
}

/** @param {number[]} types */
function declare(types) {
  const starts = [...types.keys()].filter((at) => types[at] !== types[at - 1]);
  const runs = starts.map((start, run) => [...unsigned((starts[run + 1] ?? types.length) - start), types[start]]);
  return [...unsigned(runs.length), ...runs.flat()];
}

/**
 * @param {Uint8Array} module
 * @returns {{ head: Uint8Array, bodies: Body[], tail: Uint8Array }} `head` and `tail` are the other sections.
 */
export function readCode(module) {
  const reader = new Reader(module);
  /** @type {number[]} */
  let arities = [];
  /** @type {number[]} */
  let signatures = [];
  const arity = () => {
    if (reader.byte() !== 0x60) throw new Error(`byte ${reader.at - 1} starts a type that is not a function's`);
    const [parameters] = [0, 1].map(() => reader.list(() => reader.valueType()));
    return parameters.length;
  };
  while (reader.at < module.length) {
    const [start, section, end] = [reader.at, reader.byte(), reader.number() + reader.at];
    if (section === TYPES) arities = reader.list(arity);
    if (section === FUNCTIONS) signatures = reader.list(() => reader.number());
    if (section === CODE) {
      const bodies = reader.list((index) => reader.body(arities[signatures[index]]));
      return { head: module.subarray(0, start), bodies, tail: module.subarray(end) };
    }
    reader.at = end;
  }
  throw new Error("the module has no code");
}
