// Learns the odds of yes-or-no questions from how they were answered in like circumstances, called contexts.
//
// Packing and unpacking both run this, so it uses only arithmetic that every engine does alike. Numbers stay below
// 2 ** 30, beyond which engines allocate them.

/** A chance is out of `1 << PRECISION`. */
export const PRECISION = 12;
/** Numbers that are asked for are less than this. */
export const NUMBER_LIMIT = 1 << 15;

// More room would pack a little better, but miss the processor's cache.
const SHARED_ROOM = 1 << 20;
const BODY_ROOM = 1 << 18;
const BIAS_ROOM = 1 << 15;
const KINDS = 32;

/**
 * Gives the answer to a question, 1 or 0: when packing it records `truth`, and when unpacking it reads the record.
 * @typedef {(chanceOfYes: number, truth: number) => number} Settle
 */

/** @param {number} a @param {number} b */
export const hash = (a, b) => Math.imul(Math.imul(a, 0x2c9277b5) ^ b, 0x1e3779b1) >>> 8;

/** A context that the whole module shares. Adding a small number gives another. @param {number} a @param {number} b */
export const shared = (a, b) => BODY_ROOM + (hash(a, b) & (SHARED_ROOM - 1));

/** @param {Settle} settle */
export function learner(settle) {
  /** For each context, a 1 and then its last answers, seven at most. */
  const histories = new Uint8Array(BODY_ROOM + SHARED_ROOM + 2 * NUMBER_LIMIT);
  const extended = new Uint8Array(512).map((_, longer) => (longer < 2 ? longer + 2 : longer | ((longer >> 8) << 7)));
  /** What each history adds to the logarithm of the odds, for each kind of question and each of its four contexts. */
  const weights = new Int32Array(KINDS << 10);
  const biases = new Int32Array(BIAS_ROOM);
  /** The logistic function, from -8 to 8. */
  const chances = new Int16Array(4096);
  for (let at = 0, odds = 1 / 2981; at < 4096; odds *= 1.003914) chances[at++] = 1 + (4094 * odds) / (1 + odds);
  let bodyMask = 0;

  /**
   * `bias` is a context that recurs so often that it has a weight of its own.
   * @type {(kind: number, truth: number, bias: number, a: number, b: number, c: number, d: number) => number}
   */
  const ask = (kind, truth, bias, a, b, c, d) => {
    bias &= BIAS_ROOM - 1;
    const pastA = histories[a];
    const pastB = histories[b];
    const pastC = histories[c];
    const pastD = histories[d];
    const atA = (kind << 10) + pastA;
    const atB = (kind << 10) + 256 + pastB;
    const atC = (kind << 10) + 512 + pastC;
    const atD = (kind << 10) + 768 + pastD;
    const sum = (biases[bias] + weights[atA] + weights[atB] + weights[atC] + weights[atD]) >> 9;
    const chance = chances[sum < -2048 ? 0 : sum > 2047 ? 4095 : sum + 2048];
    const answer = settle(chance, truth);
    const error = (answer << PRECISION) - chance;
    biases[bias] += 7 * error;
    weights[atA] += error;
    weights[atB] += error;
    weights[atC] += error;
    weights[atD] += error;
    histories[a] = extended[2 * pastA + answer];
    histories[b] = extended[2 * pastB + answer];
    histories[c] = extended[2 * pastC + answer];
    histories[d] = extended[2 * pastD + answer];
    return answer;
  };

  /** Asks how many binary digits a number has, and then, as the next kind, for those digits. @type {typeof ask} */
  const askNumber = (kind, truth, bias, a, b, c, d) => {
    bias = hash(bias, kind);
    const digits = 32 - Math.clz32(truth);
    let node = 1;
    for (let bit = 4; bit--; ) {
      node += node + ask(kind, (digits >> bit) & 1, bias + node, a + node, b + node, c + node, d + node);
    }
    const length = node - 16;
    let value = length && 1;
    for (let bit = length - 1; bit-- > 0; ) {
      node = 16 + (1 << (length - 1)) + value;
      value += value + ask(kind + 1, (truth >> bit) & 1, bias + node, a + node, b + node, c + node, d + node);
    }
    return value;
  };

  /** Like `shared`, but forgotten at the end of the function's body. @param {number} a @param {number} b */
  const own = (a, b) => hash(a, b) & bodyMask;

  /** @param {number} instructions */
  function beginBody(instructions) {
    bodyMask = Math.min(BODY_ROOM, 32 << (32 - Math.clz32(instructions))) - 1;
    histories.fill(0, 0, bodyMask + 512);
  }

  return { ask, askNumber, own, beginBody };
}
