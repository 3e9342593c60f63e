// Starts instances of the wasm, and notices when one breaks.
//
// A panic or a lack of memory is a trap, which leaves the instance half-way through whatever it was doing. So nothing
// more is run in it, and whoever needs the wasm starts another.

import createGlue from "./queuescope-element.js";

/** @import { Bundle } from "../types/bundle.js" */

/**
 * @typedef {object} Instance
 * @property {Bundle} bundle What Rust exports.
 * @property {AbortSignal} broken Aborts at a trap. Its reason is an error to show to the reader.
 */

/** @param {unknown} cause A panic's message, or else what was thrown. */
export const runStopped = (cause) =>
  new Error(`this run stopped: it ran out of memory, or met a bug in queuescope\nTry fewer messages. (${cause})`, { cause });

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Instance>}
 */
export async function instantiate(module) {
  const life = new AbortController();
  /** @type {string | undefined} */
  let panic;

  /**
   * Frames and events come in through exports too. A refusal is a return value, so whatever is thrown is a trap.
   * @param {Function} exported
   */
  function guard(exported) {
    return (/** @type {unknown[]} */ ...args) => {
      // Callbacks that were queued before the trap still arrive. To the glue, an empty list is a result with no error.
      if (life.signal.aborted) return [];
      try {
        return exported(...args);
      } catch (trap) {
        life.abort(runStopped(panic ?? trap));
        throw life.signal.reason;
      }
    };
  }

  /** @param {WebAssembly.Imports} imports */
  async function instantiateGuarded(imports) {
    const exports = { ...(await WebAssembly.instantiate(module, imports)).exports };
    for (const [name, exported] of Object.entries(exports)) {
      if (typeof exported === "function") exports[name] = guard(exported);
    }
    return { module, instance: { exports } };
  }

  /** @type {typeof WebAssembly} */
  const guardedWebAssembly = Object.create(WebAssembly, {
    instantiate: { value: (/** @type {unknown} */ _, /** @type {WebAssembly.Imports} */ imports) => instantiateGuarded(imports) },
  });
  const bundle = createGlue({ WebAssembly: guardedWebAssembly, TextDecoder: ShortTextDecoder });
  await bundle({ module_or_path: module });
  bundle.onPanic((message) => (panic = message));
  return { bundle, broken: life.signal };
}

/** A frame sends dozens of short ASCII strings, and the browser's decoder is slow to start on each. */
class ShortTextDecoder extends TextDecoder {
  /** @param {Uint8Array} [bytes] */
  decode(bytes) {
    const isShortAscii = bytes && bytes.length < 40 && bytes.every((byte) => byte < 128);
    return isShortAscii ? Reflect.apply(String.fromCharCode, null, bytes) : super.decode(bytes);
  }
}
